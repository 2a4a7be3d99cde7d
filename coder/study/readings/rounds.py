"""Rounds: who reads which documents, and what each may see meanwhile."""

import hashlib
import json
import math
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from coder.doors import by_door, press
from coder.errors import CoderError, listed
from coder.study.corpus.query import Query
from coder.study.readings.coders import CONSENSUS
from coder.study.store import tables as t
from coder.study.store.changes import Edit, Values
from coder.study.store.database import Condition, Database
from coder.study.store.history import History, now
from coder.study.store.names import fold
from coder.study.store.tables import Coder, Document, Round

MAIN = "main"
_MEANING = ("uuid", "name", "parent_id", "levels", "definition", "include", "exclude", "retired")


class CoderPart(NamedTuple):
    """One coder's part in a round, and how far she is."""

    coder: str
    assigned: int
    finished: int
    unblinded: str


def alias(document_uuid: str) -> str:
    """A name for a document that says nothing about it."""
    return f"text-{document_uuid[:8]}"


def version(codebook: list[Values]) -> str:
    """A short name for what a codebook's codes mean."""
    # Closed rounds have stored this name, from when a code of verdicts counted as retired.
    codes = (code | {"retired": True} if code.get("probe") else code for code in codebook)
    meaning = sorted(json.dumps([code[name] for name in _MEANING]) for code in codes)
    return hashlib.sha256("".join(meaning).encode()).hexdigest()[:8]


