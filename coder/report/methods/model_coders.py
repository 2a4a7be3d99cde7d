"""How each model coder worked, and how it was checked."""

from collections.abc import Iterator, Sequence

from coder.analysis.comparison.swaps import swap_results
from coder.analysis.comparison.trust import Trust
from coder.display import count, decimal, joined
from coder.report.methods.passages import Passage, paragraph
from coder.report.results import Results
from coder.report.tables.language_models import described
from coder.report.tables.reconciled import reconciled, sources_agreement
from coder.stats.comparison import LEVEL
from coder.study import Study
from coder.study.corpus.document_set import DocumentSet
from coder.study.corpus.groups import ALL
from coder.study.corpus.query import Query
from coder.study.ratings.scope import Scope
from coder.study.store.names import fold
from coder.study.store.tables import Coder


def model_coders(results: Results) -> Iterator[Passage]:
    study = results.study
    trusts = {trust.coder: trust for trust in results.trust[0]}
    named = fold(results.scope.coder or "")
    models = study.coders.models()
    sources = [source for model in models for source in study.coders.sources(model.name)]
    reported = [coder for coder in (*models, *sources) if fold(coder.name) == named]
    behind_findings = {
        each.final.scope.coder for kind in results.kinds for each in kind.comparisons
    }
    for coder in reported or sorted(models, key=lambda model: model.name not in behind_findings):
        twins = list(swap_test(study, coder, results.query, results.scope))
        yield paragraph(
            reconciled(study, coder),
            sources_agreement(study, coder, results.scope),
            _how_it_coded_if_known(study, coder),
            _against_people(trusts.get(coder.name)),
            twins or ["It had no swap test on counterfactual twins."],
        )
        for source in study.coders.sources(coder.name):
            yield paragraph(_how_it_coded_if_known(study, source))


def _how_it_coded_if_known(study: Study, coder: Coder) -> list[str]:
    unknown = f"How the model coder {coder.name} made its readings is not on record."
    return list(how_it_coded(study, coder)) or [unknown]


def how_it_coded(study: Study, coder: Coder) -> Iterator[str]:
    if coder.description:
        yield f"The model coder {coder.name} was described on import: “{coder.description}”"
    yield from described(study, coder)
    if runs := study.history.summaries(f"autocode: {coder.name} (model) made "):
        which = "its run" if len(runs) == 1 else f"the last of its {len(runs):,} runs"
        yield f"In {which}, the coder {coder.name} made {runs[-1]}."


def swap_test(study: Study, coder: Coder, query: Query, scope: Scope) -> Iterator[str]:
    results = swap_results(study, coder, DocumentSet(study.db, query), scope)
    if themes := [swap.theme for swap in results.swaps]:
        yield f"The coder {coder.name} also read counterfactual twins. {results.note(themes)}"


def _against_people(trust: Trust | None) -> Iterator[str]:
    if not trust:
        yield "It was not checked against people's readings of these documents."
        return
    matches = [theme.groups[ALL] for theme in trust.themes]
    documents = count(max(match.documents for match in matches), "document")
    kappas = [match.kappa.value for match in matches if match.kappa.value is not None]
    kappa = f"{spread(kappas)} ({count(len(kappas), 'theme')})" if kappas else "was undefined"
    yield f"Against people's final readings of {documents}, Cohen's kappa by document {kappa}."
    if tested := [theme for theme in trust.themes if theme.p is not None]:
        uneven = [theme.name for theme in tested if (theme.p or 0) < LEVEL]
        groups = f"between the groups of {joined(trust.by)}"
        yield (
            f"Its errors differed {groups} for {joined(uneven)} (adjusted p < .05)."
            if uneven
            else f"Its errors were not found to differ {groups}, which a small sample may miss."
        )


def spread(values: Sequence[float]) -> str:
    if min(values) == max(values):
        return f"was {decimal(values[0])}"
    return f"ranged from {decimal(min(values))} to {decimal(max(values))}"
