"""Text that is redrawn only when it changes."""

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Static

from coder.tui.look import line


class Titled(Widget):
    _titled = ""

    def entitle(self, title: str) -> None:
        if title != self._titled:
            self._titled = title
            self.border_title = line(title)


class Label(Static, Titled):
    _shown: Text | None = None

    def show(self, text: Text) -> None:
        if text != self._shown:
            self._shown = text
            self.update(text, layout=self.styles.is_auto_height)
