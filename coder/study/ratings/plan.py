"""The plan: each declared comparison, with its codes as they are called now."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from coder.display import count, joined
from coder.json_types import JsonObject
from coder.study import Study
from coder.study.codebook.tree import CodeTree
from coder.study.ratings.query_line import CODE_FIELDS
from coder.study.ratings.scope import Scope
from coder.study.ratings.terms import Term, clauses_of, line_of, with_each_term
from coder.study.store import tables as t
from coder.study.store.tables import Code, Dated, PlannedComparison, Withdrawal


@dataclass(frozen=True)
class DeclaredCode:
    """A code as it was when it was planned: enough to follow it, and to tell if it has changed."""

    uuid: str
    name: str
    value: str
    """Of a choice."""
    stamps: str
    wording: list[str]
    counts: list[str]
    """The UUIDs of the codes whose codings made it present."""

    @classmethod
    def of(cls, code: Code, value: str, tree: CodeTree) -> "DeclaredCode":
        wording = [code.definition, code.include, code.exclude]
        members = tree.counted_under(code)
        counts = sorted(uuid for member in members for uuid in (member.uuid, *member.absorbed))
        return cls(code.uuid, code.name, value, code.stamps, wording, counts)


@dataclass(frozen=True)
class PlannedTheme:
    """A tag, a group, a scale or one value of a choice."""

    declared: DeclaredCode
    code: Code | None
    """The code itself or the one that absorbed it, unless it was deleted."""

    @property
    def name(self) -> str:
        name, value = self.code.name if self.code else self.declared.name, self.declared.value
        return f"{name}={value}" if value else name


@dataclass(frozen=True)
class PlanEntry:
    number: int
    declared: PlannedComparison
    withdrawal: Withdrawal | None
    themes: list[PlannedTheme]
    scope: Scope
    by: list[str]
    within: list[str]
    adjust: list[str]
    changes: list[str]
    """A sentence on each thing that has happened to its codes since."""
    first_reply_at: str
    """When the study's first reply was generated, if it has one."""

    @property
    def title(self) -> str:
        name = self.declared.name
        labels = filter(None, [name, "withdrawn" if self.withdrawal else ""])
        described = ", ".join(labels)
        return f"Plan {self.number}" + (f" ({described})" if described else "")

    @property
    def is_late(self) -> bool:
        """Whether results could have been seen before it was declared."""
        return self.declared.coded_documents > 0

    @property
    def summary(self) -> str:
        declared = self.declared
        names = list(dict.fromkeys(theme.name for theme in self.themes))
        parts = [f"{joined(names, len(names))} by {','.join(self.by)}"]
        if declared.baseline:
            groups = joined(declared.contrasts, len(declared.contrasts)) or "each group"
            parts.append(f"{groups} against {declared.baseline}")
        if self.within:
            parts.append(f"within {','.join(self.within)}")
        if self.adjust:
            parts.append(f"holding {joined(self.adjust)} equal")
        if declared.cluster:
            is_off = declared.cluster == "none"
            parts.append("with no clusters" if is_off else f"clustered by {declared.cluster}")
        if self.scope.query:
            parts.append(f"in the documents that match {self.scope.query}")
        return ", ".join(parts)

    def record(self) -> list[str]:
        """Sentences on when it was declared, and on all that has happened to it since."""
        sentences = [f"It was declared {timing(self.declared)}, {_signature(self.declared)}."]
        had_none = not (self.declared.documents or self.declared.other_documents)
        if had_none and "" < self.first_reply_at < self.declared.at:
            sentences.append("Yet generation had begun by then, perhaps in another copy.")
        if self.is_late:
            people = count(self.declared.people_readings, "reading")
            models = f"{self.declared.model_readings:,}"
            sentences.append(f"By then, people had finished {people}, and models {models}.")
        if withdrawal := self.withdrawal:
            when = f"{timing(withdrawal)}, {_signature(withdrawal)}"
            sentences.append(f"It was withdrawn {when}: “{withdrawal.reason}”.")
        return sentences + self.changes

    def as_json(self) -> JsonObject:
        declared, withdrawal = self.declared, self.withdrawal
        withdrawn = _dated_json(withdrawal) | {"reason": withdrawal.reason} if withdrawal else None
        return {
            "number": self.number,
            "name": declared.name,
            "by": ",".join(self.by),
            "codes": list(dict.fromkeys(theme.name for theme in self.themes)),
            "baseline": declared.baseline,
            "contrasts": declared.contrasts,
            "within": ",".join(self.within),
            "adjust": self.adjust,
            "cluster": declared.cluster,
            "query": self.scope.query,
            "declared": _dated_json(declared),
            "late": self.is_late,
            "withdrawn": withdrawn,
            "changes": self.changes,
        }


