"""A screen that is a list: a heading, rows with a cursor, and the detail of the one it is on."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input

from coder.errors import CoderError
from coder.study.ratings.terms import last_term
from coder.tui.keyed import Keyed
from coder.tui.look import line, literal
from coder.tui.pages.page import Page
from coder.tui.widgets.label import Label
from coder.tui.widgets.row_list import RowList

ItemT = TypeVar("ItemT")


def _with_its_cut_shown(row: Text, width: int) -> Text:
    if cell_len(row.plain.rstrip()) > width > 0:
        row = row.copy()
        row.truncate(width, overflow="ellipsis")
    return row


class Listing(Page, Generic[ItemT]):
    LIST: type[RowList] = RowList
    ROW_HEIGHT = 1
    SEARCH = ""
    """The search line's placeholder, if it has one. Its first `/` stands for the key."""

    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[ItemT] = ()
        self.heading = self.when_empty = ""
        self.search = Input(
            placeholder=self.with_key(self.SEARCH), compact=True, select_on_focus=False, id="search"
        )
        self.search.display = bool(self.SEARCH)
        self.list = self.LIST(
            self._rows, lambda row: self.clicked(f"point({row})"), height=self.ROW_HEIGHT, id="list"
        )
        self._heading, self._columns = Label(id="heading"), Label(id="columns")
        self._empty, self._detail = Label(id="empty"), Label(id="detail")

    def with_key(self, placeholder: str) -> str:
        return placeholder.replace("/", self.key_of("filter"), 1)

    @property
    def no_documents(self) -> str:
        return (
            f"There are no documents yet. Press {self.key_of('import')} to import your own, "
            f"or {self.key_of('generate_screen')} to have a model write some."
        )

    def rows(self, items: Sequence[ItemT], width: int) -> list[Text]:
        return [line(str(item)) for item in items]

    def subheading(self) -> str:
        return ""

    def columns(self) -> Text:
        return Text()

    def detail(self, item: ItemT) -> Text | None:
        return None

    def completions(self, typed: str) -> list[str]:
        return []

    async def action_choose(self) -> None:
        """Act on the row at the cursor, for enter or a second click."""

    def body(self) -> ComposeResult:
        yield from (self.search, self._heading, self._columns, self._empty, self.list, self._detail)

    @property
    def item(self) -> ItemT:
        if not self.items:
            raise CoderError("There is nothing here yet.")
        return self.items[min(self.list.cursor, len(self.items) - 1)]

    def _rows(self, positions: range, width: int) -> list[Text]:
        rows: list[Text] = []
        with self.host.notices():
            rows = self.rows(self.items[positions.start : positions.stop], width)
        if self.LIST is RowList and self.ROW_HEIGHT == 1:
            rows = [_with_its_cut_shown(row, width) for row in rows]
        return rows + [Text()] * (len(positions) - len(rows))

    def draw(self) -> None:
        self.list.show(len(self.items))
        self._draw_heading()
        columns = self.columns()
        self._columns.display = bool(columns and self.items)
        self._columns.show(columns)
        detail = self.detail(self.item) if self.items else None
        self._detail.display = detail is not None
        self._detail.show(detail or Text())
        self.list.display = bool(self.items)
        self._empty.display = not self.items
        self._empty.show(literal(self.when_empty))

    def _draw_heading(self) -> None:
        completions = self.completions(self.search.value) if self.focused is self.search else []
        offered = "tab: " + "  ".join(str(last_term(completion)[1]) for completion in completions)
        heading = line(offered, "dim") if completions else line(self.heading, "bold")
        if subheading := self.subheading():
            heading.truncate(max(self.size.width - 2, 1), overflow="ellipsis")
            heading = Text.assemble(heading, "\n", literal(subheading, "dim"))
        elif self.PURPOSE:
            heading = Text("\n").join(filter(None, [heading, line(self.PURPOSE, "dim")]))
        self._heading.show(heading)

    async def take_key(self, key: str) -> None:
        if self.focused is not self.search:
            await super().take_key(key)
        elif key in ("enter", "escape", "down"):
            self.set_focus(None)
            self.list.cursor = self.list.top = 0
            self.reload()
        else:
            if key == "tab":
                self._complete()
            else:
                await Keyed.take_key(self, key)
            self._draw_heading()

    def _complete(self) -> None:
        """Type as far as the completions agree or, if that is no further, the first of them."""
        typed = self.search.value
        if completions := self.completions(typed):
            shared = commonprefix(completions)  # noqa: RUF071 (these are not paths)
            self.search.value = shared if len(shared) > len(typed) else completions[0]
            self.search.cursor_position = len(self.search.value)

    def action_search(self) -> None:
        self.set_focus(self.search)

    def action_move(self, by: int) -> None:
        self.list.move(by)

    def action_page(self, by: int) -> None:
        self.list.move(by * self.list.page)

    async def action_point(self, row: int) -> None:
        if row == self.list.cursor:
            await self.action_choose()
        else:
            self.list.move(row - self.list.cursor)

    async def action_back(self) -> None:
        if len(self.app.screen_stack) > 1:
            await self.app.pop_screen()
        elif self.search.value:
            self.search.value = ""
            self.reload()
