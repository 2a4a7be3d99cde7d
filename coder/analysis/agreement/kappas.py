"""Each code's agreement by document, to stand beside a share of documents."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from coder.display import count, joined
from coder.errors import CoderError
from coder.stats.estimate import Estimate
from coder.study import Study
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import shared_readings, source_groups
from coder.study.store.tables import Coder


class Kappas(NamedTuple):
    by_code: dict[str, Estimate]
    between: str = ""
    """Whose they are, and on what."""
    is_pair: bool = True
    fewer: Mapping[str, int] = {}
    """For a code that only some of those documents were read for, how many were."""

    @property
    def note(self) -> str:
        called = "Kappa is Cohen's" if self.is_pair else "In place of kappa is Krippendorff's alpha"
        return f"{called}, by document, {self.between}." if self.between else ""


def between_people(study: Study, scope: Scope) -> Kappas:
    people = [coder for coder in study.coders.all() if not coder.is_model]
    return _measure(study, [], scope) if len(people) > 1 else Kappas({})


def against(study: Study, model: Coder, scope: Scope) -> Kappas:
    """A model's with the first person who shares documents with it.

    Failing that, those of its sources with each other, and then its own with the first other model.
    Its agreement with its repeats or its sources says nothing of whether it is right.
    A person who has read only in pilots was practising, and gives way to the sources.
    """
    others = [
        other
        for other in study.coders.all()
        if not other.stands_behind and other.name not in (model.name, model.stands_behind)
    ]
    with_people = [[other, model] for other in others if not other.is_model]
    with_models = [[other, model] for other in others if other.is_model]
    sources = source_groups(study, replace(scope, coder=model.name))
    if sources:
        progress = study.readings.progress()
        in_earnest = {part.coder.id for part in progress if part.finished and not part.round.pilot}
        with_people = [pair for pair in with_people if pair[0].id in in_earnest]
    for coders in [*with_people, *sources, *with_models]:
        if (kappas := _measure(study, [coder.name for coder in coders], scope)).note:
            return kappas
    return Kappas({})


def _measure(study: Study, coders: Sequence[str], scope: Scope) -> Kappas:
    from coder.analysis.agreement.in_study import measure

    with suppress(CoderError):  # They share no document.
        shared = shared_readings(study, scope, coders, in_any_round=True)
        if coders or not any(coder.is_model for coder in shared.coders):
            table = measure(study, shared, "document").table
            is_pair = len(table.coders) == 2
            statistic = "cohen_kappa" if is_pair else "krippendorff_alpha"
            whose = joined([coder.label for coder in shared.coders])
            sizes = {name: code.ratings.paired_documents for name, code in table.codes.items()}
            return Kappas(
                {name: code.figures[statistic] for name, code in table.codes.items()},
                f"between {whose} on {count(table.documents, 'document')} {shared.when}",
                is_pair,
                {name: size for name, size in sizes.items() if size < table.documents},
            )
    return Kappas({})
