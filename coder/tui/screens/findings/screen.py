"""Findings: themes, words and scores by group. Each figure leads to the text behind it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.geometry import Size

from coder.analysis.comparison.question import Question
from coder.analysis.comparison.speakers import usual_conditions
from coder.errors import CoderError
from coder.report.charts.text_clouds import text_clouds
from coder.report.findings import Asked, Shown, WordWeights, show
from coder.report.tables.table import Table
from coder.study.coding.activities import Activity
from coder.study.coding.offered_model import OfferedModel, offered_model
from coder.study.coding.tour import opening_entry
from coder.study.corpus.query import Query, has
from coder.study.ratings.plan import PlanEntry
from coder.study.ratings.scope import Scope
from coder.study.ratings.uncovered import Uncovered
from coder.study.store.tables import Kind
from coder.tui.actions import FINDINGS, KeyAction
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.guide import GuideLine
from coder.tui.in_view import InView
from coder.tui.look import line, literal
from coder.tui.pages.figures import FigureList
from coder.tui.screens.findings import choices
from coder.tui.screens.findings.clouds import clouds_picture
from coder.tui.screens.findings.inquiry import Inquiry, need_entries, standing_entries
from coder.tui.screens.findings.lines import Layout, Line, views_heading
from coder.tui.widgets.picture import PictureView

if TYPE_CHECKING:
    from PIL.Image import Image

_WORKING = "Working…"
_OF_TEXTS_ALONE = ("words", "clouds", "scores", "sameness")
_OF_FINAL_READINGS = ("themes", "together", "saturation")
_LINES_AROUND_CLOUDS = 5
"""The tabs, the filter, the heading and the footer."""
_LINES_AROUND_TABLES = 10
"""Those, with the columns, the notes and the guide, on a short screen."""
_SHORT = 30


class FindingsPage(FigureList[Line]):
    GROUPS = ("findings", "list")
    PURPOSE = "How the groups differ. Each figure leads to the text behind it."
    ACTIVITY = Activity.FINDINGS
    SEARCH = "/ narrows the documents, as on the Corpus screen"

    def __init__(self) -> None:
        super().__init__()
        self._section, self._inquiry = "themes", Inquiry()
        self._results: list[Table] | WordWeights = []
        self._scope: Scope | None = None
        self._trust_by: Sequence[str] | None = None
        self._model: OfferedModel | None = None
        self._is_by_model = False
        self._laid_out: object = None
        self._is_new, self._kept_cursor = True, 0
        self._picture_view = PictureView()
        self._has_graphics = False
        self._clouds_picture: Image | None = None

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._picture_view

    @property
    def _pane(self) -> Size:
        guide = sum(isinstance(child, GuideLine) and child.display for child in self.children)
        return Size(self.size.width - 3, max(self.size.height - _LINES_AROUND_CLOUDS - guide, 1))

    def load(self) -> None:
        self._clouds_picture = None
        self._kept_cursor = self.list.cursor if self.items else self._kept_cursor
        self.items, self._results, self.when_empty = (), [], _WORKING
        self._scope, self.uncovered, self._trust_by = None, Uncovered(), None
        if self._is_new and (entries := standing_entries(self.study)):
            self._is_new = False
            self._take_planned(opening_entry(self.study, entries))
        elif self._is_new:  # Stories and word lists don't pool well.
            kinds = [
                kind for kind in Kind if self.study.documents.count(Query((has("kind", [kind]),)))
            ]
            self.search.value = f"kind:{kinds[0]}" if len(kinds) > 1 else ""
            self._is_new = not kinds
        self._inquiry.follow_filter(self.search.value)
        self.in_background(partial(self._work, self._section, self._asked), self._show)

    @property
    def _asked(self) -> Asked:
        return self._inquiry.for_view(self._section, self.search.value)

    def _work(self, section: str, asked: Asked) -> tuple[Shown | str, OfferedModel | None]:
        model = None
        if section in _OF_FINAL_READINGS:
            with suppress(CoderError):  # The figures will say what is wrong.
                model = offered_model(self.study, asked.question.scope)
        try:
            return show(self.study, section, asked), model
        except CoderError as error:
            return str(error), model

    def _show(self, outcome: tuple[Shown | str, OfferedModel | None]) -> None:
        shown, self._model = outcome
        scope = self._asked.question.scope if isinstance(shown, str) else shown.scope
        coder = self.study.coders.find(scope.coder) if scope.coder else None
        self._is_by_model = bool(coder and coder.is_model)
        if isinstance(shown, str):
            way_on = self._way_to_model() if scope.coder or scope.round else ""
            self._results, self.when_empty = [], f"{shown}\n\n{way_on}".strip()
            return
        self.uncovered, self._trust_by = shown.uncovered, shown.trust_by
        self._scope, self.when_empty = shown.scope, ""
        self._results = list(shown.tables) if shown.clouds is None else shown.clouds
        if shown.clouds and self._has_graphics:
            self.in_background(
                partial(clouds_picture, shown.clouds, self._pane), self._show_picture
            )

    def _show_picture(self, picture: "Image | None") -> None:
        self._clouds_picture = picture

    def in_view(self) -> InView:
        """Until the figures are in, it isn't known whether a model's readings stand in."""
        if self._scope is None and self.when_empty == _WORKING:
            raise CoderError("Wait for the figures, so that the export can match them.")
        scope = self._scope or self._asked.question.scope
        return InView(
            scope.description, scope, final=True, trust_by=self._trust_by, reported=self._reported
        )

    def subheading(self) -> str:
        if self._scope is None:
            return ""
        scope = self._scope
        if self._is_by_model and self._section in _OF_FINAL_READINGS:
            others = "people's" if self._inquiry.whose_before else "your own"
            switch = f"{self.key_of('model_or_people')} shows {others}"
            return f"Model-labelled, as read by {scope.coder} · {switch}"
        if self._section in _OF_TEXTS_ALONE or scope.coder or scope.round:
            return f"Of {scope.description}"
        return f"Of {scope.description}, in the final readings"

    def _way_to_model(self) -> str:
        model = self._model
        if self._is_by_model or not (model and model.has_read_far_more):
            return ""
        return (
            f"The model coder {model.name} has read far more of these documents: "
            f"{self.key_of('model_or_people')} shows its readings."
        )

    @cached_property
    def offered(self) -> list[KeyAction]:
        has_plan = bool(standing_entries(self.study))
        return [action for action in self.actions if has_plan or action.name != "next_planned"]

    def draw(self) -> None:
        layout_inputs = self._results, self._pane, self.host.dark
        if self._laid_out != layout_inputs:
            self._laid_out = layout_inputs
            self.items = list(self._lines())
            if self.items:
                first = next((n for n, item in enumerate(self.items) if item.evidence), 0)
                if first >= self.size.height - _LINES_AROUND_TABLES:
                    first = 0  # The finding must not scroll out of view.
                self.list.show(len(self.items), self._kept_cursor or first)
        self.heading = views_heading(self._section, self.size.width - 2)
        super().draw()
        self._picture_view.show(self._clouds_picture)
        self._picture_view.display = bool(self._clouds_picture)
        if self._clouds_picture:
            self.list.display = False

    def _lines(self) -> Iterator[Line]:
        width, height = self._pane
        if isinstance(self._results, dict):
            return map(Line, text_clouds(self._results, width, height))
        tables, entry = self._results, self._inquiry.as_declared(self.search.value)
        if tables and entry and self._section == "themes":
            tables = [tables[0]._replace(title=f"{entry.title} · {tables[0].title}")]
        layout = Layout(self.app.console, width, self.host.dark)
        if tables and self._section == "themes":
            return layout.comparison(tables[0], self._way_to_model())
        return layout.tables(tables, self._way_to_model())

    @property
    def _is_short(self) -> bool:
        return self.size.height < _SHORT

    def rows(self, items: Sequence[Line], width: int) -> list[Text]:
        return [item.text for item in items]

    def columns(self) -> Text:
        """A table's header stays in view while its rows scroll."""
        if isinstance(self._results, dict):
            return Text()
        top = self.items[self.list.top : self.list.top + 1]
        return line(f" {top[0].header if top else ''}", "dim")

    def detail(self, item: Line) -> Text | None:
        if not (isinstance(self._results, list) and len(self._results) == 1):
            return None
        most_lines = 1 if self._is_short else (self.size.height - 3) // 5 - 1
        more = f"{self.key_of('about')} shows all notes"
        layout = Layout(self.app.console, self.size.width - 2, self.host.dark)
        return layout.note(self._results[0].note, most_lines, more)

    async def action_about(self) -> None:
        tables = self._results if isinstance(self._results, list) else []
        if not (notes := [table.note for table in tables if table.note]):
            raise CoderError("These figures have no notes.")
        await self.app.push_screen(Ask("Notes", literal("\n\n".join(notes))))

    def completions(self, typed: str) -> list[str]:
        return self.view.completions(typed)

    async def action_choose(self) -> None:
        if not self.item.evidence:
            raise CoderError("Move to a bar, a word or a score to see the text behind it.")
        await self.host.visit(*self.item.evidence())

    async def action_section(self, number: int) -> None:
        self._section = FINDINGS[number - 1]
        self._has_graphics = self._section == "clouds" and await self._picture_view.is_sharp()
        self._from_the_top()

    def _from_the_top(self) -> None:
        self.items = ()
        self._kept_cursor = self.list.top = 0
        self.reload()

    def action_ranking(self) -> None:
        ranking = "frequent" if self._inquiry.asked.ranking == "distinctive" else "distinctive"
        self._ask(replace(self._inquiry.asked, ranking=ranking))

    async def action_group(self, crossed: bool) -> None:
        first = list(self._grouped().by[:1]) if crossed else []
        title = f"Cross {first[0]} with" if first else "Compare by"
        await self._pick_question(title, choices.groupings(self.view, self._asked.question, first))

    async def action_within(self) -> None:
        strata = choices.strata(self.view, self._grouped())
        await self._pick_question("Show the gaps within each value of", strata)

    async def action_adjust(self) -> None:
        await self._pick_question("Hold equal", choices.adjustments(self.view, self._grouped()))

    async def action_baseline(self) -> None:
        await self._pick_question("Baseline", choices.baselines(self.view, self._grouped()))

    async def action_cluster(self) -> None:
        await self._pick_question("Clusters", choices.clusterings(self.view, self._asked.question))

    async def action_which_words(self) -> None:
        await self._pick("Show", choices.kinds_of_words(self._inquiry.asked))

    def _grouped(self) -> Question:
        """The question, with the variable that the screen compares by until one is chosen."""
        question = self._asked.question
        return replace(
            question, by=question.by or usual_conditions(self.study, self._asked.question.scope, 1)
        )

    async def action_planned(self) -> None:
        options = [
            Option(f"{entry.title}: {entry.summary}", partial(self._show_planned, entry))
            for entry in need_entries(self.study)
        ]
        await self.app.push_screen(Picker("Planned comparisons", options))

    def action_next_planned(self) -> None:
        self._show_planned(self._inquiry.next_entry(self.study))

    def _show_planned(self, entry: PlanEntry) -> None:
        self._take_planned(entry)
        self._from_the_top()

    def _take_planned(self, entry: PlanEntry) -> None:
        self._inquiry.take(entry)
        self.search.value, self._section = entry.scope.query, "themes"

    async def action_whose(self) -> None:
        options = [
            Option(label, partial(self._show_whose, scope))
            for label, scope in self.whose_choices().items()
        ]
        await self.app.push_screen(Picker("Whose readings", options))

    def action_model_or_people(self) -> None:
        self._inquiry.switch_readers(self.view, self.search.value, is_by_model=self._is_by_model)
        self._from_the_top()

    def _show_whose(self, scope: Scope) -> None:
        self._inquiry.read_by(scope)
        self._from_the_top()

    def action_stop_word(self) -> None:
        if not (word := self.item.word):
            raise CoderError(
                f"Move to a word of the ranking, which {self.key_of('show_words')} shows."
            )
        self.study.stop_words.change(add=[word])
        self.host.tell(f"“{word}” is a stop word now. {self.key_of('undo')} takes that back.")

    def _reported(self) -> Question:
        view = self._asked
        return (view if self._section == "scores" else view.grouped(self.study)).question

    def action_report(self) -> None:
        asked = self._reported()

        def write() -> str:
            from coder.report.page.html import write_report
            from coder.report.results import Contents

            contents = Contents.of_question(asked)
            return write_report(
                self.study, contents, figures=self.study.root / "exports" / "figures"
            )

        self.host.meanwhile("Writing the report…", write)

    async def _pick_question(self, title: str, questions: Mapping[str, Question]) -> None:
        offers = {
            label: replace(self._asked, question=question) for label, question in questions.items()
        }
        await self._pick(title, offers)

    async def _pick(self, title: str, offers: Mapping[str, Asked]) -> None:
        options = [Option(label, partial(self._ask, asked)) for label, asked in offers.items()]
        await self.app.push_screen(Picker(title, options))

    def _ask(self, asked: Asked) -> None:
        self._inquiry.ask(asked)
        self.reload()
