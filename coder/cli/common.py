"""What the commands share: the global options, and ways to print."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coder.display import aligned, commas, one_line, visible
from coder.errors import CoderError

if TYPE_CHECKING:
    from coder.report.tables.table import Table
    from coder.study import Study
    from coder.study.ratings.scope import Scope

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Only documents with this value. May be repeated."),
]
QueryLine = Annotated[
    str,
    typer.Option(
        "--query", metavar="TEXT", help="Only documents that match, as in 'code:mentorship dragon'."
    ),
]
Codes = Annotated[
    str, typer.Option("--code", metavar="A,B", help="Only these codes, and those under them.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Don't ask first.")]
EndpointOption = Annotated[
    str | None,
    typer.Option(
        "--base-url",
        "--endpoint",
        metavar="URL|NAME",
        help="An OpenAI-compatible address, or a name: ollama, llama.cpp, vllm or one of yours.",
    ),
]
KeyEnv = Annotated[
    str | None, typer.Option(metavar="NAME", help="The variable that holds the endpoint's key.")
]
Concurrency = Annotated[
    int, typer.Option(min=1, max=1024, help="Calls at a time; a local model's batch size.")
]
MaxCalls = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Stop after this many calls, retries too.")
]
By = Annotated[str, typer.Option(metavar="VAR", help="A variable, or several joined by commas.")]
Baseline = Annotated[
    str | None, typer.Option(metavar="VALUE", help="The group that the others are set against.")
]
Within = Annotated[
    str,
    typer.Option(
        metavar="VAR", help="Show the gaps at each of its values, and test if they differ."
    ),
]
Adjust = Annotated[
    str, typer.Option(metavar="VAR", help="Hold these equal. `words` is a document's length.")
]
Whose = Annotated[
    str | None, typer.Option("--coder", metavar="NAME", help="Only this coder's readings.")
]
InRound = Annotated[
    str | None, typer.Option("--round", metavar="NAME", help="Only this round's readings.")
]
Font = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A .ttf or .otf font for clouds, for other scripts."),
]
Reference = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="For the gender probe: your table of the share of women in each group."
    ),
]
Cluster = Annotated[
    str,
    typer.Option(metavar="VAR", help="Documents that share its value are not independent."),
]
Encoding = Annotated[
    str | None, typer.Option(help="The file's encoding, if not UTF-8, UTF-16 or Windows-1252.")
]


@dataclass(frozen=True)
class Globals:
    folder: Path
    name: str

    @property
    def coder(self) -> str:
        """The name that was given or remembered, if any."""
        from coder.settings import remembered

        return self.name.strip() or remembered().get("coder", "")

    @property
    def who(self) -> str:
        from coder.settings import user_name

        return self.name.strip() or user_name()


def open_study(context: typer.Context) -> "Study":
    from coder.study import Study
    from coder.study.store.backups import back_up_daily

    study = Study.open(context.obj.folder, context.obj.who)
    warn(*filter(None, [back_up_daily(study.db, study.root)]))
    return study


def scope_of(
    where: list[str] | None,
    query: str,
    coder: str | None = None,
    round: str | None = None,
    codes: str = "",
) -> "Scope":
    """The scope that a command's options ask for."""
    from coder.study.ratings.scope import Scope

    return Scope.of(where, query, coder, round, commas(codes))


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, yes: bool) -> None:
    """Go on only if the user says so, now or with --yes."""
    if not yes and not (has_terminal() and typer.confirm(visible(question))):
        remedy = "" if has_terminal() else " Add --yes to go ahead."
        raise CoderError(f"Nothing was changed.{remedy}")


def offer_embeddings(yes: bool) -> bool:
    """Fetch the embedding model if she agrees, and say whether it can be used."""
    from coder.text import embeddings

    if embeddings.is_installed() and not embeddings.is_ready():
        if yes or (has_terminal() and typer.confirm(embeddings.ASKING)):
            embeddings.fetch()
        else:
            warn("Embeddings are not used until their model is fetched. --yes fetches it.")
    elif not embeddings.is_installed():
        warn("Embeddings are not used. In coder's folder, run: pip install '.[embeddings]'")
    return embeddings.is_ready()


def say(*lines: str) -> None:
    for line in lines:
        print(visible(line))


def warn(*lines: str) -> None:
    for line in lines:
        print(visible(line), file=sys.stderr)


def say_table(rows: Sequence[Sequence[str]], sides: str = "<>") -> None:
    from coder.report.tables.fitting import fitted

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    say(*aligned(fitted(list(map(list, rows)), width) if width else rows, sides, width))


def say_tables(tables: Sequence["Table"]) -> None:
    for position, table in enumerate(tables):
        if position:
            say("")
        say(one_line(table.title), "")
        if table.finding:
            say(*_wrapped(table.finding), "")
        if len(table.rows) > 1:
            say_table(table.rows, table.sides)
        if table.note:
            say("", *_wrapped(table.note))


def _wrapped(text: str) -> list[str]:
    import textwrap

    width = min(shutil.get_terminal_size().columns, 100)
    return textwrap.wrap(text, width) if sys.stdout.isatty() else [one_line(text)]


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """A bar on standard error, if that is a terminal, and the call that advances it."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda: bar.advance(task)


@contextmanager
def embedding_progress() -> Iterator[Callable[[int, int], None]]:
    """The call that shows how many of how many texts are embedded: a bar or, in a log, lines."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeRemainingColumn())
    is_log, logged_tenths = not sys.stderr.isatty(), set[int]()
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("Embedding", visible=False)

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total, visible=done < total)
        if is_log and done < total and done * 10 // total not in logged_tenths:
            logged_tenths.add(done * 10 // total)
            warn(f"Embedding: {done:,} of {total:,}. If stopped, it goes on from there.")

    with nullcontext() if is_log else bar:
        yield show
