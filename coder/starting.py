"""New studies: an empty one, or the sample."""

from pathlib import Path

from coder.exchange.codebooks.codebook import import_codebook
from coder.exchange.files.named import find_named
from coder.notices import notice
from coder.pictures import Picture
from coder.report.replication.archive import records_in
from coder.settings import bundled
from coder.study import Study
from coder.study.publishing.arriving import Rebuilding
from coder.study.publishing.dictionary import data_files
from coder.study.readings.rounds import MAIN
from coder.study.study import server
from coder.text.languages import ENGLISH, language_named
from coder.text.support import limits


def make_study(root: Path, who: str, codebook: str = "themes", language: str = ENGLISH) -> None:
    """Make a study with no documents, and with a bundled codebook, a file's, or `none`."""
    path = None if codebook == "none" else find_named(codebook, "codebooks")
    language = language_named(language)
    with Study.creating(root, who, server()) as study:
        if study.rounds.find(MAIN):  # A server has the study, and this folder joins it.
            return
        study.rounds.ensure(MAIN)
        if language != ENGLISH:
            study.languages.set_for_study(language, is_undoable=False)
            notice(" ".join(limits([language])))
        if path:
            _, *notes = import_codebook(study, path)
            for note in notes:
                notice(note)


def make_sample(root: Path, who: str) -> None:
    """Rebuild the sample study from the data of its replication package, with its own record."""
    sample = bundled() / "corpus" / "sample"

    def read_picture(name: str) -> Picture:
        return Picture.checked((sample / name).read_bytes(), name)

    with Study.creating(root, who) as study:
        rebuilding = Rebuilding(study, read_picture)
        for file in data_files():
            if (path := sample / file.path).exists():  # A table with no rows has no file.
                with path.open(encoding="utf-8-sig", newline="") as lines:
                    rebuilding.add(file, records_in(lines, file.path))
