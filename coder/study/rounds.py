"""Rounds: who reads which documents."""

from coder.errors import CoderError, listed
from coder.study import tables as t
from coder.study.code_tree import fold
from coder.study.database import Database
from coder.study.tables import Round

MAIN = "main"


class Rounds:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Round]:
        """Oldest first."""
        return self._db.load(Round, order=[t.rounds.c.id])

    def find(self, name: str) -> Round | None:
        return next((round for round in self.all() if fold(round.name) == fold(name)), None)

    def named(self, name: str) -> Round:
        if round := self.find(name):
            return round
        raise CoderError(f"There is no round {name}. Use {listed(r.name for r in self.all())}.")

    def main(self) -> Round:
        return self.named(MAIN)

    def ensure(self, name: str) -> Round:
        """The round of this name, added as an open one over everything if it is new."""
        if not self.find(name):
            self._db.insert_many(t.rounds, [{"name": name}])
        return self.named(name)
