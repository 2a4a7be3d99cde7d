"""Final readings: the one reading of each document that findings rest on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from coder.display import count, joined
from coder.doors import by_door, press
from coder.errors import NothingToShow
from coder.stats import Ints, Mask
from coder.study import Study
from coder.study.corpus.document_set import DocumentSet
from coder.study.corpus.parts import in_aside
from coder.study.ratings import coverage
from coder.study.ratings.asides import asides_of
from coder.study.ratings.ratings import Marks, Ratings
from coder.study.ratings.scope import Scope
from coder.study.ratings.units import LONGEST, Units
from coder.study.readings.coders import CONSENSUS
from coder.study.store import tables as t
from coder.study.store.database import batches
from coder.study.store.packing import among, index_of, packed, unpacked
from coder.study.store.tables import Code, Coder, Round


class _Batch(NamedTuple):
    """Readings that share a round, a coder and a coverage."""

    round: Round
    coder: Coder
    coverage: str
    reading_ids: Ints
    rows: Ints
    """Their documents' rows."""


class FinalReadings:
    """For each document, the latest round that is no pilot; its consensus, or else its first coder.

    The scope's coder and round override this. A model's readings count only if it is named.
    """

    def __init__(self, study: Study, documents: DocumentSet, scope: Scope = Scope()) -> None:
        study.rounds.refuse_if_blind("Reading other coders' work")
        self._study, self._db = study, study.db
        self.documents, self.scope = documents, scope
        self.tree = study.codebook.tree()
        self.coder = study.coders.named(scope.coder) if scope.coder else None
        self._round = study.rounds.named(scope.round) if scope.round else None
        self._batches = self._in_scope(_readings(study, documents))
        self.reading_ids = np.zeros(len(documents), np.int64)
        self._batch_index = np.full(len(documents), -1)
        for index, batch in enumerate(self._batches):  # Each overwrites those that give way to it.
            self.reading_ids[batch.rows] = batch.reading_ids
            self._batch_index[batch.rows] = index

    def _in_scope(self, readings: list[_Batch]) -> list[_Batch]:
        return [
            batch
            for batch in readings
            if (batch.round.id == self._round.id if self._round else not batch.round.pilot)
            and (batch.coder.id == self.coder.id if self.coder else not batch.coder.is_model)
        ]

    def open_reading_ids(self) -> Ints:
        """For each document, the open reading that would be final if all were finished, or 0."""
        reading_ids = np.zeros(len(self.documents), np.int64)
        for batch in self._in_scope(_readings(self._study, self.documents, finished=False)):
            reading_ids[batch.rows] = batch.reading_ids
        return reading_ids

    @property
    def is_model(self) -> bool:
        return bool(self.coder and self.coder.is_model)

    @property
    def is_read(self) -> Mask:
        return self.reading_ids > 0

    @property
    def is_counted(self) -> Mask:
        """The documents that figures count: those that are read, and are whole replies."""
        return self.is_read & ~self.documents.incomplete

    @cached_property
    def ratings(self) -> Ratings:
        """With a row for each document. One that nobody has read covers nothing."""
        coverages = [*(batch.coverage for batch in self._batches), ""]
        return Ratings.load(self._db, self.tree, self.reading_ids, coverages, self._batch_index)

    @cached_property
    def sentences(self) -> Units:
        """The sentences in the bodies of the documents that are read."""
        sentences = Units(*self.documents.sentences(self.is_read), len(self.documents))
        return sentences.outside(asides_of(self._db, self.documents.ids))

    def by_document(self, *, by_round: bool = False) -> dict[int, int]:
        """The key of each read document's reading. By round, the oldest round's come first."""
        rows = np.flatnonzero(self.is_read)
        if by_round:
            rounds = np.array([batch.round.position for batch in self._batches], np.int64)
            rows = rows[rounds[self._batch_index[rows]].argsort(kind="stable")]
        document_ids, reading_ids = self.documents.ids[rows], self.reading_ids[rows]
        return dict(zip(document_ids.tolist(), reading_ids.tolist(), strict=True))

    def sources(self, chosen: Mask) -> Counter[tuple[str, str]]:
        """How many of some documents have their reading from each coder and round."""
        sources: Counter[tuple[str, str]] = Counter()
        sizes = np.bincount(self._batch_index[chosen & self.is_read], minlength=len(self._batches))
        for batch, size in zip(self._batches, sizes.tolist(), strict=True):
            sources[batch.coder.label, batch.round.name] += size
        return +sources

    def whose(self, chosen: Mask) -> str:
        """A sentence on whose readings some documents have."""
        parts = [
            f"{size:,} {'of the consensus' if coder == CONSENSUS else f'by {coder}'} in {round}"
            for (coder, round), size in self.sources(chosen).most_common()
        ]
        sentences = [f"Readings: {joined(parts)}."]
        if self.is_model:
            sentences.append("They are model-labelled.")
        if partly_settled := self._partly_settled(chosen):
            sentences.append(
                f"The decisions on {count(partly_settled, 'document')} are not used, "
                "since other disagreements there are still unsettled."
            )
        return " ".join(sentences)

    def _partly_settled(self, chosen: Mask) -> int:
        """How many of some documents have rulings in a consensus that is still open."""
        if self.coder:
            return 0
        consensus, final = t.readings.c, t.readings.alias().c
        final_ids = sa.select(final.id).where(
            ~consensus.finished,
            consensus.id.in_(sa.select(t.rulings.c.reading_id)),
            final.document_id == consensus.document_id,
            final.round_id == consensus.round_id,
        )
        return int(np.isin(self.reading_ids[chosen], self._db.column(final_ids)).sum())

    def by_subject(self) -> dict[str, Ratings]:
        """The ratings of each subject that codings describe. Capitals make no second subject."""
        coding = t.codings.c
        span = sa.func.coalesce(coding.start, 0), sa.func.coalesce(coding.end, LONGEST)
        in_readings = among(coding.reading_id, self.reading_ids[self.is_read])
        query = sa.select(coding.subject, coding.reading_id, coding.code_id, *span)
        final_ids = set(self.reading_ids.tolist())
        spellings, codings = dict[str, str](), defaultdict(list)
        for subject, *mark in self._db.rows(
            query.where(coding.subject != "", in_readings, ~in_aside()).order_by(coding.id)
        ):
            if mark[0] in final_ids:
                codings[spellings.setdefault(subject.casefold(), subject)].append(mark)
        ratings = {}
        for subject, marks in codings.items():
            reading_ids, code_ids, starts, ends = np.array(marks).T
            rows = index_of(reading_ids, self.reading_ids)
            ratings[subject] = self.ratings.with_only(Marks(rows, code_ids, starts, ends))
        return ratings

    def quotes(
        self, codes: Sequence[Code], rows: Ints, value: str = "", subject: str = ""
    ) -> list[int]:
        """The keys of the codings that make these codes present in some of the rows."""
        coding = t.codings.c
        code_ids = [member.id for code in codes for member in self.tree.counted_under(code)]
        span = sa.func.coalesce(coding.start, 0), sa.func.coalesce(coding.end, LONGEST)
        query = sa.select(coding.subject, coding.id, coding.reading_id, *span)
        query = query.where(coding.code_id.in_(code_ids), ~in_aside())
        query = query.where(coding.value == value) if value else query
        query = query.order_by(coding.reading_id, coding.start, coding.id)
        codings = [
            numbers
            for reading_ids in batches(dict.fromkeys(self.reading_ids[rows].tolist()))
            for described, *numbers in self._db.rows(
                query.where(coding.reading_id.in_(reading_ids))
            )
            if not subject or described.casefold() == subject.casefold()
        ]
        keys, *places = np.array(codings, np.int64).reshape(-1, 4).T
        quoted, row = self._rows_quoted(*places)
        return list(keys[np.unique(quoted[np.isin(row, rows)])].tolist())

    def _rows_quoted(self, reading_ids: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Pair the index of each of some codings with each row that it is in."""
        return np.arange(len(reading_ids)), index_of(reading_ids, self.reading_ids)

    def nothing_read(self) -> NothingToShow:
        coder, round = self.scope.coder, self.scope.round
        whose = (f" by {coder}" if coder else "") + (
            f" in {round}" if round else ", outside a pilot"
        )
        where = by_door("in the app", f"on the Code screen ({press('code_screen')})")
        return NothingToShow(
            f"None of these documents has a finished reading{whose}.\n"
            f"Finish some {where}, or run `coder autocode --with cues`."
        )


def best_model(study: Study, documents: DocumentSet) -> Coder | None:
    """The model coder that read for the most codes, and then the most documents."""
    tree = study.codebook.tree()

    def reach(batch: _Batch) -> tuple[int, int]:
        covered = sum(coverage.covers(batch.coverage, code, tree) for code in tree.applicable())
        return covered, len(batch.rows)

    model_ids = {coder.id for coder in study.coders.models()}
    by_models = [batch for batch in _readings(study, documents) if batch.coder.id in model_ids]
    return max(reversed(by_models), key=reach).coder if by_models else None


def _readings(study: Study, documents: DocumentSet, *, finished: bool = True) -> list[_Batch]:
    """The documents' finished readings, or open ones, with those that give way to others first."""
    reading = t.readings.c
    rounds = {round.id: round for round in study.rounds.all()}
    coders = {coder.id: coder for coder in study.db.load(Coder)}
    alike = (reading.round_id, reading.coder_id, reading.covers)
    query = sa.select(*alike, packed(reading.id), packed(reading.document_id))
    alike_readings = []
    for round_id, coder_id, stamps, ids, document_ids in study.db.rows(
        query.where(reading.finished if finished else ~reading.finished).group_by(*alike)
    ):
        rows = documents.rows_of(unpacked(document_ids))
        if (rows >= 0).any():
            reading_ids = unpacked(ids)[rows >= 0]
            alike_readings.append(
                _Batch(rounds[round_id], coders[coder_id], stamps, reading_ids, rows[rows >= 0])
            )
    standing = study.rounds.standings()
    return sorted(alike_readings, key=lambda batch: standing[batch.round.id, batch.coder.id])