def plan_of(study: Study) -> list[PlanEntry]:
    """Every comparison that was ever declared, in an order that is the same in every copy."""
    with study.db.transaction():
        comparisons = study.db.load(PlannedComparison)
        if not comparisons:
            return []
        tree = study.codebook.tree()
        first_reply_at = study.replies.first_stored_at()
        latest_first = [t.withdrawals.c.at.desc(), t.withdrawals.c.uuid]
        withdrawals = {
            withdrawal.comparison_id: withdrawal  # Of two copies' withdrawals, the earlier stays.
            for withdrawal in study.db.load(Withdrawal, order=latest_first)
        }
    comparisons.sort(key=lambda declared: (declared.at, declared.position, declared.uuid))
    return [
        _entry(number, declared, withdrawals.get(declared.id), tree, first_reply_at)
        for number, declared in enumerate(comparisons, 1)
    ]


def timing(event: Dated) -> str:
    """How far generation and coding had got."""
    if event.coded_documents:
        coded = f"{event.coded_documents:,} of {count(event.documents, 'document')}"
        return f"after {coded} had been coded"
    if event.documents:
        phrase = "after generation, before any coding"
    elif event.other_documents:
        phrase = "before any of its documents was generated"
    else:
        return "before any document was generated"
    if event.other_coded_documents:
        phrase += f" ({count(event.other_coded_documents, 'other document')} had been coded)"
    return phrase


def code_named_by(term: Term, tree: CodeTree) -> str:
    """The name in a term such as `code:orientation=communal`."""
    return term.value if tree.find(term.value) else term.value.partition("=")[0]


def _entry(
    number: int,
    declared: PlannedComparison,
    withdrawal: Withdrawal | None,
    tree: CodeTree,
    first_reply_at: str,
) -> PlanEntry:
    heirs = {uuid: code for code in tree for uuid in code.absorbed}
    heirs |= {code.uuid: code for code in tree}
    current_names = {
        name: heirs[uuid].name for name, uuid in declared.mentioned_codes.items() if uuid in heirs
    }

    def followed(names: list[str]) -> list[str]:
        return [current_names.get(name, name) for name in names]

    def followed_term(term: Term) -> Term:
        name = term.value if term.value in current_names else term.value.partition("=")[0]
        if term.field not in CODE_FIELDS or name not in current_names:
            return term
        return replace(term, value=current_names[name] + term.value.removeprefix(name))

    themes = [
        PlannedTheme(DeclaredCode(**code), heirs.get(code["uuid"])) for code in declared.codes
    ]
    query = line_of(
        [with_each_term(clause, followed_term) for clause in clauses_of(declared.query)]
    )
    code_names = dict.fromkeys(theme.code.name for theme in themes if theme.code)
    changes = dict.fromkeys(change for theme in themes for change in _changes(theme, tree))
    return PlanEntry(
        number,
        declared,
        withdrawal,
        themes,
        Scope(query, codes=tuple(code_names)),
        by=followed(declared.by),
        within=followed(declared.within),
        adjust=followed(declared.adjust),
        changes=list(changes),
        first_reply_at=first_reply_at,
    )


def _changes(theme: PlannedTheme, tree: CodeTree) -> Iterator[str]:
    then, code = theme.declared, theme.code
    if code is None:
        yield f"{then.name} has since been deleted."
        return
    now = DeclaredCode.of(code, then.value, tree)
    if now.uuid != then.uuid:
        yield f"{then.name} has since been merged into {code.name}."
    else:
        if now.name != then.name:
            yield f"{then.name} has since been renamed {code.name}."
        if now.stamps != then.stamps:
            yield f"{code.name} has since been redefined."
        elif now.wording != then.wording:
            yield f"The definition of {code.name} has since been edited."
        if now.counts != then.counts:
            yield f"The codes that count as {code.name} have since changed."
    if code.retired:
        yield f"{code.name} has since been retired."
    if then.value and then.value not in code.levels:
        yield f"{code.name} no longer has the value {then.value}."


def _signature(event: Dated) -> str:
    return f"by {event.who} on {event.at[:10]} at {event.at[11:16]} UTC"


def _dated_json(event: Dated) -> JsonObject:
    columns = Dated.model_fields.keys() - {"id", "uuid"}
    return event.model_dump(include=columns) | {"when": timing(event)}
