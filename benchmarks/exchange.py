"""Importing stories beside `qc corpus import`, and importing and exporting at two sizes."""

import csv
import shutil
import subprocess
import sys
from itertools import cycle, islice

from benchmarks.findings import study
from benchmarks.studies import real_stories
from benchmarks.timing import SCALE, coder, timed


def stories(number):
    """Each is 450 words of real stories, from a different place."""
    source = cycle(word for story in real_stories() for word in story.split(" "))
    return ((f"story-{n}", " ".join(islice(source, 450))) for n in range(number))


def imported(folder, source):
    shutil.rmtree(root := folder / "imported", ignore_errors=True)
    coder(folder, "init", root.resolve())
    return coder(root, "import", "texts", source)


def with_qc(folder, files):
    if not (qc := folder / "qc" / "bin" / "qc").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "qc"], check=True)
        subprocess.run([qc.with_name("pip"), "install", "-q", "qualitative-coding"], check=True)
    shutil.rmtree(project := folder / "qc-project", ignore_errors=True)
    project.mkdir()
    for _ in range(2):  # The first writes its settings, and the second its folders.
        subprocess.run([qc, "init"], cwd=project, check=False, capture_output=True)
    return timed(
        qc, "corpus", "import", files, "--recursive", "--importer", "verbatim", cwd=project
    )


def run(folder):
    (files := folder.resolve() / "stories").mkdir(parents=True, exist_ok=True)
    for name, text in stories(10_000):
        (files / f"{name}.txt").write_text(text, "utf-8")
    ours, theirs = imported(folder, files), with_qc(folder.resolve(), files)
    print(f"10,000 files: {ours}; qc {theirs}: {theirs[0] / ours[0]:.1f} × faster (target 3)")
    for documents in (10_000 * SCALE, 100_000 * SCALE):
        with (table := folder / "stories.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text")])
            csv.writer(file).writerows(stories(documents))
        print(f"import {documents:,} rows: {imported(folder, table)} (target 500 MB)")
        exported = coder(study(folder, documents), "export", "codings", "-o", folder / "out.csv")
        print(f"export {documents * 10:,} codings: {exported} (target 500 MB)")
