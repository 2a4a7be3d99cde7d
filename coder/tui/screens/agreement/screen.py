"""Agreement for each code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from rich.text import Text

from coder.analysis.agreement.in_study import Agreement, measure
from coder.analysis.agreement.rating_table import RatedCode, RatingTable
from coder.display import aligned
from coder.errors import CoderError
from coder.exchange.files.writing import replacing
from coder.report.methods.agreement import write_methods
from coder.report.tables import agreement as report
from coder.report.tables.table import TextRows
from coder.study.coding.activities import Activity
from coder.study.corpus.document_set import DocumentSet
from coder.study.ratings.final import best_model
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import SharedReadings, shared_readings
from coder.study.ratings.uncovered import Uncovered
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.in_view import InView
from coder.tui.look import line, literal
from coder.tui.pages.figures import FigureList

_UNITS = ("sentence", "document", "word", "character")
_MEASURING = "Measuring…"


@dataclass(frozen=True)
class _Shown:
    agreement: Agreement
    table: RatingTable
    """The pair in view, or all the coders."""
    shared: SharedReadings
    rows: TextRows


class AgreementPage(FigureList[int]):
    GROUPS = ("agreement", "list")
    PURPOSE = "Kappa is 1 where coders always agree, and 0 where they agree only by chance."
    ACTIVITY = Activity.AGREEMENT

    def __init__(self) -> None:
        super().__init__()
        self._unit = self._pair = 0
        self._with_models = False
        self._round_name: str | None = None
        self._measured: _Shown | None = None

    def load(self) -> None:
        self.when_empty = self.heading = _MEASURING

        self.in_background(self._measure, self._show)

    def _measure(self) -> _Shown | str:
        try:
            shared = shared_readings(
                self.study, Scope(round=self._round_name), with_models=self._with_models
            )
        except CoderError as error:
            return (
                f"{error}\n\nOr press {self.key_of('rounds_screen')} to start a round for several "
                f"coders, or {self.key_of('llm')} to have a language model code beside you."
            )
        agreement = measure(self.study, shared, _UNITS[self._unit % len(_UNITS)])
        tables = self._in_order(agreement, shared)
        table = tables[self._pair % len(tables)]
        shared = replace(
            shared, coders=[coder for coder in shared.coders if coder.name in table.coders]
        )
        of_these_coders = (
            agreement if table is agreement.table else measure(self.study, shared, table.unit)
        )
        rows = report.code_rows(table, plot=self.size.width >= 110)
        return _Shown(
            replace(agreement, notes=of_these_coders.notes, uncovered=of_these_coders.uncovered),
            table,
            shared,
            rows,
        )

    def _in_order(self, agreement: Agreement, shared: SharedReadings) -> list[RatingTable]:
        """Of her pairs with models, the first is with the one that findings would rest on."""
        her = self.view.coder.name
        tables = agreement.tables(her)
        with_models = [
            place
            for place, pair in enumerate(tables[:-1])
            if her in pair.coders and {*pair.coders} & {*agreement.models}
        ]
        if len(with_models) > 1:
            best = best_model(self.study, DocumentSet(self.study.db, shared.query))
            for place in with_models:
                if best and best.name in tables[place].coders:
                    tables.insert(with_models[0], tables.pop(place))
                    break
        return tables

    def _show(self, shown: _Shown | str) -> None:
        self.uncovered = Uncovered() if isinstance(shown, str) else shown.agreement.uncovered
        if isinstance(shown, str):
            self._measured, self.items, self.heading, self.when_empty = None, (), "", shown
        else:
            if self._measured is None:  # Begin on a code that has a figure.
                rows = (row for row, cells in enumerate(shown.rows[1:]) if cells[1] != "–")
                self.list.show(len(shown.rows) - 1, next(rows, 0))
            self._measured, self.items = shown, range(len(shown.rows) - 1)
            pooled = " ".join(shown.rows[-1][:2])
            self.heading = (
                f"{report.heading(shown.agreement, shown.table)} · {pooled} over top-level codes"
            )

    @property
    def shown(self) -> _Shown:
        if self._measured is None or not self.items:
            raise CoderError("There is no agreement to show yet.")
        return self._measured

    def in_view(self) -> InView | None:
        if self.heading == _MEASURING:
            raise CoderError("Wait for the figures, so that the export can match them.")
        if self._measured is None:
            return None
        name = self._measured.shared.round.name
        return InView(f"the round {name}", Scope(round=name))

    def _code(self, row: int) -> tuple[str, RatedCode] | None:
        """Give a row's code with its name, or None for the pooled row."""
        return [*self.shown.table.codes.items(), None][row]

    def _lines(self) -> list[str]:
        return aligned(self.shown.rows, "<>", self.size.width - 2)

    def columns(self) -> Text:
        return line(self._lines()[0] if self.items else "")

    def rows(self, items: Sequence[int], width: int) -> list[Text]:
        lines = self._lines()[1:] if items else []
        return [line(lines[i], "dim" if self.shown.rows[i + 1][1] == "–" else "") for i in items]

    def detail(self, item: int) -> Text:
        table, code = self.shown.table, self._code(item)
        about = code[0] if code else "every code"
        sentences = [f"Press {self.key_of('disagreements')} for the disagreements on {about}"]
        if code and code[1].figures[report.headline(table)].value is not None:
            sentences += filter(None, [report.beside(code[1]), *report.remarks(table, code[1])])
        elif code:
            sentences = [f"No figure: {code[1].figures[report.headline(table)].reason}"]
        notes = " ".join(
            [
                *([] if code else report.what_is_pooled(table)),
                *self.shown.agreement.notes,
                *(report.starred(table) if code and code[1].unit != table.unit else []),
            ]
        )
        return Text.assemble(literal(". ".join(sentences) + ".\n"), literal(notes, "dim"))

    async def action_choose(self) -> None:
        name, code = self._code(self.item) or (None, None)
        await self.host.visit("reconcile", self.shown.shared, name, code.unit if code else "")

    def action_unit(self) -> None:
        self._unit += 1
        self.reload()

    def action_pair(self) -> None:
        self._pair += 1
        self.reload()

    def action_models(self) -> None:
        self._with_models, self._pair = not self._with_models, 0
        self.reload()

    async def action_round(self) -> None:
        def choose(name: str | None) -> None:
            self._round_name, self._pair = name, 0
            self.reload()

        options = [
            Option(round.name, partial(choose, round.name)) for round in self.study.rounds.all()
        ]
        latest = Option("(the latest with overlap)", partial(choose, None))
        await self.app.push_screen(Picker("Round", [*options, latest]))

    async def action_coefficients(self) -> None:
        if code := self._code(self.item):
            await self._ask(code[0], aligned(report.statistic_rows(code[1]), "<><"))

    async def action_pairs(self) -> None:
        agreement = self.shown.agreement
        pairs = [*aligned(report.pair_rows(agreement), "<>"), ""] if agreement.table.pairs else []
        confused = report.confusion_rows(replace(agreement, table=self.shown.table), 30)
        none = ["No two codes were confused, counting by sentence or document."]
        await self._ask(
            "Pairs and confusions", pairs + (aligned(confused, "<<>") if confused else none)
        )

    async def action_methods(self) -> None:
        shown = self.shown
        texts = write_methods(self.study, shown.shared, replace(shown.agreement, table=shown.table))
        for name, form in {"methods.md": "markdown", "methods.tex": "latex"}.items():
            with replacing(self.study.root / "exports" / name) as file:
                file.write(texts[form] + "\n")
        await self._ask(
            "Written to exports/methods.md and methods.tex", texts["markdown"].split("\n")[:1]
        )

    async def _ask(self, title: str, lines: list[str]) -> None:
        await self.app.push_screen(Ask(title, literal("\n".join(lines))))
