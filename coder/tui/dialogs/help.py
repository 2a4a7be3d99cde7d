"""The help and the palette, both made from the table of actions."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from coder.study.readings.rounds import MAIN
from coder.tui.actions import KeyAction
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.host import Host
from coder.tui.look import cell, line, literal

_HERE, _SCREENS, _EVERYWHERE = "On this screen", "Other screens", "Everywhere"


def _row(action: KeyAction) -> Text:
    return cell(action.keys, 17, "bold") + line(f" {action.help}")


def key_table(rows: Iterable[Sequence[str]]) -> Table:
    """Each row has keys, what they do and perhaps a name. A long one wraps in its own column."""
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(style="bold", width=len("L shift+right"))
    table.add_column(ratio=1)
    table.add_column(style="dim", justify="right")
    for row in rows:
        table.add_row(*map(line, row))
    return table


def _section_of(action: KeyAction, everywhere: Sequence[KeyAction]) -> str:
    if action not in everywhere:
        return _HERE
    opens_a_screen = action.call.startswith(("turn", "visit", "app.show"))
    return _SCREENS if opens_a_screen or action.name == "search_passages" else _EVERYWHERE


async def show_help(
    host: Host, purpose: str, actions: Sequence[KeyAction], code_keys_do: str
) -> None:
    parts: list[RenderableType] = [literal(f"{purpose}\n")] if purpose else []
    sections: dict[str, list[Sequence[str]]] = {_HERE: [], _SCREENS: [], _EVERYWHERE: []}
    if code_keys_do:
        effect = f"{code_keys_do.capitalize()}, or take the tag off again"
        sections[_HERE].append(("a code's key", effect))
        if host.view.round.name != MAIN and (instructions := host.study.codebook.instructions()):
            parts.append(literal(f"{instructions}\n"))
    for action in actions:
        section = _section_of(action, host.keymap.groups["everywhere"])
        sections[section].append((action.keys, action.help, action.name))
    for title, rows in sections.items():
        parts += [line(title, "bold underline"), key_table(rows), Text()]
    parts.append(line("To change a key, use the name on its right in settings.toml.", "dim"))
    await host.push_screen(Ask("Help", Group(*parts)))


async def show_palette(
    host: Host,
    actions: Sequence[KeyAction],
    other_tabs: Sequence[str],
    perform_on: Callable[[str | None, KeyAction], Awaitable[None]],
) -> None:
    """Offer this screen's actions, and then those of the other tabs."""
    options = [
        Option(action.help, partial(perform_on, None, action), _row(action)) for action in actions
    ]
    for tab in other_tabs:
        for action in host.keymap.groups[tab]:
            named = action._replace(help=f"{tab.title()}: {action.help}", keys="")
            options.append(Option(named.help, partial(perform_on, tab, action), _row(named)))
    await host.push_screen(Picker("Actions", options))
