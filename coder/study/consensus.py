"""Reconciliation. A consensus is what the coders agreed on, plus a ruling on each disagreement."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from coder.errors import CoderError
from coder.study import Study, coverage
from coder.study import tables as t
from coder.study.active_reading import begin_reading
from coder.study.changes import Edit
from coder.study.coders import CONSENSUS
from coder.study.overlap import Overlap
from coder.study.readings import WholeReading
from coder.study.tables import Code, Document
from coder.text import Span
from coder.text.spans import joined, touching

WHOLE = (0, 0)
"""The place of a disagreement about the whole document."""


class Mark(NamedTuple):
    start: int | None
    end: int | None
    value: str = ""

    @property
    def span(self) -> Span:
        return self.start or 0, self.end or 0


@dataclass(frozen=True)
class Point:
    """One code at one sentence, or for one whole document, and each coder's marks there."""

    document: Document
    code: Code
    place: Span
    marks: dict[str, list[Mark]]

    @property
    def is_disputed(self) -> bool:
        return len({own[0].value if own else None for own in self.marks.values()}) > 1

    @property
    def key(self) -> tuple[int, int, Span]:
        return self.document.id, self.code.id, self.place

    def union(self) -> list[Mark]:
        marks = {mark for own in self.marks.values() for mark in own}
        if self.place == WHOLE:
            return list(marks)
        return [Mark(*span) for span in joined(mark.span for mark in marks)]


