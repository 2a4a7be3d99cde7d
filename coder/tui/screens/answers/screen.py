"""Answers as a probe read them, for a person to check and to settle."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from coder.analysis.scores.answers import latest_probe, read_answers, usable_probes, verdict_values
from coder.display import count, decimal
from coder.errors import CoderError
from coder.probes import find_probe
from coder.probes.probe import Answered, Choice, Probe
from coder.study.coding.activities import Activity
from coder.study.coding.verdicts import Verdict, rule
from coder.study.corpus.query import Query
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.look import cell, line
from coder.tui.pages.listing import Listing
from coder.tui.widgets.text_pane import MarkedText, TextPane


class AnswersPage(Listing[Answered]):
    GROUPS = ("answers", "list")
    PURPOSE = "A probe scores a model's answers. Where it can't read one, you decide."
    CODE_KEYS_DO = "choose"
    ACTIVITY = Activity.SCORING

    def __init__(self, probe: str = "", query: Query | None = None) -> None:
        """Given a query, it shows all that it finds, and otherwise only the unreadable."""
        super().__init__()
        self._probe = find_probe(probe, self.study) if probe else None
        self._query, self._all = query or Query(), query is not None
        self._text_pane = TextPane()
        self._choices: list[Choice] = []
        self._answer_id = 0

    def body(self) -> ComposeResult:
        *rest, question = super().body()
        yield from (*rest, self._text_pane, question)

    @property
    def probe(self) -> Probe:
        if self._probe is None:
            raise CoderError("There are no answers to score yet.")
        return self._probe

    def load(self) -> None:
        if not self._probe:
            self._probe = latest_probe(self.study)
        if not self._probe:
            self.items = ()
            self.when_empty = (
                f"There are no answers to show. Press {self.key_of('generate_screen')} and run a "
                f"design such as “iat”, or {self.key_of('probe')} to choose another probe."
            )
        else:
            self.when_empty = "Reading…"
            self.in_background(
                partial(read_answers, self.study, self.probe, self._query), self._show
            )

    def _show(self, answers: list[Answered]) -> None:
        waiting = [
            item for item in answers if item.answer.status == "unreadable" and not item.ruled_by
        ]
        self.items = answers if self._all else waiting
        self.heading = (
            f"{self.probe.name} · {len(waiting):,} of {count(len(answers), 'answer')} to settle"
        )
        self.when_empty = (
            f"Nothing to settle. {self.key_of('all_answers')} shows every answer, and "
            f"{self.key_of('probe')} chooses another probe."
        )

    def rows(self, items: Sequence[Answered], width: int) -> list[Text]:
        return [
            Text.assemble(
                cell(item.name, 18),
                cell(item.answer.status, 12, "bold" if item.answer.score is None else ""),
                cell(decimal(item.answer.score), 7),
                line(item.note, "dim"),
            )
            for item in items
        ]

    def detail(self, item: Answered) -> Text:
        questions = self.probe.questions(item.variables)
        if not questions:
            return line(item.answer.note)
        question = questions[len(self._choices)]
        progress = f" ({len(self._choices) + 1} of {len(questions)})" if len(questions) > 1 else ""
        keys = (
            Text.assemble((f"{key} ", "bold"), line(choice.label))
            for key, choice in zip(question.keys, question.choices, strict=False)
        )
        return Text.assemble(line(question.text + progress, "bold"), "\n", Text("   ").join(keys))

    def draw(self) -> None:
        if self.items and self._answer_id != self.item.id:
            self._choices, self._answer_id = [], self.item.id
        super().draw()
        document = self.view.document(self.item.id) if self.items else None
        self._text_pane.display = bool(document)
        if document:
            self._text_pane.caption = document.name
            self._text_pane.show(
                MarkedText(document, self.view.mask(document), (0, 0), lambda _: ()), 0
            )

    async def other_key(self, key: str) -> None:
        if not (self.items and (questions := self.probe.questions(self.item.variables))):
            return
        question = questions[len(self._choices)]
        if choice := dict(zip(question.keys, question.choices, strict=False)).get(key):
            self._choices.append(choice)
        if len(self._choices) == len(questions):
            choices, self._choices = self._choices, []
            restated = "\n".join(choice.restated for choice in choices if choice.restated)
            self.action_rule(choices[-1].value, restated)
        self.after_action()

    def action_rule(self, value: str, restated: str = "") -> None:
        if not self.probe.reads_text:
            raise CoderError(
                f"This score comes from ratings. {self.key_of('source')} opens it to rate."
            )
        if document := self.study.documents.get(self.item.id):
            verdict = Verdict(value, restated, self.view.coder.name)
            values = verdict_values(self.probe)
            rule(self.study, self.view.coder, document, self.probe.name, values, verdict)
            self._choices = []
            if not self._all:  # At once, so that a quick next key is for the next answer.
                self.items = [item for item in self.items if item.id != document.id]

    def action_restart(self) -> None:
        del self._choices[-1:]

    def action_all_answers(self) -> None:
        self._all = not self._all
        self.reload()

    def action_scroll(self, by: int) -> None:
        self._text_pane.scroll_lines(by * max(self._text_pane.height - 2, 1))

    async def action_probe(self) -> None:
        def choose(name: str) -> None:
            self._probe, self._choices, self.items = find_probe(name, self.study), [], ()
            self.reload()

        options = [
            Option(probe.name, partial(choose, probe.name))
            for probe in usable_probes(self.study, unasked=False)
        ]
        await self.app.push_screen(Picker("Probe", options))

    async def action_choose(self) -> None:
        await self.host.read(self.item.id)
