"""The coding screen's dialogs."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.widget import Widget

from coder.display import count
from coder.errors import CoderError
from coder.study.codebook.tree import CodeTree
from coder.study.coding.activities import Activity
from coder.study.revising import editing
from coder.study.safety import erasing
from coder.study.store.tables import Code, Document, Origin
from coder.text import Span
from coder.tui.dialogs import codes, documents
from coder.tui.dialogs.dialog import Answers, Ask, MaybeAwaitable
from coder.tui.dialogs.form import Field, Form
from coder.tui.dialogs.memo import MemoEditor
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.host import Host
from coder.tui.look import definition, line
from coder.tui.marks import marks_of
from coder.tui.screens.code.session import CodingSession

_DIGITS = "1234567890"
_BOX_COLUMNS, _BOX_LINES = 4, 3
"""What a dialog's border and padding take."""
_ROOM_FOR_RULES = 36
"""On a screen with fewer lines, a code's rules would hide most of the document."""


async def ask_value(host: Host, session: CodingSession, code: Code, picture: Widget) -> None:
    """Offer a choice's or a scale's values, with one key each if there are few enough.

    She rates what she sees, so the box is low and short, and a picture shrinks to fit above it.
    """
    reading = session.reading
    current, suggested = reading.values.get(code.id), session.suggested_values.get(code.id)

    def option_for(level: str) -> Option:
        label = level + ("  ✓" if level == current else "")
        if level == suggested:
            rate = partial(reading.rate, code, level, Origin.SUGGESTION)
            return Option(f"{label}  ? suggested", rate)
        return Option(label, partial(reading.rate, code, level, Origin.MANUAL))

    options = [option_for(level) for level in code.levels]
    clear = Option("no value", partial(reading.rate, code, ""))
    if len(options) > len(_DIGITS):
        await host.push_screen(Picker(code.name, [*options, clear] if current else options))
        return
    keys = code.levels if set(code.levels) <= set(_DIGITS) else _DIGITS
    by_key = dict(zip(keys, options, strict=False)) | ({"backspace": clear} if current else {})
    answers = {key: (option.name, option.choose) for key, option in by_key.items()}
    ask = partial(_ask_below, host, picture, code.name)
    in_full = partial(ask, definition(code), answers)
    if picture.screen.size.height >= _ROOM_FOR_RULES:
        await in_full()
    else:
        rules = {host.keymap.key_of("definition"): ("its rules and examples", in_full)}
        await ask(line(code.definition.strip()), {**answers, **rules})


async def _ask_below(host: Host, picture: Widget, title: str, text: Text, answers: Answers) -> None:
    if picture.display:
        width, height = picture.screen.size
        lines = len(text.wrap(picture.app.console, width - _BOX_COLUMNS)) + len(answers)
        picture.styles.max_height = max(height - picture.region.y - lines - _BOX_LINES, 1)
    await host.push_screen(Ask(title, text, answers).add_class("low"))


async def ask_code(
    host: Host, session: CodingSession, apply: Callable[[Code], MaybeAwaitable]
) -> None:
    options = codes.code_options(host, session.recent.first(session.tree.applicable()), apply)
    await codes.pick_or_make(host, "Code", options, partial(_tag_new, host, session))


async def ask_definition(host: Host, tree: CodeTree, in_view: Code | None) -> None:
    ordered = sorted(tree.active(), key=lambda code: code is not in_view)
    options = codes.code_options(host, ordered, partial(codes.show_definition, host))
    await host.push_screen(Picker("Look up", options))


async def ask_new_code(host: Host, session: CodingSession) -> None:
    words = " ".join(session.selected.split()[:8]).strip('.,;:!?"“”').lower()
    fields = [Field("name", "Name", words), Field("definition", "Definition", hint="Optional.")]
    await host.push_screen(
        Form("New code", fields, lambda answers: _tag_new(host, session, **answers))
    )


def _tag_new(host: Host, session: CodingSession, name: str, definition: str = "") -> None:
    code = session.reading.tag_new(session.cursor.span, name, definition=definition)
    _tell_of_new(host, session, code)


def _tell_of_new(host: Host, session: CodingSession, code: Code) -> None:
    session.recent.use(code)
    tree = host.study.codebook.tree()
    slots = {lent.id: slot for slot, lent in session.recent.slots(tree).items()}
    if code.key:
        lines = [f"Made {code.name}, with the key {code.key}."]
    else:
        key = host.keymap.key_of(f"recent_{slots[code.id]}")
        lines = [f"Made {code.name}, marked {marks_of(tree)[code.id]}. For now, its key is {key}"]
    if earlier := codes.count_read_before(host, code):
        where = f"{host.keymap.key_of('reread')} on the Codebook screen"
        cover = f"{host.keymap.key_of('cover')} there counts them as they are"
        lines.append(f"You finished {earlier} before it: {where} queues them, and {cover}.")
    host.tell(*lines, seconds=6)