class Reconciliation:
    def __init__(self, study: Study, compared: Overlap) -> None:
        """With a model among the coders, disagreements can be read but not settled."""
        study.rounds.refuse_if_blind("Reconciliation")
        self._study, self.round = study, compared.round
        self._compared = {coder.name for coder in compared.coders}
        self.can_settle = not any(coder.is_model for coder in compared.coders)
        people = [coder for coder in study.coders.all() if not coder.is_model]
        overlap = Overlap(study.db, self.round, people) if self.can_settle else compared
        self.tree = study.codebook.tree()
        self._readings: dict[int, list[WholeReading]] = defaultdict(list)
        documents = study.documents.each(row.id for row in overlap.documents())
        order = {coder.id: place for place, coder in enumerate(overlap.coders)}
        readings = study.readings.of(documents, overlap.compared())
        for reading in sorted(readings, key=lambda r: (r.document.name, order[r.coder.id])):
            self._readings[reading.document.id].append(reading)
        self._points = {key: list(self._points_in(each)) for key, each in self._readings.items()}
        self._is_stored = False
        self.read_rulings()

    def read_rulings(self) -> None:
        query = sa.select(t.rulings, t.readings.c.document_id).join(t.readings)
        self.rulings = {
            (row.document_id, row.code_id, (row.start, row.end)): [Mark(*m) for m in row.marks]
            for row in self._study.db.rows(query.where(t.readings.c.round_id == self.round.id))
        }

    def _points_in(self, readings: list[WholeReading]) -> Iterator[Point]:
        document = readings[0].document
        used = {coding.code_id for reading in readings for coding in reading.codings}
        for code in (code for code in self.tree.active() if code.id in used):
            codings = {
                reading.coder.name: [c for c in reading.codings if c.code_id == code.id]
                for reading in readings
                if coverage.covers(reading.covers, code)
            }
            if any(coding.start is None for own in codings.values() for coding in own):
                # An unrated choice is missing, where an unmarked tag is absent.
                rated = {who: own for who, own in codings.items() if own or code.is_tag}
                marks = {
                    who: [Mark(None, None, c.value) for c in own[:1]] for who, own in rated.items()
                }
                yield Point(document, code, WHOLE, marks)
                continue
            by_sentence: dict[Span, dict[str, list[Mark]]] = {}
            for who, own in codings.items():
                for span in joined((coding.start or 0, coding.end or 0) for coding in own):
                    for index in touching(document.sentences, span):
                        start, end = document.sentences[index]
                        marks = by_sentence.setdefault((start, end), {each: [] for each in codings})
                        marks[who].append(Mark(max(span[0], start), min(span[1], end)))
            yield from (Point(document, code, *each) for each in sorted(by_sentence.items()))

    def disagreements(self, code: Code | None = None, unit: str = "sentence") -> list[Point]:
        """Those behind one code's kappa at a unit or, with no code, all that a consensus needs."""
        if code is None:
            return [p for each in self._points.values() for p in each if p.is_disputed]
        family, found = {each.id for each in self.tree.family(code)}, []
        for points in self._points.values():
            units = defaultdict(list)
            for point in (point for point in points if point.code.id in family):
                units[WHOLE if unit == "document" else point.place].append(point)
            for _, within in sorted(units.items()):
                said = {
                    self._said(within, who, unit) for who in self._compared & within[0].marks.keys()
                }
                found += within if len(said) > 1 else []
        return found

    @staticmethod
    def _said(points: Sequence[Point], coder: str, unit: str) -> frozenset[object]:
        marks = [mark for point in points for mark in point.marks.get(coder, [])]
        return frozenset(marks if unit in ("word", "character") else (m.value for m in marks))

    def settle(self, point: Point, marks: list[Mark]) -> None:
        """Rule on a disagreement. The first ruling also carries over what the coders agreed on."""
        if not self.can_settle:
            raise CoderError("A consensus is between people. A model's reading is only compared.")
        if len({mark.value for mark in marks}) > 1:
            raise CoderError(f"{point.code.name} takes one value.")
        study, r = self._study, t.rulings.c
        with study.history.act(f"settle {point.code.name}", document=point.document.uuid) as edit:
            coder = study.coders.ensure(CONSENSUS, CONSENSUS)
            own = {"reading_id": begin_reading(study, edit, coder, self.round, point.document)}
            own |= {"code_id": point.code.id, "start": point.place[0], "end": point.place[1]}
            edit.delete(t.rulings, *(r[name] == value for name, value in own.items()))
            edit.insert(t.rulings, who=study.history.who, marks=list(map(list, marks)), **own)
            self.read_rulings()
            has_others = self._is_stored and len(self.rulings) > 1
            for key in [point.document.id] if has_others else self._readings:
                document = self._readings[key][0].document
                self._store(edit, key, begin_reading(study, edit, coder, self.round, document))
        self._is_stored = True

    def _store(self, edit: Edit, document_id: int, reading_id: int) -> None:
        """Bring a consensus in line with readings and rulings. It is finished when none is due."""
        points, c = self._points[document_id], t.codings.c
        wanted = {
            (point.code.id, *mark)
            for point in points
            for mark in self.rulings.get(point.key, [] if point.is_disputed else point.union())
        }
        stored = sa.select(c.id, c.code_id, c.start, c.end, c.value).filter_by(
            reading_id=reading_id
        )
        for key, *coding in self._study.db.rows(stored):
            if tuple(coding) in wanted:
                wanted.remove(tuple(coding))
            else:
                edit.delete(t.codings, c.id == key)
        for code_id, start, end, value in sorted(wanted, key=repr):
            fields = {"code_id": code_id, "start": start, "end": end, "value": value}
            edit.insert(t.codings, reading_id=reading_id, **fields)
        readings = self._readings[document_id]
        covered = (
            code
            for code in self.tree.active()
            if any(coverage.covers(r.covers, code) for r in readings)
        )
        finished = all(point.key in self.rulings for point in points if point.is_disputed)
        state = {"finished": finished, "covers": coverage.stamps_of(covered)}
        edit.update(t.readings, t.readings.c.id == reading_id, **state)

    def spans(self, document: Document, coder: str) -> list[tuple[Code, Span]]:
        """All that one coder tagged in a document."""
        points = self._points[document.id]
        return [(p.code, mark.span) for p in points for mark in p.marks.get(coder, [])]

    def arbiters(self) -> list[str]:
        query = (
            sa.select(t.rulings.c.who)
            .join(t.readings)
            .where(t.readings.c.round_id == self.round.id)
        )
        return sorted(self._study.db.column(query.distinct()))
