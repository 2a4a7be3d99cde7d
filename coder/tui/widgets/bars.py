"""The tabs above a screen and the keys below it, each drawn as one line of text.

Textual's `Tabs` and `Footer` mount a widget for each entry. With `Tabs`, a screen took a third to a
half longer to open. `Footer` mounts its own again whenever a screen comes to the front, which made
a change of screen and the closing of a dialog five times slower.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events

from coder.tui.look import line
from coder.tui.widgets.label import Label

_SHORT_STATUS = len(" ana · main ")


class TabBar(Label):
    def __init__(self, keys: Mapping[str, str], on_click: Callable[[str], None]) -> None:
        """`keys` has each tab's key."""
        super().__init__(id="tabs")
        self._keys, self._clicked = keys, on_click
        self._columns: dict[str, range] = {}

    def draw(self, current: str, study_name: str, status: Sequence[str], width: int) -> None:
        """`status` goes on the right. If it is too long, its last part is the last to go."""
        parts = [part for part in status if part]
        title, labels = self._fullest_that_fits(
            f" coder · {study_name[:16]} ", current, " · ".join(parts), width
        )
        bar, self._columns = line(title), {}
        for tab, label in labels.items():
            self._columns[tab] = range(bar.cell_len, bar.cell_len + cell_len(label))
            bar.append(line(label))
        while len(parts) > 1 and bar.cell_len + cell_len(" · ".join(parts)) + 2 > width:
            del parts[-2]
        right = line(" · ".join(parts) + " ")
        padding = " " * max(width - bar.cell_len - right.cell_len, 1)
        whole = Text.assemble(bar, padding, right)
        if current in labels:
            before = title + "".join(list(labels.values())[: list(labels).index(current)])
            whole.stylize("bold reverse", len(before), len(before + labels[current].rstrip()) + 1)
        self.show(whole)

    def _fullest_that_fits(
        self, title: str, current: str, status: str, width: int
    ) -> tuple[str, dict[str, str]]:
        """Give up the keys, the title, the padding, and then one of the last two tabs."""
        keyed = {tab: f" {key} {tab.title()} " for tab, key in self._keys.items()}
        padded = {tab: f" {tab.title()} " for tab in self._keys}
        for start, labels in ((title, keyed), (title, padded), ("", padded)):
            if cell_len(f"{start}{''.join(labels.values())} {status} ") <= width:
                return start, labels
        tight = {tab: label.rstrip() for tab, label in padded.items()}
        if tight and len("".join(tight.values())) + _SHORT_STATUS > width:
            del tight[next(tab for tab in list(tight)[-2:] if tab != current)]
        return "", tight

    def on_click(self, event: events.Click) -> None:
        for tab, columns in self._columns.items():
            if event.screen_x in columns:
                self._clicked(tab)


class KeyHint(NamedTuple):
    key: str
    label: str

    @property
    def text(self) -> Text:
        return Text.assemble(" ", line(self.key, "bold"), (f" {self.label} ", "dim"))


class KeyBar(Label):
    def __init__(self) -> None:
        super().__init__(id="footer")

    def draw(self, hints: Sequence[KeyHint], always: Sequence[KeyHint], width: int) -> None:
        """Show as many hints as fit in front of those that are always shown."""
        end = Text.assemble(*(hint.text for hint in always))
        bar = Text()
        for hint in hints:
            if len(bar) + len(hint.text) + len(end) <= width:
                bar += hint.text
        self.show(bar + end)
