"""What a reviewer must be told of a language-model coder. Each claim is read from its records."""

from collections.abc import Iterator
from typing import NamedTuple

from coder.analysis.agreement.in_study import measure
from coder.display import count, decimal, joined
from coder.report.tables.agreement import NAMES, kappa_key
from coder.report.tables.table import interval
from coder.study import Study
from coder.study.ratings.shared import beside_repeats
from coder.study.readings.instruments import Instrument, instruments_of, mixing_notes
from coder.study.store.tables import Coder


class LanguageModelUsed(NamedTuple):
    name: str
    model: str
    about: str
    prompts: dict[str, str]
    """As they were sent, by version."""


def language_models(study: Study) -> list[LanguageModelUsed]:
    return [
        LanguageModelUsed(
            coder.name,
            coder.model,
            " ".join([*described(study, coder), *_calls(study, coder)]),
            {used.prompt: study.calls.instructions(used.prompt) for used in instruments_of(coder)},
        )
        for coder in study.coders.all()
        if coder.model and not coder.repeat_of
    ]


def described(study: Study, coder: Coder) -> Iterator[str]:
    """Sentences for a methods paragraph. There are none unless it asks a language model."""
    if not coder.model:
        return
    if coder.repeat_of:
        yield f"{coder.name} was {coder.repeat_of} asked again, with other seeds."
        return
    served = study.calls.served_models(coder)
    answered = f" (served as {joined(served)})" if set(served) - {coder.model} else ""
    yield f"The coder {coder.name} was the language model {coder.model}{answered}."
    instruments = instruments_of(coder)
    if not instruments or instruments[0].follows_unrecorded:
        some = "its earlier readings" if instruments else "its readings"
        yield f"The prompt, settings and codebook behind {some} are not on record."
    yield from mixing_notes(coder)
    for instrument in instruments:
        yield _how_asked(study, instrument)
    for instrument in {
        tuple(used.examples): used for used in instruments if used.examples
    }.values():
        whose = study.coders.find(instrument.examples_from)
        yield (
            f"It was shown {count(len(instrument.examples), 'document')} as coded by "
            f"{whose.label if whose else 'people'}, and neither coded nor was tested on those."
        )
    yield from _repeats(study, coder)


def _how_asked(study: Study, instrument: Instrument) -> str:
    names = [code.name for code in study.codebook.tree() if code.uuid in instrument.codes]
    texts = "the texts as they are"
    if instrument.is_blind:
        texts = "texts whose names, gendered words, origins and factor values were neutralised"
        texts += f", except for {joined(instrument.needs)}" if instrument.needs else ""
    return (
        f"For {joined(names, 4) or 'codes since removed'}, it had the prompt {instrument.prompt}, "
        f"from codebook version {instrument.codebook}, at {instrument.temperature_used}, "
        f"{'with' if instrument.is_structured else 'without'} structured output, and saw {texts}."
    )


def _repeats(study: Study, coder: Coder) -> Iterator[str]:
    if not (shared := beside_repeats(study, coder.name)):
        return
    table = measure(study, shared).table
    asked = f"Asked up to {len(table.coders)} times about {count(table.documents, 'document')}"
    kappa = table.pooled[kappa_key(table)]
    if kappa.value is None:
        yield f"{asked}, it has no pooled agreement with itself: {kappa.reason}."
    else:
        within = f" (95% CI {interval(kappa)})" if kappa.ci else ""
        yield (
            f"{asked}, its agreement with itself by sentence, as {NAMES[kappa_key(table)]} pooled "
            f"over the top-level tags, was {decimal(kappa.value)}{within}."
        )


def _calls(study: Study, coder: Coder) -> Iterator[str]:
    if outcomes := study.calls.outcomes([coder, *study.coders.repeats(coder.name)]):
        sizes = ", ".join(f"{size:,} {outcome}" for outcome, size in outcomes.items())
        yield f"On record: {count(sum(outcomes.values()), 'call')} ({sizes})."
