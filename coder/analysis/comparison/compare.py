"""How often each theme occurs in each group.

The scope gives each document's final reading, and `study/ratings` what that says of each code.
`rows.py` makes of those a column for each theme, and `measuring.py` takes a column to each group's
share and its gap from the baseline.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coder.analysis.agreement.kappas import Kappas, against, between_people
from coder.analysis.comparison import caveats, family, speakers
from coder.analysis.comparison.clusters import cluster_advice, unclustered
from coder.analysis.comparison.correction import PeoplesSample
from coder.analysis.comparison.losses import Losses
from coder.analysis.comparison.planned import PlannedFamily, question_of
from coder.analysis.comparison.question import Question
from coder.analysis.comparison.results import Comparison, ThemeResult
from coder.analysis.comparison.setting import Setting
from coder.analysis.comparison.stratification import Stratification
from coder.analysis.comparison.swaps import swap_results
from coder.display import count, joined
from coder.doors import advice, by_door, press
from coder.errors import CoderError
from coder.stats.estimate import Estimate
from coder.study import Study
from coder.study.corpus.served_models import mistaken_models
from coder.study.ratings.by_speaker import SpeakerReadings
from coder.study.ratings.final import FinalReadings
from coder.study.ratings.plan import PlanEntry
from coder.study.ratings.uncovered import Uncovered
from coder.study.readings.instruments import mixing_notes
from coder.study.store.tables import Coder


class PlannedResult(NamedTuple):
    """An entry of the plan, with its comparison unless it is withdrawn or meets an obstacle."""

    entry: PlanEntry
    comparison: Comparison | None = None
    obstacle: str = ""


def compare_planned(study: Study) -> list[PlannedResult]:
    """The whole plan, in order."""
    study.rounds.refuse_if_blind("Comparing")
    with study.db.transaction():
        planned = PlannedFamily(study)
        return [_planned_result(study, entry, planned) for entry in planned.entries]


def _planned_result(study: Study, entry: PlanEntry, planned: PlannedFamily) -> PlannedResult:
    if entry.withdrawal:
        return PlannedResult(entry)
    if not any(theme.code and not theme.code.retired for theme in entry.themes):
        return PlannedResult(entry, obstacle="None of its codes is in use.")
    try:
        return PlannedResult(entry, compare(study, question_of(entry), planned))
    except CoderError as error:
        return PlannedResult(entry, obstacle=str(error).splitlines()[0])


def compare(study: Study, question: Question, planned: PlannedFamily | None = None) -> Comparison:
    """Comparisons in one transaction may share `planned`, so that the plan is computed once."""
    study.rounds.refuse_if_blind("Comparing")
    with study.db.transaction():
        question = question.spelt_as_in(study)
        planned = planned or PlannedFamily(study)
        setting = planned.with_planned_baseline(Setting.of(study, question))
        final, factors, rows = setting.final, setting.factors, setting.rows
        baseline, stratification = setting.baseline, setting.stratification()
        sample = PeoplesSample(study, final, rows)
        losses = Losses(study, final, factors, rows, question, list(stratification.pooled))

        results = [stratification.result(theme, sample.labels(theme)) for theme in rows.themes]
        family.adjust(results)  # This stands for a planned theme's tests that were not planned.
        standing = planned.mark(setting, results)
        family.adjust([result for result in results if not result.is_planned])
        results.sort(key=lambda result: not result.is_planned)
        for result in results:
            values = stratification.compared_values(result.theme, sample.labels(result.theme))
            losses.bound(result, values, baseline)

        if setting.clusters.by and speakers.is_each_a_group(final.documents, question.by):
            _without_intervals(results)

        used = np.bincount(rows.document, minlength=len(final.documents)) > 0
        by_speaker = final if isinstance(final, SpeakerReadings) else None
        if by_speaker:  # Readings are still counted by document.
            final, used = by_speaker.whole, by_speaker.documents_of(rows.document)
        codes = final.scope.active_codes(final.tree)
        swap_test = None
        if final.coder and final.is_model:
            cluster = "" if by_speaker else question.cluster
            swap_test = swap_results(study, final.coder, final.documents, final.scope, cluster)
        kappas = _kappas(study, final)
        for result in results:
            result.kappa = kappas.by_code.get(result.theme.code.name, result.kappa)
        comparison = Comparison(
            question,
            baseline,
            results,
            final,
            rows,
            used,
            clusters=setting.clusters.by,
            pooled=list(stratification.pooled),
            empty_cells=stratification.empty_cells(),
            left_out=dict(losses.statuses),
            loses_unevenly=losses.are_uneven,
            uncovered=Uncovered.in_final(final, codes, used),
            plan=standing,
            by_speaker=by_speaker,
            swap_test=swap_test,
            kappas=kappas,
        )
        if by_speaker:
            comparison.notes.extend(speakers.unit_notes(by_speaker.documents, rows.document))
            comparison.notes.extend(caveats.unattributed(rows.themes))
        comparison.notes.extend(speakers.meaning_notes(study, final.scope, question.names))
        comparison.notes.append(final.whose(used))
        if final.coder and final.is_model:
            comparison.notes.extend(mixing_notes(final.coder))
            comparison.notes.extend(sample.notes(results, stratification.grouping))
        if swap_test:
            read = [result.name for result in results if not np.isnan(result.theme.values).all()]
            comparison.notes.append(swap_test.note(read))
        if final.coder and final.is_model:
            comparison.notes.extend(_stand_in_notes(study, final.coder, question))
        comparison.notes.extend(final.scope.notes(comparison.unit))
        comparison.notes.extend(study.replies.orphans_note(final.documents.query))
        comparison.notes.extend(losses.notes(results, comparison.unit))
        comparison.notes.extend(comparison.uncovered.notes())
        comparison.notes.extend(caveats.discovered(study, comparison))
        comparison.notes.extend(_method_notes(comparison, setting, stratification))
        comparison.notes.extend(filter(None, [kappas.note]))
        comparison.notes.extend(family.notes(comparison))
        return comparison


def _stand_in_notes(study: Study, model: Coder, question: Question) -> list[str]:
    """What the model's readings are made of, and why they are used if it was not asked for."""
    notes = []
    if sources := [source.name for source in study.coders.sources(model.name)]:
        notes.append(f"{model.name} is reconciled from the model-labelled {joined(sources, 12)}.")
        if all(progress.coder.is_model for progress in study.readings.progress()):
            return [*notes, "No person has coded these documents."]
    if not question.scope.coder:
        notes.append("People have not yet finished documents in two groups.")
    return notes


