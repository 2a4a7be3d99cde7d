"""A box over the screen: a question with one key for each answer, or just something to read."""

from collections.abc import Awaitable, Callable, Mapping
from inspect import isawaitable

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from coder.tui.inputs import Step
from coder.tui.keyed import Keyed
from coder.tui.look import line

MaybeAwaitable = Awaitable[object] | object
"""What a dialog's callback returns: it may be a plain function or a coroutine."""
Answers = Mapping[str, tuple[str, Callable[[], MaybeAwaitable]]]
"""A label and a call for each key."""


class Dialog(Keyed, ModalScreen[None]):
    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self._box = Vertical(id="box")
        self._box.border_title, self._box.border_subtitle = line(title), line(keys)

    def body(self) -> ComposeResult:
        yield from ()

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.body()

    async def close(self, then: Callable[[], MaybeAwaitable] = lambda: None) -> None:
        async def go_on() -> None:
            await settled(then())
            self.host.sync()

        await self.app.pop_screen()
        self.host.inputs.follow_with(Step(go_on))  # Only this is tried again, if it must wait.


async def settled(result: MaybeAwaitable) -> None:
    if isawaitable(result):
        await result


class Ask(Dialog):
    def __init__(
        self,
        title: str,
        text: RenderableType,
        answers: Answers | None = None,
    ) -> None:
        super().__init__(title, "esc closes" if answers else "j/k scroll · esc closes")
        self._text, self._answers = text, answers or {}
        self._scroll = VerticalScroll(Static(text), can_focus=False)
        self.set_class(not answers, "reading")

    def body(self) -> ComposeResult:
        yield self._scroll
        if self._answers:
            rows = (
                line(f"{key} ", "bold") + line(label) for key, (label, _) in self._answers.items()
            )
            yield Static(Text("\n").join(rows), id="answers")

    async def take_key(self, key: str) -> None:
        page = self._scroll.size.height - 1
        lines = {
            "j": 1,
            "down": 1,
            "k": -1,
            "up": -1,
            "pagedown": page,
            "space": page,
            "pageup": -page,
        }
        if key in self._answers:
            await self.close(self._answers[key][1])
        elif key in lines:
            self._scroll.scroll_relative(y=lines[key], animate=False)
        elif key in ("escape", "q") or (key in ("enter", "?") and not self._answers):
            await self.close()
