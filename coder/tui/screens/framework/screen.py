"""The framework matrix: cases or groups against codes. A cell has its quotes and a summary."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual import events

from coder.display import count
from coder.errors import CoderError
from coder.study.coding.activities import Activity
from coder.study.ratings.cases import row_variables
from coder.study.ratings.crosstab import COUNTING, WHOSE_UNKNOWN, Crosstab
from coder.study.ratings.scope import Scope
from coder.study.ratings.uncovered import Uncovered
from coder.study.readings.memos import DOCUMENT, Case, ListedMemo
from coder.study.store.tables import Code
from coder.tui.dialogs import codes
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.documents import edit_memo
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.in_view import InView
from coder.tui.look import line, literal
from coder.tui.pages.figures import FigureList
from coder.tui.screens.framework.cell import summaries_shown
from coder.tui.screens.framework.grid import Columns

_WORKING = "Working…"


class FrameworkPage(FigureList[int]):
    GROUPS = ("framework", "list")
    PURPOSE = "Quotes by case and code. A + means that some of the row's texts are not read."
    ACTIVITY = Activity.FRAMEWORK
    SEARCH = "/ narrows the documents, as on the Corpus screen"

    def __init__(self) -> None:
        super().__init__()
        self._whose, self._by = Scope(), list[str]()
        self._crosstab: Crosstab | None = None
        self._made_at: object = None
        self._summaries: dict[tuple[Case, int | None], list[ListedMemo]] = {}
        self._grid, self._is_folded = Columns(), False
        self._longest_name = self._pressed_at = 0
        self.when_empty = _WORKING

    @property
    def crosstab(self) -> Crosstab:
        if self._crosstab is None:
            raise CoderError("There is no matrix here yet.")
        return self._crosstab

    def load(self) -> None:
        """The matrix stays on the screen until a newer one is ready."""
        self._summaries = self.study.memos.summaries()
        work = partial(self._work, replace(self._whose, query=self.search.value), self._by)
        self.in_background(work, partial(self._show, self.study.history.version()))

    def _work(self, scope: Scope, by: list[str]) -> Crosstab | str:
        try:
            return Crosstab(self.study, scope, by)
        except CoderError as error:
            return str(error) if self.study.documents.count() else self.no_documents

    def _show(self, version: object, outcome: Crosstab | str) -> None:
        if isinstance(outcome, str):
            self._crosstab, self.items, self.when_empty = None, (), outcome
            self.uncovered = Uncovered()
            return
        self._crosstab, self._made_at, self.uncovered = outcome, version, outcome.uncovered
        self.items = range(len(outcome.cases))
        self._longest_name = max(map(cell_len, [outcome.cases.title, *outcome.cases.names]))
        self._choose_columns()

    def _choose_columns(self) -> None:
        tree, all_codes = self.crosstab.tree, self.crosstab.codes
        self._grid.show(tree.outermost(all_codes) if self._is_folded else all_codes, tree)

    def draw(self) -> None:
        self.heading = "Framework matrix"
        if crosstab := self._crosstab:
            grid = self._grid
            grid.fit(self.size.width - 2, self._longest_name)
            self.heading += (
                f" · quotes by {crosstab.cases.title}"
                f" · row {self.item + 1:,} of {len(self.items):,}"
                f" · {'top-level ' * self._is_folded}code {grid.cursor + 1} of {len(grid.codes)}"
            )
        super().draw()

    def subheading(self) -> str:
        if not (crosstab := self._crosstab):
            return ""
        unfinished = f" {crosstab.unfinished:,} unfinished." if crosstab.unfinished else ""
        return f"{crosstab.whose}{unfinished} Press {self.key_of('about')} for what is left out."

    def columns(self) -> Text:
        if not (crosstab := self._crosstab):
            return Text()
        return self._grid.header(
            crosstab.cases.title, crosstab.tree, self.app.console, self.host.dark
        )

    def rows(self, items: Sequence[int], width: int) -> list[Text]:
        crosstab, grid = self.crosstab, self._grid
        shown = [grid.codes[position] for position in grid.in_view]
        lines = []
        for row in items:
            case = crosstab.cases.case(row)
            cells = [
                (crosstab.tally(row, code), (case, code.id) in self._summaries) for code in shown
            ]
            lines.append(grid.row(crosstab.cases.names[row], cells, has_cursor=row == self.item))
        return lines

    def detail(self, item: int) -> Text:
        crosstab, code = self.crosstab, self._grid.code
        cell = crosstab.cell(item, code)
        tally = crosstab.tally(item, code)
        figures = line(f" · {crosstab.in_words(tally)}{', hence the +' * tally.is_partial}")
        summaries = self._summaries.get((cell.case, code.id), ())
        return Text("\n").join(
            [
                Text.assemble(line(cell.name, "bold"), figures),
                *(line(remedy, "italic") for remedy in self._remedies(item, code)),
                summaries_shown(summaries, self.key_of("summary")),
            ]
        )

    def _remedies(self, row: int, code: Code) -> list[str]:
        unfinished, uncovered = self.crosstab.unread(row, code)
        read_on = self.key_of("read_on")
        if unfinished:
            them = "it" if len(unfinished) == 1 else "the first"
            documents = count(len(unfinished), "document")
            return [f"{documents} with no finished reading. {read_on} opens {them}, to finish."]
        if uncovered:
            readings = count(len(uncovered), "reading")
            cover = self.key_of("cover")
            return [
                f"{readings} finished without this code. {read_on} rereads; {cover} counts as is."
            ]
        tally = self.crosstab.tally(row, code)
        return [f"Not read: {WHOSE_UNKNOWN}."] if tally.documents_read < tally.documents else []

    def completions(self, typed: str) -> list[str]:
        return self.view.completions(typed)

    def in_view(self) -> InView | None:
        if not (crosstab := self._crosstab):
            return None
        return InView(crosstab.scope.description, crosstab.scope, final=True, by=crosstab.cases.by)

    async def action_choose(self) -> None:
        row, code = self.item, self._grid.code
        tally = self.crosstab.tally(row, code)
        if not (tally.quotes or tally.uncounted):
            raise CoderError(f"{self.crosstab.cell(row, code).name} has no quotes.")
        await self.host.visit("cell", self.crosstab, row, code, self._made_at)

    async def action_summary(self) -> None:
        await edit_memo(self.host, self.crosstab.cell(self.item, self._grid.code))

    async def action_read_on(self) -> None:
        await self.host.read(self.crosstab.first_unread(self.item, self._grid.code))

    async def action_definition(self) -> None:
        await codes.show_definition(self.host, self.crosstab.cell(self.item, self._grid.code).code)

    async def action_about(self) -> None:
        notes = "\n\n".join([COUNTING, *self.crosstab.notes()])
        await self.app.push_screen(Ask("The framework matrix", literal(notes)))

    def action_step(self, by: int) -> None:
        self._grid.go(self._grid.cursor + by)

    def action_leap(self, by: int) -> None:
        self.action_step(by * self._grid.page)

    def action_fold(self) -> None:
        self._is_folded = not self._is_folded
        self._choose_columns()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed_at = event.screen_x - 1

    async def action_point(self, row: int) -> None:
        column = self._grid.at(self._pressed_at)
        if column == self._grid.cursor:
            await super().action_point(row)
        else:
            self._grid.go(column)
            self.list.move(row - self.list.cursor)

    async def action_find_column(self) -> None:
        def go(code: Code) -> None:
            self._is_folded &= code.parent_id is None
            self._choose_columns()
            ids = [column.id for column in self._grid.codes]
            self._grid.go(ids.index(code.id) if code.id in ids else self._grid.cursor)

        options = codes.code_options(self.host, self.crosstab.codes, go)
        await self.app.push_screen(Picker("Go to the code", options))

    async def action_find_row(self) -> None:
        names = self.crosstab.cases.names
        options = [
            Option(name, partial(self.list.show, len(names), row)) for row, name in enumerate(names)
        ]
        await self.app.push_screen(Picker("Go to the row", options))

    async def action_group(self, crossed: bool) -> None:
        first = list(self.crosstab.cases.by[:1]) if crossed else []
        options = [
            Option(
                "document" if name == DOCUMENT else name,
                partial(self._ask, self._whose, [*first, name]),
            )
            for name in row_variables(self.study)
            if name not in first
        ]
        title = "Cross the rows with" if crossed else "A row for each"
        await self.app.push_screen(Picker(title, options))

    async def action_whose(self) -> None:
        options = [
            Option(label, partial(self._ask, scope, self._by))
            for label, scope in self.whose_choices().items()
        ]
        await self.app.push_screen(Picker("Whose readings", options))

    def _ask(self, whose: Scope, by: list[str]) -> None:
        if by != self._by:
            self.list.cursor = self.list.top = 0
        self._whose, self._by = whose, by
        self._crosstab, self.items, self.when_empty = None, (), _WORKING
        self.reload()

    async def action_back(self) -> None:
        await self.host.action_show(self.host.last_tab)
