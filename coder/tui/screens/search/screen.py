"""The passages that a query line finds, to read, and to tag one by one or together."""

from collections.abc import Sequence
from itertools import islice, takewhile

from rich.text import Text
from textual.worker import get_current_worker

from coder.errors import CoderError
from coder.study.coding import search
from coder.study.ratings.passages import Passage
from coder.study.store.tables import Code
from coder.tui.pages.passages import PassageList

_FIRST_PASSAGES = 30
_GROWTH = 30
_HOW = """\
cheat OR trust              either word, with any ending
"old painter"  /\\bart\\b/    a phrase; a regular expression
money NEAR/5 worry          at most five words apart
speaker:P1 -code:cost       what P1 says that lacks the code
code:cost code:family       sentences with both codes"""


class SearchPage(PassageList):
    GROUPS = ("search", "passages", "list")
    PURPOSE = "Find sentences by their words, codes or speakers, and tag them from here."
    CODE_KEYS_DO = "tag"
    SEARCH = "/ searches: (cheat OR trust) speaker:P1 -code:honesty"

    def __init__(self, line: str | None = None) -> None:
        """Without a line, she is asked for one."""
        super().__init__()
        self._asks = line is None
        self.search.value = self.view.search_line if line is None else line
        self._line = ""
        self._reach, self._is_looking = _FIRST_PASSAGES, False
        self._selected: set[Passage] = set()

    def on_mount(self) -> None:
        if self._asks:
            self.action_search()
            self.search.select_all()

    def load(self) -> None:
        line = self.search.value.strip()
        if line != self._line or not self.is_up_to_date():
            self._line, self._reach, self._is_looking = line, _FIRST_PASSAGES, bool(line)
            self._selected, self.heading = set(), ""
            self.forget()
        if line:
            super().load()
        else:
            self.workers.cancel_node(self)
            self.items, self.when_empty = (), _HOW

    def find(self) -> list[Passage]:
        passages = islice(search.find_passages(self.view, self._line), self._reach)
        worker = get_current_worker()
        return list(takewhile(lambda _: not worker.is_cancelled, passages))

    def look_further(self, found: Sequence[Passage]) -> bool:
        self._is_looking = len(found) == self._reach
        self._reach *= _GROWTH
        self.view.search_line = self._line
        return self._is_looking

    def describe(self) -> str:
        return search.describe(self.view, self._line, self.items)

    def explain_none(self) -> str:
        return search.why_none(self.view, self._line)

    def subheading(self) -> str:
        return f"{len(self._selected):,} selected: a code's key tags them" if self._selected else ""

    def completions(self, typed: str) -> list[str]:
        return self.view.completions(typed) if typed else []

    def mark_of(self, passage: Passage) -> Text:
        return Text("✓ " if passage in self._selected else "", "bold")

    def toggle(self, code: Code) -> None:
        if not self._selected:
            super().toggle(code)
            return
        passages = [passage for passage in self.items if passage in self._selected]
        tagged = search.tag_all(self.view, passages, code, self._line)
        self._selected = set()
        undo = f" {self.key_of('undo')} undoes that." if tagged else ""
        self.host.tell(search.tagged_sentence(tagged, len(passages), code) + undo)

    def action_search(self) -> None:
        self.forget()  # The same line finds other passages, once she has tagged some.
        super().action_search()

    async def action_search_passages(self) -> None:
        self.action_search()

    def action_select(self) -> None:
        self._selected ^= {self.item}
        self.action_move(1)

    def action_select_all(self) -> None:
        if self._is_looking and self.items:
            raise CoderError("Not all have been found yet. Try again when the count stands.")
        self._selected = set() if len(self._selected) == len(self.items) else set(self.items)

    async def action_back(self) -> None:
        if self._selected:
            self._selected = set()
        else:
            await super().action_back()
