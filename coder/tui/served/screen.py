"""The coding screen, without the tabs and with nothing that changes the codebook."""

from collections.abc import Iterable
from functools import cached_property
from typing import cast

from rich.text import Text

from coder.errors import listed
from coder.study.coding.link_view import LinkView
from coder.study.store.tables import Document
from coder.tui.actions import KeyAction
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.help import show_palette
from coder.tui.inputs import Step
from coder.tui.look import line
from coder.tui.screens.code.screen import CodePage
from coder.tui.screens.code.session import CodingSession
from coder.tui.served.allowed import ALLOWED, ON_SUGGESTIONS
from coder.tui.served.instructions import instructions
from coder.tui.widgets.bars import KeyHint, TabBar
from coder.tui.widgets.picture_pane import PicturePane

_BROWSERS_KEYS = ("ctrl+r", "ctrl+t")
"""These reload the page and open a tab, and never reach the app."""


def _in_a_browser(action: KeyAction) -> KeyAction:
    keys = " ".join(key for key in action.keys.split() if key not in _BROWSERS_KEYS)
    help = "Find a code, and apply it" if action.name == "find_code" else action.help
    return action._replace(keys=keys, help=help)


class _PictureWithoutViewer(PicturePane):
    async def _draw(self, document: Document, viewer_key: str) -> None:
        """Its note offers the system's viewer, unless it says why there is no picture."""
        await super()._draw(document, viewer_key)
        self._note.display = self._view.picture is None


class ServedPage(CodePage):
    """It offers only what is allowed. Refusing the rest is left to the app."""

    def __init__(self) -> None:
        super().__init__()
        self._tabs = TabBar({}, lambda _: None)
        self._picture_pane = _PictureWithoutViewer(self.study.pictures.of)

    @cached_property
    def offered(self) -> list[KeyAction]:
        of_use = ALLOWED if self.view.allows_suggestions else ALLOWED - ON_SUGGESTIONS
        return [_in_a_browser(action) for action in self.actions if action.name in of_use]

    def _ways_out(self) -> list[KeyHint]:
        return []

    def _draw_text(self, session: CodingSession, dark: bool) -> None:
        """The usual advice on selected words is to make a code or a cue of them."""
        super()._draw_text(session, dark)
        if session.cursor.by_word and not session.pending(session.cursor.span):
            key = self.key_of
            advice = (
                f"{key('previous_word')}{key('next_word')} move  "
                f"{key('extend_left')}{key('extend_right')} extend  {key('words')} sentences"
            )
            codings = session.codings_line(dark, self._status.size.width)
            self._status.show(Text.assemble(codings, "\n", line(advice, "dim")))

    def _tell_of_the_end(self, warnings: list[str]) -> None:
        async def tell() -> None:
            end = "You have finished every document, and all is saved."
            self.host.tell(*warnings, end, self._what_is_left(), seconds=30)

        # A step that had to wait for another writer clears the notices as it ends.
        self.host.inputs.follow_with(Step(tell))

    def _what_is_left(self) -> str:
        unrated = cast(LinkView, self.view).unrated()
        if not unrated:
            return "You can close this page."
        names = self.view.names(unrated)
        return (
            f"A rating is missing in {listed(names[key] for key in unrated)}. "
            f"{self.key_of('previous_document')} goes back, if you meant to give one."
        )

    async def show_instructions(self, more_keys: Iterable[KeyAction] = ()) -> None:
        title = f"{self.view.coder.name}, this is how to code {self.view.round.name}"
        await self.host.push_screen(Ask(title, instructions(self.host, more_keys)))

    async def action_help(self) -> None:
        await self.show_instructions(action for action in self.offered if action.keys)

    async def action_palette(self) -> None:
        await show_palette(self.host, self.offered, (), self._perform_on)
