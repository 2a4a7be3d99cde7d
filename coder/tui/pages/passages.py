"""Passages from across the corpus, to read and to code."""

import re
from collections.abc import Sequence
from functools import cache

from rich.text import Text

from coder.errors import CoderError
from coder.study.coding.active_reading import ActiveReading
from coder.study.coding.search import reading_of, speakers_of
from coder.study.ratings.passages import Passage
from coder.study.store.tables import Code
from coder.text.masked import Masked
from coder.tui.look import ink, line
from coder.tui.pages.tagging import TaggingList

_CUT_WORD = re.compile(r"\w+\W? ")


class PassageList(TaggingList[Passage]):
    GROUPS: tuple[str, ...] = ("passages", "list")
    CODE_KEYS_DO = "tag the sentence"
    ROW_HEIGHT = 3

    def __init__(self) -> None:
        super().__init__()
        self._searched_under: tuple[int, int, str] | None = None

    def find(self) -> list[Passage]:
        """Find the passages. This runs off the screen's thread, so it may be slow."""
        raise NotImplementedError

    def look_further(self, found: Sequence[Passage]) -> bool:
        """Have the next `find` cover more of the corpus, unless the last one covered it all."""
        return False

    def describe(self) -> str:
        raise NotImplementedError

    def explain_none(self) -> str:
        return "Nothing was found."

    def mark_of(self, passage: Passage) -> Text:
        return Text()

    def is_up_to_date(self) -> bool:
        return self._searched_under == self._circumstances()

    def _circumstances(self) -> tuple[int, int, str]:
        """What decides which passages she may see, and where in their texts they are."""
        view = self.view
        return view.blinding_changes, view.round.id, self.study.documents.last_correction()

    def forget(self) -> None:
        """Search again at the next load."""
        self._searched_under = None

    def load(self) -> None:
        self.code_tree = self.study.codebook.tree()
        if not self.is_up_to_date():
            self._searched_under = self._circumstances()
            self.items, self.when_empty = (), "Looking…"
            self.in_background(self._try_finding, self._show)

    def _try_finding(self) -> list[Passage] | str:
        try:
            return self.find()
        except CoderError as error:
            return str(error)

    def _show(self, found: list[Passage] | str) -> None:
        """The rows down to the cursor stay, so that a key tags what she has just read."""
        if isinstance(found, str):
            self.items, self.heading, self.when_empty = (), "", found
            return
        read = self.items[: self.list.cursor + 1]
        self.items = list(dict.fromkeys([*read, *found]))
        self.heading = self.describe()
        if self.look_further(found):
            self.heading += " · still looking…"
            self.call_after_refresh(self.in_background, self._try_finding, self._show)
        elif not self.items:
            self.when_empty = self.explain_none()

    def rows(self, items: Sequence[Passage], width: int) -> list[Text]:
        @cache
        def opened(document_id: int) -> tuple[ActiveReading, Masked] | None:
            reading = self.view.reading(document_id)
            return (reading, self.view.mask(reading.document)) if reading else None

        rows = []
        for passage, speaker in zip(items, speakers_of(self.view, items), strict=True):
            document = opened(passage.document_id)
            rows.append(self._row(passage, speaker, *document, width or 1) if document else Text())
        return rows

    def _row(
        self, passage: Passage, speaker: str, reading: ActiveReading, shown: Masked, width: int
    ) -> Text:
        source = " · ".join(filter(None, [reading.document.name, speaker]))
        head = Text.assemble(self.mark_of(passage), line(source, "dim"))
        for code in (self.code_tree[tagging.code_id] for tagging in reading.at(passage.span)):
            head.append(line(f"  {code.name}", ink(code.colour, self.host.dark)))
        if reading.document.text[slice(*passage.span)] != passage.quote:
            return Text.assemble(head, "\n", line("This text has changed since the search.", "dim"))
        in_context = _in_context(passage, shown, width)
        return Text("\n").join([head, *in_context.wrap(self.app.console, width)])

    def toggle(self, code: Code) -> None:
        self.view.admit(self.item.document_id)
        self._searched_under = self._circumstances()
        reading_of(self.view, [self.item]).toggle(code, self.item.span)

    async def action_choose(self) -> None:
        first_hit = next(iter(self.item.hits), self.item.span)
        await self.host.read(self.item.document_id, first_hit[0])


def _in_context(passage: Passage, shown: Masked, width: int) -> Text:
    """Two lines' worth, dim beyond the passage. First hits stand under one another."""
    start, end = shown.span(passage.span)
    hits = [shown.span(hit) for hit in passage.hits]
    left = hits[0][0] - width // 3 if hits else start
    around = shown.text[max(left, 0) : left + 2 * width]
    if hits and left > 0 and (cut_word := _CUT_WORD.match(around, 0, width // 3)):
        around = " " * cut_word.end() + around[cut_word.end() :]
    text = line(" " * -left + around)
    text.stylize("dim", 0, max(start - left, 0))
    text.stylize("dim", end - left)
    for hit_start, hit_end in hits:
        text.stylize("bold reverse", hit_start - left, hit_end - left)
    return text
