"""A list of any length, which asks for just the rows in view."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from coder.tui.widgets.label import Titled

Source = Callable[[range, int], Sequence[Text]]
"""Given some positions and a width, their rows. A tall row has newlines in it."""


class Rows(ScrollView, Titled, can_focus=False):
    COMPONENT_CLASSES = {"rows--cursor"}

    def __init__(
        self,
        source: Source,
        on_click: Callable[[int], None],
        *,
        height: int = 1,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.count = 0
        self.cursor = 0
        self._source, self._clicked, self._height = source, on_click, height
        self._lines: dict[int, Sequence[Text]] = {}
        self._state: object = None

    def show(self, count: int, cursor: int | None = None, state: object = None) -> None:
        """Redraw, unless `state` is given and all is as it was."""
        cursor = min(self.cursor if cursor is None else cursor, max(count - 1, 0))
        if state is not None and (count, cursor, state) == (self.count, self.cursor, self._state):
            return
        moved = (count, cursor) != (self.count, self.cursor)
        self.count, self.cursor, self._state, self._lines = count, cursor, state, {}
        self.virtual_size = Size(0, count * self._height)
        if moved:
            self._reveal()
        self.refresh()

    def move(self, by: int) -> None:
        self.show(self.count, max(self.cursor + by, 0))

    @property
    def page(self) -> int:
        return max(self.size.height // self._height - 1, 1)

    def _reveal(self) -> None:
        top = max(self.cursor, 0) * self._height
        lowest = top + self._height - self.size.height
        self.set_scroll(None, max(min(max(self.scroll_y, lowest), top), 0))
        self.scroll_target_y = self.vertical_scrollbar.position = self.scroll_y

    def on_resize(self) -> None:
        self._lines = {}
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            position = (offset.y + self.scroll_offset.y) // self._height
            if position < self.count:
                self._clicked(position)

    def render_lines(self, crop: Region) -> list[Strip]:
        first = self.scroll_offset.y // self._height
        shown = range(first, min(first + self.size.height // self._height + 2, self.count))
        if any(position not in self._lines for position in shown):
            rows = self._source(shown, self.scrollable_content_region.width - 1)
            self._lines = {p: list(row.split("\n")) for p, row in zip(shown, rows, strict=True)}
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        position, part = divmod(y + self.scroll_offset.y, self._height)
        lines, is_cursor = self._lines.get(position, ()), position == self.cursor < self.count
        text = Text.assemble("▌" if is_cursor else " ", lines[part] if part < len(lines) else "")
        style = self.get_component_rich_style("rows--cursor") if is_cursor else self.rich_style
        strip = Strip(text.render(self.app.console)).apply_style(style)
        return strip.adjust_cell_length(self.scrollable_content_region.width, style)
