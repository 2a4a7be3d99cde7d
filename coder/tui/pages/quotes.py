"""All passages of a code, in context."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from rich.style import Style
from rich.text import Text

from coder.display import count, joined
from coder.errors import CoderError
from coder.study.codebook.tree import CodeTree
from coder.study.coding.activities import Activity
from coder.study.coding.coder_view import QuoteList
from coder.study.coding.quotes import Quote, QuoteEntry
from coder.study.ratings.attribution import spelt_out
from coder.study.ratings.scope import Scope
from coder.study.ratings.speaker_terms import speakers_fields
from coder.study.readings.coders import CONSENSUS
from coder.study.revising import editing
from coder.study.store.tables import Code
from coder.tui.dialogs import codes
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.in_view import InView
from coder.tui.look import ink, line, tint
from coder.tui.pages.listing import Listing
from coder.tui.widgets.tall_row_list import TallRowList

_LINES_WITH_CONTEXT = 2
_BRIEF = 16
"""A longer value, such as a prompt, is shown only as far as the quote's heading has room."""


class QuotesPage(Listing[QuoteEntry]):
    GROUPS: tuple[str, ...] = ("quotes", "list")
    LIST = TallRowList

    def __init__(self, *code_ids: int) -> None:
        super().__init__()
        self.code_ids = code_ids
        self.code_tree = CodeTree([])
        self.only_hers: bool | None = None
        self.by = ""

    def codes(self) -> list[Code]:
        code = self.code_tree.get(self.code_ids[0])
        return self.code_tree.family(code) if code else []

    def find(self) -> QuoteList:
        return self.view.find_quotes(self.codes(), self.by, only_hers=self.only_hers)

    def in_view(self) -> InView | None:
        names = tuple(code.name for key in self.code_ids if (code := self.code_tree.get(key)))
        return InView(f"only {joined(names)}", Scope(codes=names)) if names else None

    def load(self) -> None:
        self.code_tree = self.study.codebook.tree()
        self.items, self.by, self.only_hers = self.find()
        names = [code.name for key in self.code_ids if (code := self.code_tree.get(key))]
        groups = Counter(entry.group or "(none)" for entry in self.items) if self.by else {}
        parts = [
            " or ".join(names),
            count(len(self.items), "quote"),
            "yours" if self.only_hers else "everyone's",
        ]
        self.heading = " · ".join(parts + [f"{group} {n}" for group, n in groups.items()])
        self.when_empty = (
            f"No passage has this code yet. Press {self.key_of('code_screen')} to tag some, "
            f"or {self.key_of('whose')} to switch between your quotes and everyone's."
        )

    def rows(self, items: Sequence[QuoteEntry], width: int) -> list[Text]:
        coding_ids = [(entry.coding_id, *entry.twin_ids) for entry in items]
        quotes = self.view.load_quotes([key for keys in coding_ids for key in keys])
        labels = {coder.id: coder.label for coder in self.study.coders.all()}
        rows = []
        for entry, keys in zip(items, coding_ids, strict=True):
            twins = [quotes[key] for key in keys if key in quotes]
            coders = dict.fromkeys(labels.get(twin.coder_id, CONSENSUS) for twin in twins)
            rows.append(self._row(twins, entry, list(coders), width) if twins else Text())
        return rows

    def _row(self, twins: list[Quote], entry: QuoteEntry, coders: list[str], width: int) -> Text:
        quote = twins[0]
        code, dark = self.code_tree[quote.code_id], self.host.dark
        variables = self.view.variables([quote.document_id])[quote.document_id]
        brief = {name: value for name, value in variables.items() if len(value) <= _BRIEF}
        lengthy = {name: value for name, value in variables.items() if name not in brief}
        about = (quote.document, joined(coders), quote.subject, spelt_out(brief))
        head = Text.assemble(
            line(f"{self.by}: {entry.group or '(none)'} · " if self.by else "", "bold"),
            line(code.name + (f" = {quote.value}" if quote.value else ""), ink(code.colour, dark)),
            line(f" · {quote.source}" if quote.source else ""),
            line(" · " + " · ".join(filter(None, about)), "dim"),
        )
        memos = dict.fromkeys(f"✎ {twin.memo}" for twin in twins if twin.memo)
        parts = [
            _in_context(quote, entry.speakers, tint(code.colour, dark), width),
            *map(line, memos),
            *(line(f"The model's reason: {twin.reason}", "dim") for twin in twins if twin.reason),
        ]
        console, columns = self.app.console, max(width - 1, 1)
        *head_lines, last = head.wrap(console, columns)
        if (more := spelt_out(lengthy)) and last.cell_len + _BRIEF < columns:
            last.append(line(f" · {more}", "dim"))
            last.truncate(columns, overflow="ellipsis")
        below = (wrapped for part in parts for wrapped in part.wrap(console, columns))
        return Text("\n").join([*head_lines, last, *below])

    def action_move(self, by: int) -> None:
        if not (abs(by) == 1 and self._read_on(by)):
            super().action_move(by)

    def action_page(self, by: int) -> None:
        if not self._read_on(by):
            super().action_page(by)

    def _read_on(self, by: int) -> bool:
        return isinstance(self.list, TallRowList) and self.list.read_on(by)

    @property
    def quote(self) -> Quote:
        if quotes := self.view.load_quotes([self.item.coding_id]):
            return quotes[self.item.coding_id]
        raise CoderError("That coding has been removed.")

    async def action_choose(self) -> None:
        await self.host.read(self.quote.document_id, self.quote.start)

    async def action_group(self) -> None:
        self.view.require(Activity.GROUPING)

        def group(name: str) -> None:
            self.by = name
            self.reload()

        names = dict.fromkeys([*speakers_fields(self.study), "kind", *self.view.variable_names()])
        options = [Option(name or "(no groups)", partial(group, name)) for name in [*names, ""]]
        await self.app.push_screen(Picker("Group by", options))

    def action_whose(self) -> None:
        self.view.require(Activity.SEEING_OTHERS_WORK)
        self.only_hers = not self.only_hers
        self.reload()

    def action_copy(self) -> None:
        quote = self.quote
        source = ", ".join([*quote.speakers, quote.document])
        self.app.copy_to_clipboard(f"“{quote.passage}” ({source})")
        self.host.tell("Copied, if your terminal lets programs use the clipboard.", seconds=2)

    def action_example(self) -> None:
        quote = self.quote
        if document := self.study.documents.get(quote.document_id):
            editing.quote(
                self.study, self.code_tree[quote.code_id], "examples", quote.passage, document
            )
            self.host.tell("Added to the code's examples.", seconds=2)

    async def action_recode(self) -> None:
        quote = self.quote
        reading = self.view.reading(quote.document_id)
        taggings = {tagging.id: tagging for tagging in reading.taggings} if reading else {}
        tagging = taggings.get(quote.id)
        if not (reading and tagging):
            raise CoderError("You can recode only your own tags, in the round that you are in.")
        await codes.pick_tag(self.host, "Recode as", partial(reading.recode, tagging))


def _in_context(quote: Quote, speakers: Collection[str], style: Style, width: int) -> Text:
    """A passage whole, or the start of a document. Given speakers, only their words stand out."""
    room = max((width - 12) * _LINES_WITH_CONTEXT, 20)
    if not quote.end and len(quote.passage) > room:
        return Text.assemble(line(quote.passage[:room], style), ("… (the whole document)", "dim"))
    passage = line(quote.passage)
    spans = [said.span for said in quote.speeches if said.speaker in speakers and quote.end]
    for start, end in spans or [(quote.start, quote.start + len(passage))]:
        if end > quote.start:
            passage.stylize(style, max(start - quote.start, 0), end - quote.start)
    margin = max((room - len(passage)) // 2, 0)
    before, after = quote.before, quote.after
    if len(before) > margin:
        before = "…" + before[len(before) - margin :].partition(" ")[2]
    if len(after) > margin:
        after = after[:margin].rpartition(" ")[0] + "…"
    return Text.assemble(line(before, "dim"), passage, line(after, "dim"))
