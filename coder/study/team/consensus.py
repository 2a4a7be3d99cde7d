"""Reconciliation. A consensus is what the coders agreed on, and a ruling on each disagreement.

Codings of the origin `agreed` are derived, and are made again whenever the consensus is brought up
to date. Its other codings were ruled, and change only by another ruling or by following a code.
"""

from collections import defaultdict
from collections.abc import Iterable

import sqlalchemy as sa

from coder.errors import CoderError
from coder.study import Study
from coder.study.coding.active_reading import begin_reading
from coder.study.ratings import coverage
from coder.study.ratings.shared import SharedReadings
from coder.study.readings.coders import CONSENSUS
from coder.study.store import tables as t
from coder.study.store.changes import Edit
from coder.study.store.database import Row
from coder.study.store.tables import Code, Document, Origin
from coder.study.team.disagreements import WHOLE, Disagreement, Mark, SideBySide, differing
from coder.text import Span
from coder.text.spans import overlaps


class Reconciliation:
    def __init__(self, study: Study, compared: SharedReadings) -> None:
        """With a model among the coders, disagreements can be read but not settled."""
        study.rounds.refuse_if_blind("Reconciliation")
        self._study = study
        self.round = compared.round
        self.tree = study.codebook.tree()
        self.can_settle = not any(coder.is_model for coder in compared.coders)
        self._compared_names = {coder.name for coder in compared.coders}
        # A consensus is of everyone who read a document, whoever is being compared.
        people = [coder for coder in study.coders.all() if not coder.is_model]
        shared = SharedReadings(study.db, self.round, people) if self.can_settle else compared
        documents = study.documents.each(row.id for row in shared.documents())
        coder_ids = [coder.id for coder in shared.coders]
        readings = sorted(
            study.readings.of(documents, shared.by_coders(), t.readings.c.finished),
            key=lambda reading: (reading.document.name, coder_ids.index(reading.coder.id)),
        )
        self._side_by_side = SideBySide(readings, self.tree)
        self._of_models = [reading for reading in readings if reading.coder.is_model]
        self._documents = self._side_by_side.documents
        self._points = {key: list(self._side_by_side.compare(key)) for key in self._documents}
        self._is_carried = False
        self._read_consensus()

    def _read_consensus(self) -> None:
        db, reading = self._study.db, t.readings.c
        consensus_id = sa.select(t.coders.c.id).filter_by(kind=CONSENSUS)
        is_consensus = (reading.round_id == self.round.id) & reading.coder_id.in_(consensus_id)

        def rows_of(table: sa.Table) -> Iterable[Row]:
            query = sa.select(table, reading.document_id).join(t.readings)
            return db.rows(query.where(is_consensus))

        self._arbiters = {
            (ruling.document_id, ruling.code_id, (ruling.start, ruling.end)): ruling.who
            for ruling in rows_of(t.rulings)
        }
        self._codings: dict[int, list[Row]] = defaultdict(list)
        for coding in rows_of(t.codings):
            self._codings[coding.document_id].append(coding)
        finished = db.rows(t.readings.select().where(is_consensus, reading.finished))
        self._finished = {row.document_id: row for row in finished}

    def _is_imported(self, document_id: int) -> bool:
        """A file says what was settled but not how, so a finished import is left as it is."""
        return document_id in self._finished and self._finished[document_id].imported

    def _codings_at(self, point: Disagreement) -> list[Row]:
        def is_there(coding: Row) -> bool:
            is_whole = point.span == WHOLE or coding.start is None
            return is_whole or overlaps(point.span, (coding.start, coding.end))

        codings = self._codings[point.document.id]
        return [
            coding for coding in codings if coding.code_id == point.code.id and is_there(coding)
        ]

    def ruling(self, point: Disagreement) -> list[Mark] | None:
        """What was decided at a point, if anything was."""
        codings = self._codings_at(point)
        ruled = [coding for coding in codings if coding.origin != Origin.AGREED]
        if ruled or point.key in self._arbiters or self._is_imported(point.document.id):
            return list(map(_as_mark, ruled or codings))
        return None

    def _needs_no_ruling(self, point: Disagreement) -> bool:
        """A ruling that came with a merged code doesn't undo what they agreed on for this one."""
        origins = {coding.origin for coding in self._codings_at(point)}
        return not point.is_disputed and origins == {Origin.AGREED}

    def disagreements(self, code: Code | None = None, unit: str = "sentence") -> list[Disagreement]:
        """Those behind one code's kappa at a unit or, with no code, all that a consensus needs."""
        by_document = self._points.values()
        if code is None:
            return [point for points in by_document for point in points if point.is_disputed]
        family_ids = {member.id for member in self.tree.counted_under(code)}
        disagreements: list[Disagreement] = []
        for points in by_document:
            of_family = [point for point in points if point.code.id in family_ids]
            disagreements += differing(
                of_family, self._compared_names, unit, with_unrated=self.can_settle
            )
        return disagreements

    def unsettled(self) -> int:
        return sum(self.ruling(point) is None for point in self.disagreements())

    def spans(self, document: Document, coder: str) -> list[tuple[Code, Span]]:
        """All that one coder tagged in a document."""
        points = self._points[document.id]
        return [(point.code, mark.span) for point in points for mark in point.marks.get(coder, [])]

    def reasons(self, point: Disagreement) -> list[tuple[str, str]]:
        """Each model that applied the code there and said why, with its reason."""
        return [
            (reading.coder.name, coding.reason)
            for reading in self._of_models
            if reading.document.id == point.document.id
            for coding in reading.codings
            if coding.reason and coding.code_id == point.code.id
            if point.span == WHOLE or overlaps(point.span, (coding.start or 0, coding.end or 0))
        ]

    def arbiters(self) -> list[str]:
        return sorted(set(self._arbiters.values()))

    def settle(self, point: Disagreement, marks: list[Mark]) -> None:
        """Rule on a disagreement. The first ruling also carries over what the coders agreed on."""
        if len({mark.value for mark in marks}) > 1:
            raise CoderError(f"{point.code.name} takes one value.")
        history = self._study.history
        with history.act(f"settle {point.code.name}", document=point.document.uuid) as edit:
            self._read_consensus()
            keys = {"reading_id": self._begin(edit, point.document), "code_id": point.code.id}
            replaced_ids = [coding.id for coding in self._codings_at(point)]
            edit.delete(t.codings, t.codings.c.id.in_(replaced_ids))
            for mark in marks:
                edit.insert(t.codings, **keys, **mark._asdict())
            ruling = keys | {"start": point.span[0], "end": point.span[1]}
            edit.delete(t.rulings, *(t.rulings.c[name] == key for name, key in ruling.items()))
            edit.insert(t.rulings, who=history.who, **ruling)
            self._carry(edit, [point.document.id] if self._is_carried else self._documents)
        self._is_carried = True

    def carry_over(self) -> None:
        """Bring every document's consensus up to date with what its coders agree on."""
        with self._study.history.act("carry agreed codings into the consensus") as edit:
            self._carry(edit, self._documents)

    def follow_coverage(self, edit: Edit) -> None:
        """Have each finished consensus take up the codes that its coders have come to cover."""
        self._carry(edit, [key for key in self._documents if key in self._finished])

    def _begin(self, edit: Edit, document: Document) -> int:
        if not self.can_settle:
            raise CoderError("A consensus is between people. A model's reading is only compared.")
        coder = self._study.coders.ensure(CONSENSUS, CONSENSUS)
        return begin_reading(self._study, edit, coder, self.round, document)

    def _carry(self, edit: Edit, document_ids: Iterable[int]) -> None:
        self._read_consensus()
        for document_id in document_ids:
            if self._is_imported(document_id):
                self._cover_unapplied(edit, document_id)
            else:
                self._carry_document(edit, document_id)
        self._read_consensus()

    def _cover_unapplied(self, edit: Edit, document_id: int) -> None:
        """An imported consensus gains only the codes that all its coders left absent."""
        consensus = self._finished[document_id]
        applied = {point.code.id for point in self._points[document_id]}
        shared = self._side_by_side.shared_codes(document_id)
        absent = [code for code in shared if code.id not in applied]
        stamps = coverage.union(consensus.covers, coverage.of_codes(absent, self.tree))
        edit.update(t.readings, t.readings.c.id == consensus.id, covers=stamps)

    def _carry_document(self, edit: Edit, document_id: int) -> None:
        """A consensus is finished when none of its disagreements is unsettled."""
        reading_id = self._begin(edit, self._documents[document_id])
        unruled = [
            point
            for point in self._points[document_id]
            if self.ruling(point) is None or self._needs_no_ruling(point)
        ]
        # A coding for each sentence, so that a ruling on one never disturbs the next.
        agreed = [point for point in unruled if not point.is_disputed]
        lacking = {(point.code.id, mark) for point in agreed for mark in point.union()}
        for coding in self._codings[document_id]:
            if coding.origin == Origin.AGREED and (coding.code_id, _as_mark(coding)) in lacking:
                lacking.remove((coding.code_id, _as_mark(coding)))
            elif coding.origin == Origin.AGREED:
                edit.delete(t.codings, t.codings.c.id == coding.id)
        for code_id, mark in sorted(lacking, key=repr):
            keys = {"reading_id": reading_id, "code_id": code_id}
            edit.insert(t.codings, origin=Origin.AGREED, **keys, **mark._asdict())
        edit.update(
            t.readings,
            t.readings.c.id == reading_id,
            finished=len(agreed) == len(unruled),
            covers=self._side_by_side.shared_coverage(document_id),
            imported=False,
        )


def _as_mark(coding: Row) -> Mark:
    return Mark(coding.start, coding.end, coding.value, coding.subject)
