"""Every document, with its variables and progress."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from coder.display import count
from coder.errors import CoderError, listed
from coder.study.coding.activities import Activity
from coder.study.corpus.about import ABOUT_KIND, own_name
from coder.study.corpus.documents import AUTOMATIC
from coder.study.corpus.query import EXCLUDED
from coder.study.ratings.hits import Hits
from coder.study.ratings.passages import words_sought
from coder.study.ratings.terms import FIELDS, Clause, Term, clauses_of, line_of, terms_in
from coder.study.store.tables import Document
from coder.text import Span
from coder.tui.dialogs.documents import edit_memo, show_about
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.in_view import InView
from coder.tui.look import cell, line, literal
from coder.tui.pages.listing import Listing
from coder.tui.screens.corpus import dialogs

_WIDEST = 16
_SAMPLED = 200
_PREVIEWED = 1200


class CorpusPage(Listing[int]):
    GROUPS = ("corpus", "list")
    PURPOSE = "Each document, with your own status and how many people have finished it."
    SEARCH = "/ filters: gender:female code:mentorship -code:communal status:unread dragon"

    def __init__(self) -> None:
        super().__init__()
        self._widths: dict[str, int] = {}
        self._name_width = self._filter_round_id = 0
        self._listed_for: str | None = None
        self._is_counting = False
        self._clauses: list[Clause] = []

    def load(self) -> None:
        if self._filter_round_id != self.view.round.id:
            self._filter_round_id, self.search.value = self.view.round.id, ""
        sees_variables = self.view.may(Activity.SEEING_VARIABLES)
        placeholder = self.SEARCH if sees_variables else "/ filters: status:unread"
        self.search.placeholder = self.with_key(placeholder)
        typed = self.search.value
        is_new, self._listed_for = typed != self._listed_for, typed
        self._clauses = []
        try:
            self._clauses = clauses_of(typed)
            first = self.view.find_first(typed) if is_new else None
            if first is None:
                self._list_all(self.view.find(typed))
            else:
                self.items, self._is_counting = first, True
                self.heading = self.when_empty = "Counting…"
                self._choose_columns(first[:: len(first) // _SAMPLED + 1])
                find_all = partial(self.view.find, typed)
                self.call_after_refresh(self.in_background, find_all, partial(self._counted, typed))
        except CoderError as error:
            self._list_all([])
            self.when_empty = str(error)

    def _counted(self, typed: str, documents: list[int]) -> None:
        if self._is_counting and typed == self._listed_for:
            self._list_all(documents)

    def _list_all(self, documents: list[int]) -> None:
        self.items, self._is_counting = documents, False
        self.when_empty = (
            "No document matches. Press / to change the filter, or escape to clear it."
        )
        if not documents:
            self.when_empty += self._known_values()
        fields = {term.field for term in terms_in(*self._clauses)}
        self.heading = count(len(self.items), "document")
        if (
            "code" in fields
            and "coder" not in fields
            and self.view.may(Activity.SEEING_OTHERS_WORK)
        ):
            self.heading += " · by anyone's codings, models' too; coder:NAME narrows that"
        if not fields:
            self.when_empty = self.no_documents
        self._choose_columns(self.items[:: len(self.items) // _SAMPLED + 1])

    def _known_values(self) -> str:
        named = (term.field for term in terms_in(*self._clauses) if term.field not in FIELDS)
        known = {name: self.view.values(name) for name in named}
        return "".join(
            f"\n{name} can be {listed(values)}." for name, values in known.items() if values
        )

    def _choose_columns(self, sample: Sequence[int]) -> None:
        """Choose the columns: first the conditions that most documents have, in few values."""
        values: dict[str, list[str]] = {}
        for variables in self.view.variables(sample).values():
            for name, value in variables.items():
                values.setdefault(name, []).append(value)
        values.pop(EXCLUDED, None)
        last = {name for name in values if name == ABOUT_KIND or own_name(name) in AUTOMATIC}
        names = sorted(
            values, key=lambda name: (name in last, -len(values[name]), len(set(values[name])))
        )
        self._widths = {
            name: min(max(map(len, {name, *values[name]})), _WIDEST) + 2 for name in names
        }
        longest = max(map(len, self.view.names(sample).values()), default=0)
        self._name_width = min(max(longest, 8), 2 * _WIDEST) + 2

    def in_view(self) -> InView:
        if self._is_counting:
            self.reload()
        return InView(f"the {count(len(self.items), 'document')} listed", listed=self.items)

    def completions(self, typed: str) -> list[str]:
        return self.view.completions(typed)

    def columns(self) -> Text:
        widths = {"document": self._name_width, "status": 10, "read by": 9}
        cells = (cell(name, width) for name, width in (*widths.items(), *self._widths.items()))
        return Text.assemble(*cells)

    def rows(self, items: Sequence[int], width: int) -> list[Text]:
        names, variables_of = self.view.names(items), self.view.variables(items)
        states, people = self.view.states(list(items)), self.study.readings.finished_by(items)
        rows = []
        for key in items:
            variables = variables_of[key]
            status = {True: "finished", False: "open", None: "unread"}[states.get(key)]
            row = Text.assemble(
                cell(names.get(key, ""), self._name_width - 2),
                cell(f"  {'excluded' if EXCLUDED in variables else status}", 12),
                cell(str(people.get(key, "")), 9),
                *(
                    cell(variables.get(name, ""), size - 2) + "  "
                    for name, size in self._widths.items()
                ),
            )
            row.stylize("dim" if EXCLUDED in variables else "")
            rows.append(row)
        return rows

    @property
    def document(self) -> Document:
        if document := self.view.document(self.item):
            return document
        raise CoderError("That document has been purged.")

    def _hits(self, document: Document) -> list[Span]:
        """The words that were looked for or, if none were, the start of the body."""
        start = len(document.body) - len(document.body.lstrip())
        language = document.language or self.study.languages.of_study()
        return words_sought(self._clauses, Hits(document, language, {})) or [(start, start)]

    def detail(self, item: int) -> Text:
        document = self.document
        reason = self.view.variables([item])[item].get(EXCLUDED)
        shown = self.view.mask(document)
        hits = [shown.span(hit) for hit in self._hits(document)]
        start = max(hits[0][0] - 150, 0)
        end = start + _PREVIEWED
        text = line(shown.text[start:end] + "…" * (len(shown.text) > end))
        if document.is_picture:
            text = line(f"A picture, which {self.key_of('read')} shows.", "dim")
        for hit_start, hit_end in hits:
            text.stylize("reverse", hit_start - start, hit_end - start)
        text = Text(" ").join(word for word in text.split(" ") if word.plain)
        text = Text.assemble("… " if start else "", text)
        return Text.assemble(literal(f"Excluded: {reason}\n" if reason else "", "bold"), text)

    async def action_choose(self) -> None:
        await self.host.read(self.item, self._hits(self.document)[0][0])

    async def action_search_passages(self) -> None:
        await self.host.visit("search", self.search.value.strip() or None)

    async def action_queue(self) -> None:
        self.view.queue.fill(self.search.value.strip())
        await self.host.action_show("code")

    async def action_sort(self) -> None:
        self.view.require(Activity.SORTING)

        def sort(name: str) -> None:
            order = Term("sort", "-" + name if Term("sort", name) in self._clauses else name)
            kept = [clause for clause in self._clauses if getattr(clause, "field", "") != "sort"]
            self.search.value = line_of([*kept, order])
            self.reload()

        names = [
            "id",
            "status",
            "kind",
            *(Term.of_variable(name, "").field for name in self.view.variable_names()),
        ]
        await self.app.push_screen(
            Picker("Sort by", [Option(name, partial(sort, name)) for name in names])
        )

    async def action_about(self) -> None:
        await show_about(self.host, self.document)

    async def action_variables(self) -> None:
        await dialogs.edit_variables(self.host, self.document)

    async def action_exclude(self) -> None:
        await dialogs.toggle_exclusion(self.host, self.document)

    async def action_document_memo(self) -> None:
        await edit_memo(self.host, self.document)

    async def action_purge(self) -> None:
        await dialogs.confirm_purge(self.host, self.document)
