"""Agreement within a study, and what must be said of the readings behind it."""

from contextlib import suppress
from dataclasses import dataclass, field

from coder.analysis.agreement.grid import Grid
from coder.analysis.agreement.rating_table import RatingTable
from coder.display import count, joined
from coder.errors import CoderError, listed
from coder.json_types import JsonObject
from coder.study import Study
from coder.study.corpus.query import Query
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import SharedReadings, shared_readings
from coder.study.ratings.uncovered import Uncovered
from coder.study.store.tables import Origin


@dataclass(frozen=True)
class Agreement:
    table: RatingTable
    round: str | None = None
    models: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scope: Scope = Scope()
    uncovered: Uncovered = field(default_factory=Uncovered)

    def label(self, coder: str) -> str:
        return f"{coder} (model)" if coder in self.models else coder

    def tables(self, viewer: str) -> list[RatingTable]:
        """Each pair, the viewer's own and the people's first, and then all the coders together."""

        def distance(pair: RatingTable) -> tuple[bool, int, int]:
            rated_codes = sum(bool(code.units) for code in pair.codes.values())
            return viewer not in pair.coders, len({*pair.coders} & {*self.models}), -rated_codes

        return [*sorted(self.table.pairs, key=distance), self.table]

    def confusions(self) -> list[tuple[str, str, int]]:
        """By sentence or document: a word or a character is no decision of its own."""
        return self.table.confusions() if self.table.unit in ("sentence", "document") else []

    def as_json(self) -> JsonObject:
        return {
            "unit": self.table.unit,
            "round": self.round,
            "models": self.models,
            "scope": self.scope.as_json(),
            **self.table.as_json(),
            **self.uncovered.as_json(),
            "confusions": [
                {"codes": [tag, other], "units": units} for tag, other, units in self.confusions()
            ],
            "notes": self.notes,
        }


def measure(
    study: Study, shared: SharedReadings, unit: str = "sentence", level: str | None = None
) -> Agreement:
    with study.db.transaction():
        tree = study.codebook.tree()
        ratings, codes = shared.ratings(tree), shared.scope.active_codes(tree)
        document_ids = {reading.document_id for reading in shared.readings}
        pictures = study.pictures.count(Query().among(document_ids))
        unit = "document" if pictures == len(document_ids) else unit
        table = Grid(shared, ratings, unit).table(codes, level)
        models = {coder.id: coder.name for coder in shared.coders if coder.is_model}
        uncovered = Uncovered.in_shared(shared, ratings, codes)
        notes = [*shared.scope.notes(), *_notes(shared, table), *uncovered.notes()]
        notes += study.pictures.undrawn_note(shared.query)
    if pictures and unit != "document":
        notes.append(f"This has {count(pictures, 'picture')}. Each counts as one {unit}.")
    return Agreement(table, shared.round.name, [*models.values()], notes, shared.scope, uncovered)


def by_round(study: Study, unit: str = "sentence") -> dict[str, RatingTable]:
    """The people's agreement in each round where they overlap, oldest first."""
    tables = {}
    for round in study.rounds.all():
        with suppress(CoderError):  # No overlap yet, or the viewer is blind.
            shared = shared_readings(study, Scope(round=round.name))
            if not any(coder.is_model for coder in shared.coders):
                tables[round.name] = measure(study, shared, unit).table
    return tables


def dependence_notes(shared: SharedReadings) -> list[str]:
    """One for each reconciled model coder that stands beside any of its own sources."""
    notes = []
    for coder in shared.coders:
        sources = [other.name for other in shared.coders if other.reconciled_into == coder.name]
        if sources:
            notes.append(
                f"{coder.name} was reconciled from {joined(sources)}, so they are not independent, "
                "and their agreement overstates reliability."
            )
    return notes


def _notes(shared: SharedReadings, table: RatingTable) -> list[str]:
    notes = []
    if models := [coder.name for coder in shared.coders if coder.is_model]:
        notes.append(f"Model-labelled, not a person's coding: {listed(models)}.")
    if shared.reconciled_into:
        notes.append(
            f"This is their agreement before they were reconciled into {shared.reconciled_into}."
        )
    notes += dependence_notes(shared)
    if left_out := shared.begun() - table.documents:
        notes.append(
            f"Left out: {count(left_out, 'document')} that fewer than two coders finished."
        )
    origins = shared.origins()
    shown = sum(reading.suggestions_shown for reading in shared.readings)
    if shown or Origin.SUGGESTION in origins:
        notes.append(
            f"Suggestions were shown in {count(shown, 'reading')}, and "
            f"{count(origins.get(Origin.SUGGESTION, 0), 'coding')} came from them."
        )
    if bulk := origins.get(Origin.BULK):
        notes.append(
            f"{count(bulk, 'coding')} came from tagging many passages or list items at once. "
            "They were not separate decisions, so the intervals are narrower than they should be."
        )
    return notes
