"""Remake `docs/reference.md` from each command's --help and from the app's table of actions."""

from pathlib import Path

import typer

from coder.cli import STAGES, cli
from coder.tui.actions import ACTIONS


def context_of(command, name, parent=None):
    return typer.Context(command, parent, name, terminal_width=96, max_content_width=96)


def help_of(context):
    return f"```text\n{context.command.get_help(context)}\n```"


def helps(name, parent):
    """A command's help, and then that of each of its subcommands."""
    command = parent.command.get_command(parent, name)
    context = context_of(command, name, parent)
    yield f"### {context.command_path}\n\n{help_of(context)}"
    for child in command.list_commands(context) if hasattr(command, "commands") else ():
        yield from helps(child, context)


def reference():
    coder = context_of(typer.main.get_command(cli), "coder")
    parts = ["# Reference", "`make docs` writes this page from the program."]
    parts += ["## Commands", help_of(coder)]
    for stage, names in STAGES.items():
        parts += [f"## {stage}", *(part for name in names for part in helps(name, coder))]
    parts.append("## Keys")
    for group, actions in ACTIONS.items():
        rows = (
            f"| {' '.join(f'`{key}`' for key in a.keys.split())} | {a.help} | `{a.name}` |"
            for a in actions
        )
        parts.append(
            "\n".join(
                [f"### {group.title()}\n", "| keys | does | name |", "| --- | --- | --- |", *rows]
            )
        )
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "reference.md").write_text(reference(), "utf-8")
