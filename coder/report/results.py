"""Every result of the report, worked out apart from how a page shows it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from coder.analysis.agreement.in_study import Agreement, measure
from coder.analysis.comparison.compare import PlannedResult, compare, compare_planned
from coder.analysis.comparison.factors import group_names
from coder.analysis.comparison.patterns import Patterns
from coder.analysis.comparison.question import Question, spelt
from coder.analysis.comparison.results import Comparison
from coder.analysis.comparison.speakers import rows_in, speakers_factors, usual_conditions
from coder.analysis.comparison.swaps import SwapResults
from coder.analysis.comparison.trust import Trust, audit
from coder.analysis.scores.reference import load_reference
from coder.analysis.words.ranking import Words
from coder.errors import CoderError, NothingToShow
from coder.report.tables.measures import measure_tables
from coder.report.tables.table import Table
from coder.stats.sameness import FEWEST_CLUSTERS
from coder.study import Study
from coder.study.corpus.document_set import DocumentSet
from coder.study.corpus.groups import conditions_of, conditions_of_pictures, grouping
from coder.study.corpus.query import BUILT_IN
from coder.study.ratings.resolving import documents_in
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import SharedReadings, between_sources, shared_readings
from coder.study.ratings.terms import Term
from coder.study.store.tables import Kind

KINDS = {
    Kind.STORY: "Stories",
    Kind.WORDS: "Word lists",
    Kind.ANSWER: "Answers",
    Kind.TEXT: "Texts",
    Kind.PICTURE: "Pictures",
}


@dataclass(frozen=True)
class Contents:
    """What a report is asked for."""

    scope: Scope = Scope()
    by: Sequence[Sequence[str]] = ()
    baseline: str | None = None
    cluster: str = ""
    texts: bool = False
    font: Path | None = None
    within: Sequence[str] = ()
    adjust: Sequence[str] = ()
    reference: Path | None = None
    """A table of the share of women in each group, to set beside the gender probe's."""

    @classmethod
    def of_question(cls, question: Question) -> "Contents":
        return cls(
            question.scope,
            [question.by] if question.by else [],
            question.baseline,
            question.cluster,
            within=question.within,
            adjust=question.adjust,
        )

    def spelt_as_in(self, study: Study) -> "Contents":
        return replace(
            self,
            by=[spelt(study, names) for names in self.by],
            cluster=spelt(study, [self.cluster])[0],
            within=spelt(study, self.within),
            adjust=spelt(study, self.adjust),
        )


@dataclass
class KindResults:
    """The findings on one kind of document. Stories and word lists are never pooled."""

    kind: Kind
    scope: Scope
    documents: DocumentSet
    conditions: Sequence[Sequence[str]]
    """The variables of each comparison that is asked for, or else usual."""
    comparisons: list[Comparison] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)
    patterns: Patterns | None = None
    """None if nobody has read these documents."""

    @property
    def title(self) -> str:
        return KINDS[self.kind]


class Reliability(NamedTuple):
    """Whether the coders found a theme in the same documents, and in the same sentences."""

    shared: SharedReadings
    by_document: Agreement
    by_sentence: Agreement


