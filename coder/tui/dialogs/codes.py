"""Choosing a code, looking one up, and covering some."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from coder.errors import CoderError
from coder.study.coding.link_view import LinkView
from coder.study.ratings.terms import Term
from coder.study.revising import editing
from coder.study.revising.covering import Covering
from coder.study.store.tables import Code
from coder.tui.dialogs.dialog import Answers, Ask, MaybeAwaitable
from coder.tui.dialogs.form import Field, Form
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.host import Host
from coder.tui.look import badge, definition, literal
from coder.tui.marks import marks_of


def code_options(
    host: Host, codes: Iterable[Code], then: Callable[[Code], MaybeAwaitable]
) -> list[Option]:
    dark, marks = host.dark, marks_of(host.study.codebook.tree())
    return [
        Option(code.name, partial(then, code), badge(code, dark, marks=marks), definition(code))
        for code in codes
    ]


def _may_change_codebook(host: Host) -> bool:
    return not isinstance(host.view, LinkView)


async def pick_or_make(
    host: Host, title: str, options: Sequence[Option], make: Callable[[str], MaybeAwaitable]
) -> None:
    create = ("new code", make) if _may_change_codebook(host) else None
    await host.push_screen(Picker(title, options, create))


async def pick_tag(host: Host, title: str, then: Callable[[Code], MaybeAwaitable]) -> None:
    tags = [code for code in host.study.codebook.tree().applicable() if code.is_tag]
    await host.push_screen(Picker(title, code_options(host, tags, then)))


async def show_definition(host: Host, code: Code) -> None:
    """A code that was made in passing can be given its first definition here."""

    def define(answers: dict[str, str]) -> None:
        editing.revise(host.study, code, definition=answers["definition"])

    def ask() -> MaybeAwaitable:
        return host.push_screen(Form(code.name, [Field("definition", "Definition")], define))

    may_define = not code.definition and _may_change_codebook(host)
    answers: Answers = {"e": ("Write its definition", ask)} if may_define else {}
    await host.push_screen(Ask(code.name, definition(code), answers))


async def ask_cover(
    host: Host, codes: Sequence[Code], done: Callable[[], None] = lambda: None
) -> None:
    covering = Covering(host.study, host.view.coder, codes)
    if not covering.readings:
        raise CoderError(
            "Your finished readings cover these codes already. Other coders cover their own."
        )

    def confirmed() -> None:
        cover(host, codes)
        done()

    answers: Answers = {"y": ("Count them as they are", confirmed), "n": ("No", lambda: None)}
    await host.push_screen(Ask("Cover", literal(covering.question()), answers))


def cover(host: Host, codes: Sequence[Code]) -> None:
    host.tell(Covering(host.study, host.view.coder, codes).apply(), seconds=6)


def count_read_before(host: Host, code: Code) -> int:
    """Count the documents that the coder finished without a code before her."""
    return len(host.view.find(f"{Term('uncovered', code.name)} -status:excluded"))
