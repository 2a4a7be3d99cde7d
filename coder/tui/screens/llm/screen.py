"""The language-model coders: what each is, and a run's progress and cost."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.worker import Worker

from coder.assist.llm_coder import LlmRun
from coder.errors import CoderError
from coder.llm import LanguageModel
from coder.llm.runner import Runner
from coder.report.tables.language_models import LanguageModelUsed, language_models
from coder.study.coding.activities import Activity
from coder.study.ratings.shared import beside_people, beside_repeats
from coder.study.store.tables import Coder
from coder.tui.dialogs.dialog import Ask
from coder.tui.long_runs import on_its_own_loop, progress_bar
from coder.tui.look import cell, line, literal
from coder.tui.pages.listing import Listing
from coder.tui.screens.llm.dialogs import ask_run


class LlmPage(Listing[LanguageModelUsed]):
    GROUPS = ("llm", "list")
    PURPOSE = "A language model can code with your codebook. It is always labelled a model."
    ACTIVITY = Activity.AUTOCODING

    def __init__(self) -> None:
        super().__init__()
        self._going: tuple[LlmRun, Runner] | None = None
        self._worker: Worker[None] | None = None
        self._answers: dict[str, str] = {}
        self._notes: list[str] = []
        self._just_run = ""

    def load(self) -> None:
        self.heading = "Language-model coders"
        self.in_background(partial(language_models, self.study), self._take)

    def _take(self, used: list[LanguageModelUsed]) -> None:
        self.items = used
        names = [each.name for each in used]
        if self._just_run in names:
            self.list.cursor, self._just_run = names.index(self._just_run), ""

    def draw(self) -> None:
        self.when_empty = "\n".join(self._status()) or (
            f"None has read anything yet. Press {self.key_of('new_run')} to set one up."
        )
        super().draw()

    def columns(self) -> Text:
        return cell("coder", 20) + line("model")

    def rows(self, items: Sequence[LanguageModelUsed], width: int) -> list[Text]:
        return [cell(used.name, 20, "bold") + line(used.model) for used in items]

    def detail(self, item: LanguageModelUsed) -> Text:
        status = [literal(sentence, "bold") for sentence in self._status()]
        return Text("\n").join([*status, literal(item.about)])

    def _status(self) -> list[str]:
        if not self._going:
            return self._notes
        run, runner = self._going
        bar = f"{progress_bar(run.steps_done, run.steps)} · {self.key_of('stop')} stops"
        return [bar, runner.spending(), *self._notes]

    @property
    def _coder(self) -> Coder:
        return self.study.coders.named(self.item.name)

    async def action_new_run(self, is_resumed: bool = False) -> None:
        if self._going:
            raise CoderError(f"A run is going. {self.key_of('stop')} stops it.")
        await ask_run(self.host, self._coder if is_resumed else None, self._answers, self._start)

    def _start(self, run: LlmRun, model: LanguageModel, runner: Runner) -> None:
        self._going, self._notes = (run, runner), []
        runner.on_notice = self._notes.append
        self._worker = self.app.run_worker(self._run_to_end(run, model, runner))

    async def _run_to_end(self, run: LlmRun, model: LanguageModel, runner: Runner) -> None:
        redraw = self.set_interval(0.5, self.draw)
        try:
            with self.host.notices():
                await on_its_own_loop(run.complete(model, runner, lambda: None))
        finally:
            redraw.stop()
            failures = [*filter(None, [run.invalid_answers()]), *runner.failures[-1:]]
            self._notes = [run.summary(), runner.spending(), *self._notes, *failures]
            self._going = self._worker = None
            self._just_run = run.name
            self.call_later(self.reload)

    def action_stop(self) -> None:
        if self._worker:
            self._worker.cancel()

    async def action_choose(self) -> None:
        await self.host.visit("reconcile", beside_people(self.study, self._coder), None, "")

    async def action_with_itself(self) -> None:
        if not (shared := beside_repeats(self.study, self.item.name)):
            raise CoderError(f"It has read nothing twice. {self.key_of('go_on')} can add repeats.")
        await self.host.visit("reconcile", shared, None, "")

    async def action_prompts(self) -> None:
        prompts = (f"Prompt {version}\n\n{text}" for version, text in self.item.prompts.items())
        text = "\n\n".join([self.item.about, *prompts])
        await self.app.push_screen(Ask(self.item.name, literal(text)))

    async def action_back(self) -> None:
        await self.host.action_show(self.host.last_tab)