async def ask_recode(host: Host, session: CodingSession) -> None:
    marked = session.need_marked()

    def recode(code: Code) -> None:
        session.reading.recode(marked, code)
        session.recent.use(code)

    def recode_as_new(name: str) -> None:
        _tell_of_new(host, session, session.reading.recode_as_new(marked, name))

    tags = [code for code in session.tree.applicable() if code.is_tag]
    options = codes.code_options(host, tags, recode)
    await codes.pick_or_make(host, "Recode as", options, recode_as_new)


async def ask_subject(host: Host, session: CodingSession) -> None:
    """Offer the subjects used so far, then the words that look like names."""
    marked = session.need_marked()
    name_subject = partial(session.reading.name_subject, marked)
    counts = Counter(re.findall(r"\w{2,}", session.shown.text))
    names = [
        word
        for word, count in counts.most_common()
        if count > 1 and word.istitle() and word.lower() not in counts
    ]
    used = [tagging.subject for tagging in session.reading.taggings if tagging.subject]
    subjects = dict.fromkeys(used + names[:30])
    options = [Option(subject, partial(name_subject, subject)) for subject in subjects]
    if marked.subject:
        options.append(Option("(nobody)", partial(name_subject, "")))
    await host.push_screen(Picker("Whom does it describe?", options, ("subject", name_subject)))


async def ask_memo(host: Host, session: CodingSession) -> None:
    if marked := session.marked:
        save = partial(session.reading.write_memo, marked)
        title = f"Memo on this coding of {session.tree[marked.code_id].name}"
        await host.push_screen(MemoEditor(title, marked.memo, save).add_class("low"))
    else:
        await ask_document_memo(host, session)


async def ask_document_memo(host: Host, session: CodingSession) -> None:
    await documents.edit_memo(host, session.document)


async def ask_example(host: Host, session: CodingSession) -> None:
    marked, document = session.need_marked(), session.document
    code = session.tree[marked.code_id]
    editing.quote(host.study, code, "examples", document.text[slice(*marked.span)], document)
    host.tell(f"Added to the examples of {code.name}.")


async def ask_cue(host: Host, session: CodingSession) -> None:
    session.document.need_words("A cue")
    words, document = session.selected.lower(), session.document
    add = partial(editing.quote, host.study, field="cues", passage=words, source=document)
    await codes.pick_tag(host, f"Make “{words[:40]}” a cue of", add)


async def ask_about(host: Host, session: CodingSession) -> None:
    await documents.show_about(host, session.document)


async def ask_redact(host: Host, session: CodingSession) -> None:
    document, span = session.document, session.cursor.span
    document.need_words("Redacting")
    in_asides = partial(_ask_words_to_redact, host, document)
    if passage := document.text[slice(*span)]:
        instead = {"f": (f"Redact words in {_asides_named(document)} instead", in_asides)}
        warning = f"“{passage[:300]}” will be blacked out, and this document's history cleared."
        redact = partial(erasing.redact, host.study, document, span)
        await documents.confirm_erasing(
            host, "Redact", warning, redact, instead if document.asides else None
        )
    elif document.asides:
        await in_asides()
    else:
        raise CoderError("Select the passage first.")


async def _ask_words_to_redact(host: Host, document: Document) -> None:
    """The cursor skips the asides, so words there are typed."""
    host.view.require(Activity.ERASING)
    spans: list[Span] = []

    def find(answers: dict[str, str]) -> None:
        spans.extend(erasing.occurrences_in_asides(document, answers["words"]))
        if not spans:
            raise CoderError(f"Those words are not in {_asides_named(document)}.")

    async def confirm() -> None:
        if spans:
            warning = (
                f"“{document.text[slice(*spans[0])][:300]}” will be blacked out "
                f"{count(len(spans), 'time')}, and this document's history cleared."
            )
            redact = partial(erasing.redact_each, host.study, document, spans)
            await documents.confirm_erasing(host, "Redact", warning, redact)

    fields = [Field("words", "Words")]
    await host.push_screen(Form(f"Redact in {_asides_named(document)}", fields, find, confirm))


def _asides_named(document: Document) -> str:
    is_reply = document.asides == document.remarks
    return "the frame or reasoning" if is_reply else "the labels or dimmed turns"
