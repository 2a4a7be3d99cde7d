"""That a model coder reconciles others, and how well those agreed, in words."""

from collections.abc import Iterator
from dataclasses import replace

from coder.analysis.agreement.in_study import measure
from coder.display import count, joined
from coder.report.tables.agreement import NAMES, kappa_key
from coder.report.tables.reliability import stated
from coder.study import Study
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import between_sources
from coder.study.store.tables import Coder


def sources_agreement(study: Study, coder: Coder, scope: Scope = Scope()) -> Iterator[str]:
    """By document, as findings are. There is no sentence unless the coder has sources."""
    if not study.coders.sources(coder.name):
        return
    if not (shared := next(between_sources(study, replace(scope, coder=coder.name)), None)):
        yield "No two of its sources finished the same document, so their agreement is unknown."
        return
    table = measure(study, shared, "document").table
    who = "both" if len(table.coders) == 2 else "two or more"
    before = f"Before reconciling, on the {count(table.documents, 'document')} that {who} read"
    kappa = table.pooled[kappa_key(table)]
    if kappa.value is None:
        yield f"{before}, they had no pooled kappa: {kappa.reason}."
    else:
        name = NAMES[kappa_key(table)]
        yield f"{before}, {name} by document, pooled over the top-level tags, was {stated(kappa)}."


def reconciliation_of(study: Study, coder: Coder) -> str:
    """A phrase, which is empty unless the coder has sources."""
    sources = [source.name for source in study.coders.sources(coder.name)]
    noun = "model coder" if len(sources) == 1 else "model coders"
    what = f"the reconciliation of the {noun} {joined(sources, 12)}"
    return f"{what}, all model-labelled" if sources else ""


def reconciled(study: Study, coder: Coder) -> Iterator[str]:
    if what := reconciliation_of(study, coder):
        yield f"The coder {coder.name} is {what}."
