"""Rows of a table of codings, into readings."""

import json
from collections import defaultdict
from collections.abc import Sequence

from coder.display import count
from coder.doors import by_door, press
from coder.errors import CoderError, at, listed
from coder.exchange.codebooks.nesting import name_in_study
from coder.exchange.codebooks.verdicts import VERDICT_VALUES, probe_of_verdicts
from coder.exchange.codings.codings_out import DESCRIPTION, NOT_COVERED, RECONCILED_INTO
from coder.exchange.codings.memo_cell import memo_cell, with_memo_cell
from coder.exchange.codings.row_spans import span_of
from coder.exchange.tables.labels import YES_OR_NO
from coder.exchange.tables.numbers import number
from coder.exchange.tables.reading import SourceRow
from coder.study import Study
from coder.study.coding.verdicts import verdict_code
from coder.study.ratings import coverage
from coder.study.readings.coders import CONSENSUS
from coder.study.readings.readings import CodingFields, WholeReading
from coder.study.readings.rounds import MAIN
from coder.study.store.changes import Edit
from coder.study.store.corrections import Wording
from coder.study.store.names import fold
from coder.study.store.tables import Code, Coder, Document, Origin, Round

_YES = ("true", "yes", "y", "1")
_NO = ("false", "no", "n", "0")


def add_codings(study: Study, rows: Sequence[SourceRow], source: str) -> list[str]:
    """Add all of the rows' readings or none, and say what happened."""
    with study.history.act(f"import codings from {source}", step="summary") as edit:
        _follow_paths(study, rows)
        _settle_ratings(study, rows)
        earlier_coders = {coder.name for coder in study.coders.all()}
        new_codes = _add_unknown_codes(study, edit, rows)
        _add_verdict_values(study, edit, rows)
        earlier_coverages = study.readings.coverages()
        readings = _readings_in(study, rows)
        _record_coders(study, rows)
        _keep_exact_scores(study, readings)
        unlisted = study.readings.count_unlisted(readings)
        with at(source):
            added = study.readings.add(readings)
        new_coders = [
            coder.label for coder in study.coders.all() if coder.name not in earlier_coders
        ]
    report = [f"Added {count(added, 'coding')} in {count(len(readings), 'reading')}."]
    if repeated := sum(len(reading.codings) for reading in readings) - added:
        report.append(f"Skipped {repeated:,} that the study has already.")
    if unlisted:
        report.append(
            f"Those readings also keep {count(unlisted, 'earlier coding')} that this file lacks: "
            "an import only adds. Give corrected labels another coder's name."
        )
    if outside := sum(len(reading.codings) - len(reading.in_body) for reading in readings):
        report.append(
            f"Kept, but not counted: {outside:,} in a reply's frame or reasoning, "
            "or in a transcript's labels or left-out turns."
        )
    if new_coders:
        report.append(f"New coders: {listed(new_coders, 30)}.")
    if new_codes:
        report.append(f"New codes: {listed(new_codes, 30)}.")
    if _cover_any(study, earlier_coverages, new_codes):
        remedy = by_door(
            "run `coder codebook delete` and `coder codebook add`",
            f"delete it ({press('codebook_screen', 'delete_code')}), add it ({press('add_code')})",
        )
        report.append(
            "Readings imported earlier count as finding none of the new codes. For a code that "
            f"they never looked for, {remedy}, and import this again."
        )
    return report


def _cover_any(study: Study, coverages: Sequence[str], names: Sequence[str]) -> bool:
    tree = study.codebook.tree()
    codes = [code for code in tree if code.name in names]
    return any(coverage.covers(stamps, code, tree) for stamps in coverages for code in codes)


def _follow_paths(study: Study, rows: Sequence[SourceRow]) -> None:
    tree = study.codebook.tree()
    names = {name: name_in_study(name, tree) for name in {row.get("code") for row in rows}}
    for row in rows:
        row.cells["code"] = names[row.get("code")]


def _settle_ratings(study: Study, rows: Sequence[SourceRow]) -> None:
    """Take a table's rating as a value or, if its code is a tag, as a yes or a no."""
    tree = study.codebook.tree()
    for row in rows:
        if "rating" not in row.cells:
            continue
        code = tree.find(row.get("code"))
        rating = row.get("rating")
        if not (code and code.is_tag and rating in YES_OR_NO):
            row.cells["value"] = rating
        elif YES_OR_NO[rating] == "no":
            row.cells["code"] = ""


