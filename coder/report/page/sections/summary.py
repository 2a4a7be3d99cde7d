"""The study in brief: what was found, in what, who coded it and how well, and what was left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from coder.analysis.comparison.results import Comparison, ThemeResult
from coder.display import count, decimal, joined
from coder.report.page.blocks import Block, Included
from coder.report.page.sections.findings import clear_first, declared_in, unplanned
from coder.report.results import KindResults, Reliability, Results
from coder.report.tables import agreement
from coder.report.tables.finding import rules_out_large_gaps
from coder.report.tables.reconciled import reconciliation_of
from coder.report.tables.reliability import TENTATIVE, stated
from coder.report.tables.table import interval, is_clear, percent, signed
from coder.study import Study
from coder.study.corpus.groups import in_order
from coder.study.ratings.final import FinalReadings
from coder.study.readings.coders import CONSENSUS
from coder.study.store.tables import Kind

_ONE = {Kind.WORDS: "word list"}
"""What one document of a kind is called, where that is not the kind's own name."""


def blocks(results: Results) -> Iterator[Block]:
    facts = {
        ("Planned", "plan"): list(_planned(results)),
        ("Exploratory", "exploratory"): list(_exploratory(results)),
        ("Material", "methods"): [_material(results)],
        ("Coded by", "methods"): list(_coders(results)),
        ("Reliability", "agreement"): list(_reliability(results)),
        ("Left out", "methods"): list(_left_out(results)) or ["Nothing was excluded or unread."],
    }
    yield Included("summary.html", {"facts": facts})


def _planned(results: Results) -> Iterator[str]:
    for entry, comparison, _ in results.planned:
        if comparison is None:
            yield f"{entry.title}: {'not tested' if entry.withdrawal else 'not yet computed'}."
            continue
        themes = declared_in(entry, comparison)
        late = ", declared after coding had begun" if entry.is_late else ""
        yield f"{entry.title}, {_by(comparison)}{late}: {_outcome(comparison, themes)}."


def _exploratory(results: Results) -> Iterator[str]:
    for kind in results.kinds:
        for comparison in kind.comparisons:
            if themes := unplanned(comparison):
                yield f"{kind.title} {_by(comparison)}: {_outcome(comparison, themes)}."


def _by(comparison: Comparison) -> str:
    used, documents = int(comparison.used.sum()), len(comparison.used)
    part = f"{used:,} of " if used < documents else ""
    return f"by {joined(comparison.by)}, on {part}{count(documents, 'document')}"


def _outcome(comparison: Comparison, themes: list[ThemeResult]) -> str:
    tested = [result for result in themes if result.lead.overall.p_adjusted is not None]
    if not tested:
        return "nothing could be tested"
    size = count(len(tested), "theme")
    if not (clear := clear_first(themes)):
        unsure = (
            ""
            if rules_out_large_gaps(comparison, tested)
            else ", though a large one can't be ruled out"
        )
        return f"no clear difference in {tested[0].name if len(tested) == 1 else size}{unsure}"
    named = joined([_with_size(comparison, result) for result in clear], 4)
    among = f"of {size}, " if len(tested) > 1 else ""
    uneven = ", though the groups lost documents unevenly" if comparison.loses_unevenly else ""
    return f"{among}a clear difference in {named}{uneven}"


def _with_size(comparison: Comparison, result: ThemeResult) -> str:
    kappa = result.kappa.value
    is_low = kappa is not None and kappa < TENTATIVE
    low = f"; low reliability, {decimal(kappa)}" if is_low else ""
    return f"{result.name} ({_size(comparison, result)}{low})"


def _size(comparison: Comparison, result: ThemeResult) -> str:
    """A theme's clearest gap or, if no one gap is clear, with its groups' range."""
    groups, is_scale = result.lead.overall.groups, result.theme.is_scale
    if not is_clear(result.lead.overall.p_adjusted):
        return f"its gap differs by {joined(comparison.question.within)}"
    clear = [name for name in result.planned_groups or groups if is_clear(groups[name].p_adjusted)]
    if not clear:
        values = [
            each.estimate.value for each in groups.values() if each.estimate.value is not None
        ]
        form = decimal if is_scale else percent
        return f"from {form(min(values))} to {form(max(values))} by group"
    name = min(clear, key=lambda name: (groups[name].contrast.p, name))
    gap = groups[name].contrast.difference
    lowest, highest = result.theme.bounds
    unit = f"on a scale of {lowest:g} to {highest:g}" if is_scale else "points"
    size = f"{signed(gap.value, is_scale)} {unit}"
    ends = interval(gap, lambda end: signed(end, is_scale))
    others = [other for other in clear if other != name]
    also = f"; also for {joined(others)}" if others else ""
    return f"{size} for {name} against {comparison.baseline}, 95% interval {ends}{also}"


def _material(results: Results) -> str:
    sizes = [
        count(len(kind.documents), _ONE.get(kind.kind, kind.kind), kind.title.lower())
        for kind in results.kinds
    ]
    models = {name for kind in results.kinds for name in kind.documents.variable("model").values}
    made = "Made" if any(kind.kind == Kind.PICTURE for kind in results.kinds) else "Written"
    return joined(sizes) + (f". {made} by {joined(in_order(models))}." if models else ".")


