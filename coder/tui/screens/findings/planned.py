"""The plan's comparisons, as the Findings screen steps through them."""

from dataclasses import replace

from coder.analysis.comparison.planned import question_of
from coder.analysis.comparison.question import Question
from coder.errors import CoderError
from coder.study import Study
from coder.study.ratings.plan import PlanEntry, plan_of
from coder.study.ratings.scope import Scope


def standing_entries(study: Study) -> list[PlanEntry]:
    return [entry for entry in plan_of(study) if not entry.withdrawal]


def need_entries(study: Study) -> list[PlanEntry]:
    if entries := standing_entries(study):
        return entries
    raise CoderError("Nothing is planned. `coder plan` declares a comparison.")


def entry_after(study: Study, shown: PlanEntry | None) -> PlanEntry:
    entries = need_entries(study)
    later = (entry for entry in entries if shown and entry.number > shown.number)
    return next(later, entries[0])


def planned_question(entry: PlanEntry, whose: Scope) -> Question:
    """It asks of every code, since the planned ones come first."""
    return replace(question_of(entry), scope=Scope(entry.scope.query, whose.coder, whose.round))


def is_of_another_kind(entry: PlanEntry, query_line: str) -> bool:
    """Whether a filter asks for, say, word lists, which lack the groups of a plan for stories."""

    def kinds(scope: Scope) -> set[str]:
        return {str(term) for term in scope.terms if term.variable == "kind"}

    try:
        asked, declared = kinds(Scope(query_line)), kinds(entry.scope)
    except CoderError:  # The figures will say what is wrong with it.
        return False
    return bool(asked and declared and asked != declared)
