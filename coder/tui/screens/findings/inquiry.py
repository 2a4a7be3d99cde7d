"""What is asked on the Findings screen: a planned comparison or her own, and of whose readings."""

from dataclasses import replace

from coder.analysis.comparison.planned import question_of
from coder.analysis.comparison.question import Question
from coder.errors import CoderError
from coder.report.findings import Asked
from coder.study import Study
from coder.study.coding.coder_view import CoderView
from coder.study.coding.offered_model import offered_model
from coder.study.ratings.plan import PlanEntry, plan_of
from coder.study.ratings.scope import Scope


def standing_entries(study: Study) -> list[PlanEntry]:
    return [entry for entry in plan_of(study) if not entry.withdrawal]


def need_entries(study: Study) -> list[PlanEntry]:
    if entries := standing_entries(study):
        return entries
    raise CoderError("Nothing is planned. `coder plan` declares a comparison.")


class Inquiry:
    def __init__(self) -> None:
        self.asked = Asked()
        self.entry: PlanEntry | None = None
        """The planned comparison that is in view, until she asks another question."""
        self.whose_before: Scope | None = None
        """The readings that she has just switched away from, to a model's or to her own."""

    @property
    def question(self) -> Question:
        return self.asked.question

    def ask(self, asked: Asked) -> None:
        self.entry = self.entry if asked.question == self.question else None
        self.asked = asked

    def for_view(self, section: str, query_line: str) -> Asked:
        """A plan is about themes, so scores keep their own groups."""
        scope = replace(self.question.scope, query=query_line)
        question = Question() if self.entry and section == "scores" else self.question
        return replace(self.asked, question=replace(question, scope=scope))

    def take(self, entry: PlanEntry) -> None:
        """It asks of every code, since the planned ones come first."""
        scope = replace(self.question.scope, query=entry.scope.query)
        self.asked = replace(self.asked, question=replace(question_of(entry), scope=scope))
        self.entry = entry

    def next_entry(self, study: Study) -> PlanEntry:
        entries = need_entries(study)
        later = (entry for entry in entries if self.entry and entry.number > self.entry.number)
        return next(later, entries[0])

    def as_declared(self, query_line: str) -> PlanEntry | None:
        """The entry, unless she has chosen other documents or readings for it."""
        return self.entry if self.question.scope == Scope(query_line) else None

    def follow_filter(self, query_line: str) -> None:
        """Leave a plan for stories if she turns to, say, word lists, which lack its groups."""
        asked, declared = _kinds(query_line), _kinds(self.entry.scope.query if self.entry else "")
        if asked and declared and asked != declared:
            self.ask(replace(self.asked, question=Question(self.question.scope)))

    def read_by(self, whose: Scope) -> None:
        scope = replace(whose, query=self.question.scope.query)
        self.asked = replace(self.asked, question=replace(self.question, scope=scope))
        self.whose_before = None

    def switch_readers(self, view: CoderView, query_line: str, *, is_by_model: bool) -> None:
        """Where a model stands in for want of people's readings, the other ones are her own."""
        if self.whose_before:
            self.read_by(self.whose_before)
            return
        before = self.question.scope
        if is_by_model:
            pilot = view.round.name if view.round.pilot else None
            self.read_by(Scope(coder=view.coder.name, round=pilot))
        elif model := offered_model(view.study, replace(before, query=query_line)):
            self.read_by(Scope(coder=model.name))
        else:
            raise CoderError("No model coder has read these documents.")
        self.whose_before = before


def _kinds(query_line: str) -> set[str]:
    try:
        return {str(term) for term in Scope(query_line).terms if term.variable == "kind"}
    except CoderError:  # The figures will say what is wrong with it.
        return set()
