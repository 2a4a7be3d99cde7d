"""Rounds: starting one, its progress, handouts, and kappa from round to round."""

from collections.abc import Sequence

from rich.text import Text

from coder.analysis.agreement.in_study import by_round
from coder.display import aligned, decimal
from coder.report.tables import rounds as report
from coder.study.coding.activities import Activity
from coder.study.store.tables import Round
from coder.tui.dialogs.dialog import Ask
from coder.tui.look import cell, line, literal
from coder.tui.pages.listing import Listing
from coder.tui.screens.rounds import dialogs


class RoundsPage(Listing[Round]):
    GROUPS = ("rounds", "list")
    PURPOSE = "In a round, coders read the same documents apart, to see how well they agree."

    def __init__(self) -> None:
        super().__init__()
        self._trend: list[str] = []

    def load(self) -> None:
        rounds = self.study.rounds.all()
        if len(rounds) != len(self.items):
            self.list.show(len(rounds), len(rounds) - 1)
        self.items = rounds
        self.heading = (
            f"Rounds · Press {self.key_of('new_round')} to have several coders read one sample"
        )
        self.in_background(self._measure, self._take_trend)

    def _measure(self) -> list[str]:
        tables = by_round(self.study)
        if not tables:
            return []
        header, *codes, pooled = report.trend_rows(tables)
        with_a_figure = [row for row in codes if set(row[1:]) != {decimal(None)}]
        return aligned([header, pooled, *with_a_figure], "<>")

    def _take_trend(self, lines: list[str]) -> None:
        self._trend = lines

    def rows(self, items: Sequence[Round], width: int) -> list[Text]:
        return [
            Text.assemble(
                cell(
                    round.name + (" (you are here)" if round.id == self.view.round.id else ""),
                    30,
                    "bold",
                ),
                line(", ".join(report.traits(round))),
            )
            for round in items
        ]

    def detail(self, item: Round) -> Text:
        advice = [report.size_advice(0.1, item.sample["shared"])] if "shared" in item.sample else []
        trend = self._trend if self.view.may(Activity.AGREEMENT) else []
        lines = [*report.describe(self.study, item), *self._order(item)]
        return literal("\n\n".join("\n".join(part) for part in (lines, trend, advice) if part))

    def _order(self, round: Round) -> list[str]:
        names = self.study.rounds.order(round)
        if len(names) < 2:
            return []
        order = ", then ".join(["the consensus", *names])
        return [f"  Whose reading is final: {order} ({self.key_of('coder_order')} changes it)"]

    async def action_choose(self) -> None:
        self.view.enter(self.item)
        await self.host.action_show("code")

    async def action_about(self) -> None:
        await self.host.push_screen(Ask(self.item.name, self.detail(self.item)))

    async def action_new_round(self) -> None:
        await dialogs.ask_new_round(self.host)

    async def action_close_round(self) -> None:
        await dialogs.ask_close_round(self.host, self.item)

    async def action_coder_order(self) -> None:
        await dialogs.ask_order(self.host, self.item)

    async def action_unblind(self) -> None:
        await dialogs.ask_unblind(self.host, self.item)

    async def action_handout(self) -> None:
        await dialogs.ask_handout(self.host, self.item)

    async def action_merge_handout(self) -> None:
        await dialogs.ask_merge_handout(self.host)
