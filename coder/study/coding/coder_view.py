"""What one coder may see and do in the round that she is in.

Screens take names, texts, variables, memos, quotes, counts and history from here, and ask here
whether an activity is open. None of them knows the rules of blinding.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import sqlalchemy as sa

from coder.errors import CoderError
from coder.study import Study
from coder.study.codebook.tree import CodeTree
from coder.study.coding.active_reading import ActiveReading
from coder.study.coding.activities import Activity
from coder.study.coding.queue import CodingQueue
from coder.study.coding.quotes import (
    CodingCounts,
    Quote,
    QuoteEntry,
    count_quotes,
    find_quotes,
    group_by_speaker,
    load_quotes,
    with_sources,
)
from coder.study.coding.suggestion import Suggestion
from coder.study.coding.titles import Title, Titles
from coder.study.corpus.answers import Answer, answer_of
from coder.study.corpus.conversations import Message, earlier_turns
from coder.study.corpus.dividing import REPLIES
from coder.study.corpus.query import BUILT_IN, EDITED, Query
from coder.study.ratings.completing import completions
from coder.study.ratings.conditions import is_reconciled
from coder.study.ratings.query_line import Meaning, Readers
from coder.study.ratings.speaker_terms import speakers_fields, values_by_speaker
from coder.study.ratings.terms import READING_FIELDS, clauses_of, terms_in
from coder.study.readings.memos import ListedMemo
from coder.study.readings.rounds import alias
from coder.study.store import tables as t
from coder.study.store.database import Busy, Condition
from coder.study.store.tables import Bookmark, Code, Coder, Document, Provenance, Round
from coder.text.masked import Masked
from coder.text.parts import Part, blanked
from coder.text.spans import joined
from coder.text.speech import Said, anonymous

_FIRST_DOCUMENTS = 1000


class QuoteList(NamedTuple):
    """Quotes, with the grouping and the choice of coders that they really have."""

    entries: list[QuoteEntry]
    by: str
    only_hers: bool


class CoderView:
    def __init__(self, study: Study, *, joins: bool = True) -> None:
        """Take up where the coder stopped. Unless she `joins`, a newcomer can only look."""
        self.study = study
        who = study.history.who
        self.coder = (
            study.coders.ensure(who) if joins else study.coders.find(who) or Coder(id=0, name=who)
        )
        self.search_line = ""
        """Her latest search for passages."""
        study.history.who = self.coder.name
        self.is_blind = False
        self.blinding_changes = 0
        """When this rises, whatever was handed out before must be asked for again."""
        self.queue = CodingQueue(self._find_codable, self.states)
        bookmark = study.db.find(Bookmark, t.bookmarks.c.coder_id == self.coder.id)
        self.is_newcomer = bookmark is None
        self._titles = Titles(study)
        self._take_round(bookmark.round_id if bookmark else None)
        if bookmark:
            self.queue.go(bookmark.document_id, bookmark.offset)
        try:
            self.queue.fill(bookmark.queue if bookmark else "")
        except CoderError:  # The query names something that has been renamed since.
            self.queue.fill("")

    # Her round, and her place in it.

    def _take_round(self, wanted_id: int | None) -> None:
        """Take the wanted round if she may work in it, and otherwise the latest that she may."""
        rounds = self.study.rounds.open_to(self.coder)
        unclosed = [round for round in rounds if not round.closed] or rounds
        self.round: Round = next((round for round in rounds if round.id == wanted_id), unclosed[-1])
        if bool(self.study.rounds.blinding()) != self.is_blind:
            self.is_blind = not self.is_blind
            self.blinding_changes += 1

    def enter(self, round: Round) -> None:
        if round.id not in {allowed.id for allowed in self.study.rounds.open_to(self.coder)}:
            self.study.rounds.refuse_if_blind(f"The round {round.name}")
            raise CoderError(f"You are not one of the coders of {round.name}.")
        self._take_round(round.id)
        self.queue.document_id = 0
        self.queue.fill("")

    def check_round(self) -> None:
        """Follow a round that has been made, closed or unblinded."""
        previous_id = self.round.id
        self._take_round(previous_id)
        if self.round.id != previous_id:
            self.enter(self.round)

    @property
    def round_state(self) -> str:
        """One word to show beside the round's name, or none."""
        if self.round.closed:
            return "closed"
        return "blind" if self.is_blind else ""

    def refresh_queue(self) -> None:
        """Follow new, excluded and purged documents."""
        self.queue.refresh()
        if not self.names([self.queue.document_id]):
            self.queue.go(next(iter(self.queue), 0))

    def admit(self, document_id: int) -> None:
        """Be in a round where she may read a document: this one if it is hers here, else main."""
        assigned = self.study.rounds.assigned(self.round, self.coder)
        if not self.study.documents.count(assigned.narrowed(t.documents.c.id == document_id)):
            self.enter(self.study.rounds.main())

    def visit(self, document_id: int, offset: int) -> None:
        """Go to a document from another screen."""
        self.admit(document_id)
        self.queue.go(document_id, offset)

    def keep_place(self) -> None:
        """Her place is not worth waiting for, nor an error in a study that is read-only."""
        if self.study.db.original:
            return
        bookmark = {
            "coder_id": self.coder.id,
            "round_id": self.round.id,
            "queue": self.queue.line,
            "document_id": self.queue.document_id,
            "offset": self.queue.offset,
        }
        with suppress(Busy), self.study.db.transaction(write=True):
            self.study.db.execute(t.bookmarks.delete().filter_by(coder_id=self.coder.id))
            self.study.db.insert_many(t.bookmarks, [bookmark])

    # What she may do.

    @property
    def is_masked(self) -> bool:
        return self.is_blind and self.round.mask is not None

    @property
    def allows_suggestions(self) -> bool:
        return self.round.suggestions and not self.round.closed

    def may(self, activity: Activity) -> bool:
        """Say whether an activity was open to her when her round was last checked."""
        if activity is Activity.CODING_WORD_LISTS:
            return not self.is_masked
        return not self.is_blind

    def require(self, activity: Activity) -> None:
        """Refuse an activity that is closed to her, even by a round that has only just begun."""
        if activity is not Activity.CODING_WORD_LISTS:
            self.study.rounds.refuse_if_blind(activity.value)
        elif self.is_masked:
            raise CoderError("This list would show the words that the round masks.")

    def require_suggestions(self) -> None:
        if not self.allows_suggestions:
            raise CoderError(f"The round {self.round.name} allows no suggestions.")

    # What she may see.

    def find(self, line: str) -> list[int]:
        """Find her documents that a query line asks for, excluded ones too."""
        return self.study.documents.ids(self._query(line))

    def find_first(self, line: str) -> list[int] | None:
        """The start of what `find` gives, at once; or None, if that needs the whole answer."""
        last_id = self.reaches()[0]
        if last_id is None:
            return None
        query = self._query(line, last_id)
        return None if query.sorting else self.study.documents.ids(query)

    def reaches(self) -> list[int | None]:
        """How far to look, in turn: in a large study, first only as far as some early document."""
        _, last_document_id = self.study.history.version()
        return [_FIRST_DOCUMENTS, None] if last_document_id > _FIRST_DOCUMENTS else [None]

    def _find_codable(self, line: str) -> list[int]:
        return self.study.documents.ids(self._query(line).codable())

    def _query(self, line: str, last_id: int | None = None) -> Query:
        return self.among_hers(self.meaning(line, last_id).documents())

    def meaning(self, line: str, last_id: int | None = None) -> Meaning:
        """She searches work in progress: anyone's codings, and the state of her own readings."""
        clauses = clauses_of(line)
        for term in terms_in(*clauses):
            if term.field not in READING_FIELDS and (term.field or self.is_masked):
                self.study.rounds.refuse_if_blind(f"Filtering by {term}")
        hers = self._is_hers_here()
        readers = Readers(code=hers if self.is_blind else sa.true(), status=hers, coverage=hers)
        return Meaning(self.study, clauses, readers, only_bodies=self.is_blind, last_id=last_id)

    def among_hers(self, query: Query) -> Query:
        """Keep to the documents that her round gives her, in its order."""
        assigned = self.study.rounds.assigned(self.round, self.coder)
        return Query(query.conditions + assigned.conditions, query.sorting + assigned.sorting)

    def _is_hers_here(self) -> Condition:
        reading = t.readings.c
        return (reading.coder_id == self.coder.id) & (reading.round_id == self.round.id)

    def _is_visibly_hers(self) -> Condition:
        return self._is_hers_here() if self.is_blind else t.readings.c.coder_id == self.coder.id

    def completions(self, line: str) -> list[str]:
        """Finish a query line's last term in each way that she may see."""
        variables = [*BUILT_IN, *self.variable_names(), *speakers_fields(self.study)]
        return completions(self.study, line, [] if self.is_blind else variables)

    def names(self, ids: Sequence[int]) -> dict[int, str]:
        """Name documents, by their aliases while she is blind."""
        document = t.documents.c
        query = sa.select(document.id, document.name, document.uuid).where(document.id.in_(ids))
        rows = self.study.db.rows(query)
        return {key: alias(uuid) if self.is_blind else name for key, name, uuid in rows}

    def titles(self, ids: Sequence[int]) -> dict[int, Title]:
        """As `names`, but a generated document goes by its condition, if she may see that."""
        titles = {key: Title(name) for key, name in self.names(ids).items()}
        if self.may(Activity.SEEING_VARIABLES):
            titles |= self._titles.of_generated(ids)
        return titles

    def document(self, document_id: int) -> Document | None:
        """Load a document under the name that she may see. Show its text only through `mask`."""
        document = self.study.documents.get(document_id)
        if document and self.is_blind:
            document.name = alias(document.uuid)
        return document

    def mask(self, document: Document) -> Masked:
        """Hide what her round hides: a reply's asides if it is blind, and the words it masks."""
        if not self.is_blind:
            return Masked(document.text)
        hidden = [(span, "") for span in joined(aside.span for aside in document.remarks)]
        if self.is_masked:
            from coder.text.masking import Mask, placeholders_for_labels

            labels = [aside.span for aside in document.asides if aside.part == Part.LABEL]
            speeches = self.speeches(document)
            in_labels, names = placeholders_for_labels(document.text, labels, speeches)
            spoken = blanked(document.text, [*labels, *(span for span, _ in hidden)])
            mask = Mask(self.round.mask or {}, set(self.round.shows))
            hidden += in_labels + mask.placeholders(spoken, names)
        return Masked(document.text, sorted(hidden))

    def variables(self, ids: Sequence[int]) -> dict[int, dict[str, str]]:
        """Give each document's variables. While she is blind, documents have none."""
        return {key: {} for key in ids} if self.is_blind else self.study.documents.variables(ids)

    def answers(self, ids: Sequence[int]) -> dict[int, Answer]:
        """Give the respondent and the question of those documents that answer a survey."""
        variables = self.variables(ids)
        return {key: answer for key in ids if (answer := answer_of(variables[key]))}

    def is_edited(self, document_id: int) -> bool:
        return EDITED in self.variables([document_id])[document_id]

    def variable_names(self) -> list[str]:
        return [] if self.is_blind else self.study.documents.variable_names()

    def values(self, variable: str) -> list[str]:
        return [] if self.is_blind else self.study.documents.values(variable)

    def provenance(self, document_id: int) -> Provenance | None:
        """Give the request and the response that made a document, if a model wrote it."""
        self.require(Activity.SEEING_VARIABLES)
        return self.study.replies.of(document_id)

    def speeches(self, document: Document) -> list[Said]:
        """Say who speaks when. While she is blind nobody is named, as a name may tell a group."""
        if document.kind in REPLIES:
            return []
        speeches = self.study.speakers.speeches([document.id])[document.id]
        return anonymous(speeches) if self.is_blind else speeches

    def earlier_turns(self, document_id: int) -> list[Message]:
        """Give what was said before a reply. While she is blind, nothing was."""
        if self.is_blind:
            return []
        return earlier_turns(self.study.documents, self.study.replies, document_id)

    def reading(self, document_id: int | None = None) -> ActiveReading | None:
        """Open her reading of a document, by default the one that she is at."""
        document = self.document(document_id or self.queue.document_id)
        return ActiveReading(self.study, self.coder, self.round, document) if document else None

    def states(self, documents: list[int]) -> dict[int, bool]:
        """Say, of each document that she has begun in this round, whether she has finished it."""
        return self.study.readings.states(self.coder, self.round, documents)

    def proposed_in(self, document_id: int, tree: CodeTree) -> list[Suggestion]:
        """Suggest a document's passages of adopted themes, ahead of any other suggestions."""
        return [
            Suggestion(code.id, passage.span, "in the discovered theme", [], 1 + passage.strength)
            for code, passage in self.study.adoptions.suggested_in(document_id, tree)
        ]

    def reason_for(self, suggestion: Suggestion) -> str:
        """Say why a code is suggested, unless that could unmask a word: a cue may be "her"."""
        return "" if self.is_masked else suggestion.reason

    def coding_counts(self) -> dict[int, CodingCounts]:
        """Count each code's quotes, as `find_quotes` lists them."""
        hers = self._is_visibly_hers()
        return count_quotes(self.study.db, hers, hers if self.is_blind else ~is_reconciled())

    def history(self) -> list[int]:
        """List the keys of the actions that she may see, latest first."""
        return self.study.history.ids(only_hers=self.is_blind)

    def memos(self, words: str) -> list[ListedMemo]:
        """List the memos that she may see with all of these words in author, topic or text."""
        memos = self.study.memos.all()
        if self.is_blind:
            memos = [memo for memo in memos if memo.coder == self.coder.name and not memo.case]
            names = self.names([memo.document_id or 0 for memo in memos])
            memos = [memo._replace(document=names.get(memo.document_id or 0)) for memo in memos]
        wanted = words.casefold().split()
        return [
            memo
            for memo in memos
            if all(word in f"{memo.coder} {memo.on} {memo.text}".casefold() for word in wanted)
        ]

    def find_quotes(self, codes: Sequence[Code], by: str, *, only_hers: bool | None) -> QuoteList:
        """List codes' quotes. Given no choice of whose, list hers if she has any, or everyone's.

        Among everyone's, a consensus stands for the readings that it settles.
        """
        find = partial(self._find_quotes, codes, preferred=self._is_hers_here())
        if self.is_blind:
            return QuoteList(find("", self._is_visibly_hers()), by="", only_hers=True)
        if only_hers is not False:
            hers = find(by, self._is_visibly_hers())
            if hers or only_hers:
                return QuoteList(hers, by, only_hers=True)
        return QuoteList(find(by, ~is_reconciled()), by, only_hers=False)

    def find_codings(self, codes: Sequence[Code], by: str, *, only_hers: bool) -> QuoteList:
        """List every coding of some codes, whether or not another says the same."""
        self.require(Activity.SEEING_OTHERS_WORK)
        readings = self._is_visibly_hers() if only_hers else sa.true()
        return QuoteList(self._find_quotes(codes, by, readings), by, only_hers)

    def _find_quotes(
        self,
        codes: Sequence[Code],
        by: str,
        readings: Condition,
        preferred: Condition | None = None,
    ) -> list[QuoteEntry]:
        values = values_by_speaker(self.study, by) if by else {}
        entries = find_quotes(
            self.study.db,
            codes,
            "" if values else by,
            readings,
            preferred=preferred,
            shuffled=self.is_blind,
        )
        return group_by_speaker(self.study, entries, values) if values else entries

    def load_quotes(self, coding_ids: Sequence[int]) -> dict[int, Quote]:
        """While she is blind, quotes have no speakers and no variables."""
        quotes = load_quotes(self.study.db, coding_ids, self.names, self.mask)
        return quotes if self.is_blind else with_sources(self.study, quotes)
