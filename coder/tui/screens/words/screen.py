"""The distinct words of the word lists, to code each once."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from coder.display import count
from coder.study.coding.activities import Activity
from coder.study.coding.vocabulary import ListWord, codes_on, toggle_everywhere, vocabulary
from coder.study.store.tables import Code
from coder.tui.look import cell, ink, line
from coder.tui.pages.tagging import TaggingList


class WordsPage(TaggingList[ListWord]):
    GROUPS = ("words", "list")
    PURPOSE = "The words of the word lists. Tag one here, and it is tagged in every list."
    CODE_KEYS_DO = "tag it in every list"
    SEARCH = "/ searches the words"
    ACTIVITY = Activity.CODING_WORD_LISTS

    def __init__(self) -> None:
        super().__init__()
        self._words: list[ListWord] | None = None
        self._words_round_id = 0

    def load(self) -> None:
        self.code_tree = self.study.codebook.tree()
        if self._words is None or self._words_round_id != self.view.round.id:
            self._words, self._words_round_id = None, self.view.round.id
            self.items, self.when_empty = (), "Reading the word lists…"
            self.in_background(partial(vocabulary, self.view), self._show)
        else:
            self._show(self._words)

    def _show(self, words: list[ListWord]) -> None:
        self._words = words
        self.items = [word for word in words if self.search.value.strip().casefold() in word.word]
        self.heading = count(len(self.items), "distinct word")
        self.when_empty = (
            "No word matches."
            if words
            else (
                f"This study has no word lists. Press {self.key_of('generate_screen')} and run the "
                "design “words” to have a model write some."
            )
        )

    def columns(self) -> Text:
        return Text(f"{'word':<30}{'items':>6}  your codes")

    def rows(self, items: Sequence[ListWord], width: int) -> list[Text]:
        rows = []
        for word in items:
            row = Text.assemble(cell(word.word, 30), f"{word.count:>6,}")
            for code_id, n in codes_on(self.view, word).items():
                code = self.code_tree[code_id]
                label = code.name + ("" if n == word.count else f" ({n})")
                row.append(line(f"  {label}", ink(code.colour, self.host.dark)))
            rows.append(row)
        return rows

    def toggle(self, code: Code) -> None:
        toggle_everywhere(self.view, self.item, code)

    async def action_choose(self) -> None:
        document_id, items = next(iter(self.item.items.items()))
        await self.host.read(document_id, items[0][0])
