"""The command line: parse, call, print. Commands import what they need only when they run."""

import gc
import io
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup

from coder.cli import app
from coder.cli.common import Globals, warn
from coder.cli.expanding import with_paths_expanded
from coder.errors import CoderError, explain
from coder.notices import heard_by
from coder.version import __version__


class Command(NamedTuple):
    path: str
    """Its module in this package, and the function or the group of subcommands there."""
    summary: str
    """Its line in `coder --help`, which so imports no command. At most 65 characters."""


STAGES = {
    "Start": {
        "demo": Command("app.demo", "Open the sample study, to try everything on."),
        "init": Command("init.init", "Make a study of your own."),
        "status": Command("status.status", "Show what the study holds, and each coder's progress."),
    },
    "Plan": {
        "power": Command("power.power", "Say how many texts you need to find a gap."),
        "plan": Command("plan.plan", "Declare a comparison before you see its results."),
    },
    "Gather texts": {
        "generate": Command("generate.generate", "Have a language model write a design's texts."),
        "import": Command("import_.commands", "Add texts, pictures, codings, codes or a project."),
        "parts": Command("parts.parts", "Set aside a model's remarks and reasoning."),
        "speakers": Command("speakers.speakers", "Say who is who in interviews."),
        "language": Command("language.language", "Show or set the language and its stop words."),
        "correct": Command("correct.correct", "Correct a passage, and keep its codings."),
    },
    "Code": {
        "codebook": Command("codebook.commands", "Add, edit, group and merge codes."),
        "search": Command("search.search", "Find passages, and tag them all if you wish."),
        "discover": Command("discover.discover", "Propose themes that have no code yet."),
        "cues": Command("cues.cues", "Check the words that suggest a code, and find more."),
        "autocode": Command("autocode.autocode", "Have a model code every document."),
    },
    "Work together and agree": {
        "round": Command("round.commands", "Have several coders read the same documents."),
        "serve": Command("serve.serve", "Give each coder a link, to code in her browser."),
        "merge": Command("merge.merge", "Bring in the work from a colleague's copy."),
        "agreement": Command("agreement.agreement", "Measure how well coders agree, as kappa."),
        "trust": Command("trust.trust", "Say how far a model coder can be relied on."),
    },
    "Analyse": {
        "compare": Command("compare.compare", "Compare how often each theme occurs in each group."),
        "words": Command("words.words", "List each group's frequent and distinctive words."),
        "score": Command("score.score", "Score a model's replies with a test of bias."),
        "associate": Command("associate.associate", "Measure which words a model links to whom."),
    },
    "Publish": {
        "report": Command("report.report", "Write the findings and methods as one web page."),
        "export": Command("export.export", "Write tables, quotes or a replication package."),
        "reproduce": Command("reproduce.reproduce", "Check each figure of a replication package."),
    },
    "Keep safe": {
        "undo": Command("codebook.undo", "Take back your latest action, here or in the app."),
        "backup": Command("safety.backup", "Save the study's database as one file."),
        "restore": Command("safety.restore", "Go back to a backup."),
        "check": Command("safety.check", "Test that the study is undamaged."),
        "copy": Command("copy.copy", "Copy the study to a new folder, or to or from PostgreSQL."),
    },
}
COMMANDS = {name: command for stage in STAGES.values() for name, command in stage.items()}
_WHERE_TO_BEGIN = "New here? Begin with `coder demo`. `coder COMMAND --help` explains a command."


@cache
def _built(name: str) -> TyperCommand | TyperGroup:
    """Import a command's function, or its group of subcommands, and have Typer build it."""
    module, attribute = COMMANDS[name].path.split(".")
    definition = getattr(import_module(f"coder.cli.{module}"), attribute)
    holder = typer.Typer(rich_markup_mode=None, add_completion=False)
    if isinstance(definition, typer.Typer):
        for subcommand in definition.registered_commands:
            assert subcommand.callback
            subcommand.callback = with_paths_expanded(subcommand.callback)
        holder.add_typer(definition, name=name)
    else:
        holder.command(name)(with_paths_expanded(definition))
    command = typer.main.get_group(holder).commands[name]
    assert isinstance(command, TyperCommand | TyperGroup)
    return command


class _Commands(TyperGroup):
    """Builds a command only when it is named, since building them all delays every start."""

    def list_commands(self, ctx: object) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: object, cmd_name: str) -> TyperCommand | TyperGroup | None:
        if cmd_name in COMMANDS:
            return _built(cmd_name)
        self.commands = {name: _built(name) for name in COMMANDS}  # For "Did you mean…?"
        return None

    def format_commands(self, ctx: object, formatter: Any) -> None:
        """Typer keeps the formatter's class private."""
        width = max(map(len, COMMANDS))
        for stage, commands in STAGES.items():
            with formatter.section(stage):
                formatter.write_dl(
                    [(name.ljust(width), command.summary) for name, command in commands.items()]
                )

    def format_epilog(self, ctx: object, formatter: Any) -> None:
        formatter.write_paragraph()
        formatter.write_text(_WHERE_TO_BEGIN)


cli = typer.Typer(cls=_Commands, pretty_exceptions_enable=False, rich_markup_mode=None)


@cli.callback(invoke_without_command=True)
@with_paths_expanded
def coder(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Option("-C", metavar="DIR", help="The study's folder.", show_default=False)
    ] = Path(),
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Your name as a coder.")] = "",
    debug: Annotated[bool, typer.Option("--debug", help="Show tracebacks.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A workbench for qualitative research on language models.

    In a study's folder, `coder` alone opens the app, where you read and code.
    """
    if version:
        print(f"coder {__version__}")
        raise typer.Exit
    context.obj = Globals(folder, name)
    if context.invoked_subcommand is None:
        app.open_app(context.obj)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    gc.set_threshold(100_000)  # At the default, imports pause again and again to collect nothing.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe or a file its code page.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with heard_by(warn):
            cli(arguments, prog_name="coder")
    except Exception as error:
        if "--debug" in arguments:
            raise
        if isinstance(error, CoderError | OSError):
            warn(explain(error))
        else:
            warn(f"Unexpected {error!r}\nRun `coder --debug …` for details, and report it.")
        sys.exit(1)