def _add_unknown_codes(study: Study, edit: Edit, rows: Sequence[SourceRow]) -> list[str]:
    """Add each new code as a choice among its rows' values or, if they have none, as a tag."""
    tree = study.codebook.tree()
    names: dict[str, str] = {}
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        if (name := row.get("code")) and not tree.find(name):
            name = names.setdefault(fold(name), name)
            if value := row.get("value"):
                values[name].setdefault(fold(value), value)
    for name in names.values():
        levels = sorted(values[name].values(), key=lambda level: (number(level) or 0, level))
        if levels and (probe := probe_of_verdicts(name, tree)):
            verdict_code(study, edit, probe, levels)
        else:
            kind = "choice" if levels else "tag"
            study.codebook.insert(edit, name, imported=True, kind=kind, levels=levels)
    return list(names.values())


def _add_verdict_values(study: Study, edit: Edit, rows: Sequence[SourceRow]) -> None:
    """Admit the verdicts that nobody has made here yet, since no codebook file lists them."""
    for code in study.codebook.tree():
        if code.probe:
            used = {
                fold(row.get("value")) for row in rows if fold(row.get("code")) == fold(code.name)
            }
            lacking = used - set(map(fold, code.levels))
            verdict_code(
                study, edit, code.probe, [value for value in VERDICT_VALUES if value in lacking]
            )


def _readings_in(study: Study, rows: Sequence[SourceRow]) -> list[WholeReading]:
    gatherer = _ReadingGatherer(study)
    for row in rows:
        with at(row.place):
            gatherer.take(row)
    readings = list(gatherer.readings.values())
    tree = study.codebook.tree()
    used_ids = {coding.code_id for reading in readings for coding in reading.codings}
    spoken_of: dict[str, str] = {}
    for reading in readings:
        if reading.covers not in spoken_of:
            used = (tree[code_id] for code_id in used_ids)
            covered = (code for code in used if coverage.covers(reading.covers, code, tree))
            spoken_of[reading.covers] = coverage.of_codes(covered, tree)
        reading.speaks_of = spoken_of[reading.covers]
    return readings


def _record_coders(study: Study, rows: Sequence[SourceRow]) -> None:
    """Keep what any row says of its coder. An empty cell says nothing."""
    recorders = {
        RECONCILED_INTO: study.coders.record_source,
        DESCRIPTION: study.coders.record_description,
    }
    for column, record in recorders.items():
        places: dict[tuple[str, str], str] = {}
        for row in rows:
            if cell := row.get(column):
                places.setdefault((row.get("coder"), cell), row.place)
        for (name, cell), place in places.items():
            with at(place):
                if column == RECONCILED_INTO and not study.coders.find(cell):
                    raise CoderError(
                        f"`{column}` is {cell}, which is no coder here. "
                        "Import its codings first or with these, or empty that column."
                    )
                try:
                    record(name, cell)
                except CoderError as error:
                    raise CoderError(f"{error} Correct or empty `{column}`.") from error


def _keep_exact_scores(study: Study, readings: Sequence[WholeReading]) -> None:
    """Recognise the study's own scored codings, which a file gives with their scores rounded."""

    def as_written(coding: CodingFields) -> CodingFields:
        return coding._replace(memo=memo_cell(coding), score=None)

    scored = {
        reading.uuid: reading
        for reading in readings
        if any(coding.score is not None for coding in reading.codings)
    }
    documents = {reading.document.id: reading.document for reading in scored.values()}
    for stored in study.readings.of(documents.values()):
        if reading := scored.get(stored.uuid):
            exact = {as_written(coding): coding for coding in stored.codings}
            reading.codings = [exact.get(as_written(coding), coding) for coding in reading.codings]


