"""What every screen has: the tabs, the footer, and the actions that work everywhere."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.worker import get_current_worker

from coder.errors import CoderError
from coder.settings import remember
from coder.study import Study
from coder.study.coding.activities import Activity
from coder.study.coding.coder_view import CoderView
from coder.study.store.history import Irreversible
from coder.study.store.tables import Action
from coder.tui.actions import TAB_BAR, TABS, KeyAction
from coder.tui.in_view import InView
from coder.tui.inputs import Step
from coder.tui.keyed import Keyed
from coder.tui.look import literal
from coder.tui.widgets.bars import KeyBar, KeyHint, TabBar
from coder.tui.widgets.label import Label

ResultT = TypeVar("ResultT")
_POLL_SECONDS = 2
_UNSEEN = (-1, -1)


class Page(Keyed):
    GROUPS: tuple[str, ...] = ()
    """Its groups in the table of actions."""
    PURPOSE = ""
    """What it is for, in one line of 78 columns, for its heading and its help."""
    CODE_KEYS_DO = ""
    """What a code's key does here, if anything."""
    ACTIVITY: Activity | None = None
    """While this is closed to the coder, the screen loads nothing, and shows only the reason."""

    def __init__(self) -> None:
        super().__init__()
        self._version, self._round_id = _UNSEEN, -1
        self._is_open = True
        self._bars_drawn_for: object = None
        names = {tab: f"{tab}_screen" if tab in TABS else tab for tab in TAB_BAR}
        keys = {tab: self.host.keymap.key_of(name) for tab, name in names.items()}
        self._tabs = TabBar(keys, lambda tab: self.clicked(f"app.show('{tab}')"))
        self._footer = KeyBar()

    @property
    def view(self) -> CoderView:
        return self.host.view

    @property
    def study(self) -> Study:
        return self.host.study

    def body(self) -> ComposeResult:
        yield from ()

    def load(self) -> None:
        """Read what the screen shows from the study."""

    def draw(self) -> None:
        """Show what was read."""

    def in_view(self) -> InView | None:
        """Give the part of the study that the screen shows, unless it stands for all of it."""
        return None

    def compose(self) -> ComposeResult:
        yield self._tabs
        if self.ACTIVITY:
            yield Label(id="refusal")
            with Vertical(id="closable"):
                yield from self.body()
        else:
            yield from self.body()
        yield self._footer

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._poll)

    def on_resize(self) -> None:
        if self.is_active:
            with self.host.notices():
                self.sync()

    def _poll(self) -> None:
        with self.host.notices():
            if self.is_active and self.study.history.version() != self._version:
                self.sync()

    def sync(self) -> None:
        """Catch up with whatever anyone has done to the study."""
        version = self.study.history.version()
        if (version, self.view.round.id) != (self._version, self._round_id):
            self._version = version
            self.view.check_round()
            self._round_id = self.view.round.id
            self._open_or_close()
            if self._is_open:
                self.load()
        self._draw_bars()
        if self._is_open:
            self.draw()

    def _open_or_close(self) -> None:
        if self.ACTIVITY is None:
            return
        try:
            self.view.require(self.ACTIVITY)
            self._is_open = True
        except CoderError as error:
            self._is_open = False
            self.query_one("#refusal", Label).show(literal(str(error)))
            self.workers.cancel_node(self)
            self.set_focus(None)
        self.query_one("#closable").display = self._is_open
        self.query_one("#refusal").display = not self._is_open

    def caught_up(self) -> None:
        """Note one action of this screen's own, which it has shown without loading."""
        following = self._version[0] + 1, self._version[1]
        if self.study.history.version() == following:
            self._version = following

    def reload(self) -> None:
        self._version = _UNSEEN
        self.sync()

    def in_background(self, work: Callable[[], ResultT], then: Callable[[ResultT], None]) -> None:
        """Do slow work off the screen's thread. Starting more cancels what was waited for."""

        def deliver(result: ResultT) -> None:
            with self.host.notices():
                then(result)
                self.draw()

        def job() -> None:
            with self.host.notices():
                result = work()
                if not get_current_worker().is_cancelled:
                    self.call_later(deliver, result)

        self.run_worker(job, thread=True, exclusive=True, description="work")

    @cached_property
    def actions(self) -> list[KeyAction]:
        groups = self.host.keymap.groups
        return [action for group in (*self.GROUPS, "everywhere") for action in groups[group]]

    @cached_property
    def _by_key(self) -> dict[str, KeyAction]:
        return {key: action for action in self.actions[::-1] for key in action.keys.split()}

    def key_of(self, name: str) -> str:
        """Give an action's key on this screen, since messages must name the user's own keys."""
        return self.host.keymap.key_of(name, self.actions)

    async def take_key(self, key: str) -> None:
        if action := self._by_key.get(key):
            await self.perform(action)
        elif self._is_open:
            await self.other_key(key)

    async def other_key(self, key: str) -> None:
        """Take a key that no action has, such as a code's."""

    async def perform(self, action: KeyAction) -> None:
        if self.ACTIVITY and not self._works_when_closed(action):
            try:
                self.view.require(self.ACTIVITY)
            except CoderError:
                self.sync()  # The round may be newer than the last poll.
                raise
        await self.app.run_action(action.call or action.name, self)
        self.after_action()

    def _works_when_closed(self, action: KeyAction) -> bool:
        """Moving, leaving and stopping show nothing, so a closed screen allows them."""
        groups = self.host.keymap.groups
        return (
            action in groups["list"]
            or action in groups["everywhere"]
            or action.name in ("back", "stop")
            or action.call.startswith("app.")
        )

    def after_action(self) -> None:
        self.host.sync()

    def clicked(self, call: str) -> None:
        """Do what a click asks for in the app's own queue, in order with the keys."""

        async def perform() -> None:
            if self.is_active:
                await self.perform(KeyAction(name="", keys="", help="", call=call))

        self.host.inputs.add(Step(perform))

    def _draw_bars(self) -> None:
        view, width = self.view, self.size.width
        if self._bars_drawn_for == (width, view.round, view.round_state):
            return
        self._bars_drawn_for = width, view.round, view.round_state
        status = view.coder.name, view.round.name, view.round_state
        self._tabs.draw(self.app.current_mode, self.study.name, status, width)

        hints = [KeyHint("1-9", self.CODE_KEYS_DO)] if self.CODE_KEYS_DO else []
        hints += [
            KeyHint(self.key_of(action.name), action.footer)
            for action in self.offered
            if action.footer
        ]
        self._footer.draw(hints, [*self._ways_out(), KeyHint(self.key_of("help"), "help")], width)

    @property
    def offered(self) -> list[KeyAction]:
        """The actions that the footer may name."""
        return self.actions

    def _ways_out(self) -> list[KeyHint]:
        if len(self.app.screen_stack) > 1 or self.app.current_mode not in TABS:
            return [KeyHint(self.key_of("back"), "back")]
        return [KeyHint(self.key_of("next_screen"), "screens")]

    async def action_turn(self, by: int) -> None:
        by *= 1 + self.host.inputs.take_repeats()  # A held key must not load every screen.
        here = self.app.current_mode if self.app.current_mode in TAB_BAR else self.host.last_tab
        await self.host.action_show(TAB_BAR[(TAB_BAR.index(here) + by) % len(TAB_BAR)])

    async def action_visit(self, name: str) -> None:
        if name not in self.GROUPS:
            await self.host.visit(name)

    async def action_search_passages(self) -> None:
        await self.host.visit("search")

    def action_undo(self) -> None:
        try:
            self.show_reversed("Undid", self.study.history.undo())
        except Irreversible as error:
            raise Irreversible(f"{error}\n{self.key_of('skip_undo')} goes on past it.") from error

    def action_skip_undo(self) -> None:
        self.host.tell(f"Skipped, and stays as it is: {self.study.history.skip().label}")

    def action_redo(self) -> None:
        self.show_reversed("Redid", self.study.history.redo())

    def show_reversed(self, verb: str, action: Action) -> None:
        self.host.tell(f"{verb}: {action.label}", seconds=2)

    def action_theme(self) -> None:
        self.app.theme = "light" if self.host.dark else "dark"
        remember(theme=self.app.theme)

    async def action_export(self) -> None:
        from coder.tui.dialogs.exporting import ask_export

        await ask_export(self.host, self.in_view())

    async def action_import(self) -> None:
        from coder.tui.dialogs.importing import ask_import

        await ask_import(self.host, self.size.width)

    async def action_language(self) -> None:
        from coder.tui.dialogs.language import ask_language

        await ask_language(self.host)

    async def action_help(self) -> None:
        from coder.tui.dialogs.help import show_help

        await show_help(self.host, self.PURPOSE, self.actions, self.CODE_KEYS_DO)

    async def action_palette(self) -> None:
        from coder.tui.dialogs.help import show_palette

        other_tabs = [tab for tab in TABS if tab not in self.GROUPS]
        await show_palette(self.host, self.actions, other_tabs, self._perform_on)

    async def _perform_on(self, tab: str | None, action: KeyAction) -> None:
        """Perform an action here or, given a tab, after going there."""
        if tab:
            await self.host.action_show(tab)
            await self.host.action_show(tab)  # Again, to close whatever was left open over it.
        if isinstance(page := self.app.screen, Page):
            await page.perform(action)
