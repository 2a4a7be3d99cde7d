"""Running a design, and watching its replies arrive."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from rich.text import Text
from textual.worker import Worker, get_current_worker

from coder.display import count
from coder.errors import CoderError, explain
from coder.exchange.files.named import named_files
from coder.exchange.files.yaml_file import read_yaml
from coder.generation.about import asked_about
from coder.generation.conditions import Conditions
from coder.generation.design import Design
from coder.generation.dry_run import DryRun
from coder.generation.loading import load_design
from coder.generation.run import Run
from coder.llm import LanguageModel
from coder.llm.runner import Runner
from coder.study.coding.activities import Activity
from coder.study.corpus.documents import Text as StoredText
from coder.tui.dialogs.dialog import Ask
from coder.tui.long_runs import on_its_own_loop, progress_bar
from coder.tui.look import cell, line, literal
from coder.tui.pages.listing import Listing
from coder.tui.screens.generate.dialogs import ask_design, ask_run
from coder.tui.turns import in_turn

_FIRST = ("stories", "words")
_PREVIEWED = 40
_LISTED = 500
_TOTALLED = 20_000
_SHOWN_CHARACTERS = 4000
_Key = TypeVar("_Key", Path, str)
_Result = TypeVar("_Result")
_REST_SECONDS = 0.5
"""A simulation slows every key for seconds, so none begins for someone who is passing by."""
_ONE_SIMULATION = threading.Lock()
"""Designs that the cursor only passed over wait their turn, and are then dropped."""


class _Preview(NamedTuple):
    text: Text
    is_runnable: bool


class GeneratePage(Listing[Path]):
    GROUPS = ("generate", "list")
    PURPOSE = "A design is a set of prompts. Run one to have a model write your texts."
    ACTIVITY = Activity.GENERATING

    def __init__(self) -> None:
        super().__init__()
        self._designs: dict[Path, Design | None] = {}
        self._previews: dict[Path, _Preview] = {}
        self._gaps: dict[str, str] = {}
        """What can be said of the smallest gap, for each version of a design."""
        self._awaited: Path | str = ""
        """The design whose preview, or the version whose gap, is being worked out."""
        self._answers: dict[Path, dict[str, str]] = {}
        self._run: Run | None = None
        self._worker: Worker[None] | None = None
        self._began = 0.0
        self._log: deque[Text] = deque(maxlen=40)

    def load(self) -> None:
        self.heading = "Designs: the bundled ones, and those in this study's corpus/ folder"
        if not self._is_running:
            paths = named_files("corpus", self.study.root).values()
            ordered = sorted(paths, key=lambda path: path.stem not in _FIRST)
            self._designs = {path: _read(path) for path in ordered}
            self._previews, self._awaited = {}, ""
            self.items = list(self._designs)

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def _tick(self) -> None:
        if self._is_running:
            self.draw()

    def on_screen_resume(self) -> None:
        self.reload()  # A design file may have been added, which the history doesn't show.

    def on_screen_suspend(self) -> None:
        self.workers.cancel_node(self)

    @property
    def _is_running(self) -> bool:
        return self._worker is not None

    def rows(self, items: Sequence[Path], width: int) -> list[Text]:
        rows = []
        for path in items:
            design = self._designs[path]
            description = design.description if design else "(can't be read)"
            rows.append(Text.assemble(cell(path.stem, 14, "bold"), line(description)))
        return rows

    def detail(self, item: Path) -> Text:
        design = self._designs[item]
        if self._run and (self._is_running or (design and self._run.design.name == design.name)):
            return Text("\n").join([self._progress(self._run), *self._log])
        if item not in self._previews:  # Its items may take long to read.
            self._work_out(item, lambda: _preview(item), self._previews)
            return Text()
        preview, is_runnable = self._previews[item]
        if design and is_runnable and (gap := self._gap_of(item, design)):
            return Text.assemble(literal(gap), "\n", preview)
        return preview

    def _gap_of(self, path: Path, design: Design) -> str:
        """Say what gap a design can find, or else begin to simulate it and say nothing yet."""
        version = f"{design.model_dump_json()} {self._previews[path].text.plain}"
        if version not in self._gaps:
            self._work_out(version, lambda: self._simulate(path, version), self._gaps)
        return self._gaps.get(version, "")

    def _simulate(self, path: Path, version: str) -> str:
        """A simulation can't be stopped, so its result is kept even if the cursor has moved on."""
        get_current_worker().cancelled_event.wait(_REST_SECONDS)
        with in_turn(_ONE_SIMULATION):
            if version not in self._gaps:
                self._gaps[version] = _simulate_gap(path)
        return self._gaps.get(version, "")

    def _work_out(self, key: _Key, work: Callable[[], _Result], kept: dict[_Key, _Result]) -> None:
        if key != self._awaited:
            self._awaited = key
            self.in_background(work, lambda result: kept.update({key: result}))

    def _progress(self, run: Run) -> Text:
        done = run.statuses.total()
        seconds = f" · {time.monotonic() - self._began:.0f} s" if self._is_running else ""
        return line(progress_bar(done, done + run.missing) + seconds, "bold")

    async def action_choose(self) -> None:
        path = self.item
        if self._is_running:
            raise CoderError(f"A run is going. {self.key_of('stop')} stops it.")
        design = read_yaml(path, Design)
        await ask_run(self.host, path, design, self._answers.setdefault(path, {}), self._start)

    def _start(self, run: Run, models: Sequence[LanguageModel], runner: Runner) -> None:
        self._run, self._began = run, time.monotonic()
        self._log.clear()
        runner.on_notice = partial(self.call_later, self._note)
        self._worker = self.app.run_worker(self._generate(run, models, runner))

    async def _generate(self, run: Run, models: Sequence[LanguageModel], runner: Runner) -> None:
        try:
            with self.host.notices():
                on_reply = partial(self.call_later, self._arrived)
                await on_its_own_loop(run.complete(models, runner, on_reply))
        finally:
            ending = [run.summary(), runner.spending()]
            with self.host.notices():  # The warnings read the study, which may have gone.
                ending += run.warnings()
            ending += runner.failures[-1:]
            if run.design.probe:
                ending.append(f"{self.key_of('answers')} shows how each answer was scored.")
            self._worker = None
            self.call_later(self._note, *ending)

    def _note(self, *messages: str) -> None:
        self._log.extendleft(line(message, "bold") for message in reversed(messages))
        self.draw()

    async def action_new_design(self) -> None:

        def show(path: Path) -> None:
            self.reload()
            self.list.show(len(self.items), self.items.index(path) if path in self.items else None)

        await ask_design(self.host, show)

    async def action_prompts(self) -> None:
        design = load_design(str(self.item))
        about = self._answers.get(self.item, {}).get("about") or design.about or None
        plan = DryRun(self.study, asked_about(self.study, design, about), [""], None)
        prompts = map(_abridged, plan.prompts())
        listed = list(islice(prompts, _LISTED))
        rest = (
            ["`coder generate --dry-run` prints the rest."]
            if next(prompts, None) is not None
            else []
        )
        if plan.trials > _TOTALLED:
            title = (
                f"{count(plan.trials, 'trial')}. `coder generate --dry-run` counts their tokens."
            )
        else:
            deque(prompts, maxlen=0)  # The totals are whole once every prompt has gone by.
            tokens = f"roughly {plan.tokens_in:,} tokens in and {plan.tokens_out:,} out"
            title = f"{count(plan.calls, 'call')}, {tokens}"
        await self.app.push_screen(Ask(title, literal("\n\n".join(listed + rest))))

    def _arrived(self, text: StoredText) -> None:
        words = " ".join(text.text[:400].split()) or f"({text.variables['reply_status']})"
        self._log.appendleft(cell(f"{text.name}  {words}", max(self.size.width - 4, 1)))
        self.draw()

    def action_stop(self) -> None:
        if self._worker:
            self._worker.cancel()


