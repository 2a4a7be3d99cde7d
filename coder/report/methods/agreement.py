"""A methods paragraph on one round's agreement, and its table."""

from collections.abc import Iterator

from coder.analysis.agreement.in_study import Agreement, dependence_notes
from coder.analysis.agreement.rating_table import RatingTable
from coder.display import count, decimal, joined, one_line
from coder.report.methods.forms import as_latex, as_markdown
from coder.report.methods.materials import what_was_counted
from coder.report.methods.model_coders import how_it_coded, spread, swap_test
from coder.report.methods.passages import paragraph
from coder.report.methods.rounds import conditions, drawn, settling
from coder.report.tables.agreement import NAMES, headline, kappa_key
from coder.report.tables.reconciled import reconciled
from coder.report.tables.table import Table, TextRows, interval, stated
from coder.stats.agreement.estimates import is_graded
from coder.stats.agreement.resampling import RESAMPLES
from coder.study import Study
from coder.study.corpus.query import Query
from coder.study.publishing.record import PeoplesWork, versions_used
from coder.study.ratings.shared import SharedReadings
from coder.study.team.consensus import Reconciliation


def write_methods(study: Study, shared: SharedReadings, agreement: Agreement) -> dict[str, str]:
    """The paragraph with its table, as `markdown` and as `latex`."""
    table = agreement.table
    units = f"in each {table.unit} ({count(int(table.units.sum()), table.unit)})"
    text = paragraph(
        _coders(study, shared),
        drawn(study, shared.round),
        _documents(agreement),
        what_was_counted(study, Query().among({row.document_id for row in shared.readings})),
        conditions(study, shared.round, PeoplesWork.in_shared(shared)),
        how_measured(table, units),
        _figures(table),
        settling(Reconciliation(study, shared)),
    )
    passages = (text, Table("Agreement between coders", _table(agreement), "<<>"))
    return {"markdown": as_markdown(passages), "latex": as_latex(passages)}


def _coders(study: Study, shared: SharedReadings) -> Iterator[str]:
    people = [coder.name for coder in shared.coders if not coder.is_model]
    models = [coder for coder in shared.coders if coder.is_model]
    groups = []
    if people:
        groups.append(f"{count(len(people), 'person', 'people')} ({joined(people, 12)})")
    if models:
        names = joined([coder.name for coder in models], 12)
        groups.append(f"{count(len(models), 'model coder')} ({names})")
    versions = [
        f"coder {used.version}" if used.version else "a version of coder that is not on record"
        for used in (versions_used(study, shared.round) if people else ())
    ]
    program = f", in {joined(versions)}" if versions else ""
    yield f"The texts were coded by {joined(groups)}{program}."
    if shared.reconciled_into:
        yield (
            f"Their readings were then reconciled into the model coder {shared.reconciled_into}, "
            "and all are model-labelled. The coefficients are from before that."
        )
    yield from dependence_notes(shared)
    for coder in models:
        yield from reconciled(study, coder)
        yield from how_it_coded(study, coder)
        yield from swap_test(study, coder, shared.query, shared.scope)


def _documents(agreement: Agreement) -> Iterator[str]:
    narrowed = f" with {agreement.scope.query}" if agreement.scope.query else ""
    documents = count(agreement.table.documents, "document")
    yield (
        f"Agreement is computed on the {documents}{narrowed} that "
        f"{'both' if len(agreement.table.coders) == 2 else 'at least two'} coders finished."
    )


def how_measured(table: RatingTable, units: str) -> Iterator[str]:
    """`units` says where a tag is present or absent, as in `in each sentence`."""
    yield (
        f"Each tag was treated as present or absent {units}, "
        "a parent counting as present with any of its children."
    )
    if any(code.unit != table.unit and code.units for code in table.codes.values()):
        yield "Choices, scales and tags without offsets were compared once per document."
    statistic = headline(table)
    with_intervals = [code for code in table.codes.values() if code.figures[statistic].ci]
    if with_intervals:
        yield (
            f"Intervals are percentiles of {RESAMPLES:,} resamples of whole documents, each "
            "smoothed by a Jeffreys prior with the weight of two documents."
        )
    if any(is_graded(statistic, code.scale) for code in with_intervals):
        yield (
            "For scales, the interval spans that one and the unsmoothed one, each at Hesterberg's "
            "expanded percentiles."
        )


def _figures(table: RatingTable) -> Iterator[str]:
    kappa, statistic = kappa_key(table), headline(table)
    if table.pooled[kappa].value is not None:
        yield f"{NAMES[kappa]}, pooled over the top-level tags, was {stated(table.pooled[kappa])}."
    estimates = [code.figures[statistic] for code in table.codes.values()]
    if values := [estimate.value for estimate in estimates if estimate.value is not None]:
        yield f"Per code, {NAMES[statistic]} {spread(values)} (see the table)."


def _table(agreement: Agreement) -> TextRows:
    table = agreement.table
    beside = ("prevalence", "positive_agreement", "gwet_ac1")
    lead = headline(table)
    rows = [["code", "unit", "units", NAMES[lead], "95% CI", *(NAMES[key] for key in beside)]]
    for name, code in table.codes.items():
        estimate = code.figures[lead]
        others = (
            decimal(code.figures[key].value) if key in code.figures else "–" for key in beside
        )
        ci_or_reason = interval(estimate) if estimate.value is not None else estimate.reason
        rows.append(
            [
                one_line(name),
                code.unit,
                f"{code.units:,}",
                decimal(estimate.value),
                ci_or_reason,
                *others,
            ]
        )
    return rows
