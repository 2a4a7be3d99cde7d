"""The tree of codes, and everything that can be done to one or to several."""

from collections.abc import Sequence

from rich.text import Text

from coder.display import count
from coder.doors import press
from coder.errors import CoderError
from coder.study.codebook.tree import CodeTree
from coder.study.coding.activities import Activity
from coder.study.coding.quotes import CodingCounts
from coder.study.revising import editing, restructuring
from coder.study.revising.covering import coverage_notes
from coder.study.store.tables import Code
from coder.tui.dialogs import codes, documents
from coder.tui.dialogs.form import Field, Form
from coder.tui.dialogs.picker import Picker
from coder.tui.look import badge, cell, definition, line
from coder.tui.marks import marks_of
from coder.tui.pages.listing import Listing
from coder.tui.screens.codebook import dialogs
from coder.tui.screens.codebook.restructuring import ask_delete, ask_group, ask_merge, ask_move

_NAME_WIDTH = 36
_ON_SEVERAL = {
    "group_codes": "group",
    "merge": "merge",
    "move_code": "parent",
    "cover": "cover",
    "delete_code": "delete",
    "back": "clear",
}


class CodebookPage(Listing[Code]):
    GROUPS = ("codebook", "list")
    PURPOSE = "Each code, with its key and how often you and all coders have applied it."

    def __init__(self) -> None:
        super().__init__()
        self._tree = CodeTree([])
        self._counts: dict[int, CodingCounts] = {}
        self._longest_name = 0
        self._selected_ids: set[int] = set()

    def load(self) -> None:
        """Keep the cursor on its code, or move it to one that is new."""
        old, cursor_id = self._tree, self.item.id if self.items else 0
        self._tree = self.study.codebook.tree()
        self.items = [code for code in self._tree if not code.probe]
        self._longest_name = max((len(code.name) for code in self.items), default=0)
        self._selected_ids &= {code.id for code in self.items}
        new_ids = (code.id for code in self.items if len(old) and not old.get(code.id))
        self._go_to(next(new_ids, cursor_id))
        self.heading = count(len(self._tree.active()), "code")
        self.when_empty = (
            f"There are no codes yet. Press {self.key_of('add_code')} to add one, or "
            f"{self.key_of('import')} to import a codebook, such as the bundled `themes`.\n\n"
            f"Or make them as you read, with {press('code_screen', 'find_code')}."
        )
        self.in_background(self.view.coding_counts, self._counts_in)

    def _go_to(self, code_id: int) -> None:
        row = next((row for row, code in enumerate(self.items) if code.id == code_id), None)
        self.list.show(len(self.items), row)

    @property
    def _targets(self) -> list[Code]:
        """The selected codes or, with none selected, the one at the cursor."""
        return [code for code in self.items if code.id in self._selected_ids] or [self.item]

    def _done(self, code: Code | None = None) -> None:
        self._selected_ids.clear()
        if code:
            self._go_to(code.id)

    def subheading(self) -> str:
        if not self._selected_ids:
            return ""
        hints = "  ".join(f"{self.key_of(name)} {label}" for name, label in _ON_SEVERAL.items())
        return f"{len(self._selected_ids)} selected:  {hints}"

    def _counts_in(self, counts: dict[int, CodingCounts]) -> None:
        self._counts = counts

    @property
    def _name_width(self) -> int:
        """Codes that are made while reading have long names, which differ at their ends."""
        return max(_NAME_WIDTH, min(self._longest_name + 8, self.size.width // 2))

    def columns(self) -> Text:
        return Text(f"{'  code':<{self._name_width}}{'yours':>7}{'all':>8}  definition")

    def rows(self, items: Sequence[Code], width: int) -> list[Text]:
        shows_everyones = self.view.may(Activity.SEEING_OTHERS_WORK)
        room = max(width - self.columns().plain.index("definition"), 1)
        rows = []
        for code in items:
            tick = line("✓ " if code.id in self._selected_ids else "  ", "bold")
            name = tick + badge(
                code, self.host.dark, 2 * self._tree.depth(code), marks_of(self._tree)
            )
            name.truncate(self._name_width, overflow="ellipsis", pad=True)
            counts = [
                self._counts.get(member.id, CodingCounts()) for member in self._tree.family(code)
            ]
            hers = sum(size.hers for size in counts)
            everyones = f"{sum(size.visible for size in counts):,}" if shows_everyones else "–"
            description = cell("retired" if code.retired else code.definition, room, "dim")
            rows.append(Text.assemble(name, f"{hers:>7,}{everyones:>8}  ", description))
        return rows

    def detail(self, item: Code) -> Text:
        return definition(item)

    async def action_choose(self) -> None:
        await self.host.visit("quotes", self.item.id)

    async def action_find(self) -> None:
        options = codes.code_options(self.host, self.items, lambda code: self._go_to(code.id))
        await self.app.push_screen(Picker("Go to", options))

    async def action_cues(self) -> None:
        await self.host.visit("cues", self.item.id)

    async def action_add_code(self) -> None:
        await dialogs.edit_code(self.host)

    async def action_edit_code(self) -> None:
        await dialogs.edit_code(self.host, self.item)

    async def action_definition(self) -> None:
        await codes.show_definition(self.host, self.item)

    async def action_code_memo(self) -> None:
        await documents.edit_memo(self.host, self.item)

    def action_reorder(self, by: int) -> None:
        editing.reorder(self.study, self.item, by)

    def action_retire(self) -> None:
        editing.retire(self.study, self.item, not self.item.retired)

    def action_select_code(self) -> None:
        self._selected_ids ^= {self.item.id}

    async def action_back(self) -> None:
        self._selected_ids.clear()

    async def action_group_codes(self) -> None:
        await ask_group(self.host, self._targets, self._done)

    async def action_move_code(self) -> None:
        await ask_move(self.host, self._targets, self._done)

    async def action_merge(self) -> None:
        await ask_merge(self.host, self._targets, self._done)

    async def action_cover(self) -> None:
        await codes.ask_cover(self.host, self._targets, self._done)

    async def action_delete_code(self) -> None:
        await ask_delete(self.host, self._targets, self._done)

    async def action_split(self) -> None:
        self.view.require(Activity.SPLITTING)
        source = self.item
        made: list[Code] = []

        def split(answers: dict[str, str]) -> None:
            made.append(restructuring.split(self.study, source, **answers))

        async def sort_quotes() -> None:
            if made:
                await self.host.visit("split", source.id, made[0].id)

        hint = f"Next, you sort everyone's quotes of {source.name} between the two."
        fields = [Field("name", "New code", hint=hint), Field("definition", "Definition")]
        await self.app.push_screen(Form(f"Split {source.name}", fields, split, sort_quotes))

    async def action_reread(self) -> None:
        if not codes.count_read_before(self.host, self.item):
            in_round = f"Every reading that you have finished in {self.view.round.name}"
            elsewhere = coverage_notes(self.study, self.item)
            raise CoderError(" ".join([f"{in_round} covers {self.item.name}.", *elsewhere]))
        await dialogs.offer_rereading(self.host, self.item)
