"""One coder at work in one round: her queue, and where she is in it."""

from typing import TYPE_CHECKING

from coder.errors import CoderError
from coder.study import tables as t
from coder.study.active_reading import ActiveReading
from coder.study.database import batches
from coder.study.query_line import parse
from coder.study.tables import Place

if TYPE_CHECKING:
    from coder.study import Study


class Desk:
    def __init__(self, study: "Study") -> None:
        """Take up where the coder stopped."""
        self.study = study
        self.coder = study.coders.ensure(study.history.who)
        study.history.who = self.coder.name
        place = study.db.find(Place, t.places.c.coder_id == self.coder.id)
        rounds = {round.id: round for round in study.rounds.all()}
        self.round = rounds[place.round_id] if place else study.rounds.main()
        self.document_id, self.offset = (place.document_id, place.offset) if place else (0, 0)
        self.line = ""
        self.queue: list[int] = []
        try:
            self.set_queue(place.queue if place else "")
        except CoderError:  # The query names something that has been renamed since.
            self.set_queue("")

    def find(self, line: str) -> list[int]:
        """The documents that a query line asks for, excluded ones too."""
        return self.study.documents.ids(parse(line, self))

    def set_queue(self, line: str) -> None:
        queue = self.study.documents.ids(parse(line, self).included())
        if line and not queue:
            raise CoderError("That leaves nothing to code, so the queue stays as it is.")
        self.line, self.queue = line, queue
        if self.document_id not in queue:
            self.go(self._unfinished(queue) or next(iter(queue), 0))

    def refresh(self) -> None:
        """Follow new and excluded documents. A filtered queue keeps those that it began with."""
        everything = self.study.documents.ids(parse("", self).included())
        included = set(everything) if self.line else set()
        self.queue = [key for key in self.queue if key in included] if self.line else everything
        if not self.study.documents.names([self.document_id]):
            self.go(next(iter(self.queue), 0))

    def go(self, document_id: int, offset: int = 0) -> None:
        self.document_id, self.offset = document_id, offset

    def step(self, by: int) -> None:
        if self.queue:
            self.go(self.queue[min(max(self.position + by, 0), len(self.queue) - 1)])

    def advance(self) -> bool:
        """Go on to the next unfinished document or, in a queue for rereading, just the next."""
        after, before = self.queue[self.position + 1 :], self.queue[: self.position + 1]
        following = self._unfinished(after + before) or (self.line and next(iter(after), 0))
        if following:
            self.go(following)
        return bool(following)

    @property
    def position(self) -> int:
        """In the queue, or -1 for a document that was opened from elsewhere."""
        try:
            return self.queue.index(self.document_id)
        except ValueError:
            return -1

    def states(self, documents: list[int]) -> dict[int, bool]:
        return self.study.readings.states(self.coder, self.round, documents)

    def _unfinished(self, documents: list[int]) -> int:
        for batch in batches(documents, 100):
            finished = self.states(batch)
            if found := next((key for key in batch if not finished.get(key)), 0):
                return found
        return 0

    def reading(self, document_id: int | None = None) -> ActiveReading | None:
        document = self.study.documents.get(document_id or self.document_id)
        return ActiveReading(self.study, self.coder, self.round, document) if document else None

    def keep_place(self) -> None:
        place = {"round_id": self.round.id, "queue": self.line, "offset": self.offset}
        with self.study.db.transaction(write=True):
            self.study.db.execute(t.places.delete().filter_by(coder_id=self.coder.id))
            own = {"coder_id": self.coder.id, "document_id": self.document_id}
            self.study.db.insert_many(t.places, [place | own])
