"""The readings that agreement is measured on, and that a consensus is made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import sqlalchemy as sa

from coder.doors import by_door, press
from coder.errors import CoderError, listed
from coder.study import Study
from coder.study.codebook.tree import CodeTree
from coder.study.corpus.query import Query
from coder.study.ratings.across_rounds import read_apart
from coder.study.ratings.ratings import Ratings, distinct
from coder.study.ratings.resolving import documents_in
from coder.study.ratings.scope import Scope
from coder.study.readings.rounds import MAIN
from coder.study.store import tables as t
from coder.study.store.database import Condition, Database, Row, Select
from coder.study.store.tables import Coder, Origin, Round


@dataclass(frozen=True)
class SharedReadings:
    """The readings of the documents that at least two of some coders finished in one round.

    A model's readings are in `main`, and stand beside those of any round.
    """

    db: Database
    round: Round
    coders: Sequence[Coder]
    query: Query = Query()
    scope: Scope = Scope()
    """What was asked for, from which `query` comes."""

    @property
    def reconciled_into(self) -> str:
        """The model coder that all of these coders are sources of, if there is one."""
        targets = {coder.reconciled_into for coder in self.coders}
        return targets.pop() if len(targets) == 1 else ""

    @property
    def when(self) -> str:
        """A phrase that places these readings in the study."""
        if self.reconciled_into:
            return f"before they were reconciled into {self.reconciled_into}"
        return f"in {self.round.name}"

    def by_coders(self, readings: sa.FromClause = t.readings) -> Condition:
        """That a reading is one of these coders', whatever its document."""
        reading = readings.c
        main_id = sa.select(t.rounds.c.id).where(t.rounds.c.name == MAIN).scalar_subquery()
        people = [coder.id for coder in self.coders if not coder.is_model]
        models = [coder.id for coder in self.coders if coder.is_model]
        return sa.or_(
            (reading.round_id == self.round.id) & reading.coder_id.in_(people),
            (reading.round_id == main_id) & reading.coder_id.in_(models),
        )

    def _is_in_scope(self, readings: sa.FromClause = t.readings) -> Condition:
        document_id = readings.c.document_id
        in_round = sa.select(t.readings.c.document_id).filter_by(round_id=self.round.id)
        in_query = sa.select(t.documents.c.id).where(self.query.codable().matches())
        return sa.and_(
            self.by_coders(readings),
            sa.true() if self.round.name == MAIN else document_id.in_(in_round),
            document_id.in_(in_query),
        )

    def _shared_ids(self) -> Select:
        readings = t.readings.alias()
        finished = sa.select(readings.c.document_id)
        finished = finished.where(self._is_in_scope(readings), readings.c.finished)
        return finished.group_by(readings.c.document_id).having(sa.func.count() >= 2)

    def _is_compared(self) -> Condition:
        reading = t.readings.c
        is_shared = reading.document_id.in_(self._shared_ids())
        return sa.and_(self._is_in_scope(), reading.finished, is_shared)

    def coder_ids(self) -> set[int]:
        """Those of the coders who share a document with another."""
        coder_ids = sa.select(t.readings.c.coder_id).where(self._is_compared())
        return set(self.db.column(coder_ids.distinct()))

    def begun(self) -> int:
        """How many documents any of the coders has begun."""
        documents = sa.select(sa.func.count(t.readings.c.document_id.distinct()))
        return int(self.db.value(documents.where(self._is_in_scope())))

    def documents(self, *columns: str) -> list[Row]:
        """In name order, so that figures don't depend on the order of import."""
        document = t.documents.c
        length = sa.func.length(document.text).label("length")
        query = sa.select(document.id, document.name, length, *(document[name] for name in columns))
        rows = self.db.rows(query.where(document.id.in_(self._shared_ids())))
        return sorted(rows, key=lambda row: row.name)

    @cached_property
    def readings(self) -> Sequence[Row]:
        names = ("id", "document_id", "coder_id", "covers", "suggestions_shown", "imported")
        query = sa.select(*(t.readings.c[name] for name in names))
        return self.db.rows(query.where(self._is_compared()))

    def ratings(self, tree: CodeTree) -> Ratings:
        """With a row for each of `readings`."""
        reading_ids = np.array([reading.id for reading in self.readings], np.int64)
        coverages = distinct([reading.covers for reading in self.readings])
        return Ratings.load(self.db, tree, reading_ids, *coverages)

    def read_elsewhere(self) -> int:
        """How many of the readings are of a document that the coder had read in another round."""
        reading, earlier = t.readings.c, t.readings.alias().c
        was_read = sa.exists().where(
            earlier.document_id == reading.document_id,
            earlier.coder_id == reading.coder_id,
            earlier.id < reading.id,
        )
        return self.db.count(t.readings, self._is_compared(), was_read)

    def origins(self) -> dict[str, int]:
        """How many codings came from a suggestion, and how many from coding a word everywhere."""
        coding = t.codings.c
        is_assisted = coding.origin.in_([Origin.SUGGESTION, Origin.BULK])
        compared_ids = sa.select(t.readings.c.id).where(self._is_compared())
        # With the sum, the database looks for these rare rows first rather than by reading.
        is_compared = (coding.reading_id + 0).in_(compared_ids)
        counts = sa.select(coding.origin, sa.func.count()).where(is_assisted, is_compared)
        return self.db.mapping(counts.group_by(coding.origin))


