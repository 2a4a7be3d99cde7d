from typing import Annotated, Literal

import typer

from coder.cli.common import Where, open_study, progress, say


def autocode(
    context: typer.Context,
    method: Annotated[Literal["cues"], typer.Option("--with", help="How to code.")],
    name: Annotated[
        str | None, typer.Option(help="The model coder's name. [default: the method]")
    ] = None,
    where: Where = None,
) -> None:
    """Code every document as a model coder, replacing that coder's earlier readings."""
    with open_study(context) as study:
        from coder.assist import cues

        query = study.documents.where(where or [])
        with progress("Coding", study.documents.count(query)) as advance:
            summary = cues.autocode(study, name or method, query, advance)
        say(summary)
