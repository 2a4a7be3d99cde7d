"""Dialogs about a document."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.text import Text

from coder.errors import CoderError
from coder.study.coding.activities import Activity
from coder.study.corpus.query import EXCLUDED
from coder.study.corpus.replies import messages_of, settings_of
from coder.study.readings.memos import Cell, Subject
from coder.study.store.tables import Document
from coder.tui.dialogs.dialog import Answers, Ask
from coder.tui.dialogs.form import Field, Form
from coder.tui.dialogs.memo import MemoEditor
from coder.tui.host import Host
from coder.tui.look import literal


async def edit_memo(host: Host, subject: Subject) -> None:
    memos, coder = host.study.memos, host.view.coder
    is_summary = isinstance(subject, Cell)
    title = (
        f"{'Summary of' if is_summary else 'Memo on'} {subject.name if subject else 'the study'}"
    )
    save = partial(memos.write, coder, subject)
    editor = MemoEditor(title, memos.read(coder, subject), save)
    await host.push_screen(editor.set_class(is_summary, "low"))


async def show_about(host: Host, document: Document) -> None:
    host.view.require(Activity.SEEING_VARIABLES)
    variables = {"kind": document.kind} | host.view.variables([document.id])[document.id]
    parts = [("Variables", "\n".join(f"{name}: {value}" for name, value in variables.items()))]
    if source := host.view.provenance(document.id):
        for message in messages_of(source.request):
            parts.append((message["role"].title(), str(message["content"])))
        as_json = partial(json.dumps, ensure_ascii=False)
        parts += [
            ("Request", f"{source.at}\n{as_json(settings_of(source.request))}"),
            ("Raw response", as_json(source.response)),
        ]
    sections = (literal(f"{title}\n", "bold") + literal(body) for title, body in parts)
    await host.push_screen(
        Ask(document.name, Text("\n\n").join(Text.assemble(section) for section in sections))
    )


async def ask_variables(
    host: Host,
    whose: str,
    names: Sequence[str],
    variables: Mapping[str, str],
    store: Callable[[dict[str, str]], None],
) -> None:
    """Edit the variables of a document or a speaker, with those that it has first."""
    fields = [
        Field(name, name, variables.get(name, ""), "Empty it to remove it." * (name in variables))
        for name in sorted(names, key=lambda name: name not in variables)
        if name != EXCLUDED
    ]

    def save(answers: dict[str, str]) -> None:
        name, equals, value = answers.pop("").partition("=")
        if name and not equals:
            raise CoderError("Write a new variable as name=value.")
        store(answers | ({name.strip(): value} if equals else {}))

    new = Field("", "New variable", hint="name=value")
    await host.push_screen(Form(f"Variables of {whose}", [*fields, new], save))


async def confirm_erasing(
    host: Host,
    verb: str,
    message: str,
    erase: Callable[[], list[str]],
    instead: Answers | None = None,
) -> None:
    host.view.require(Activity.ERASING)

    async def go() -> None:
        await host.push_screen(Ask(verb, literal("\n".join(erase()))))

    answers: Answers = {
        "Y": (f"{verb} it (a capital Y)", go),
        "n": ("Leave it", lambda: None),
        **(instead or {}),
    }
    await host.push_screen(Ask(verb, literal(f"{message} This can't be undone."), answers))
