"""`coder` and `coder demo`, which open the app."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from coder.cli.common import Globals, has_terminal, say, warn
from coder.cli.init import ask_codebook
from coder.errors import CoderError
from coder.paths import typed_path

DEMO = Path("coder-demo")


def open_app(options: Globals) -> None:
    from coder.study.study import Study, find_root

    if has_terminal() and not find_root(options.folder):
        options = replace(options, folder=_offer_a_study(options))
    with Study.open(options.folder, options.coder) as study:
        if not has_terminal():
            raise CoderError("The app needs a terminal. `coder --help` lists the other commands.")
        from coder.tui.app import run

        run(study)


def _offer_a_study(options: Globals) -> Path:
    from coder.starting import make_study

    say("There is no study here.", "  1  Open the demo", "  2  Make a new study")
    if typer.prompt("Which", default="1").strip() != "2":
        return _ensure_sample(options.folder / DEMO, options.who)
    folder = options.folder / typed_path(typer.prompt("Its folder", default="my-study"))
    make_study(folder, options.who, ask_codebook(folder))
    return folder


def demo(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help=f"Where to keep it. [default: {DEMO}]")
    ] = None,
) -> None:
    """Make the sample study, or reopen it, and open the app."""
    options: Globals = context.obj
    root = _ensure_sample(options.folder / (folder or DEMO), options.who)
    options = replace(options, folder=root)
    if has_terminal():
        return open_app(options)

    from coder.analysis.agreement.in_study import measure
    from coder.cli.agreement import say_agreement
    from coder.report.tables.status import status_lines
    from coder.study import Study
    from coder.study.ratings.shared import shared_readings

    with Study.open(options.folder, options.who) as study:
        say(*status_lines(study), "")
        return say_agreement(measure(study, shared_readings(study)))


def _ensure_sample(folder: Path, who: str) -> Path:
    from coder.study.study import MARKER, SERVER

    os.environ.pop(SERVER, None)  # The sample is always a file of its own.
    if not (folder / MARKER).exists():
        warn(f"Making the sample study in {folder}…")
        from coder.starting import make_sample
        from coder.study.coding.tour import declare_demo

        make_sample(folder, who)
        declare_demo(folder)
    return folder
