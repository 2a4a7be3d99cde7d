"""Readings in bulk: storing a model's or a file's, and reading them back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa

from coder.errors import CoderError
from coder.study.corpus.documents import Documents
from coder.study.corpus.query import Query
from coder.study.readings.rounds import MAIN, Rounds
from coder.study.store import tables as t
from coder.study.store.changes import Edit
from coder.study.store.database import Condition, Database, batches
from coder.study.store.stale import reopen_consensus_of
from coder.study.store.tables import Coder, Document, Origin, Reading, Round
from coder.text import Span
from coder.text.parts import Part

_BATCH = 500


class CodingFields(NamedTuple):
    """What a coding says, apart from where it is kept."""

    code_id: int
    start: int | None = None
    end: int | None = None
    value: str = ""
    origin: str = Origin.MANUAL
    subject: str = ""
    memo: str = ""
    score: float | None = None
    restated: str = ""
    reason: str = ""


@dataclass
class WholeReading:
    """A reading with its codings, on its way in or out."""

    document: Document
    coder: Coder
    round: Round
    finished: bool = True
    suggestions_shown: bool = False
    covers: str = ""
    codings: list[CodingFields] = field(default_factory=list)
    speaks_of: str = ""
    """The coverage that it adds to a reading that was finished already."""
    twin_verdicts: str = ""

    @property
    def in_body(self) -> list[CodingFields]:
        """The codings that count: all but those wholly in a reply's frame or reasoning."""
        part_of = self.document.part_of
        return [
            coding
            for coding in self.codings
            if not coding.end or part_of(coding.start or 0, coding.end) == Part.BODY
        ]

    @property
    def title(self) -> str:
        """Whose it is and, unless that is `main`, in which round."""
        where = "" if self.round.name == MAIN else f" in {self.round.name}"
        return self.coder.label + where

    @property
    def uuid(self) -> str:
        return reading_uuid(self.round, self.coder, self.document.uuid)


class CoderProgress(NamedTuple):
    coder: Coder
    round: Round
    finished: int
    open: int


def reading_uuid(round: Round, coder: Coder, document_uuid: str) -> str:
    return t.uuid_of(round.uuid, coder.uuid, document_uuid)


