from typing import Annotated

import typer

from coder.cli.common import open_study, progress, say, warn
from coder.display import count
from coder.errors import CoderError


def generate(
    context: typer.Context,
    design: Annotated[str, typer.Argument(help="A bundled design's name, or a YAML file.")],
    model: Annotated[
        list[str],
        typer.Option(help="The endpoint's name for it, or local:NAME. May be repeated."),
    ],
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint.")
    ] = None,
    key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The variable that holds its key.")
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Trials per condition, in place of the design's.")
    ] = None,
    concurrency: Annotated[
        int, typer.Option(min=1, max=1024, help="Calls at a time; a local model's batch size.")
    ] = 8,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the prompts and call nothing.")
    ] = False,
) -> None:
    """Run a design. Running it again does only the missing trials."""
    import asyncio

    from coder.generation.design import load_design
    from coder.generation.run import Run

    with open_study(context) as study:
        run = Run.plan(study, load_design(design, study.root), model, repeats)
        if dry_run:
            return say(*run.prompts(), "", f"{count(run.missing, 'call')} to make.")
        if not run.missing:
            return say("Nothing to do: the study has every trial. --repeats adds more.")

        from coder.llm.models import open_model

        models = [open_model(name, base_url, key_env) for name in dict.fromkeys(model)]
        warn(f"Making {count(run.missing, 'call')}. Each reply is stored as it arrives.")
        try:
            with progress("Generating", run.missing) as advance:
                asyncio.run(run.complete(models, concurrency, lambda _: advance()))
        finally:
            if run.statuses:
                say(run.summary())
                warn(*run.warnings())
        if run.failures:
            raise CoderError(f"{count(len(run.failures), 'call')} failed. {run.failures[-1]}")
        return None
