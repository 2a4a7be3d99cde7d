"""Agreement for each code."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from coder.display import aligned
from coder.errors import CoderError
from coder.tui.dialogs.dialog import Ask
from coder.tui.look import line, literal
from coder.tui.screens.listing import Listing

_UNITS = ("sentence", "document", "word", "character")


@dataclass(frozen=True)
class _Shown:
    """Everything that the screen needs, made off its thread."""

    heading: str
    rows: list[list[str]]
    remarks: list[list[str]]
    statistics: list[list[list[str]]]
    notes: list[str]


class AgreementPage(Listing[int]):
    GROUPS = ("agreement", "list")

    def __init__(self) -> None:
        super().__init__()
        self._unit = self._pair = 0
        self._with_models = False
        self._shown = _Shown("", [[""]], [], [], [])

    def load(self) -> None:
        self.when_empty = self.heading = "Measuring…"
        self.in_background(self._measure, self._show)

    def _measure(self) -> _Shown | str:
        from coder.analysis.agreement import find_overlap, measure
        from coder.report import agreement as report

        try:
            overlap = find_overlap(self.study, with_models=self._with_models)
        except CoderError as error:
            return str(error)
        found = measure(self.study, overlap, _UNITS[self._unit % len(_UNITS)])
        panels = found.panels(self.desk.coder.name)
        panel = panels[self._pair % len(panels)]
        codes = panel.codes.values()
        return _Shown(
            report.heading(found, panel),
            report.code_rows(panel, plot=self.size.width >= 110),
            [report.remarks(panel, code) for code in codes],
            [report.statistic_rows(code) for code in codes],
            [*report.starred(panel), *found.notes],
        )

    def _show(self, shown: _Shown | str) -> None:
        if isinstance(shown, str):
            self.items, self.heading, self.when_empty = (), "", shown
        else:
            self._shown, self.heading, self.items = shown, shown.heading, range(len(shown.rows) - 1)

    def _lines(self) -> list[str]:
        return aligned(self._shown.rows, "<>", self.size.width - 2)

    def columns(self) -> Text:
        return line(self._lines()[0])

    def rows(self, items: Sequence[int], width: int) -> list[Text]:
        lines = self._lines()[1:]
        return [line(lines[i], "dim" if self._shown.rows[i + 1][1] == "–" else "") for i in items]

    def detail(self, item: int) -> Text:
        header, row = self._shown.rows[0], self._shown.rows[item + 1]
        names = {"prev.": "prevalence", "pos.": "positive agreement", "AC1": "Gwet's AC1"}
        beside = [f"{names[h]} {v}" for h, v in zip(header, row, strict=False) if h in names and v]
        own = self._shown.remarks[item] if item < len(self._shown.remarks) else []
        said = "".join(f"{remark}.\n" for remark in filter(None, [", ".join(beside), *own]))
        return Text.assemble(literal(said), literal(" ".join(self._shown.notes), "dim"))

    def action_unit(self) -> None:
        self._unit += 1
        self.reload()

    def action_pair(self) -> None:
        self._pair += 1
        self.reload()

    def action_models(self) -> None:
        self._with_models = not self._with_models
        self.reload()

    async def action_coefficients(self) -> None:
        if self.item < len(self._shown.statistics):
            table = "\n".join(aligned(self._shown.statistics[self.item], "<><"))
            await self.app.push_screen(
                Ask(self._shown.rows[self.item + 1][0].strip(), literal(table))
            )
