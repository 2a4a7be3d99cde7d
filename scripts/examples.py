"""Remake `exports/` from the sample."""

from pathlib import Path
from tempfile import TemporaryDirectory

from coder.exchange.exports import BY_CASE, EXPORTS, export
from coder.exchange.selection import Selection
from coder.report.page.html import write_report
from coder.report.results import Contents
from coder.starting import make_sample
from coder.study import Study
from coder.study.corpus.query import Query, has
from coder.study.ratings.scope import Scope


def write_sample_report(study, folder):
    """The report on the sample's stories, which the README links to."""
    write_report(study, Contents(Scope("kind:story")), folder / "report.html")


def write_examples(study, folder):
    """Each export of the sample's first story and first word list."""
    firsts = (
        next(study.documents.texts(Query((has("kind", [kind]),)))) for kind in ("story", "words")
    )
    scope = Scope.of([f"id={text.name}" for text in firsts])
    for what, kind in EXPORTS.items():
        if what in ("calls", "history", "memos", "pictures", "project", "spacy"):
            continue  # It is dated, empty or binary.
        suffix = ".csv" if what in BY_CASE else kind.suffixes[0]
        export(Selection(study, scope), what, folder / f"{what}{suffix}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        make_sample(root := Path(scratch, "sample"), "example")
        with Study(root) as study:
            write_examples(study, exports := Path(__file__).parents[1] / "exports")
            write_sample_report(study, exports)
