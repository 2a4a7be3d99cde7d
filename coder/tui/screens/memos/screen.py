"""Every memo, searchable."""

from collections.abc import Sequence

from rich.text import Text

from coder.display import count
from coder.study.readings.memos import Cell, ListedMemo
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.documents import edit_memo
from coder.tui.look import cell, line, literal
from coder.tui.pages.listing import Listing


class MemosPage(Listing[ListedMemo]):
    GROUPS = ("memos", "list")
    PURPOSE = "Notes on documents, codings, codes and the study."
    SEARCH = "/ searches the memos"

    def load(self) -> None:
        self.items = self.view.memos(self.search.value)
        self.heading = count(len(self.items), "memo")
        self.when_empty = (
            f"No memos. Press {self.key_of('study_memo')} to write one on the study, or "
            f"{self.key_of('memo')} while you code to write one on a document or a coding."
        )

    def rows(self, items: Sequence[ListedMemo], width: int) -> list[Text]:
        on_width = min(width // 5, 30)
        return [
            Text.assemble(
                cell(memo.coder, 10), " ", cell(memo.on, on_width, "dim"), " ", line(memo.text)
            )
            for memo in items
        ]

    def detail(self, item: ListedMemo) -> Text:
        return literal(f"{item.coder} on {item.on}\n", "dim") + literal(item.text)

    async def action_choose(self) -> None:
        memo = self.item
        code = self.study.codebook.tree().get(memo.code_id)
        if memo.document_id and not memo.case:
            await self.host.read(memo.document_id, memo.start or 0)
        elif memo.coder == self.view.coder.name:
            await edit_memo(
                self.host, Cell(memo.case, code, memo.on) if memo.case and code else code
            )
        else:
            await self.app.push_screen(Ask(f"{memo.coder} on {memo.on}", literal(memo.text)))

    async def action_study_memo(self) -> None:
        await edit_memo(self.host, None)
