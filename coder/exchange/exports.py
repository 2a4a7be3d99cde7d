"""Everything that a study can export."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from coder.display import count
from coder.errors import CoderError, listed
from coder.exchange.codebook import export_codebook
from coder.exchange.codings_out import export_codings, export_matrix
from coder.exchange.provenance import export_provenance
from coder.exchange.texts import export_texts
from coder.study import Study
from coder.study.query import Query


class Export(NamedTuple):
    write: Callable[[Study, Path, Query], int]
    about: str
    suffixes: tuple[str, ...] = (".csv", ".jsonl")
    noun: str = "row"


EXPORTS = {
    "codings": Export(export_codings, "every coding, with its quote"),
    "matrix": Export(export_matrix, "a row per document and coder"),
    "texts": Export(export_texts, "the documents and their variables", noun="document"),
    "codebook": Export(export_codebook, "the codes and their rules", (".yaml", ".yml"), "code"),
    "provenance": Export(export_provenance, "requests and raw responses", (".jsonl",)),
}


def default_path(study: Study, what: str, suffix: str = "") -> Path:
    return study.root / "exports" / f"{what}{suffix or EXPORTS[what].suffixes[0]}"


def export(study: Study, what: str, path: Path | None = None, query: Query = Query()) -> str:
    """Write one export, from one consistent view of the study, and say what was written."""
    kind = EXPORTS[what]
    if what != "codebook":
        study.rounds.refuse_if_blind(f"Exporting {what}")
    path = path or default_path(study, what)
    if path.suffix.lower() not in kind.suffixes:
        raise CoderError(f"{path}: end the file's name with one of {listed(kind.suffixes)}.")
    with study.db.transaction():
        return f"Wrote {count(kind.write(study, path, query), kind.noun)} to {path}"
