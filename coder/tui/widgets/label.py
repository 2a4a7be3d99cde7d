"""Text that is redrawn only when it changes."""

from rich.text import Text
from textual.widgets import Static


class Label(Static):
    _shown: Text | None = None

    def show(self, text: Text) -> None:
        if text != self._shown:
            self._shown = text
            self.update(text, layout=self.styles.is_auto_height)