class _ReadingGatherer:
    """Gathers a file's rows into readings."""

    def __init__(self, study: Study) -> None:
        self.readings: dict[tuple[int, int, int], WholeReading] = {}
        self._study = study
        self._tree = study.codebook.tree()
        self._full_coverage = coverage.of_import(self._tree)
        self._documents: dict[str, Document | None] = {}
        self._coders: dict[tuple[str, str], Coder] = {}
        self._rounds: dict[str, Round] = {}
        self._wordings: dict[int, list[Wording]] = {
            document.id: list(study.documents.wordings(document))
            for document in study.documents.corrected()
        }

    def take(self, row: SourceRow) -> None:
        document = self._document(row.get("document"))
        coder = self._coder(row)
        round = self._round(MAIN if coder.is_model else row.get("round") or MAIN)
        key = (document.id, coder.id, round.id)
        if key not in self.readings:
            self._study.rounds.check_assigned(round, coder, document)
            self.readings[key] = WholeReading(document, coder, round, covers=self._covers(row))
        reading = self.readings[key]
        reading.finished &= _one_of(row, "status", "finished", "open") != "open"
        reading.suggestions_shown |= _one_of(row, "suggestions_shown", *_YES, *_NO) in _YES
        if row.get("code"):
            code = self._tree.named(row.get("code"))
            coding = _coding(row, code, document, self._wordings.get(document.id, []))
            reading.codings.append(with_memo_cell(coding, row.cells.get("memo", ""), code, coder))
        elif any(row.get(column) for column in ("start", "end", "quote", "value")):
            raise CoderError("it has a passage or a value, but no `code`. Fill that in.")

    def _document(self, name: str) -> Document:
        if name not in self._documents:
            self._documents[name] = self._study.documents.named(name)
        if document := self._documents[name]:
            return document
        raise CoderError(
            f"the study has no document “{name}”. Import the texts first, with these ids."
        )

    def _coder(self, row: SourceRow) -> Coder:
        name = row.get("coder")
        stated_kind = _one_of(row, "coder_kind", "person", "human", "model", CONSENSUS)
        if (name, stated_kind) not in self._coders:
            known = None if stated_kind else self._study.coders.find(name)
            default_kind = CONSENSUS if fold(name) == CONSENSUS else "person"
            kind = stated_kind.replace("human", "person") or default_kind
            self._coders[name, stated_kind] = known or self._study.coders.ensure(name, kind)
        return self._coders[name, stated_kind]

    def _round(self, name: str) -> Round:
        if name not in self._rounds:
            self._rounds[name] = self._study.rounds.ensure(name)
        if self._rounds[name].closed:
            raise CoderError(f"the round {name} is closed. Name another in the `round` column.")
        return self._rounds[name]

    def _covers(self, row: SourceRow) -> str:
        if not row.get(NOT_COVERED):
            return self._full_coverage
        try:
            unread = {fold(name) for name in json.loads(row.get(NOT_COVERED))}
        except (ValueError, TypeError, AttributeError) as error:
            raise CoderError(f'write `{NOT_COVERED}` as a list, such as ["tokenism"].') from error
        read = (code for code in self._tree if fold(code.name) not in unread)
        return coverage.of_codes(read, self._tree)


def _one_of(row: SourceRow, column: str, *allowed: str) -> str:
    value = row.get(column).lower()
    if value and value not in allowed:
        raise CoderError(f"`{column}` is {row.get(column)}. Use {listed(allowed)}.")
    return value


def _coding(
    row: SourceRow, code: Code, document: Document, wordings: Sequence[Wording]
) -> CodingFields:
    if code.is_group:
        raise CoderError(
            f"{code.name} is a group, which is never applied itself. Use one of the codes under it."
        )
    origin = _one_of(row, "origin", *Origin) or Origin.IMPORTED
    subject = row.get("subject")
    if code.takes_value:
        value = _level(row.get("value"), code)
        return CodingFields(code.id, value=value, origin=origin, subject=subject)
    if row.get("value"):
        raise CoderError(f"{code.name} is a tag, so it takes no value. Empty that cell.")
    start, end = span_of(row, document, wordings)
    return CodingFields(code.id, start, end, origin=origin, subject=subject)


def _level(value: str, code: Code) -> str:
    """Return the code's own spelling of a value."""
    numeric = number(value)
    for level in code.levels:
        if fold(level) == fold(value) or (numeric is not None and number(level) == numeric):
            return level
    raise CoderError(f"“{value}” is not a value of {code.name}. Use {listed(code.levels)}.")
