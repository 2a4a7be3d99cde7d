"""The documents that a coder has before her, and where she is among them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import overload

from coder.errors import CoderError
from coder.study.store.database import batches


class CodingQueue(Sequence[int]):
    """A sequence of documents' keys, in the order that she reads them."""

    def __init__(
        self, find: Callable[[str], list[int]], states: Callable[[list[int]], dict[int, bool]]
    ) -> None:
        """`find` answers a query line, and `states` says which begun readings are finished."""
        self._find, self._states = find, states
        self._is_reordered = False
        self.documents: list[int] = []
        self.line = ""
        """The query line that chose the documents."""
        self.document_id = 0
        """The open document, which may be outside the queue, or 0 for none."""
        self.offset = 0

    def __len__(self) -> int:
        return len(self.documents)

    @overload
    def __getitem__(self, position: int) -> int: ...
    @overload
    def __getitem__(self, position: slice) -> list[int]: ...
    def __getitem__(self, position: int | slice) -> int | list[int]:
        return self.documents[position]

    @property
    def position(self) -> int:
        """The open document's position, or -1 if it is not in the queue."""
        try:
            return self.documents.index(self.document_id)
        except ValueError:
            return -1

    def fill(self, line: str) -> None:
        """Queue the documents that a query line asks for."""
        documents = self._find(line)
        if line and not documents:
            raise CoderError("That leaves nothing to code, so the queue stays as it is.")
        self.line, self.documents = line, documents
        self._is_reordered = False
        if self.document_id not in documents:
            self.go(next(self._unfinished(documents), 0) or next(iter(documents), 0))

    def refresh(self) -> None:
        """Follow new and excluded documents. A filtered or reordered queue gains none."""
        available = self._find("")
        if self.line or self._is_reordered:
            self.documents = _among(self.documents, available)
        else:
            self.documents = available

    def put_first(self, documents: Sequence[int]) -> None:
        """Put some documents straight after the open one, until the queue is next filled."""
        self.reorder([self.document_id, *documents])

    def reorder(self, first: list[int]) -> None:
        """Put some documents at the head of the queue, until it is next filled."""
        self.documents = list(dict.fromkeys(_among(first, self.documents) + self.documents))
        self._is_reordered = True

    def go(self, document_id: int, offset: int = 0) -> None:
        self.document_id, self.offset = document_id, offset

    def step(self, by: int) -> None:
        if self.documents:
            self.go(self.documents[min(max(self.position + by, 0), len(self) - 1)])

    def advance(self) -> bool:
        """Go on to the next unfinished document or, in a queue for rereading, just the next."""
        after, before = self.documents[self.position + 1 :], self.documents[: self.position + 1]
        following = next(self._unfinished(after + before), 0)
        if not following and self.line and after:
            following = after[0]
        if following:
            self.go(following)
        return bool(following)

    def unfinished(self, most: int) -> list[int]:
        return list(islice(self._unfinished(self.documents), most))

    def _unfinished(self, documents: list[int]) -> Iterator[int]:
        for batch in batches(documents, 100):
            finished = self._states(batch)
            yield from (key for key in batch if not finished.get(key))


def _among(documents: list[int], allowed: list[int]) -> list[int]:
    allowed_set = set(allowed)
    return [key for key in documents if key in allowed_set]
