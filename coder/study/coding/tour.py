"""A newcomer's way through the demo, from her first tag to her first finding.

She codes in a pilot round. Her first few readings would otherwise become the final ones, in place
of the model's, and leave every finding and the report with too few to tell.
"""

import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

import sqlalchemy as sa

from coder.errors import CoderError
from coder.study import Study
from coder.study.coding.coder_view import CoderView
from coder.study.coding.titles import Titles
from coder.study.ratings.plan import PlanEntry
from coder.study.store import tables as t
from coder.study.study import MARKER

PRACTICE = "practice"
STORIES_FOR_A_KAPPA = 5
_STORIES = "kind:story"
_FIRST_FINDING = "origins"
_MOST_MIXED = 1000
_PROGRESS = ".guide.json"
"""For each coder, what the study can't tell: what she has looked at, and if she hid the guide."""
_HIDDEN = "hidden"


class Stage(IntEnum):
    TAG = 1
    FINISH = 2
    KAPPA = 3
    FINDING = 4
    ONWARD = 5


def declare_demo(root: Path) -> None:
    with (root / MARKER).open("a", encoding="utf-8") as marker:
        marker.write("demo = true  # The app leads a newcomer through this study.\n")


def is_demo(study: Study) -> bool:
    try:
        return tomllib.loads((study.root / MARKER).read_text("utf-8-sig")).get("demo") is True
    except (OSError, ValueError):  # Any file of that name marks a study.
        return False


def take_seat(study: Study) -> CoderView:
    """Open a coder's view. In the demo, she begins in the practice round, on the stories."""
    if not is_demo(study):
        return CoderView(study)
    # The marker speaks only for the folder's own file. A server may hold any study.
    if study.db.is_sqlite and not study.db.original and len(study.rounds.all()) == 1:
        with study.db.transaction(write=True):
            uuid = t.uuid_of(study.rounds.main().uuid, PRACTICE)
            study.rounds.ensure(PRACTICE, pilot=True, uuid=uuid)
    view = CoderView(study)
    if view.round.name != PRACTICE:
        return view
    if view.is_newcomer:
        with suppress(CoderError):  # Every story has been excluded.
            view.queue.fill(_STORIES)
    if view.queue.line == _STORIES:
        view.queue.reorder(_mixed(Titles(study).conditions(view.queue[:_MOST_MIXED])))
        if view.is_newcomer:
            view.queue.go(next(iter(view.queue.unfinished(1)), view.queue[0]))
    return view


def opening_entry(study: Study, entries: Sequence[PlanEntry]) -> PlanEntry:
    """The planned comparison to show first. In the demo, it is the one that found a gap."""
    on_tour = (entry for entry in entries if entry.declared.name == _FIRST_FINDING)
    return next(on_tour, entries[0]) if is_demo(study) else entries[0]


def _mixed(conditions: Mapping[int, Mapping[str, str]]) -> list[int]:
    """Order documents so that each has the condition, and the values, that have come least."""
    waiting = defaultdict[tuple[tuple[str, str], ...], list[int]](list)
    for key, values in reversed(list(conditions.items())):
        waiting[tuple(values.items())].append(key)
    turns, order = Counter[object](), []
    while cells := [cell for cell in sorted(waiting) if waiting[cell]]:
        cell = min(cells, key=lambda cell: (turns[cell], sum(turns[value] for value in cell)))
        turns.update([cell, *cell])
        order.append(waiting[cell].pop())
    return order


class Tour:
    """How far one coder has come in the demo."""

    def __init__(self, view: CoderView) -> None:
        self._view, self._study = view, view.study
        self._file = view.study.root / _PROGRESS
        self._noted = set(self._stored().get(view.coder.uuid, ()))
        self._counted_for: object = None
        self._finished, self._has_tagged = 0, False

    @property
    def is_here(self) -> bool:
        """In any other round, she has left the tour for work of her own."""
        round = self._view.round
        return round.name == PRACTICE and not (round.closed or self._view.is_blind)

    @property
    def is_hidden(self) -> bool:
        return _HIDDEN in self._noted

    def toggle(self) -> None:
        self._note(self._noted ^ {_HIDDEN})

    @property
    def stories_to_go(self) -> int:
        self._count()
        return max(STORIES_FOR_A_KAPPA - self._finished, 0)

    @property
    def stage(self) -> Stage:
        if self.stories_to_go:
            return Stage.FINISH if self._has_tagged else Stage.TAG
        looks = (Stage.KAPPA, Stage.FINDING)
        return next((stage for stage in looks if stage.name not in self._noted), Stage.ONWARD)

    def saw(self, stage: Stage) -> None:
        """Pass a stage that needs only looking, if it is the one that she is at."""
        if stage is self.stage:
            self._note(self._noted | {stage.name})

    def _count(self) -> None:
        state = self._study.history.version(), self._view.round.id
        if state != self._counted_for:
            self._counted_for, reading, db = state, t.readings.c, self._study.db
            hers = reading.coder_id == self._view.coder.id, reading.round_id == self._view.round.id
            self._finished = db.count(t.readings, *hers, reading.finished)
            in_hers = t.codings.c.reading_id.in_(sa.select(reading.id).where(*hers))
            self._has_tagged = bool(db.count(t.codings, in_hers))

    def _stored(self) -> dict[str, list[str]]:
        try:
            stored = dict(json.loads(self._file.read_text("utf-8")))
            return {coder: list(map(str, noted)) for coder, noted in stored.items()}
        except (OSError, TypeError, ValueError):
            return {}

    def _note(self, noted: set[str]) -> None:
        self._noted = noted
        stored = self._stored() | {self._view.coder.uuid: sorted(noted)}
        with suppress(OSError):  # At worst, a step is offered again.
            self._file.write_text(json.dumps(stored), "utf-8")
