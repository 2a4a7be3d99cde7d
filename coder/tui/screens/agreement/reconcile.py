"""Stepping through disagreements, with each coder's spans side by side."""

from functools import partial

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from coder.display import count
from coder.errors import CoderError
from coder.study.coding.activities import Activity
from coder.study.ratings.shared import SharedReadings
from coder.study.revising import editing
from coder.study.team.consensus import Reconciliation
from coder.study.team.disagreements import WHOLE, Disagreement, Mark
from coder.text import Span
from coder.text.masked import Masked
from coder.tui.cursor import Cursor
from coder.tui.dialogs.codes import show_definition
from coder.tui.dialogs.form import Field, Form
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.look import definition, ink, line, literal, tint
from coder.tui.marks import mark_width, marks_of
from coder.tui.pages.page import Page
from coder.tui.viewer import open_in_viewer
from coder.tui.widgets.label import Label
from coder.tui.widgets.picture_pane import PicturePane
from coder.tui.widgets.text_pane import Highlight, MarkedText, TextPane

_MOST_COLUMNS = 5


class ReconcilePage(Page):
    GROUPS = ("reconcile",)
    PURPOSE = "Settle each disagreement. The coders' own readings stay as they are."
    ACTIVITY = Activity.RECONCILING

    def __init__(self, shared: SharedReadings, code: str | None, unit: str) -> None:
        super().__init__()
        self._shared, self._code, self._unit = shared, code, unit
        self._reconciliation: Reconciliation | None = None
        self._disagreements: list[Disagreement] = []
        self._position = -1
        self._just_settled: Disagreement | None = None
        self._panes = [TextPane() for _ in range(_MOST_COLUMNS)]
        self._picture_pane = PicturePane(self.study.pictures.of)
        self._heading, self._status = Label(id="heading"), Label(id="status")
        self._detail = Label(id="detail")

    def body(self) -> ComposeResult:
        yield from (
            self._heading,
            Horizontal(*self._panes, self._picture_pane),
            self._status,
            self._detail,
        )

    def load(self) -> None:
        self.in_background(partial(Reconciliation, self.study, self._shared), self._take)

    def _take(self, reconciliation: Reconciliation) -> None:
        self._reconciliation = reconciliation
        self._disagreements = reconciliation.disagreements(
            reconciliation.tree.named(self._code) if self._code else None, self._unit
        )
        if self._position < 0:
            self._advance()
        self._position = max(min(self._position, len(self._disagreements) - 1), 0)

    def _advance(self) -> None:
        order = [
            *range(self._position + 1, len(self._disagreements)),
            *range(max(self._position, 0)),
        ]
        self._position = next(
            (i for i in order if self.reconciliation.ruling(self._disagreements[i]) is None),
            self._position,
        )

    @property
    def reconciliation(self) -> Reconciliation:
        if self._reconciliation is None:
            raise CoderError("Still reading the disagreements.")
        return self._reconciliation

    @property
    def disagreement(self) -> Disagreement:
        if not self._disagreements:
            raise CoderError("There is no disagreement here.")
        return self._disagreements[self._position]

    def draw(self) -> None:
        coders = list(self.disagreement.marks) if self._disagreements else []
        is_text = bool(coders) and not self.disagreement.document.is_picture
        for column, pane in enumerate(self._panes):
            pane.display = is_text and column < len(coders)
        if not self._disagreements:
            self._picture_pane.show(None)
            message = "No disagreements."
            if self._reconciliation and self._reconciliation.can_settle:
                message += f" Press {self.key_of('carry_over')} to store what they agree on."
            self._heading.show(line(message if self._reconciliation else "Reading…", "bold"))
            self._status.show(self._still_to_settle())
            return
        disagreement = self.disagreement
        settled = sum(
            self.reconciliation.ruling(other) is not None for other in self._disagreements
        )
        position = f"{self._position + 1} of {len(self._disagreements)}"
        parts = (
            disagreement.code.name,
            position,
            f"{settled} settled",
            disagreement.document.name,
            self.reconciliation.round.name,
        )
        self._heading.show(line(" · ".join(parts), "bold"))
        labels = {coder.name: coder.label for coder in self._shared.coders}
        for number, (who, pane) in enumerate(zip(coders, self._panes, strict=False), 1):
            pane.caption = f"{number} {labels.get(who, who)}: {_verdict(disagreement.marks[who])}"
            content = MarkedText(
                disagreement.document,
                Masked(disagreement.document.text),
                disagreement.span,
                partial(self._highlights, who),
                mark_width(marks_of(self.reconciliation.tree)),
            )
            pane.show(content, disagreement.span[0])
        verdicts = "   ".join(pane.caption for pane in self._panes[: len(coders)])
        self._picture_pane.show(disagreement.document, verdicts, self.key_of("viewer"))
        self._status.show(self._ruling(disagreement, self.reconciliation.ruling(disagreement)))
        elsewhere = settled == len(self._disagreements) and self._still_to_settle()
        self._detail.show(elsewhere or definition(disagreement.code))

    def _still_to_settle(self) -> Text:
        reconciliation = self._reconciliation
        if not (
            reconciliation and reconciliation.can_settle and (left := reconciliation.unsettled())
        ):
            return Text()
        return literal(
            f"Still to settle: {count(left, 'other disagreement')}. Findings use a document's "
            "consensus only once it has none left. The pooled row leads to them all."
        )

    def _highlights(self, who: str, _in_view: Span) -> list[Highlight]:
        """Colour the code's spans, and mark the coder's other codes in the margin."""
        if not self._disagreements:
            return []
        disagreement, dark = self.disagreement, self.host.dark
        highlights, marks = [], marks_of(self.reconciliation.tree)
        for code, span in self.reconciliation.spans(disagreement.document, who):
            style = tint(code.colour, dark) if code.id == disagreement.code.id else Style.null()
            highlights.append(
                Highlight(span, style, marks.get(code.id, "•"), ink(code.colour, dark))
            )
        ruled = (mark.span for mark in self.reconciliation.ruling(disagreement) or [])
        underlined = [Highlight(span, Style(underline=True)) for span in ruled]
        return [*highlights, *underlined, Highlight(disagreement.span, Style(bold=True))]

    def _ruling(self, disagreement: Disagreement, marks: list[Mark] | None) -> Text:
        if not self.reconciliation.can_settle:
            rule = line("A model's reading is only compared. A consensus is between people.", "dim")
            reasons = dict.fromkeys(self.reconciliation.reasons(disagreement))
            return Text("\n").join([*(line(f"{who}: {why}") for who, why in reasons), rule])
        if marks is None:
            columns = min(len(disagreement.marks), _MOST_COLUMNS)
            numbers = "/".join(self.key_of(f"take_{n}") for n in range(1, columns + 1))
            ends = "" if disagreement.document.is_picture else f"; {self._end_keys()} edit the ends"
            return line(f"Not settled. {numbers} takes that coder's{ends}.", "dim")
        quotes = " ".join(
            f"“{disagreement.document.text[slice(*mark.span)]}”"
            for mark in marks
            if mark.span != WHOLE and not disagreement.document.is_picture
        )
        return literal(f"✓ Consensus: {_verdict(marks)} {quotes}")

    def _end_keys(self) -> str:
        moves = ("earlier", "later", "shorter", "longer")
        return " ".join(self.key_of(f"settle_{move}") for move in moves)

    def _settle(self, marks: list[Mark], *, stay: bool = False) -> None:
        self.reconciliation.settle(self.disagreement, marks)
        self.caught_up()
        self._just_settled = self.disagreement
        if not stay:
            self._advance()

    def action_take(self, number: int) -> None:
        for marks in list(self.disagreement.marks.values())[number - 1 : number]:
            self._settle(marks)

    def action_take_both(self) -> None:
        self._settle(self.disagreement.union())

    def action_take_neither(self) -> None:
        self._settle([])

    def action_resize(self, start_by: int, end_by: int) -> None:
        disagreement = self.disagreement
        if disagreement.span == WHOLE or disagreement.document.is_picture:
            raise CoderError("This is about the whole document, so it has no ends.")
        marks = self.reconciliation.ruling(disagreement) or disagreement.union()
        cursor = Cursor(disagreement.document)
        span = cursor.resized((marks[0].span[0], marks[-1].span[1]), start_by, end_by)
        start, end = max(span[0], disagreement.span[0]), min(span[1], disagreement.span[1])
        self._settle([marks[0]._replace(start=start, end=end)], stay=True)

    async def action_other_value(self) -> None:
        code = self.disagreement.code
        if not code.takes_value:
            raise CoderError(f"A tag has no values. {self._end_keys()} edit its ends.")
        options = [
            Option(level, partial(self._settle, [Mark(None, None, level)])) for level in code.levels
        ]
        await self.app.push_screen(Picker(code.name, options))

    def action_carry_over(self) -> None:
        self.reconciliation.carry_over()
        self.host.tell("The consensus has all that the coders agree on.")

    def action_move(self, by: int) -> None:
        self._just_settled = None
        self._position = max(min(self._position + by, len(self._disagreements) - 1), 0)

    def action_page(self, by: int) -> None:
        for pane in self._panes:
            pane.scroll_lines(by * (pane.height - 2))

    def action_viewer(self) -> None:
        picture = self.study.pictures.of(self.disagreement.document.id)
        self.host.tell(open_in_viewer(self.app, picture), seconds=3)

    def action_example(self) -> None:
        editing.quote(
            self.study,
            self.disagreement.code,
            "examples",
            _passage(self.disagreement),
            self.disagreement.document,
        )
        self.host.tell(f"Added to the examples of {self.disagreement.code.name}.", seconds=2)

    async def action_rule(self) -> None:
        """Settling moves on at once, but a rule is drawn from the decision that was just made."""
        disagreement, self._just_settled = self._just_settled or self.disagreement, None
        passage = _passage(disagreement)
        side = "exclude" if self.reconciliation.ruling(disagreement) == [] else "include"
        fields = [
            Field("rule", "Rule", f"Passages such as “{passage}”" if passage else ""),
            Field("field", "Add it to", side, choices=("include", "exclude")),
        ]
        await self.app.push_screen(
            Form(
                f"A rule for {disagreement.code.name}",
                fields,
                lambda answers: editing.add_rule(self.study, disagreement.code, **answers),
            )
        )

    async def action_definition(self) -> None:
        await show_definition(self.host, self.disagreement.code)

    async def action_back(self) -> None:
        await self.app.pop_screen()


def _passage(disagreement: Disagreement) -> str:
    if disagreement.document.is_picture:
        return ""
    return " ".join(disagreement.document.text[slice(*disagreement.span)].split())


def _verdict(marks: list[Mark]) -> str:
    return (marks[0].value or "present") if marks else "absent"