def _without_intervals(results: Sequence[ThemeResult]) -> None:
    """One speaker is no sample of anything."""
    breakdowns = (
        each for result in results for each in (result.by_document, result.extent) if each
    )
    for measured in (part for each in breakdowns for part in (each.overall, *each.within.values())):
        for group in measured.groups.values():
            if group.estimate.ci:
                group.estimate = Estimate(group.estimate.value, reason="it is one speaker")


def _method_notes(
    comparison: Comparison, setting: Setting, stratification: Stratification
) -> list[str]:
    question, documents = comparison.question, comparison.final.documents
    factors, notes = setting.factors, list[str]()
    if comparison.clusters and comparison.by_speaker:
        notes += filter(None, [speakers.cluster_note(setting.clusters, question.by)])
    elif comparison.clusters:
        notes.append(
            f"Intervals and tests count each {joined(comparison.clusters)} as one cluster."
        )
    elif not question.cluster:
        compared = [factor.of for factor in (*factors.by, *factors.within)]
        if name := unclustered(documents, compared):
            notes.append(cluster_advice(name))
    for name, variable in stratification.pooled.items():
        remedy = by_door(
            f"--within {name} shows each", f"{press('within')} shows the gaps within each"
        )
        notes.append(
            f"This pools {count(len(np.unique(variable.of)), name)}. A gap is the weighted "
            "mean of those within each, and may differ from that of the pooled figures"
            + advice(f"; {remedy}.", ".")
        )
    if comparison.empty_cells:
        notes.append(
            f"No {comparison.unit} counts for {joined(comparison.empty_cells, 6)}. A gap and its "
            "bounds rest only on the strata that have both of its groups."
        )
    if question.adjust:
        notes.append(
            f"The gaps hold {joined(question.adjust)} equal. That may be part of the effect, so "
            "the raw gaps stand beside them."
        )
    notes += caveats.pictures(comparison, setting.final)
    notes += mistaken_models(documents)
    notes += caveats.opposed_models(comparison)
    measures = (result.lead.overall for result in comparison.themes)
    notes += caveats.few_clusters(measures, comparison.clusters)
    notes += caveats.uneven_coders(setting.final, comparison.rows)
    notes += caveats.spellings([*factors.by, *factors.within, *factors.held_categories])
    return notes


def _kappas(study: Study, final: FinalReadings) -> Kappas:
    if final.coder and final.is_model:
        return against(study, final.coder, final.scope)
    return between_people(study, final.scope)
