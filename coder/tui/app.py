"""The app: its screens, the order of keys, and errors as notices. It is the screens' `Host`."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pkgutil import resolve_name

from textual import events
from textual.app import App

from coder.assist.background import Background
from coder.display import visible
from coder.doors import worded_for
from coder.errors import CoderError, explain, listed
from coder.notices import heard_by
from coder.settings import load_settings, remember, remembered, settings_file
from coder.study import Study
from coder.study.coding.coder_view import CoderView
from coder.study.coding.tour import take_seat
from coder.study.store.backups import back_up_daily
from coder.study.store.database import PATIENCE
from coder.study.store.study_file import StudyGone
from coder.text.cleaning import clean
from coder.tui import look
from coder.tui.actions import TABS
from coder.tui.dialogs.dialog import Ask
from coder.tui.escape_key import keep_escape_apart
from coder.tui.guide import Guide
from coder.tui.inputs import GIVE_UP, Inputs, Step
from coder.tui.keyed import Keyed
from coder.tui.keymap import Keymap
from coder.tui.notice_board import Notice, NoticeBoard
from coder.tui.pages.page import Page

_SCREENS = {
    "code": "screens.code.screen:CodePage",
    "similar": "screens.code.similar:SimilarPage",
    "corpus": "screens.corpus.screen:CorpusPage",
    "codebook": "screens.codebook.screen:CodebookPage",
    "cues": "screens.codebook.cues:CuesPage",
    "split": "screens.codebook.split:SplitPage",
    "agreement": "screens.agreement.screen:AgreementPage",
    "reconcile": "screens.agreement.reconcile:ReconcilePage",
    "llm": "screens.llm.screen:LlmPage",
    "generate": "screens.generate.screen:GeneratePage",
    "rounds": "screens.rounds.screen:RoundsPage",
    "findings": "screens.findings.screen:FindingsPage",
    "contexts": "screens.findings.contexts:ContextsPage",
    "repeats": "screens.findings.repeats:RepeatsPage",
    "evidence": "screens.findings.evidence:EvidencePage",
    "discover": "screens.discover.screen:DiscoverPage",
    "theme": "screens.discover.theme:ThemePage",
    "framework": "screens.framework.screen:FrameworkPage",
    "cell": "screens.framework.cell:CellPage",
    "answers": "screens.answers.screen:AnswersPage",
    "speakers": "screens.speakers.screen:SpeakersPage",
    "history": "screens.history.screen:HistoryPage",
    "memos": "screens.memos.screen:MemosPage",
    "search": "screens.search.screen:SearchPage",
    "words": "screens.words.screen:WordsPage",
    "quotes": "pages.quotes:QuotesPage",
}


def make_page(name: str, *arguments: object) -> Page:
    """Make a screen by name, importing it only now so that the first paint waits for no other."""
    page: Page = resolve_name(f"coder.tui.{_SCREENS[name]}")(*arguments)
    return page


_WARNING_SECONDS = 30
_UNTIL_REPLACED = 24 * 3600
_KEYS_PATIENCE = 0.05
"""A key waits this many seconds for another writer, and then lets the screen say so."""
_IDLE_SECONDS = 0.5


class Workbench(App[None]):
    CSS_PATH = "app.tcss"
    MODES = {name: partial(make_page, name) for name in (*TABS, "framework", "llm", "discover")}
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "medium"), (116, "wide")]
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None

    view: CoderView

    def __init__(self, study: Study, view: CoderView | None = None) -> None:
        super().__init__()
        self.study = study
        self.tutor = Background(study)
        self.came_from, self.last_tab = "", TABS[0]
        self.failures: list[Exception] = []
        self.last_words: list[str] = []
        self.inputs = Inputs(self, self.notices, self._show_waiting)
        self._board = NoticeBoard(self)
        self._jobs: list[str] = []
        self._is_quitting = self._has_closed = False
        self._last_input = 0.0
        self._quit_question: Ask | None = None
        settings = load_settings()
        self.keymap = Keymap(settings.keys)
        self.register_theme(look.DARK)
        self.register_theme(look.LIGHT)
        theme = settings.theme or remembered().get("theme", "dark")
        if theme not in self.available_themes:
            known = listed(["dark", "light", *self.available_themes])
            raise CoderError(f"{settings_file()}: there is no theme {theme}. Use {known}.")
        self.theme = theme
        self._guide: Guide | None = None
        if view:  # She has come by a link, which has its own instructions.
            self.view = view
        elif study.history.who:
            self._take_seat()

    def _take_seat(self) -> None:
        self.view = take_seat(self.study)
        self._guide = Guide(self.view, self.keymap.key_of)

    def _back_up(self) -> None:
        if warning := back_up_daily(self.study.db, self.study.root):
            self.warn(warning)

    async def _checkpoint_if_idle(self) -> None:
        """This also notices a study that has been taken away, before anyone else opens it."""
        if time.monotonic() - self._last_input > _IDLE_SECONDS:
            with self.notices():
                await asyncio.to_thread(self.study.db.checkpoint)

    async def on_mount(self) -> None:
        self.call_after_refresh(self.run_worker, self._back_up, thread=True)
        self.set_interval(_IDLE_SECONDS, self._checkpoint_if_idle)
        self.study.db.hurry(_KEYS_PATIENCE)
        if self.study.history.who:
            with worded_for(self.keymap.key_of):  # A screen keeps the wording that it opened in.
                await self.action_show("code")
            return
        from coder.tui.dialogs.form import Field, Form

        async def begin(answers: dict[str, str]) -> None:
            self.study.history.who = answers["name"]
            self._take_seat()
            remember(coder=self.view.coder.name)

        async def closed() -> None:
            if hasattr(self, "view"):
                await self.action_show("code")
            else:
                self.exit()

        name = Field(
            "name", "Your name as a coder", hint="Asked once. `coder --as NAME` overrides it."
        )
        await self.push_screen(Form("Welcome", [name], begin, after=closed))

    def on_unmount(self) -> None:
        self._has_closed = True
        self.tutor.close()

    async def on_event(self, event: events.Event) -> None:
        """Finish with each input before taking the next, so that none lands on the wrong screen."""
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        self._last_input = time.monotonic()
        key = _name_of(event) if isinstance(event, events.Key) else ""
        if key == GIVE_UP and self.inputs.is_waiting:
            self.inputs.give_up()
            self.tell("Gave up. The keys that were waiting did nothing.")
        else:
            self.inputs.add(Step(partial(self._take, event, key), key))

    async def _take(self, event: events.Event, key: str) -> None:
        if self._exit:
            return
        if not isinstance(self.screen, Keyed) or key == "ctrl+q":
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            self.screen.type_in(visible(clean(event.text)))
        elif key:
            await self.screen.take_key(key)
        else:
            await super().on_event(event)

    def _show_waiting(self, is_waiting: bool) -> None:
        if is_waiting:
            waiting = "Waiting for another program, or an import, to finish writing to the study."
            self.tell(
                waiting, f"Your keys are kept. {GIVE_UP} gives them up.", seconds=_UNTIL_REPLACED
            )
        else:
            self._board.clear()

    @contextmanager
    def notices(self) -> Iterator[None]:
        """An error is a notice, never an exit, and its remedy names her keys."""
        try:
            with heard_by(self.warn), worded_for(self.keymap.key_of):
                yield
        except StudyGone as error:
            self._board.post(Notice(str(error), "error", _UNTIL_REPLACED))
        except (CoderError, OSError) as error:
            self._board.post(Notice(explain(error), "warning"))
        except Exception as error:  # noqa: BLE001
            if not self._has_closed:  # Work for a screen that has gone may find anything missing.
                self.failures.append(error)
                message = f"Unexpected {error!r}. Your earlier work is saved."
                self._board.post(Notice(message, "error"))

    def warn(self, message: str) -> None:
        self._board.post(Notice(message, "warning", _WARNING_SECONDS))

    def tell(self, *lines: str, seconds: float = 4) -> None:
        self._board.clear()
        self._board.post(Notice("\n".join(lines), seconds=seconds))

    def meanwhile(self, doing: str, work: Callable[[], str], *, delays_quit: bool = True) -> None:
        jobs = self._jobs if delays_quit else []

        async def job() -> None:
            heard: list[str] = []
            with self.notices():
                try:
                    with heard_by(heard.append):
                        outcome = await asyncio.to_thread(work)
                finally:
                    jobs.remove(doing)
                    self._board.clear()
                    is_quitting, self._is_quitting = self._is_quitting, False  # A failure is shown.
                self.tell(outcome, seconds=10)
                for message in heard:
                    self.warn(message)
                if is_quitting:
                    self.last_words += [outcome, *heard]
                    self.inputs.add(Step(self.action_quit))
                self.sync()

        jobs.append(doing)
        self.tell(doing, seconds=_UNTIL_REPLACED)
        self.run_worker(job())

    async def action_quit(self) -> None:
        """Wait for an import, an export or a report. Work for a screen is only cancelled."""
        self._is_quitting = bool(self._jobs)
        if self._jobs:
            self.tell(*self._jobs, "The app closes when that is done.", seconds=_UNTIL_REPLACED)
        elif (losses := self._lost_on_quitting()) and self.screen is not self._quit_question:
            self._quit_question = Ask("Quit?", look.literal(losses), {"y": ("Quit", self.exit)})
            await self.push_screen(self._quit_question)
        else:
            self.exit()

    def _lost_on_quitting(self) -> str:
        losses = []
        for mode in self.MODES:
            with suppress(KeyError, CoderError):  # It was never opened, or the study has gone.
                losses += [
                    screen.lost_on_quitting()
                    for screen in self.get_screen_stack(mode)
                    if isinstance(screen, Keyed)
                ]
        return "\n".join(filter(None, losses))

    async def action_show(self, tab: str) -> None:
        if tab == self.current_mode:
            while len(self.screen_stack) > 1:
                await self.pop_screen()
        await self.switch_mode(tab)
        self.last_tab = tab if tab in TABS else self.last_tab
        self.came_from = ""
        self.sync()

    async def visit(self, name: str, *arguments: object) -> None:
        await self.push_screen(make_page(name, *arguments))
        self.sync()

    async def read(self, document_id: int, offset: int = 0) -> None:
        source = self.current_mode
        self.view.visit(document_id, offset)
        await self.action_show("code")
        self.came_from = source if source != "code" else ""

    def sync(self) -> None:
        if isinstance(self.screen, Page):
            self.screen.sync()
            if self._guide and len(self.screen_stack) == 1:
                self._guide.follow(self.screen, self.current_mode)

    def action_guide(self) -> None:
        if self._guide:
            self._guide.toggle()

    @property
    def dark(self) -> bool:
        return self.current_theme.dark


def _name_of(key: events.Key) -> str:
    """A printable key goes by its character, unless it is the space or a chord."""
    is_named = key.key == "space" or "+" in key.key.removeprefix("shift+")
    return (key.character if key.is_printable and not is_named else key.key) or ""


def run(study: Study) -> None:
    run_app(Workbench(study))


def run_app(app: Workbench) -> None:
    sys.setswitchinterval(0.0005)  # Or a commit would wait on spaCy's thread many times over.
    actions = chain(*app.keymap.groups.values())
    keep_escape_apart(key for action in actions for key in action.keys.split())

    def hang_up() -> None:
        """Textual can't close down without its terminal, so keep what is being typed and go."""
        app.study.db.hurry(PATIENCE)
        try:
            for screen in app.screen_stack:
                if isinstance(screen, Keyed):
                    screen.keep()
            app.view.keep_place()
        finally:
            os._exit(1)

    async def until_closed() -> None:
        if os.name == "posix":
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hang_up)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, app.exit)
        with heard_by(app.warn):
            await app.run_async()

    try:
        asyncio.run(until_closed())
    finally:
        for words in app.last_words:
            print(visible(words))
        if hasattr(app, "view"):
            app.view.keep_place()
    if app.failures:
        raise app.failures[0]
