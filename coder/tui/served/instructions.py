"""What a coder reads on her first visit, and again as the help."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.text import Text

from coder.tui.actions import KeyAction
from coder.tui.dialogs.help import key_table
from coder.tui.host import Host
from coder.tui.look import badge, definition, literal
from coder.tui.marks import marks_of


def instructions(host: Host, more_keys: Iterable[KeyAction]) -> Group:
    key = host.keymap.key_of
    five_keys = [
        (f"{key('next_sentence')} or ↓", "Next sentence. You can also click on one."),
        (f"{key('previous_sentence')} or ↑", "Previous sentence"),
        ("a code's key", "Tag the sentence with that code, or take the tag off again"),
        (key("finish"), "Finish this document and open the next. Only finished ones count."),
        (key("undo"), "Undo"),
    ]
    saving = (
        "Each key is saved at once, and your link brings you back to your place.\n"
        f"Press escape to begin. {key('help')} shows this again, and the other keys."
    )
    tree = host.study.codebook.tree()
    sections: list[RenderableType] = [
        key_table(five_keys),
        literal(saving),
        literal(host.study.codebook.instructions()),
        *(
            Text.assemble(badge(code, host.dark, marks=marks_of(tree)), "\n", definition(code))
            for code in tree.active()
        ),
        key_table((action.keys, action.help) for action in more_keys),
    ]
    return Group(*(part for section in sections if section for part in (section, Text())))
