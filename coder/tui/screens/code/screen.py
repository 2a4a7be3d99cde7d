"""The coding screen."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.timer import Timer

from coder.display import count, joined
from coder.errors import CoderError
from coder.study.codebook.codebook import CODE_KEYS
from coder.study.codebook.tree import CodeTree
from coder.study.coding.activities import Activity
from coder.study.coding.recent import RecentCodes
from coder.study.store.corrections import refuse_if_outdated
from coder.study.store.tables import Action, Code, Document, Kind
from coder.tui.actions import KeyAction
from coder.tui.guide import GuideLine
from coder.tui.marks import mark_width, marks_of
from coder.tui.pages.page import Page
from coder.tui.screens.code import advice, finding
from coder.tui.screens.code.codes_pane import CodesPane
from coder.tui.screens.code.conversation_pane import ConversationPane
from coder.tui.screens.code.paging import turn_page
from coder.tui.screens.code.queue_pane import QuestionLine, QueuePane
from coder.tui.screens.code.session import CodingSession
from coder.tui.screens.code.suggester import SuggestionFeed
from coder.tui.viewer import open_in_viewer
from coder.tui.widgets.label import Label
from coder.tui.widgets.legend import legend
from coder.tui.widgets.picture_pane import PicturePane
from coder.tui.widgets.text_pane import MarkedText, TextPane

_CODINGS_TO_LEARN = 10


class CodePage(Page):
    GROUPS = ("code",)
    PURPOSE = "Read each document, tag its sentences with codes, and finish it."
    CODE_KEYS_DO = "tag"

    def __init__(self) -> None:
        super().__init__()
        self.code_tree = CodeTree([])
        self._session: CodingSession | None = None
        self._recent = RecentCodes(self.study.db, self.view.coder)
        self._has_loaded = False
        self._bookmark_timer: Timer | None = None
        self._suggestions = SuggestionFeed(self)
        self._queue = QueuePane(self.view, lambda row: self.clicked(f"open({row})"))
        self._text_pane = TextPane(self._point, id="reader")
        self._picture_pane = PicturePane(self.study.pictures.of)
        self._codes = CodesPane(lambda code: self.clicked(f"apply({code.id})"))
        self._status, self._legend = Label(id="status"), Label(id="legend")
        self._first_run, self._empty = GuideLine(), Label(id="empty")
        self._question = QuestionLine(self.view)
        self._conversation = ConversationPane()
        self._shows_conversation = False
        self._of_no_use: tuple[str, ...] = ()

    def body(self) -> ComposeResult:
        with Horizontal():
            yield self._queue
            with Vertical():
                yield from (
                    self._empty,
                    self._question,
                    self._conversation,
                    self._text_pane,
                    self._picture_pane,
                    self._status,
                    self._legend,
                )
            yield self._codes
        yield self._first_run

    @property
    def session(self) -> CodingSession:
        if self._session is None:
            raise CoderError("There is no document to code yet.")
        return self._session

    @property
    def offered(self) -> list[KeyAction]:
        return [action for action in self.actions if action.name not in self._of_no_use]

    def on_screen_resume(self) -> None:
        self._picture_pane.styles.max_height = None  # It made room for a dialog.

    def load(self) -> None:
        tree = self.study.codebook.tree()
        if [code.model_dump() for code in tree] != [code.model_dump() for code in self.code_tree]:
            self.code_tree = tree
        if self._has_loaded:  # The view has just made the queue, if this is the first time.
            self.view.refresh_queue()
        self._has_loaded = True
        self._queue.forget()
        old, fresh = self._session, self.view.document(self.view.queue.document_id)
        if old and fresh and self._is_current() and _is_same(old.document, fresh):
            old.reading.reload()
            self._suggestions.recount()
            self._load_context()
            if old.tree is not self.code_tree:
                old.tree = self.code_tree
                self._suggest()
        else:
            if old and self._is_current():
                queue = self.view.queue
                queue.offset = self.study.documents.offset_now(old.document, queue.offset)
            self._open()

    def _open(self) -> None:
        self._session = None
        if reading := self.view.reading():
            shown = self.view.mask(reading.document)
            self._session = CodingSession(
                reading, shown, self.code_tree, self.view.queue.offset, self._recent
            )
            self._session.is_edited = self.view.is_edited(reading.document.id)
        self._load_context()
        if self._bookmark_timer:
            self._bookmark_timer.stop()
        self._bookmark_timer = self.set_timer(1, self._keep_place)
        self._suggest()

    def _load_context(self) -> None:
        """Load who speaks in the document and, if she has asked, what was said before it."""
        session = self._session
        if session:
            session.speeches = self.view.speeches(session.document)
        if session and self._shows_conversation:
            self._conversation.show(self.view.earlier_turns(session.document.id))
        elif self._conversation.display:
            self._conversation.show([])

    def _keep_place(self) -> None:
        with self.host.notices():
            self.view.keep_place()

    def _suggest(self) -> None:
        if self._session:
            self._suggestions.serve(self._session)

    def draw(self) -> None:
        view, dark = self.view, self.host.dark
        if view.queue.document_id and not self._is_current():
            self._open()
        elif (
            self._session and view.queue.offset != self._session.cursor.offset
        ):  # Moved from elsewhere.
            self._session.cursor.to_sentence(view.queue.offset)
        reading = self._session.reading if self._session else None
        self._queue.follow(reading.state if reading else "")
        self._question.follow(self._queue.loads)
        recent = {
            self.key_of(f"recent_{slot}"): code
            for slot, code in self._recent.slots(self.code_tree).items()
        }
        self._codes.show(self.code_tree, reading, self.code_in_view(), recent)
        if self.has_class("narrow"):
            values = reading.values if reading else {}
            codes = self.code_tree.applicable()
            self._legend.show(legend(codes, values, dark, self.size.width - 2, recent))
        if self._of_no_use != (of_no_use := advice.of_no_use(self._session, view)):
            self._of_no_use, self._bars_drawn_for = of_no_use, None
            self._draw_bars()
        self._empty.display = not reading
        self._text_pane.display = bool(reading and not reading.document.is_picture)
        if self._session:
            self._draw_text(self._session, dark)
        else:
            self._picture_pane.show(None)
            self._empty.show(advice.with_no_documents(self.key_of))

    def _draw_text(self, session: CodingSession, dark: bool) -> None:
        cursor, view = session.cursor, self.view
        view.queue.offset = cursor.offset
        if session.found_for != view.search_line:
            finding.mark_found(self.host, session)
        position = "" if self.has_class("wide") else self._queue.caption
        state = "✓ finished" if session.reading.finished else ""
        parts = (
            self._queue.open_title,
            session.speaking,
            "edited" * session.is_edited,
            position,
            state,
            advice.on_the_filter(view.queue.line, self.key_of),
        )
        self._text_pane.caption = " · ".join(filter(None, parts))
        self._picture_pane.show(session.document, self._text_pane.caption, self.key_of("viewer"))
        highlights = partial(session.highlights, dark=dark)
        self._text_pane.show(
            MarkedText(
                session.document,
                session.shown,
                cursor.span,
                highlights,
                mark_width(marks_of(session.tree)),
            ),
            cursor.offset,
        )
        next_step = advice.at_cursor(session, view, self.key_of, dark)
        self._status.show(
            Text.assemble(session.codings_line(dark, self._status.size.width), "\n", next_step)
        )
        self._first_run.hint = (
            advice.on_first_picture(self.key_of, bool(self.code_tree))
            if session.document.is_picture
            else advice.on_first_run(self.key_of, self.code_tree, view)
        )

    def code_in_view(self) -> Code | None:
        code = self.code_tree.get(
            (self._session and self._session.code_at_cursor) or self._recent.latest_id
        )
        return code or next(iter(self.code_tree.applicable()), None)

    def after_action(self) -> None:
        if self.is_active and self._is_current():
            self.view.queue.offset = self.session.cursor.offset
        super().after_action()

    def _is_current(self) -> bool:
        """Say whether the session is for the document and the round that the coder is at."""
        session = self._session
        return (
            session is not None
            and session.document.id == self.view.queue.document_id
            and session.reading.round.id == self.view.round.id
        )

    def _point(self, start: int, reached: int | None) -> None:
        cursor = self.session.cursor
        if reached is None:
            cursor.to_sentence(start)
        else:
            cursor.to_words(start, reached)
        self.after_action()

    async def other_key(self, key: str) -> None:
        if code := next((code for code in self.code_tree.applicable() if code.key == key), None):
            await self.action_apply(code.id)
            self.after_action()
        elif key in CODE_KEYS and not self.code_tree:
            raise CoderError(advice.with_no_codes(self.key_of))

    async def action_recent(self, slot: int) -> None:
        if not (code := self._recent.slots(self.code_tree).get(slot)):
            raise CoderError(
                "This key is for a code that has none of its own, "
                f"once {self.key_of('find_code')} has applied it."
            )
        await self.action_apply(code.id)

    async def action_apply(self, code_id: int) -> None:
        session, code = self.session, self.code_tree[code_id]
        self._recent.use(code)
        if code.is_group:
            raise CoderError(f"{code.name} is a group. Apply one of the codes under it.")
        if code.is_tag:
            session.reading.toggle(code, session.cursor.span)
            session.mark(None)
            if len(session.reading.taggings) > _CODINGS_TO_LEARN:  # An interview takes hours.
                self._first_run.has_served = True
            self.caught_up()
        else:
            from coder.tui.screens.code.dialogs import ask_value

            await ask_value(self.host, session, code, self._picture_pane)

    def action_move(self, by: int) -> None:
        cursor = self.session.cursor
        before = cursor.span
        cursor.move_sentences(by)
        if cursor.span == before:  # At the body's end, there may be asides still to read.
            self._text_pane.scroll_lines(by)

    def action_extend(self, by: int) -> None:
        self.session.cursor.move_sentences(by, extend=True)

    def action_word(self, by: int, extend: bool = False) -> None:
        self.session.cursor.move_words(by, extend=extend)

    def action_page(self, by: int) -> None:
        turn_page(self.session.cursor, self._text_pane, by, self.after_action)

    def action_words(self) -> None:
        cursor = self.session.cursor
        if cursor.by_word:
            cursor.to_sentence(cursor.offset)
        else:
            cursor.move_words(1)

    async def action_escape(self) -> None:
        if self._session and not self._session.cursor.is_plain:
            self.action_move(0)
        elif self.view.search_line and not self.host.came_from:
            self.view.search_line = ""
        elif self.host.came_from:
            await self.host.action_show(self.host.came_from)
        else:
            self._first_run.has_served = True

    def action_finish(self) -> None:
        reading, codes = self.session.reading, self.code_tree.applicable()
        reading.finish(self.code_tree)
        self._queue.forget()
        self.caught_up()
        lines = []
        unrated = [
            code.name for code in codes if code.takes_value and code.id not in reading.values
        ]
        if unrated and reading.document.kind != Kind.WORDS:
            lines.append(f"Finished. Not rated: {joined(unrated)}.")
        if not self.view.queue.advance():
            self._tell_of_the_end(lines)
        elif lines:
            self.host.tell(*lines, seconds=3)
        self._first_run.has_served = True

    def _tell_of_the_end(self, warnings: list[str]) -> None:
        end = f"That was the last of {count(len(self.view.queue), 'document')}."
        self.host.tell(*warnings, end, advice.after_the_queue(self.view, self.key_of), seconds=3)

    def action_step(self, by: int) -> None:
        self.view.queue.step(by)

    def action_open(self, position: int) -> None:
        self.view.queue.go(self.view.queue[position])

    def action_whole_queue(self) -> None:
        self.view.queue.fill("")

    def action_reopen(self) -> None:
        self.session.reading.reopen()

    def action_conversation(self) -> None:
        if not self._conversation.display:
            self.view.require(Activity.SEEING_CONVERSATIONS)
            if not self.view.earlier_turns(self.session.document.id):
                raise CoderError("This document has no prompt and no earlier turns.")
        self._shows_conversation = not self._conversation.display
        keys = f"{self.key_of('conversation_back')} {self.key_of('conversation_on')}"
        self._conversation.caption = f"Before this reply · {keys} scroll"
        self._load_context()

    def action_earlier(self, by: int) -> None:
        self._conversation.scroll_lines(by * max(self._conversation.height - 1, 1))

    def action_viewer(self) -> None:
        picture = self.study.pictures.of(self.session.document.id)
        self.host.tell(open_in_viewer(self.app, picture), seconds=3)

    def action_set_aside(self) -> None:
        session = self.session
        refuse_if_outdated(self.study.db, session.document)
        left_out = self.study.parts.set_aside(session.document.id, session.cursor.span)
        self.reload()
        if left_out and self.view.may(Activity.SEEING_OTHERS_WORK):
            self.host.tell(f"Now outside the body, and not counted: {count(left_out, 'coding')}.")

    def action_into_body(self) -> None:
        self.view.require(Activity.SEEING_ASIDES)
        session = self.session
        refuse_if_outdated(self.study.db, session.document)
        start, _ = self.study.parts.take_into_body(session.document.id, session.cursor.span)
        self.view.queue.offset = start
        self.reload()

    async def action_find_in_text(self) -> None:
        self.session.document.need_words("Finding")
        await finding.ask_search(self.host, self.session)

    def action_hit(self, direction: int) -> None:
        finding.to_next_hit(self.host, self.session, direction)

    def action_suggestion(self, direction: int) -> None:
        self.view.require_suggestions()
        self.session.to_suggestion(direction)

    def action_accept(self) -> None:
        self.session.reading.accept(self.session.need_suggestion())
        self._suggestions.recount()
        self.caught_up()

    def action_decline(self) -> None:
        self.session.reading.dismiss(self.session.need_suggestion())
        self._suggestions.recount()
        self.caught_up()

    def action_suggestions(self) -> None:
        self._suggestions.toggle()
        self._suggest()

    def action_next_coding(self) -> None:
        self.session.mark_next()

    def action_remove(self) -> None:
        self.session.reading.remove(self.session.need_marked())
        self.caught_up()

    def action_resize(self, start_by: int, end_by: int) -> None:
        self.session.resize_marked(start_by, end_by)
        self.caught_up()

    async def action_quotes(self) -> None:
        if code := self.code_in_view():
            await self.host.visit("quotes", code.id)

    async def action_ask(self, question: str) -> None:
        """Open the dialog that `dialogs.py` has for a question about the open document."""
        from coder.tui.screens.code import dialogs

        await getattr(dialogs, f"ask_{question}")(self.host, self.session)

    async def action_find_code(self) -> None:
        from coder.tui.screens.code.dialogs import ask_code

        await ask_code(self.host, self.session, lambda code: self.action_apply(code.id))

    async def action_definition(self) -> None:
        from coder.tui.screens.code.dialogs import ask_definition

        await ask_definition(self.host, self.code_tree, self.code_in_view())

    async def action_correct(self) -> None:
        from coder.tui.screens.code.correcting import ask_correction

        await ask_correction(self.host, self.session)

    async def action_similar(self) -> None:
        from coder.tui.screens.code.assistance import ask_similar

        await ask_similar(self.host, self.session)

    async def action_order(self) -> None:
        from coder.tui.screens.code.assistance import ask_order

        def put_first(documents: list[int]) -> None:
            self.view.queue.put_first(documents)
            self.reload()

        await ask_order(
            self.host, self.code_in_view(), partial(self.app.call_from_thread, put_first)
        )

    def show_reversed(self, verb: str, action: Action) -> None:
        """Go to where it happened, so that nothing changes out of sight."""
        super().show_reversed(verb, action)
        document_id, offset = self.study.history.document_and_offset(action)
        session = self._session
        if document_id and action.round == self.view.round.uuid:
            if not (session and session.document.id == document_id):
                self.view.queue.go(document_id, offset or 0)
            elif offset is not None:
                session.cursor.to_sentence(offset)


def _is_same(one: Document, other: Document) -> bool:
    return (one.model_dump(), one.asides) == (other.model_dump(), other.asides)