def shared_readings(
    study: Study,
    scope: Scope = Scope(),
    coders: Sequence[str] = (),
    *,
    with_models: bool = False,
    in_any_round: bool = False,
) -> SharedReadings:
    """The latest round in which coders overlap. Models join in only if people alone don't.

    With no person among them, a reconciled model coder's sources come before other models.
    With `in_any_round`, the scope's round only chooses the documents.
    """
    study.rounds.refuse_if_blind("Agreement")
    query = documents_in(study, scope)
    rounds = study.rounds.all()[::-1]
    if scope.round and not in_any_round:
        rounds = [study.rounds.named(scope.round)]
    named = list({coder.id: coder for coder in map(study.coders.named, coders)}.values())
    if len(named) == 1:
        raise CoderError(f"Agreement needs two coders, and only {named[0].name} was named.")
    for candidates, needs_person in (
        [(named, False)] if named else _usual(study, scope, with_models)
    ):
        for round in rounds:
            sharing_ids = SharedReadings(study.db, round, candidates, query).coder_ids()
            sharing = [coder for coder in candidates if coder.id in sharing_ids]
            # Models overlap in every round, so by themselves they choose none but the oldest.
            has_person = not all(coder.is_model for coder in sharing)
            fits_round = has_person or (round is rounds[-1] and not needs_person)
            if sharing and fits_round and (not named or sharing == named):
                return SharedReadings(study.db, round, sharing, query, scope)
    named_ids = [coder.id for coder in named]
    if not scope.round and (apart := read_apart(study, query.included().matches(), named_ids)):
        raise CoderError(apart)
    raise _nothing_shared(named, scope)


def _usual(study: Study, scope: Scope, with_models: bool) -> list[tuple[list[Coder], bool]]:
    """Whom to try in turn if nobody is named, and whether a person must be among them."""
    everyone = [coder for coder in study.coders.all() if not coder.stands_behind]
    people = [coder for coder in everyone if not coder.is_model]
    sources = [(coders, False) for coders in source_groups(study, scope)]
    if with_models:
        return [(everyone, False), *sources]
    if not sources:
        return [(people, True), (everyone, False)]
    return [(people, True), (everyone, True), *sources, (everyone, False)]


def source_groups(study: Study, scope: Scope) -> list[list[Coder]]:
    """Each reconciled model coder's sources, unless the scope names an unrelated coder."""
    models = study.coders.models()
    if scope.coder:
        coder = study.coders.named(scope.coder)
        models = [model for model in models if model.name in (coder.name, coder.reconciled_into)]
    return [sources for model in models if (sources := study.coders.sources(model.name))]


def between_sources(study: Study, scope: Scope = Scope()) -> Iterator[SharedReadings]:
    """The readings behind each reconciled model coder, where they are of the same documents."""
    for sources in source_groups(study, scope):
        study.rounds.refuse_if_blind("Agreement")
        query = documents_in(study, scope)
        if shared := _sharing(SharedReadings(study.db, study.rounds.main(), sources, query, scope)):
            yield shared


def beside_people(study: Study, model: Coder) -> SharedReadings:
    """A model's readings with people's of the same documents, in the latest round that has any."""
    study.rounds.refuse_if_blind("Agreement")
    read = sa.select(t.readings.c.document_id).filter_by(coder_id=model.id, finished=True)
    query = Query((t.documents.c.id.in_(read),))
    coders = [*(coder for coder in study.coders.all() if not coder.is_model), model]
    for round in study.rounds.all()[::-1]:
        if sharing_ids := SharedReadings(study.db, round, coders, query).coder_ids():
            sharing = [coder for coder in coders if coder.id in sharing_ids]
            return SharedReadings(study.db, round, sharing, query)
    raise CoderError(f"No person has finished a document that {model.name} has read.")


def beside_repeats(study: Study, name: str) -> SharedReadings | None:
    """A language-model coder's readings with those of its repeats, if they share a document."""
    study.rounds.refuse_if_blind("Agreement")
    if not (repeats := study.coders.repeats(name)):
        return None
    coders = [study.coders.named(name), *repeats]
    return _sharing(SharedReadings(study.db, study.rounds.main(), coders))


def _sharing(shared: SharedReadings) -> SharedReadings | None:
    """Without the coders who share no document."""
    sharing_ids = shared.coder_ids()
    sharing = [coder for coder in shared.coders if coder.id in sharing_ids]
    return replace(shared, coders=sharing) if sharing else None


def _nothing_shared(named: Sequence[Coder], scope: Scope) -> CoderError:
    in_round = f" in the round {scope.round}" if scope.round else ""
    if named:
        names = listed(coder.name for coder in named)
        status = by_door("`coder status`", f"Rounds ({press('rounds_screen')})")
        return CoderError(
            f"Not all of {names} have finished a document in common{in_round}.\n"
            f"Only finished readings count; {status} shows each coder's progress."
        )
    return CoderError(
        f"No two coders have finished the same document{in_round} yet.\n"
        "Have a colleague code some with `coder --as NAME`, or run `coder autocode --with cues`."
    )
