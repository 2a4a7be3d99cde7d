"""Running a design, and watching its replies arrive."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.worker import Worker

from coder.display import count
from coder.errors import CoderError, explain
from coder.exchange.files import named_files
from coder.exchange.yaml_file import read_yaml
from coder.generation.design import Design
from coder.generation.run import Run
from coder.settings import remember, remembered
from coder.study.documents import Text as Stored
from coder.tui.dialogs.form import Field, Form, whole_number
from coder.tui.look import cell, line, literal
from coder.tui.screens.listing import Listing

if TYPE_CHECKING:
    from coder.llm import Model

_BAR = 30
_MODEL_HINT = (
    "Such as gpt-4o-mini or, with the local extra, local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
)


class GeneratePage(Listing[Path]):
    GROUPS = ("generate", "list")

    def __init__(self) -> None:
        super().__init__()
        self._designs: dict[Path, Design | str] = {}
        self._answers: dict[Path, dict[str, str]] = {}
        self._run: Run | None = None
        self._worker: Worker[None] | None = None
        self._began = 0.0
        self._log: deque[Text] = deque(maxlen=40)

    def load(self) -> None:
        self.heading = "Designs: the bundled ones, and those in this study's corpus/ folder"
        if self.desk.is_blind:
            self.items, self.when_empty = (), "Designs and prompts are hidden during a blind round."
        elif not self._is_running:
            self._designs = {p: _read(p) for p in named_files("corpus", self.study.root).values()}
            self.items = list(self._designs)

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def _tick(self) -> None:
        if self._is_running:
            self.draw()

    def on_screen_resume(self) -> None:
        self.reload()  # A design file may have been added, which the history doesn't show.

    @property
    def _is_running(self) -> bool:
        return self._worker is not None

    def rows(self, items: Sequence[Path], width: int) -> list[Text]:
        rows = []
        for path in items:
            design = self._designs[path]
            said = "(can't be read)" if isinstance(design, str) else design.description
            rows.append(Text.assemble(cell(path.stem, 14, "bold"), line(said)))
        return rows

    def detail(self, item: Path) -> Text:
        design = self._designs[item]
        if self._run and (self._is_running or self._run.design == design):
            return Text("\n").join([self._progress(self._run), *self._log])
        if isinstance(design, str):
            return literal(design)
        trials = design.trials(1)
        size = (
            f"{count(len(trials), 'condition')} × {count(design.repeats, 'repeat')}. Its prompts:"
        )
        prompts = sorted(" → ".join(trial.prompts) for trial in trials[:200])
        return Text.assemble((size + "\n", "bold"), literal("\n".join(prompts)))

    def _progress(self, run: Run) -> Text:
        done = run.statuses.total()
        filled = _BAR * done // max(done + run.missing, 1)
        seconds = f" · {time.monotonic() - self._began:.0f} s" if self._is_running else ""
        return line(
            f"{'█' * filled}{'░' * (_BAR - filled)} {done} of {done + run.missing}{seconds}", "bold"
        )

    async def action_choose(self) -> None:
        path, design = self.item, self._designs[self.item]
        last = remembered() | self._answers.get(path, {})
        if self._is_running:
            raise CoderError(f"A run is going. {self.key_of('stop')} stops it.")
        if isinstance(design, str):
            raise CoderError(design)

        async def start(answers: dict[str, str]) -> None:
            if not answers["model"]:
                raise CoderError("Name a model.")
            concurrency = whole_number(answers, "concurrency")
            run = Run.plan(self.study, design, [answers["model"]], whole_number(answers, "repeats"))
            if not run.missing:
                raise CoderError("The study has all of these trials. Raise the repeats for more.")
            model = await asyncio.to_thread(_open_model, answers)
            remember(**{name: answers[name] for name in ("model", "base_url", "key_env")})
            self._answers[path] = answers
            self._run, self._began = run, time.monotonic()
            self._log.clear()
            self._worker = self.app.run_worker(self._generate(run, model, concurrency))

        calls = count(len(design.conditions()) * len(design.turns), "call")
        fields = [
            Field("model", "Model", last.get("model", ""), _MODEL_HINT),
            Field(
                "base_url",
                "Endpoint",
                last.get("base_url", ""),
                "Empty for OpenAI or your default. Ollama's is http://localhost:11434/v1",
            ),
            Field(
                "key_env",
                "Key variable",
                last.get("key_env", ""),
                "The environment variable that holds this endpoint's key, if it needs one.",
            ),
            Field(
                "repeats",
                "Repeats",
                last.get("repeats", str(design.repeats)),
                "Trials that the study has already are not made again.",
            ),
            Field("concurrency", "Calls at a time", last.get("concurrency", "8")),
        ]
        await self.app.push_screen(
            Form(f"Run {design.name}: {calls} for each repeat", fields, start)
        )

    async def _generate(self, run: Run, model: "Model", concurrency: int) -> None:
        try:
            with self.bench.notices():
                await run.complete([model], concurrency, self._arrived)
        finally:
            ending = [run.summary(), *run.warnings(), *run.failures[-1:]]
            self._log.extendleft(line(said, "bold") for said in ending[::-1])
            self._worker = None
            self.call_later(self.draw)

    def _arrived(self, text: Stored) -> None:
        self._log.appendleft(
            cell(f"{text.name}  {' '.join(text.text[:400].split())}", max(self.size.width - 4, 1))
        )
        self.draw()

    def action_stop(self) -> None:
        if self._worker:
            self._worker.cancel()


def _read(path: Path) -> Design | str:
    try:
        return read_yaml(path, Design)
    except (CoderError, OSError) as error:
        return explain(error)


def _open_model(answers: dict[str, str]) -> "Model":
    from coder.llm.models import open_model

    return open_model(answers["model"], answers["base_url"], answers["key_env"])