class Readings:
    def __init__(self, db: Database, documents: Documents, rounds: Rounds) -> None:
        self._db = db
        self._documents = documents
        self._rounds = rounds

    def add(self, readings: Iterable[WholeReading]) -> int:
        """Store readings, and count the codings that are new.

        A reading that is here already gains the codings that it lacks and loses none. If it was
        reconciled, its consensus is reopened, unless that is among these readings too.
        """
        added = 0
        changed_uuids, consensus_uuids = set[str](), set[str]()
        with self._db.transaction(write=True) as connection:
            for batch in batches(readings, _BATCH):
                new_codings, changed = self._add_batch(batch)
                added += new_codings
                changed_uuids.update(
                    reading.uuid for reading in changed if reading.coder.kind == "person"
                )
                consensus_uuids.update(
                    reading.uuid for reading in batch if reading.coder.kind == "consensus"
                )
            if changed_uuids:
                reopen_consensus_of(self._db, Edit(connection), changed_uuids | consensus_uuids)
        return added

    def _add_batch(self, batch: list[WholeReading]) -> tuple[int, list[WholeReading]]:
        """Returns the number of new codings, and the stored readings that gained any."""
        in_batch = t.readings.c.uuid.in_([reading.uuid for reading in batch])
        stored = {reading.uuid: reading for reading in self._db.load(Reading, in_batch)}
        stored_codings = self._codings(in_batch)
        new_readings = (reading for reading in batch if reading.uuid not in stored)
        self._db.insert_many(t.readings, map(_as_row, new_readings))
        ids = self._db.mapping(sa.select(t.readings.c.uuid, t.readings.c.id).where(in_batch))
        rows, changed = [], []
        for reading in batch:
            reading_id = ids[reading.uuid]
            new_codings = list(_lacking(reading, stored_codings[reading_id]))
            if reading.uuid in stored:
                self._extend(stored[reading.uuid], reading, gains=bool(new_codings))
                changed += [reading] if new_codings else []
            rows += [{"reading_id": reading_id, **coding._asdict()} for coding in new_codings]
        self._db.insert_many(t.codings, rows)
        return len(rows), changed

    def _extend(self, old: Reading, new: WholeReading, *, gains: bool) -> None:
        """A file that only repeats a reading leaves its record alone."""
        old_stamps = set(old.covers.split())
        stamps = old_stamps.union(new.speaks_of.split())
        if gains or (new.finished and (not old.finished or stamps != old_stamps)):
            self._db.execute(
                t.readings.update()
                .filter_by(id=old.id)
                .values(
                    imported=True,
                    twin_verdicts=new.twin_verdicts if gains else old.twin_verdicts,
                    covers=" ".join(sorted(stamps)) if old.finished else new.covers,
                    finished=old.finished or new.finished,
                    suggestions_shown=old.suggestions_shown or new.suggestions_shown,
                )
            )

    def count_unlisted(self, readings: Sequence[WholeReading]) -> int:
        """How many stored codings these readings lack, of the codes that any of them applies."""
        code_ids = {coding.code_id for reading in readings for coding in reading.codings}
        unlisted = 0
        for batch in batches(readings, _BATCH):
            in_batch = t.readings.c.uuid.in_([reading.uuid for reading in batch])
            stored = self._codings(in_batch)
            ids = self._db.mapping(sa.select(t.readings.c.uuid, t.readings.c.id).where(in_batch))
            for reading in (reading for reading in batch if reading.uuid in ids):
                listed = {(coding.code_id, coding.start, coding.end) for coding in reading.codings}
                unlisted += sum(
                    coding.code_id in code_ids
                    and (coding.code_id, coding.start, coding.end) not in listed
                    for coding in stored[ids[reading.uuid]]
                )
        return unlisted

    def discard(self, coder: Coder, query: Query) -> None:
        """Remove a model's readings, which it is about to make again."""
        reading = t.readings.c
        document_ids = sa.select(t.documents.c.id).where(query.matches())
        is_discarded = (reading.coder_id == coder.id) & reading.document_id.in_(document_ids)
        reading_ids = sa.select(reading.id).where(is_discarded)
        self._db.execute(t.codings.delete().where(t.codings.c.reading_id.in_(reading_ids)))
        self._db.execute(t.readings.delete().where(is_discarded))

    def of(self, documents: Iterable[Document], *where: Condition) -> Iterator[WholeReading]:
        """Every reading of these documents, by document, round and coder."""
        coders = {coder.id: coder for coder in self._db.load(Coder)}
        rounds = {round.id: round for round in self._db.load(Round)}
        # Under IS TRUE no index serves it. SQLite would walk the whole round for every batch.
        is_wanted = sa.and_(sa.true(), *where).is_(True)
        for batch in batches(documents, _BATCH):
            by_id = {document.id: document for document in batch}
            is_chosen = t.readings.c.document_id.in_(by_id) & is_wanted
            codings = self._codings(is_chosen)
            readings: dict[int, list[WholeReading]] = {key: [] for key in by_id}
            for row in self._db.rows(t.readings.select().where(is_chosen)):
                readings[row.document_id].append(
                    WholeReading(
                        by_id[row.document_id],
                        coders[row.coder_id],
                        rounds[row.round_id],
                        row.finished,
                        row.suggestions_shown,
                        row.covers,
                        codings[row.id],
                        twin_verdicts=row.twin_verdicts,
                    )
                )
            for of_document in readings.values():
                yield from sorted(
                    of_document, key=lambda reading: (reading.round.order, reading.coder.order)
                )

    def matching(
        self, query: Query, *where: Condition, by_round: bool = False
    ) -> Iterator[WholeReading]:
        """Some readings of a query's documents.

        By round, the oldest is first, so that an import makes the rounds in the same order.
        """
        reading = t.readings.c
        in_rounds = [reading.round_id == round.id for round in self._rounds.all()]
        for in_round in in_rounds if by_round else [sa.true()]:
            is_read = t.documents.c.id.in_(sa.select(reading.document_id).where(in_round, *where))
            documents = self._documents.each(self._documents.ids(query.narrowed(is_read)))
            yield from self.of(documents, in_round, *where)

    def with_ids(self, ids_by_document: Mapping[int, int]) -> Iterator[WholeReading]:
        """One reading of each of some documents, in the order given."""
        for batch in batches(ids_by_document, _BATCH):
            is_chosen = t.readings.c.id.in_([ids_by_document[key] for key in batch])
            yield from self.of(self._documents.each(batch), is_chosen)

    def _codings(self, is_chosen: Condition) -> dict[int, list[CodingFields]]:
        coding = t.codings.c
        query = sa.select(coding.reading_id, *(coding[name] for name in CodingFields._fields))
        query = query.join(t.readings).where(is_chosen)
        codings = defaultdict(list)
        for row in self._db.rows(query.order_by(coding.start.nulls_last(), coding.id)):
            codings[row[0]].append(CodingFields._make(row[1:]))
        return codings

    def dismissals(self, coder_ids: Collection[int]) -> dict[str, list[tuple[int, Span]]]:
        """Each code and span that these coders turned down, by the reading's UUID."""
        dismissal, reading = t.dismissals.c, t.readings.c
        query = sa.select(reading.uuid, dismissal.code_id, dismissal.start, dismissal.end)
        query = query.join(t.dismissals).where(reading.coder_id.in_(coder_ids))
        dismissed = defaultdict(list)
        for uuid, code_id, start, end in self._db.rows(query):
            dismissed[uuid].append((code_id, (start, end)))
        return dismissed

    def coverages(self, *where: Condition) -> list[str]:
        """Each distinct coverage among the finished readings."""
        finished = sa.select(t.readings.c.covers).where(t.readings.c.finished, *where)
        return self._db.column(finished.distinct())

    def documents_finished(self, coder: Coder, coverages: Sequence[str]) -> set[int]:
        """The keys of the documents that a coder has finished with any of these coverages."""
        finished = sa.select(t.readings.c.document_id).filter_by(coder_id=coder.id, finished=True)
        return set(self._db.column(finished.where(t.readings.c.covers.in_(coverages))))

    def count_finished(self, coder: Coder, most: int) -> int:
        finished = sa.select(t.readings.c.id).filter_by(coder_id=coder.id, finished=True)
        return self._db.count(finished.limit(most).subquery())

    def count_codings(self) -> int:
        return self._db.count(t.codings)

    def finished_by(self, document_ids: Sequence[int]) -> dict[int, int]:
        """How many people have finished each of the documents."""
        reading = t.readings.c
        return self._db.mapping(
            sa.select(reading.document_id, sa.func.count(reading.coder_id.distinct()))
            .join(t.coders)
            .where(reading.finished, t.coders.c.kind == "person")
            .where(reading.document_id.in_(document_ids))
            .group_by(reading.document_id)
        )

    def progress(self) -> list[CoderProgress]:
        reading = t.readings.c
        coders = {coder.id: coder for coder in self._db.load(Coder)}
        rounds = {round.id: round for round in self._db.load(Round)}
        keys = reading.round_id, reading.coder_id
        counts = sa.select(*keys, sa.func.count().filter(reading.finished), sa.func.count())
        progress = [
            CoderProgress(coders[coder_id], rounds[round_id], finished, begun - finished)
            for round_id, coder_id, finished, begun in self._db.rows(counts.group_by(*keys))
        ]
        return sorted(progress, key=lambda part: (part.round.order, part.coder.order))

    def states(self, coder: Coder, round: Round, document_ids: Sequence[int]) -> dict[int, bool]:
        """For those of the documents that the coder has begun, whether she has finished them."""
        reading = t.readings.c
        query = sa.select(reading.document_id, reading.finished)
        query = query.filter_by(round_id=round.id, coder_id=coder.id)
        return self._db.mapping(query.where(reading.document_id.in_(document_ids)))


def _lacking(reading: WholeReading, stored: list[CodingFields]) -> Iterator[CodingFields]:
    """The reading's codings that are not among the stored ones, whatever their origin."""
    known = {coding._replace(origin="") for coding in stored}
    values = {coding.code_id: coding.value for coding in stored}
    for coding in reading.codings:
        if values.setdefault(coding.code_id, coding.value) != coding.value:
            raise CoderError(
                f"{reading.coder.name} rates {reading.document.name} both "
                f"{values[coding.code_id]} and {coding.value} on one code. Keep one value."
            )
        content = coding._replace(origin="")
        if content not in known:
            known.add(content)
            yield coding


def _as_row(reading: WholeReading) -> dict[str, object]:
    return {
        "uuid": reading.uuid,
        "round_id": reading.round.id,
        "coder_id": reading.coder.id,
        "document_id": reading.document.id,
        "finished": reading.finished,
        "suggestions_shown": reading.suggestions_shown,
        "imported": True,
        "covers": reading.covers,
        "twin_verdicts": reading.twin_verdicts,
    }
