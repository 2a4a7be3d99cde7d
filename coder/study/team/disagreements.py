"""Readings set side by side, one code and one sentence at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from coder.study.codebook.tree import CodeTree
from coder.study.ratings import coverage
from coder.study.ratings.ratings import Ratings
from coder.study.readings.readings import CodingFields, WholeReading
from coder.study.store.tables import Code, Document
from coder.text import Span
from coder.text.spans import joined, overlaps, touching

WHOLE = (0, 0)
"""The span of a question about the whole document."""


class Mark(NamedTuple):
    start: int | None
    end: int | None
    value: str = ""
    subject: str = ""

    @property
    def span(self) -> Span:
        return self.start or 0, self.end or 0


@dataclass(frozen=True)
class Disagreement:
    """One code at one sentence, or for one whole document, and each coder's marks there.

    There is one wherever anyone applied a code. Only those that are disputed need a ruling.
    """

    document: Document
    code: Code
    span: Span
    marks: dict[str, list[Mark]]

    @property
    def is_disputed(self) -> bool:
        return len({marks[0].value if marks else None for marks in self.marks.values()}) > 1

    @property
    def key(self) -> tuple[int, int, Span]:
        return self.document.id, self.code.id, self.span

    def union(self) -> list[Mark]:
        """All that any of the coders marked, with overlapping passages joined."""
        marks = {mark for coder_marks in self.marks.values() for mark in coder_marks}
        if self.span == WHOLE:
            return list(marks)
        united = []
        for span in joined(mark.span for mark in marks):
            subjects = {mark.subject for mark in marks if overlaps(span, mark.span)} - {""}
            united += [Mark(*span, subject=subject) for subject in sorted(subjects) or [""]]
        return united


class SideBySide:
    """The finished readings of some documents, and which codes each was read for."""

    def __init__(self, readings: Sequence[WholeReading], tree: CodeTree) -> None:
        self._tree, self._readings = tree, readings
        ratings = Ratings.of_readings(readings, tree)
        self._covering = {code.id: ratings.covering(code).tolist() for code in tree.applicable()}
        self._shared_coverages: dict[tuple[str, ...], str] = {}
        self._rows: dict[int, list[int]] = defaultdict(list)
        for row, reading in enumerate(readings):
            self._rows[reading.document.id].append(row)

    @property
    def documents(self) -> dict[int, Document]:
        return {key: self._readings[rows[0]].document for key, rows in self._rows.items()}

    def shared_codes(self, document_id: int) -> list[Code]:
        """The codes that at least two of a document's readings cover."""
        return [
            self._tree[code_id]
            for code_id, covering in self._covering.items()
            if sum(covering[row] for row in self._rows[document_id]) >= 2
        ]

    def shared_coverage(self, document_id: int) -> str:
        """The coverage of a consensus. It predates what any of the readings predates."""
        coverages = tuple(self._readings[row].covers for row in self._rows[document_id])
        if coverages not in self._shared_coverages:
            stamps = coverage.derived(self.shared_codes(document_id), coverages, self._tree)
            self._shared_coverages[coverages] = stamps
        return self._shared_coverages[coverages]

    def compare(self, document_id: int) -> Iterator[Disagreement]:
        """Wherever anyone applied a code that the document's readings share."""
        rows, shared = self._rows[document_id], self.shared_codes(document_id)
        shared_ids = {code.id for code in shared}
        codings: dict[tuple[int, int | None], list[CodingFields]] = defaultdict(list)
        for row in rows:
            for coding in self._readings[row].in_body:
                codings[row, self._counted_as(coding, row, shared_ids)].append(coding)
        for code in shared:
            by_coder = {
                self._readings[row].coder.name: codings[row, code.id]
                for row in rows
                if self._covering[code.id][row]
            }
            yield from _at_each_unit(self._readings[rows[0]].document, code, by_coder)

    def _counted_as(self, coding: CodingFields, row: int, shared_ids: set[int]) -> int | None:
        """A child that the coders don't share still makes its parent present, so it goes there."""
        for code in self._tree.counted_in(self._tree[coding.code_id]):
            if code.id in shared_ids and self._covering[code.id][row]:
                return code.id
        return None


def _at_each_unit(
    document: Document, code: Code, codings: dict[str, list[CodingFields]]
) -> Iterator[Disagreement]:
    if any(coding.start is None for applied in codings.values() for coding in applied):
        marks = {
            coder: [Mark(None, None, coding.value) for coding in applied[:1]]
            for coder, applied in codings.items()
        }
        yield Disagreement(document, code, WHOLE, marks)
        return
    by_sentence: dict[Span, dict[str, list[Mark]]] = {}
    for coder, applied in codings.items():
        for coding in applied:
            start, end = coding.start or 0, coding.end or 0
            for index in touching(document.body_sentences, (start, end)):
                first, last = document.body_sentences[index]
                marks = by_sentence.setdefault((first, last), {name: [] for name in codings})
                marks[coder].append(Mark(max(start, first), min(end, last), "", coding.subject))
    for sentence, marks in sorted(by_sentence.items()):
        yield Disagreement(document, code, sentence, marks)


def differing(
    points: list[Disagreement], coders: set[str], unit: str, *, with_unrated: bool
) -> Iterator[Disagreement]:
    """Of one family's points in one document, those in the units where some coders differ.

    A choice that one of them left unrated is missing for kappa, but a consensus has to settle it.
    """
    by_unit = defaultdict(list)
    for point in points:
        by_unit[WHOLE if unit == "document" else point.span].append(point)
    for _, in_unit in sorted(by_unit.items()):
        answers = set()
        for coder in coders & in_unit[0].marks.keys():
            marks = [mark for point in in_unit for mark in point.marks.get(coder, [])]
            spans = joined(mark.span for mark in marks) if unit in ("word", "character") else []
            if marks or in_unit[0].code.is_tag or with_unrated:
                answers.add((frozenset(mark.value for mark in marks), *spans))
        if len(answers) > 1:
            yield from in_unit
