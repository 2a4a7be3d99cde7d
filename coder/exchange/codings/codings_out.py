"""Codings out: a row for each coding."""

from collections.abc import Iterator

from coder.exchange.codings.memo_cell import memo_cell
from coder.exchange.selection import Selection
from coder.exchange.tables.records import Record, Records
from coder.study.codebook.tree import CodeTree
from coder.study.corpus.query import EDITED
from coder.study.corpus.speakers import SPEAKER
from coder.study.ratings.attribution import Attribution
from coder.study.readings.readings import CodingFields, WholeReading

COLUMNS = (
    *("document", "coder", "code", "start", "end", "quote", "value", "subject", "memo"),
    *("round", "status", "origin", "coder_kind", "suggestions_shown"),
)
NOT_COVERED = "not_covered"
RECONCILED_INTO = "reconciled_into"
DESCRIPTION = "coder_description"
OPTIONAL_COLUMNS = (NOT_COVERED, RECONCILED_INTO, DESCRIPTION)
_TYPES = {"start": int, "end": int, "suggestions_shown": bool}


def coding_records(selection: Selection) -> Records:
    """Give a row for each coding, and one with no code for a reading that has none."""
    tree = selection.study.codebook.tree()
    not_covered, attribution = selection.not_covered(), Attribution(selection.study)
    edited_ids = selection.study.documents.edited_ids()
    coders = selection.study.coders.all()

    def records() -> Iterator[Record]:
        for reading in selection.readings(by_round=True):
            about = reading_cells(reading) | {"suggestions_shown": reading.suggestions_shown}
            if reading.finished:
                about[NOT_COVERED] = not_covered[reading.covers] or None
            if reading.document.id in edited_ids:
                about[EDITED] = "yes"
            if reading.coder.reconciled_into:
                about[RECONCILED_INTO] = reading.coder.reconciled_into
            if reading.coder.description:
                about[DESCRIPTION] = reading.coder.description
            if not (reading.codings or selection.scope.codes):
                yield about
            for coding in reading.codings:
                cells = _coding_cells(coding, tree, reading.document.text)
                if speakers := attribution.speakers(reading.document.id, coding.start, coding.end):
                    cells[SPEAKER] = "; ".join(speakers)
                yield about | cells

    is_needed = {
        NOT_COVERED: any(not_covered.values()),
        EDITED: bool(edited_ids),
        SPEAKER: attribution.has_speakers,
        RECONCILED_INTO: any(coder.reconciled_into for coder in coders),
        DESCRIPTION: any(coder.description for coder in coders),
    }
    columns = [*COLUMNS, *(name for name, needed in is_needed.items() if needed)]
    return Records(columns, records(), _TYPES)


def reading_cells(reading: WholeReading) -> Record:
    return {
        "document": reading.document.name,
        "coder": reading.coder.name,
        "coder_kind": reading.coder.kind,
        "round": reading.round.name,
        "status": "finished" if reading.finished else "open",
    }


def _coding_cells(coding: CodingFields, tree: CodeTree, text: str) -> Record:
    return {
        "code": tree[coding.code_id].name,
        "start": coding.start,
        "end": coding.end,
        "quote": None if coding.start is None else text[coding.start : coding.end],
        "value": coding.value or None,
        "subject": coding.subject or None,
        "memo": memo_cell(coding) or None,
        "origin": coding.origin,
    }
