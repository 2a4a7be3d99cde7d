"""Choosing one of many by typing part of its name."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.fuzzy import FuzzySearch
from textual.widgets import Input

from coder.tui.dialogs.dialog import Dialog, MaybeAwaitable
from coder.tui.dialogs.name_matching import SAME, is_misspelt, nearness
from coder.tui.inputs import Step
from coder.tui.look import line
from coder.tui.widgets.label import Label
from coder.tui.widgets.row_list import RowList

_ROWS_ON_A_SMALL_SCREEN = 10
_AROUND_THE_ROWS = 24
_KEYS = "type to narrow · ↑↓ · enter · esc"


class Option(NamedTuple):
    name: str
    choose: Callable[[], MaybeAwaitable]
    shown: Text | None = None
    detail: Text | None = None


class Picker(Dialog):
    def __init__(
        self,
        title: str,
        options: Sequence[Option],
        create: tuple[str, Callable[[str], MaybeAwaitable]] | None = None,
    ) -> None:
        """`create` is a label and a call for text that names none of the options."""
        super().__init__(title, _KEYS)
        self._options, self._create = options, create
        self._matches: list[Option] = []
        self._typed: str | None = None
        self._search = FuzzySearch()
        self._input = Input(compact=True, select_on_focus=False)
        self._list = RowList(self._rows, self._click)
        most_rows = max(_ROWS_ON_A_SMALL_SCREEN, self.app.size.height - _AROUND_THE_ROWS)
        self._list.styles.height = min(len(options) + bool(create), most_rows)
        self._detail = Label(id="detail")
        self._detail.display = any(option.detail for option in options)

    def body(self) -> ComposeResult:
        yield from (self._input, self._list, self._detail)

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self._narrow()

    def on_input_changed(self) -> None:
        self._narrow()

    def _narrow(self) -> None:
        typed = self._input.value.strip()
        if typed != self._typed:
            self._typed = typed
            self._matches, chosen = self._offered(typed) if typed else (list(self._options), 0)
            self._list.top = 0
            self._list.show(len(self._matches), chosen)
            self._box.border_subtitle = line(self._advice())
        detail = self._matches[self._list.cursor].detail if self._matches else None
        self._detail.show(detail or Text())

    def _advice(self) -> str:
        if not self._matches:
            return "type a name · esc" if self._create else "nothing matches · esc"
        return "enter takes it · ↑ for a new one · esc" if self._list.cursor else _KEYS

    def _offered(self, typed: str) -> tuple[list[Option], int]:
        """List the matches, and choose one. Mere letters in common never win over a new name."""
        near = {option.name: nearness(typed, option.name) for option in self._options}
        loose = {name: self._search.match(typed.casefold(), name.casefold())[0] for name in near}
        if not self._create:
            matches = [option for option in self._options if loose[option.name]]
            return sorted(matches, key=lambda hit: (near[hit.name] != SAME, -loose[hit.name])), 0
        begun = [option for option in self._options if near[option.name]]
        begun.sort(key=lambda option: -near[option.name])
        others = [option for option in self._options if not near[option.name]]
        alike = [option for option in others if is_misspelt(typed, option.name)]
        others = [option for option in others if loose[option.name] and option not in alike]
        matches = [*begun, *alike, *sorted(others, key=lambda option: -loose[option.name])]
        if SAME in near.values():
            return matches, 0
        label, create = self._create
        new = Option(f"+ {label} “{typed}”", partial(create, typed))
        return [new, *matches], int(bool(begun))

    def _rows(self, positions: range, _width: int) -> list[Text]:
        return [self._matches[i].shown or line(self._matches[i].name) for i in positions]

    def _click(self, position: int) -> None:
        async def choose() -> None:
            if self.is_active:
                await self.close(self._matches[position].choose)

        self.host.inputs.add(Step(choose))

    def type_in(self, text: str) -> None:
        super().type_in(text)
        self._narrow()

    async def take_key(self, key: str) -> None:
        steps = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1, "pagedown": 9, "pageup": -9}
        if key == "escape":
            await self.close()
        elif key == "enter":
            if self._matches:
                await self.close(self._matches[self._list.cursor].choose)
        else:
            if key in steps:
                self._list.move(steps[key])
            else:
                await super().take_key(key)
            self._narrow()
