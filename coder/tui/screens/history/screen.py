"""Who did what, and when."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from coder.display import count
from coder.tui.look import cell, line
from coder.tui.pages.listing import Listing


class HistoryPage(Listing[int]):
    GROUPS = ("history", "list")
    PURPOSE = "Who did what, and when. Undo takes back your own latest action."

    def load(self) -> None:
        self.items = self.view.history()
        self.heading = f"History · {count(len(self.items), 'action')}, latest first"
        self.when_empty = "Nothing has been done yet."

    def rows(self, items: Sequence[int], width: int) -> list[Text]:
        entries = self.study.history.entries(items)
        names = self.view.names([entry.document_id for entry in entries.values()])
        return [
            Text.assemble(
                (f"{datetime.fromisoformat(entry.at).astimezone():%Y-%m-%d %H:%M}  ", "dim"),
                cell(entry.who, 11),
                (f" {entry.step}: " if entry.step in ("undo", "redo", "skip") else " ", "bold"),
                line(entry.label),
                line(f"  {names.get(entry.document_id, '')}", "dim"),
            )
            for entry in map(entries.__getitem__, items)
        ]

    async def action_choose(self) -> None:
        if document_id := self.study.history.entries([self.item])[self.item].document_id:
            await self.host.read(document_id)