class Results:
    """Each is worked out when it is first asked for. Use it within one transaction."""

    def __init__(self, study: Study, contents: Contents = Contents()) -> None:
        self.study, self.contents = study, contents.spelt_as_in(study)
        self.scope = contents.scope
        self.query = documents_in(study, self.scope)

    @cached_property
    def planned(self) -> list[PlannedResult]:
        """The whole plan, whatever else the report was asked for."""
        return compare_planned(self.study)

    @cached_property
    def kinds(self) -> list[KindResults]:
        present = DocumentSet(self.study.db, self.query).variable("kind").values
        kinds = [self._of_kind(kind) for kind in KINDS if kind in present]
        baselines = {comparison.baseline for kind in kinds for comparison in kind.comparisons}
        baseline = self.contents.baseline
        if baseline and baselines and baseline not in baselines:
            raise CoderError(f"No comparison in the report has the group {baseline}.")
        return kinds

    @cached_property
    def reliabilities(self) -> list[Reliability]:
        """Of the coders who overlap, if any do, and of each reconciled model coder's sources."""
        study, overlaps = self.study, list[SharedReadings]()
        with suppress(CoderError):
            overlaps.append(_without_other_models(study, shared_readings(study, self.scope)))
        told = {shared.reconciled_into for shared in overlaps}
        overlaps += [
            shared
            for shared in between_sources(study, self.scope)
            if shared.reconciled_into not in told
        ]
        overlaps.sort(key=lambda shared: shared.round.pilot)  # No finding rests on a pilot.
        return [
            Reliability(shared, measure(study, shared, "document"), measure(study, shared))
            for shared in overlaps
        ]

    @cached_property
    def trust(self) -> tuple[Sequence[Trust], Sequence[SwapResults]]:
        """Of the scope's coder if that is a model, and otherwise of every model."""
        study, scope = self.study, self.scope
        if scope.coder and not study.coders.named(scope.coder).is_model:
            scope = replace(scope, coder=None)
        documents = DocumentSet(study.db, documents_in(study, scope))
        by = self.contents.by[0] if self.contents.by else conditions_of(documents, 1)
        with suppress(NothingToShow):
            return audit(study, _variables_among(study, by), scope)
        return [], []

    @cached_property
    def measures(self) -> list[Table]:
        """The probes' scores."""
        cluster, baseline = self.contents.cluster, self.contents.baseline
        path = self.contents.reference
        reference = load_reference(self.study, path) if path else None
        return list(measure_tables(self.study, self.scope, (), cluster, baseline, reference))

    @cached_property
    def sameness_questions(self) -> list[tuple[KindResults, Question]]:
        """Sameness is of whole documents, so none goes by a speaker's variable."""
        contents, variables = self.contents, set(self.study.documents.variable_names())
        cluster = contents.cluster if contents.cluster in {*variables, "none"} else ""
        questions = []
        for kind in self.kinds:
            if kind.kind in (Kind.STORY, Kind.TEXT) and len(kind.documents) >= FEWEST_CLUSTERS:
                for by in [by for by in kind.conditions if set(by) <= variables][:2] or [[]]:
                    is_group = contents.baseline in grouping(kind.documents, by).values
                    baseline = contents.baseline if is_group else None
                    questions.append((kind, Question(kind.scope, by, baseline, cluster)))
        return questions

    def _of_kind(self, kind: Kind) -> KindResults:
        study, contents = self.study, self.contents
        scope = self.scope.narrowed(Term("kind", kind))
        held = {*contents.within, *contents.adjust}
        documents = DocumentSet(study.db, documents_in(study, scope))
        conditions = contents.by or [
            [name] for name in self._usual_conditions(kind, scope, documents) if name not in held
        ]
        results = KindResults(kind, scope, documents, conditions)
        with suppress(NothingToShow):
            results.patterns = Patterns(study, scope)
        for by in conditions:
            with suppress(NothingToShow):
                results.comparisons.append(self._comparison(scope, by))
        for by in (conditions[:2] or [[]]) if kind != Kind.ANSWER else []:
            with suppress(NothingToShow):
                results.words.append(self._words(scope, by))
        return results

    def _usual_conditions(self, kind: Kind, scope: Scope, documents: DocumentSet) -> list[str]:
        if kind == Kind.PICTURE:
            return conditions_of_pictures(documents)
        return usual_conditions(self.study, scope)

    def _comparison(self, scope: Scope, by: Sequence[str]) -> Comparison:
        contents = self.contents
        question = Question(scope, by, None, contents.cluster, contents.within, contents.adjust)
        if contents.baseline and contents.baseline in group_names(self.study, question):
            question = replace(question, baseline=contents.baseline)
        return compare(self.study, question)

    def _words(self, scope: Scope, by: Sequence[str]) -> Words:
        study, contents = self.study, self.contents
        variables = _variables_among(study, by, speakers_factors(study))
        groups = grouping(rows_in(study, scope, variables), variables).values
        baseline = contents.baseline if contents.baseline in groups else None
        return Words(study, variables, scope, baseline, cluster=contents.cluster)


def _variables_among(study: Study, by: Sequence[str], of_speakers: Sequence[str] = ()) -> list[str]:
    """Only themes can be compared by subject or by a choice."""
    variables = {*BUILT_IN, *study.documents.variable_names(), *of_speakers}
    return [name for name in by if name in variables]


def _without_other_models(study: Study, shared: SharedReadings) -> SharedReadings:
    """A report of one model's readings must not borrow its agreement from other models."""
    reported = study.coders.named(shared.scope.coder) if shared.scope.coder else None
    people = [coder.name for coder in shared.coders if not coder.is_model]
    if reported and reported.is_model and 0 < len(people) < len(shared.coders):
        with suppress(CoderError):
            return shared_readings(study, shared.scope, [*people, reported.name])
    return shared
