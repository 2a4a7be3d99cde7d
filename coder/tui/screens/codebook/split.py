"""Sorting everyone's quotes between a code and the one split from it."""

from coder.errors import CoderError
from coder.study.coding.activities import Activity
from coder.study.coding.coder_view import QuoteList
from coder.study.revising import restructuring
from coder.study.store.tables import Code
from coder.tui.pages.quotes import QuotesPage


class SplitPage(QuotesPage):
    GROUPS = ("split", "quotes", "list")
    PURPOSE = "Go through the quotes, and move those that belong to the other code."
    ACTIVITY = Activity.SPLITTING

    def __init__(self, source_id: int, new_id: int) -> None:
        super().__init__(source_id, new_id)
        self.only_hers = False

    def codes(self) -> list[Code]:
        return [code for key in self.code_ids if (code := self.code_tree.get(key))]

    def find(self) -> QuoteList:
        return self.view.find_codings(self.codes(), self.by, only_hers=bool(self.only_hers))

    def action_resort(self) -> None:
        quote = self.quote
        if not (other := [code for code in self.codes() if code.id != quote.code_id]):
            raise CoderError("The split has been undone.")
        restructuring.resort(self.study, quote.id, other[0])
        self.list.move(1)