class Rounds:
    def __init__(self, db: Database, history: History) -> None:
        self._db = db
        self._history = history

    def all(self) -> list[Round]:
        """Oldest first."""
        return sorted(self._db.load(Round), key=lambda round: round.order)

    def find(self, name: str) -> Round | None:
        return next((round for round in self.all() if fold(round.name) == fold(name)), None)

    def named(self, name: str) -> Round:
        if round := self.find(name):
            return round
        names = [round.name for round in self.all()]
        raise CoderError(f"There is no round {name}. Use {listed(names)}.")

    def main(self) -> Round:
        return self.named(MAIN)

    def ensure(self, name: str, *, pilot: bool = False, uuid: str = "") -> Round:
        """The round of this name, added as an open one over everything if it is new.

        Copies that each add it can merge their readings in it only if they give the same `uuid`.
        """
        if not self.find(name):
            row = {"name": name, "pilot": pilot, "position": self._db.next_position(t.rounds)}
            self._db.insert_many(t.rounds, [row | {"uuid": uuid} if uuid else row])
        return self.named(name)

    def precedence(self, round: Round) -> list[Coder]:
        """Every coder, in the order in which her reading of a document in this round is final.

        The consensus comes first; then those whose order was set, those who have a seat, and the
        rest as they joined the study.
        """
        seats = sa.select(t.seats.c.coder_id, t.seats.c.position).filter_by(round_id=round.id)
        seat_of = self._db.mapping(seats)

        def standing(coder: Coder) -> tuple[bool, int, float, tuple[int, str]]:
            stored_rank = [*round.coder_order, coder.uuid].index(coder.uuid)
            seat = seat_of.get(coder.id, math.inf)
            return coder.kind != CONSENSUS, stored_rank, seat, coder.order

        return sorted(self._db.load(Coder), key=standing)

    def standings(self) -> dict[tuple[int, int], int]:
        """A number for each round's and coder's keys. Of two readings, the higher is final."""
        pairs = [
            (round.id, coder.id) for round in self.all() for coder in self.precedence(round)[::-1]
        ]
        return {pair: standing for standing, pair in enumerate(pairs)}

    def order(self, round: Round) -> list[str]:
        """The names of the people who have a seat or a reading in a round, by precedence."""
        taking_part = (
            sa.select(table.c.coder_id).filter_by(round_id=round.id)
            for table in (t.seats, t.readings)
        )
        ids = set(self._db.column(sa.union(*taking_part)))
        people = (coder for coder in self.precedence(round) if coder.kind == "person")
        return [coder.name for coder in people if coder.id in ids]

    def set_order(self, round: Round, first: Sequence[Coder]) -> None:
        """Put some people first in a round's order. The others follow as they stood."""
        self.refuse_in_handout("Ordering a round's coders")
        if others := [coder.name for coder in first if coder.name not in self.order(round)]:
            raise CoderError(f"{others[0]} is not one of the people who read in {round.name}.")
        names = ", ".join(coder.name for coder in first)
        with self._history.act(f"put {names} first in {round.name}") as edit:
            uuids = dict.fromkeys([*(coder.uuid for coder in first), *round.coder_order])
            edit.update(t.rounds, t.rounds.c.id == round.id, coder_order=list(uuids))

    def seat(self, round: Round, coders: Sequence[Coder]) -> None:
        """Give an imported round its order, unless it has one, or has been worked in."""
        if not self.order(round):
            uuids = [coder.uuid for coder in coders]
            self._db.execute(t.rounds.update().filter_by(id=round.id).values(coder_order=uuids))

    def codebook_now(self) -> list[Values]:
        with self._db.transaction() as connection:
            return Edit(connection).select(t.codes)

    def assigned(self, round: Round, coder: Coder) -> Query:
        """A coder's documents in a round, in her own order."""
        if not round.sample:
            return Query()
        assignment, document_id = t.assignments.c, t.documents.c.id
        is_hers = (assignment.round_id == round.id) & (assignment.coder_id == coder.id)
        position = sa.select(assignment.position).where(
            is_hers, assignment.document_id == document_id
        )
        is_assigned = document_id.in_(sa.select(assignment.document_id).where(is_hers))
        return Query((is_assigned,), (position.scalar_subquery(),))

    def has_document(self, round: Round) -> Condition:
        """That a document is in a round's sample or else was read in it. `main` has all."""
        if round.name == MAIN:
            return sa.true()
        table = t.assignments if round.sample else t.readings
        return t.documents.c.id.in_(sa.select(table.c.document_id).filter_by(round_id=round.id))

    def check_assigned(self, round: Round, coder: Coder, document: Document) -> None:
        """A reading from outside the sample would make the sample something other than random."""
        is_assigned = self.assigned(round, coder).among([document.id]).matches()
        if round.sample and coder.kind == "person" and not self._db.count(t.documents, is_assigned):
            raise CoderError(
                f"the round {round.name} does not give {document.name} to {coder.name}."
            )

    def parts(self, round: Round) -> list[CoderPart]:
        """In the round's order of coders. Excluded documents are nobody's to finish."""
        included = sa.select(t.documents.c.id).where(Query().included().matches())

        def per_coder(table: sa.Table, *where: Condition) -> dict[int, int]:
            query = sa.select(table.c.coder_id, sa.func.count()).filter_by(round_id=round.id)
            query = query.where(table.c.document_id.in_(included), *where)
            return self._db.mapping(query.group_by(table.c.coder_id))

        assigned, finished = per_coder(t.assignments), per_coder(t.readings, t.readings.c.finished)
        seats = sa.select(t.seats.c.coder_id, t.seats.c.unblinded).filter_by(round_id=round.id)
        unblinded = self._db.mapping(seats)
        return [
            CoderPart(
                coder.name,
                assigned.get(coder.id, 0),
                finished.get(coder.id, 0),
                unblinded[coder.id],
            )
            for coder in self.precedence(round)
            if coder.id in unblinded
        ]

    def close(self, round: Round) -> None:
        """Freeze the readings, and end the blinding."""
        self.refuse_in_handout("Closing a round")
        if round.name == MAIN or round.closed:
            raise CoderError(
                f"{round.name} is {'closed already' if round.closed else 'never closed'}."
            )
        with self._history.act(f"close the round {round.name}", step="summary") as edit:
            final = version(self.codebook_now())
            edit.update(t.rounds, t.rounds.c.id == round.id, closed=True, codebook_at_close=final)

    def reopen(self, round: Round) -> None:
        """Let readings change again. Those who could have seen the others' are no longer blind."""
        if not round.closed:
            raise CoderError(f"{round.name} is open.")
        with self._history.act(f"reopen the round {round.name}", step="summary") as edit:
            edit.update(t.rounds, t.rounds.c.id == round.id, closed=False)
            if round.blind:
                seats = (t.seats.c.round_id == round.id, t.seats.c.unblinded == "")
                edit.update(t.seats, *seats, unblinded=f"{now()[:10]}: the round was reopened")

    def handout(self) -> Round | None:
        """The round that this study is a handout of, if it is one."""
        return self._db.find(Round, t.rounds.c.handed_to != "")

    def open_to(self, coder: Coder) -> list[Round]:
        """The rounds that a coder may work in. While any blinds her, she may work in no other."""
        if handout := self.handout():
            return [handout]
        seated = self._db.column(sa.select(t.seats.c.round_id).filter_by(coder_id=coder.id))
        return self.blinding() or [
            round for round in self.all() if round.id in seated or not round.sample
        ]

    def blinding(self) -> list[Round]:
        """The rounds that blind whoever has the study open."""
        blind = (t.rounds.c.blind, ~t.rounds.c.closed)
        seated = sa.select(t.seats.c.round_id).where(self._is_her_seat(), t.seats.c.unblinded == "")
        rounds = self._db.load(Round, *blind, t.rounds.c.id.in_(seated))
        return sorted(rounds, key=lambda round: round.order)

    def _is_her_seat(self) -> sa.ColumnElement[bool]:
        her_id = sa.select(t.coders.c.id).filter_by(
            uuid=t.uuid_of("coder", fold(self._history.who))
        )
        return t.seats.c.coder_id.in_(her_id)

    def unblind(self, round: Round, reason: str) -> None:
        """Lift one's own blinding, for good and on the record."""
        if round.id not in {blind.id for blind in self.blinding()}:
            raise CoderError(f"The round {round.name} does not blind {self._history.who}.")
        if not reason.strip():
            raise CoderError("Give a reason: the methods paragraph will quote it.")
        with self._history.act(
            f"lift the blinding of {round.name}: {reason}", step="summary"
        ) as edit:
            seat = (self._is_her_seat(), t.seats.c.round_id == round.id)
            edit.update(t.seats, *seat, unblinded=f"{now()[:10]}: {reason.strip()}")

    def refuse_if_blind(self, what: str) -> None:
        if blinding := self.blinding():
            name = blinding[0].name
            unblind = by_door("`coder round unblind`", press("rounds_screen", "unblind"))
            raise CoderError(
                f"{what} is closed to {self._history.who} during the blind round {name}.\n"
                f"Wait for it to close, or lift it, on the record, with {unblind}."
            )

    def refuse_in_handout(self, what: str) -> None:
        if self.handout():
            raise CoderError(f"{what} is for the main study, and this is a handout.")
