"""`coder autocode --with llm`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from coder.cli.autocode.job import AutocodeJob, Blind, LearnFrom, ModelName
from coder.cli.common import (
    Concurrency,
    EndpointOption,
    KeyEnv,
    MaxCalls,
    confirm,
    progress,
    say,
    say_json,
    warn,
)
from coder.display import count
from coder.errors import CoderError

if TYPE_CHECKING:
    from coder.assist.llm_coder import LlmRun
    from coder.llm.runner import Runner


@dataclass(frozen=True)
class LlmOptions:
    model: ModelName = None
    endpoint: EndpointOption = None
    key_env: KeyEnv = None
    concurrency: Concurrency = 8
    max_calls: MaxCalls = None
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The longest answer.")] = None
    temperature: Annotated[
        float | None, typer.Option(help="A language model's. [default: the server's]")
    ] = None
    examples: Annotated[
        int, typer.Option(min=0, help="Show a language model this many coded documents.")
    ] = 0
    source: LearnFrom = None
    repeats: Annotated[
        int, typer.Option(min=1, max=100, help="Ask this often, for its agreement with itself.")
    ] = 1
    blind: Blind = True
    structured: Annotated[
        bool, typer.Option(help="Hold a language model to a JSON schema, if its server can.")
    ] = True
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what a language model would be sent.")
    ] = False

    def __post_init__(self) -> None:
        if not self.model:
            raise typer.BadParameter("name the language model.", param_hint="--model")


def run(job: AutocodeJob, options: LlmOptions) -> None:
    import asyncio

    from coder.assist.llm_coder import LlmRun
    from coder.assist.llm_setup import LlmSettings
    from coder.llm import LOCAL
    from coder.llm.models import open_model
    from coder.llm.runner import Runner

    assert options.model
    settings = LlmSettings(
        options.model,
        options.temperature,
        options.examples,
        options.source,
        options.blind,
        options.structured,
        options.repeats,
        job.twins,
        options.max_tokens,
    )
    work = LlmRun.plan(job.study, job.coder_name, settings, job.query, job.code_names)
    model = open_model(options.model, options.endpoint, options.key_env)
    if options.dry_run:
        prompts, summary = list(work.prompts()), work.what_is_sent(model.destination)
        if job.as_json:
            say_json({"prompts": prompts, "summary": summary})
        else:
            say("\n\n".join([*prompts, summary]))
        return
    if work.steps:
        warn(work.what_is_sent(model.destination))
        confirm("Send them?", job.yes or options.model.startswith(LOCAL))
    elif work.setup.notes:
        warn(" ".join(work.setup.notes))
    runner = Runner(options.concurrency, options.max_calls, warn)
    try:
        with progress("Coding", work.steps) as advance:
            asyncio.run(work.complete(model, runner, advance))
    finally:
        _say_outcome(job, work, runner)
    _report_failures(work, runner)


def _say_outcome(job: AutocodeJob, work: "LlmRun", runner: "Runner") -> None:
    from coder.analysis.agreement.in_study import measure
    from coder.cli.agreement import say_agreement
    from coder.study.ratings.shared import beside_repeats

    repeated = beside_repeats(job.study, work.name) if work.settings.repeats > 1 else None
    with_itself = measure(job.study, repeated) if repeated else None
    if job.as_json:
        say_json(
            {
                "read": work.read,
                "unread": work.unread,
                "calls": runner.calls,
                "invalid": work.invalid,
                "cut": work.cut,
                "served_models": sorted(work.served_models),
                "examples": [example.document.name for example in work.setup.examples],
                "self_agreement": with_itself.as_json() if with_itself else None,
            }
        )
        return
    say(work.summary(), runner.spending())
    if with_itself:
        say("")
        say_agreement(with_itself)


def _report_failures(work: "LlmRun", runner: "Runner") -> None:
    if problem := work.invalid_answers():
        if not (work.read or work.swap_tested or runner.failures):
            raise CoderError(problem)
        warn(problem)
    if runner.failures:
        raise CoderError(f"{count(len(runner.failures), 'call')} failed. {runner.failures[-1]}")
