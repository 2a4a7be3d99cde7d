"""A list in which a code's key tags the row."""

from rich.text import Text

from coder.study.codebook.tree import CodeTree
from coder.study.store.tables import Code
from coder.tui.dialogs import codes
from coder.tui.pages.listing import ItemT, Listing
from coder.tui.widgets.legend import legend


class TaggingList(Listing[ItemT]):
    def __init__(self) -> None:
        super().__init__()
        self.code_tree = CodeTree([])
        self.add_class("tagging")

    def toggle(self, code: Code) -> None:
        raise NotImplementedError

    def detail(self, item: ItemT) -> Text:
        tags = (code for code in self.code_tree.applicable() if code.is_tag)
        return legend(tags, {}, self.host.dark, self.size.width - 2)

    async def other_key(self, key: str) -> None:
        tags = {code.key: code for code in self.code_tree.applicable() if code.is_tag}
        if code := tags.get(key):
            self.toggle(code)
            self.after_action()

    async def action_find_code(self) -> None:
        await codes.pick_tag(self.host, "Tag with", self.toggle)
