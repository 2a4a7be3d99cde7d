from pathlib import Path
from typing import Annotated, Literal

import typer

from coder.cli.common import Encoding, open_study, say

commands = typer.Typer(
    help="Add texts, codings or codes. A refused import changes nothing.", no_args_is_help=True
)


@commands.command()
def texts(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="CSV, Excel, JSONL, .txt or .md files, or folders."),
    ],
    text: Annotated[str, typer.Option(metavar="COL", help="The column of texts.")] = "text",
    id: Annotated[
        str | None, typer.Option(metavar="COL", help="The column of names. [default: id]")
    ] = None,
    kind: Annotated[
        Literal["story", "words", "answer", "text"] | None,
        typer.Option(help="With `words`, each item of a list is a unit."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Add documents. A table's other columns become variables."""
    from coder.exchange.texts import TextSource, import_texts

    with open_study(context) as study:
        say(*import_texts(study, TextSource(paths, text, id, kind, encoding)))


@commands.command()
def codings(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A table with document, coder and code.")],
    encoding: Encoding = None,
) -> None:
    """Add readings, with any coders and codes that are new."""
    from coder.exchange.codings_in import import_codings

    with open_study(context) as study:
        say(*import_codings(study, file, encoding))


@commands.command()
def codebook(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="A YAML file, or a bundled codebook's name.")],
) -> None:
    """Add codes, or update them by name. None is deleted."""
    from coder.exchange.codebook import import_codebook
    from coder.exchange.files import find_named

    with open_study(context) as study:
        say(*import_codebook(study, find_named(file, "codebooks", study.root)))
