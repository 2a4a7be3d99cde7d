"""Each cue against the coder's own work, and words that would make cues."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from coder.assist.cue_balance import hits_by_group
from coder.assist.cue_review import Review, review_cues
from coder.assist.examples import own_examples
from coder.display import aligned
from coder.errors import CoderError
from coder.report.tables.cues import balance_table, cue_table
from coder.report.tables.table import Table
from coder.study.coding.activities import Activity
from coder.study.ratings.scope import Scope
from coder.study.revising import editing
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.look import line, literal
from coder.tui.pages.listing import Listing


class CuesPage(Listing[int]):
    GROUPS = ("cues", "list")
    PURPOSE = "A cue is a word or a phrase that makes the app suggest a code."
    ACTIVITY = Activity.REVIEWING_CUES

    def __init__(self, code_id: int) -> None:
        super().__init__()
        self._code_id = code_id
        self._by = ""
        self._reviews: list[Review] = []
        self._table = cue_table([], "", 0)

    def load(self) -> None:
        self.items, self.when_empty = (), "Counting…"
        self.in_background(self._count_by_group if self._by else self._review, self._show)

    def _review(self) -> tuple[Table, list[Review]]:
        tree, examples = self.study.codebook.tree(), own_examples(self.study, self.view.coder)
        family = tree.family(code) if (code := tree.get(self._code_id)) else []
        of_all = review_cues(tree, examples, self.study.languages.of_study())
        reviews = [review for review in of_all if review.code in family]
        return cue_table(reviews, self.view.coder.name, len(examples)), reviews

    def _count_by_group(self) -> tuple[Table, list[Review]]:
        if not (code := self.study.codebook.tree().get(self._code_id)):
            raise CoderError("That code has been deleted.")
        scope = Scope(codes=(code.name,))
        return balance_table(hits_by_group(self.study, scope, [self._by]), scope), []

    def _show(self, result: tuple[Table, list[Review]]) -> None:
        self._table, self._reviews = result
        self.items, self.heading = range(len(self._table.rows) - 1), self._table.title
        self.when_empty = "It has no cues. Some are proposed once you have coded it a few times."

    def columns(self) -> Text:
        return line(aligned(self._table.rows, self._table.sides)[0])

    def rows(self, items: Sequence[int], width: int) -> list[Text]:
        lines = aligned(self._table.rows, self._table.sides)[1:]
        proposed = {row for row, review in enumerate(self._reviews) if review.proposed}
        return [line(lines[row], "italic" if row in proposed else "") for row in items]

    def detail(self, item: int) -> Text:
        return literal(self._table.note, "dim")

    async def action_group(self) -> None:
        def group(name: str) -> None:
            self._by = name
            self.reload()

        names = [*self.view.variable_names(), ""]
        options = [Option(name or "(no groups)", partial(group, name)) for name in names]
        await self.app.push_screen(Picker("Hits by", options))

    async def action_choose(self) -> None:
        if self._by:
            raise CoderError(f"To change cues, press {self.key_of('group')} and choose no groups.")
        review = self._reviews[self.item]
        kept = [cue for cue in review.code.cues if cue != review.cue]
        editing.revise(
            self.study, review.code, cues=[*kept, review.cue] if review.proposed else kept
        )
        self.host.tell("Added." if review.proposed else "Removed.", seconds=2)
