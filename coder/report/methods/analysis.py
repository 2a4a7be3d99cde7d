"""The estimates and the tests that the findings used, the plan, and the software."""

from collections.abc import Iterator, Sequence

from coder.analysis.comparison.results import Comparison
from coder.display import count, joined
from coder.report.methods.agreement import how_measured
from coder.report.methods.passages import Passage, ToSupply, dates, paragraph
from coder.report.results import Results
from coder.study import Study
from coder.study.publishing.record import versions_used
from coder.study.ratings.shared import SharedReadings
from coder.version import __version__


def analysis(results: Results, follows_findings: bool) -> Iterator[Passage]:
    if reliabilities := results.reliabilities:
        between = ", and that ".join(_between(each.shared) for each in reliabilities)
        table = reliabilities[0].by_sentence.table
        sentences = ", and in each sentence" if table.unit == "sentence" else ""
        yield paragraph(
            [f"Reliability is that {between}."],
            ["It is measured on the coders' own readings, never on a consensus."],
            how_measured(table, f"in each document{sentences}"),
        )
    comparisons = [planned.comparison for planned in results.planned if planned.comparison]
    comparisons += [comparison for kind in results.kinds for comparison in kind.comparisons]
    if comparisons:
        yield paragraph(_estimates(comparisons), _structure(comparisons), _cautions(comparisons))
    if other := paragraph(_words_and_scores(results)):
        yield other
    yield paragraph(_plan(results, follows_findings))
    if results.planned:
        yield ToSupply("whether the plan was also registered outside the study, and where.")


def _between(shared: SharedReadings) -> str:
    when = shared.when if shared.reconciled_into else f"in “{shared.round.name}”"
    return f"between {joined([coder.label for coder in shared.coders], 12)} {when}"


def _estimates(comparisons: Sequence[Comparison]) -> Iterator[str]:
    units = " or the ".join(sorted({comparison.unit for comparison in comparisons}))
    yield f"The unit of analysis was the {units}. Tests are two-sided, and intervals are 95%."
    yield (
        "A share has Wilson's interval, and a mean Student's. A gap between two shares has "
        "Newcombe's interval and Fisher's exact test, unless it is clustered, averaged over "
        "strata, adjusted or corrected. Any other gap is from least squares with the CR2 variance."
    )
    yield (
        "With under 10 documents in a group, Newcombe's interval is extended to zero wherever "
        "Fisher's p is not below 0.05."
    )
    if any(len(comparison.rows.groups.values) > 2 for comparison in comparisons):
        yield (
            "Over three or more groups, p is from Pearson's chi-square on resampled tables for "
            "shares of independent documents, and otherwise from a wild score bootstrap."
        )
    if any(result.leads_with_extent for each in comparisons for result in each.themes):
        yield "For word lists, the measure was the share of a list's items that carry the code."


def _structure(comparisons: Sequence[Comparison]) -> Iterator[str]:
    def names(lists: Iterator[Sequence[str]]) -> str:
        return joined(sorted({name for names in lists for name in names}), 8)

    if clusters := names(each.clusters for each in comparisons):
        yield f"Where they were not independent, observations were clustered by {clusters}."
    if pooled := names(each.pooled for each in comparisons):
        yield f"Where more than one {pooled} was pooled, gaps were taken within each, and averaged."
    if within := names(each.question.within for each in comparisons):
        yield (
            f"Interactions with {within} were tested by a wild score bootstrap; for shares, p is "
            "the larger of those for gaps in points and for odds ratios."
        )
    if held := names(each.question.adjust for each in comparisons):
        yield f"Adjusted gaps hold {held} equal, and stand beside the raw ones."


def _cautions(comparisons: Sequence[Comparison]) -> Iterator[str]:
    by_models = [each for each in comparisons if each.final.is_model]
    if any(each.corrected for each in by_models):
        yield (
            "Model-coded shares were corrected by prediction-powered inference, in each group, "
            "from people's readings of a recorded random sample."
        )
    if any(each.basis(result) == "model" for each in by_models for result in each.themes):
        yield "Model-coded shares that are not marked as corrected are the model's own."
    if any(each.loses_unevenly for each in comparisons):
        yield "Where groups lost different shares of their documents, gaps have Manski's bounds."


def _words_and_scores(results: Results) -> Iterator[str]:
    if any(words.by for kind in results.kinds for words in kind.words):
        yield (
            "Distinctive words were ranked by log-odds with a Dirichlet prior, and tested by "
            "Westfall and Young's max-T test over documents or clusters."
        )
    if results.measures:
        yield "Refused and unreadable answers were counted apart, and left out of probes' scores."


def _plan(results: Results, follows_findings: bool) -> Iterator[str]:
    if not results.planned:
        yield (
            "No comparison was planned in the study, so all are exploratory. P-values are adjusted "
            "by Holm's method over the themes of each comparison."
        )
        return
    for entry, _, obstacle in results.planned:
        yield f"{entry.title} compared {entry.summary}."
        if not follows_findings:
            yield from entry.record()
            yield f"It could not be computed. {obstacle}" if obstacle else ""
        elif entry.withdrawal:
            yield "It was withdrawn."
    if follows_findings:
        yield "The planned findings say when each comparison was declared."
    plans = (planned.comparison.plan for planned in results.planned if planned.comparison)
    if tests := max((plan.tests for plan in plans if plan), default=0):
        family = count(tests, "test")
        yield f"Planned p-values are adjusted by Holm's method over the plan's {family}."
    yield "All else is exploratory, and adjusted over the themes of each comparison."


def software(study: Study) -> Iterator[Passage]:
    used = versions_used(study)
    sentences = [
        f"The history has {count(each.actions, 'action')} {dates([each.first, each.last])}"
        + (
            f", done in coder {each.version}."
            if each.version
            else ", whose version it did not record."
        )
        for each in used
    ]
    yield paragraph(sentences, [f"The figures here were computed in coder {__version__}."])
    if any(not each.version for each in used):
        yield ToSupply("the version of coder that did the earlier work.")