def _final_readings(kind: KindResults) -> FinalReadings | None:
    """Those that its findings rest on."""
    if kind.comparisons:
        return kind.comparisons[0].final
    return kind.patterns.final if kind.patterns else None


def _coders(results: Results) -> Iterator[str]:
    """A planned comparison is named only if other coders' readings are behind it."""
    subjects = defaultdict(list)
    for kind in results.kinds:
        if final := _final_readings(kind):
            is_corrected = any(comparison.corrected for comparison in kind.comparisons)
            subjects[_named_coders(results.study, final, is_corrected)].append(kind.title)
    of_kinds = set(subjects)
    for entry, comparison, _ in results.planned:
        if comparison:
            coders = _named_coders(results.study, comparison.final, comparison.corrected)
            subjects[coders] += [] if coders in of_kinds else [entry.title]
    for coders, names in subjects.items():
        yield f"{coders}." if len(subjects) == 1 else f"{joined(names)}: {coders}."


def _named_coders(study: Study, final: FinalReadings, is_corrected: bool) -> str:
    def named(coder: str, round: str) -> str:
        if final.coder and (what := reconciliation_of(study, final.coder)):
            return f"{coder}, {what}"
        if coder != CONSENSUS:
            return coder
        people = study.rounds.order(study.rounds.named(round))
        return f"the consensus of {joined(people, 12)}" if people else "an imported consensus"

    names = dict.fromkeys(named(*source) for source in final.sources(final.is_counted))
    return joined(list(names), 12) + (", corrected by people's readings of a sample" * is_corrected)


def _reliability(results: Results) -> Iterator[str]:
    """Of those who read the same documents, and of any other model coder behind a finding."""
    lines = list(map(_agreement, results.reliabilities))
    checked = {name for each in results.reliabilities for name in each.by_document.models}
    checked |= {each.shared.reconciled_into for each in results.reliabilities}
    for comparison in (each for kind in results.kinds for each in kind.comparisons):
        coder, kappas = comparison.final.coder, comparison.kappas
        if coder and coder.is_model and coder.name not in checked:
            spread = _spread(kappa.value for kappa in kappas.by_code.values())
            unchecked = f"{coder.label} has not been checked against another coder."
            lines.append(f"Kappa by code is {spread}, {kappas.between}." if spread else unchecked)
    yield from dict.fromkeys(lines or ["Unknown."])


def _spread(values: Iterable[float | None]) -> str:
    defined = sorted(value for value in values if value is not None)
    return " to ".join(dict.fromkeys(map(decimal, defined[:1] + defined[-1:])))


def _agreement(reliability: Reliability) -> str:
    measured = reliability.by_document
    table, headline = measured.table, agreement.headline(measured.table)
    coders = joined([measured.label(coder) for coder in table.coders], 12)
    parts = []
    if (pooled := table.pooled[agreement.kappa_key(table)]).value is not None:
        parts.append(f"pooled kappa {stated(pooled)}")
    if spread := _spread(code.figures[headline].value for code in table.codes.values()):
        parts.append(f"{agreement.NAMES[headline]} by code {spread}")
    pilot = ", a pilot that feeds no findings" if reliability.shared.round.pilot else ""
    return (
        f"Between {coders}, on {count(table.documents, 'document')} "
        f"{reliability.shared.when}{pilot}: "
        f"{'; '.join(parts) or 'undefined'}."
    )


def _left_out(results: Results) -> Iterator[str]:
    documents = results.study.documents
    if excluded := documents.count(results.query) - documents.count(results.query.included()):
        yield f"{count(excluded, 'document')} that a researcher excluded."
    finals = [_final_readings(kind) for kind in results.kinds]
    for kind, final in zip(results.kinds, finals, strict=True):
        incomplete = int(kind.documents.incomplete.sum())
        parts = [f"{incomplete:,} refused or cut off"] if incomplete else []
        if not final:
            parts.append("none was coded for themes")
        elif unread := len(kind.documents) - incomplete - int(final.is_counted.sum()):
            parts.append(f"{unread:,} with no finished reading")
        if parts:
            yield f"{kind.title}: {'; '.join(parts)}."
    yield from _unread_in_plans(results, [final for final in finals if final])


def _unread_in_plans(results: Results, of_kinds: Sequence[FinalReadings]) -> Iterator[str]:
    """The plan rests on its own readings, which may be fewer than those of the rest."""
    told = {key for final in of_kinds for key in _unread_ids(final)}
    titles = defaultdict(list)
    for entry, comparison, _ in results.planned:
        if comparison and (unread := _unread_ids(comparison.final)) - told:
            titles[len(unread)].append(entry.title)
    for size, plans in titles.items():
        yield f"{joined(plans)}: {size:,} with no finished reading."


def _unread_ids(final: FinalReadings) -> set[int]:
    documents = final.documents
    return set(documents.ids[~final.is_read & ~documents.incomplete].tolist())