def _simulate_gap(path: Path) -> str:
    from coder.analysis.power.smallest_gap import smallest_gap
    from coder.report.tables.power import gap_sentence

    gap = smallest_gap(load_design(str(path)))
    return gap_sentence(gap) if gap else ""


def _read(path: Path) -> Design | None:
    try:
        return _parsed(path, path.read_bytes())
    except (CoderError, OSError):
        return None


@lru_cache(maxsize=256)
def _parsed(path: Path, _contents: bytes) -> Design:
    """The designs are listed again whenever a dialog closes, and YAML is slow to read."""
    return read_yaml(path, Design)


def _preview(path: Path) -> _Preview:
    try:
        if (design := load_design(str(path))).about:
            return _Preview(_question(design), is_runnable=False)
        conditions = Conditions(design)
        conditions.try_each_level()
        first = islice(conditions.each_trial(repeats=1), _PREVIEWED)
        prompts = [_abridged(trial.script()) for trial in first]
    except (CoderError, OSError) as error:
        return _Preview(literal(explain(error)), is_runnable=False)
    size = f"{count(len(conditions), 'condition')} × {count(design.repeats, 'repeat')}"
    heading = literal("\n".join([*conditions.warnings(), f"{size}. Its prompts:"]), "bold")
    return _Preview(Text.assemble(heading, "\n", literal("\n".join(prompts))), is_runnable=True)


def _question(design: Design) -> Text:
    """What a design asks about documents. Until they are chosen, nothing can be filled in."""
    heading = literal(
        f"It is asked about each document that you choose, such as {design.about}:", "bold"
    )
    return Text("\n").join([heading, *(literal(_abridged(turn.prompt)) for turn in design.turns)])


def _abridged(prompt: str) -> str:
    return prompt[:_SHOWN_CHARACTERS] + "…" * (len(prompt) > _SHOWN_CHARACTERS)
