"""Fields to fill in. A refusal is shown in the form, so that nothing typed is lost."""

from collections.abc import Callable, Sequence
from textwrap import shorten
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Static, TextArea

from coder.display import one_line, visible
from coder.errors import CoderError, explain
from coder.study.store.database import Busy
from coder.tui.dialogs.dialog import Dialog, MaybeAwaitable, settled
from coder.tui.look import line, literal
from coder.tui.widgets.label import Label

_PLACEHOLDER_WIDTH = 52


class Field(NamedTuple):
    name: str
    label: str
    value: str = ""
    hint: str = ""
    lines: bool = False
    choices: Sequence[str] = ()


class _Choice(Static, can_focus=True):
    def __init__(self, field: Field) -> None:
        super().__init__()
        self._choices, self.value = list(field.choices), field.value or field.choices[0]
        self.turn(0)

    def turn(self, by: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + by) % len(self._choices)]
        self.update(line(f"‹ {self.value} ›"))

    def on_click(self) -> None:
        self.turn(1)


def _editor(field: Field) -> Input | TextArea | _Choice:
    if field.choices:
        return _Choice(field)
    if field.lines:
        return TextArea(visible(field.value), compact=True, highlight_cursor_line=False)
    return Input(one_line(field.value), compact=True, select_on_focus=False)


class Form(Dialog):
    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[dict[str, str]], MaybeAwaitable],
        after: Callable[[], MaybeAwaitable] = lambda: None,
        about: Text | None = None,
    ) -> None:
        """`submit` runs while the form is open, and `after` once it has closed either way."""
        done = "enter or ctrl+s" if any(field.lines for field in fields) else "enter"
        super().__init__(title, f"{'tab next · ' * (len(fields) > 1)}{done} confirms · esc cancels")
        self._fields, self._submit, self._after = fields, submit, after
        self._editors = [_editor(field) for field in fields]
        self._hint, self._about = Label(id="help"), about

    def body(self) -> ComposeResult:
        width = min(max(len(field.label) for field in self._fields) + 2, 26)
        with VerticalScroll(can_focus=False):
            if self._about:
                yield Static(self._about, id="about")
            for field, editor in zip(self._fields, self._editors, strict=True):
                label = Static(line(field.label))
                label.styles.width = width
                yield Horizontal(label, editor, classes="field")
        yield self._hint

    def on_mount(self) -> None:
        self._enter(0)

    def _enter(self, position: int) -> None:
        position %= len(self._fields)
        editor = self._editors[position]
        self.set_focus(editor)
        if isinstance(editor, Input):
            editor.select_all()
        self._show_hints(position)

    def _show_hints(self, position: int) -> None:
        """Her field's hint is below the form. Each other field, while empty, holds its own."""
        for field, editor in zip(self._fields, self._editors, strict=True):
            hint = shorten(one_line(field.hint), _PLACEHOLDER_WIDTH, placeholder="…")
            hint = "" if editor is self._editors[position] else hint
            if isinstance(editor, Input):
                editor.placeholder = hint
            elif isinstance(editor, TextArea):
                editor.placeholder = Content(hint)
        field = self._fields[position]
        self._hint.show(literal(field.hint + (" ←/→ changes it." if field.choices else ""), "dim"))

    def _answers(self) -> dict[str, str]:
        answers = {}
        for field, editor in zip(self._fields, self._editors, strict=True):
            typed = editor.text if isinstance(editor, TextArea) else editor.value
            untouched = typed in (visible(field.value), one_line(field.value))
            answers[field.name] = field.value if untouched and field.value else typed.strip()
        return answers

    async def take_key(self, key: str) -> None:
        editor = self.focused
        position = next((i for i, candidate in enumerate(self._editors) if candidate is editor), 0)
        in_lines = isinstance(editor, TextArea)
        steps = {"tab": 1, "shift+tab": -1} | ({} if in_lines else {"down": 1, "up": -1})
        if key == "escape":
            await self.close(self._after)
        elif key == "ctrl+s" or (key == "enter" and not in_lines):
            try:
                await settled(self._submit(self._answers()))
            except Busy:
                raise
            except (CoderError, OSError) as error:
                self._hint.show(literal(explain(error), "bold"))
            else:
                await self.close(self._after)
        elif key in steps:
            self._enter(position + steps[key])
        elif isinstance(editor, _Choice):
            editor.turn({"left": -1, "right": 1, "space": 1}.get(key, 0))
        else:
            await super().take_key(key)


def whole_number(answers: dict[str, str], name: str, least: int = 1) -> int:
    if not answers[name].isdecimal() or int(answers[name]) < least:
        raise CoderError(f"{name.capitalize()} must be a whole number from {least}.")
    return int(answers[name])
