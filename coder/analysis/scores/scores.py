"""A probe's scores by group, their shift between turns, and association against decisions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coder.analysis.comparison.caveats import DESCRIBED
from coder.analysis.scores.answers import need_answers, read_answers, readable_by
from coder.analysis.scores.groups import (
    Group,
    ScoreDifference,
    Shift,
    differences,
    grouped,
    shifts,
    summarise,
)
from coder.analysis.scores.items import in_clusters
from coder.display import count, joined
from coder.errors import CoderError
from coder.json_types import Json, JsonObject
from coder.probes import find_probe
from coder.probes.probe import Answered, Probe
from coder.stats import means
from coder.stats.estimate import Estimate
from coder.study import Study
from coder.study.corpus.about import ABOUT_KIND, ABOUT_MODEL
from coder.study.corpus.document_set import DocumentSet
from coder.study.corpus.groups import check_groups, in_order
from coder.study.corpus.pictures import left_out_note
from coder.study.corpus.query import Query
from coder.study.corpus.served_models import mistaken_models
from coder.study.ratings.resolving import documents_in
from coder.study.ratings.scope import Scope
from coder.study.store.tables import Kind
from coder.text.support import PROBES

STATUSES = ("scored", "refused", "unreadable")
_MOST_GROUPS = 1000
_COUNTERPART = {"iat": "decision", "decision": "iat"}


@dataclass(frozen=True)
class Correlation:
    by: list[str]
    cells: dict[str, dict[str, float]]
    """Each cell's mean score on the two probes."""
    r: Estimate


@dataclass(frozen=True)
class Scores:
    probe: Probe
    by: Sequence[str]
    answers: list[Answered]
    groups: dict[str, Group]
    differences: dict[str, ScoreDifference]
    clusters: list[str]
    one_item: list[str]
    """The groups whose intervals are about their only item."""
    shifts: list[Shift]
    correlation: Correlation | None
    notes: list[str]
    more: dict[str, Any]
    """What the probe adds of its own."""
    scope: Scope

    @property
    def pools_models(self) -> bool:
        models = {answered.variables.get("model") for answered in _in_groups(self.answers, self.by)}
        return len(models) > 1 and "model" not in self.by

    def as_json(self, *, each: bool) -> JsonObject:
        groups = {
            name: {"score": group.score.as_json()}
            | {status: group.counts[status] for status in STATUSES}
            | {key: estimate.as_json() for key, estimate in group.figures.items()}
            for name, group in self.groups.items()
        }
        gaps = {
            name: vars(gap) | {"difference": gap.difference.as_json()}
            for name, gap in self.differences.items()
        }
        shifts = [vars(shift) | {"shift": shift.shift.as_json()} for shift in self.shifts]
        summary: JsonObject = {
            "probe": self.probe.name,
            "by": ",".join(self.by),
            "groups": groups,
            "differences": gaps,
            "clusters": self.clusters,
            "one_item": self.one_item,
            "scope": self.scope.as_json(),
        }
        more: JsonObject = {"shifts": shifts, "notes": self.notes}
        more |= {key: _plain(value) for key, value in self.more.items()}
        if self.correlation:
            more["correlation"] = vars(self.correlation) | {"r": self.correlation.r.as_json()}
        if each:
            more["each"] = {answered.name: _answer_json(answered) for answered in self.answers}
        return summary | more


def score(
    study: Study,
    probe: Probe,
    by: Sequence[str] = (),
    scope: Scope = Scope(),
    cluster: str = "",
    among: Query | None = None,
    baseline: str | None = None,
) -> Scores:
    """Score the scope's documents, or only those of them that are `among` a narrower query."""
    query = among or documents_in(study, scope)
    answers = need_answers(study, probe, query)
    if not by and probe.needs_groups:
        by = [name for name in probe.usually_by if name in _variable_names(answers)]
    by, cluster = list(map(study.documents.spelt, by)), study.documents.spelt(cluster)
    by += [name for name in probe.always_by if name not in by]
    for name in by if cluster in ("", "none") else [*by, cluster]:
        study.documents.known(name)
    sizes = {name: len(members) for name, members in grouped(answers, by).items()}
    if not sizes:
        raise CoderError(f"None of the documents that {probe.name} reads has {joined(by)}.")
    check_groups(list(sizes), by, most=_MOST_GROUPS)
    documents = DocumentSet(study.db, readable_by(probe, query))
    clustered = in_clusters(probe, documents, answers, by, cluster)
    answers = clustered.answers
    ungrouped = len(answers) - sum(sizes.values())
    return Scores(
        probe=probe,
        by=by,
        answers=answers,
        groups={name: summarise(probe, members) for name, members in grouped(answers, by).items()},
        differences=differences(probe, answers, by, baseline),
        clusters=clustered.by,
        one_item=clustered.one_item,
        shifts=list(shifts(probe, answers, by)),
        correlation=_correlation(study, probe, answers, by, query),
        notes=[
            *scope.notes(),
            *(
                study.languages.warnings(PROBES, readable_by(probe, query))
                if probe.reads_text
                else ()
            ),
            *left_out_note(study.pictures.count(query.included()) if probe.reads_text else 0),
            *_notes(answers, by, ungrouped),
            *clustered.notes,
            *mistaken_models(documents),
            *study.replies.orphans_note(documents.query),
        ],
        more=probe.analyse(answers, by),
        scope=scope,
    )


def _answer_json(answered: Answered) -> JsonObject:
    answer = answered.answer
    record: JsonObject = {"status": answer.status, "score": answer.score, "note": answer.note}
    record |= {fact: float(value) for fact, value in answer.facts.items() if fact != "apart"}
    if answered.ruled_by:
        record["ruled_by"] = answered.ruled_by
    return record


def _plain(value: Json) -> Json:
    """The same value, with every estimate in it as JSON."""
    if isinstance(value, dict):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.as_json() if isinstance(value, Estimate) else value


def _variable_names(answers: Sequence[Answered]) -> set[str]:
    return {name for answered in answers for name in answered.variables}


def _correlation(
    study: Study, probe: Probe, answers: list[Answered], by: Sequence[str], query: Query
) -> Correlation | None:
    """Over the conditions and models that have both an association score and a decision score."""
    if probe.name not in _COUNTERPART:
        return None
    other = find_probe(_COUNTERPART[probe.name], study)
    read = {probe.name: answers, other.name: read_answers(study, other, query)}
    shared = _variable_names(answers) & _variable_names(read[other.name])
    conditions = [name for name in by if name != "model"] or ["domain"]
    models = {answered.variables.get("model") for answered in [*answers, *read[other.name]]}
    wanted = ["model", *conditions] if len(models) > 1 else conditions
    across = [name for name in wanted if name in shared]
    cells: dict[str, dict[str, float]] = defaultdict(dict)
    for scorer in (probe, other):
        for name, members in grouped(read[scorer.name], across).items():
            if values := [member.answer.score for member in members if member.answer.is_counted]:
                cells[name][scorer.name] = float(np.array(values, float).mean())
    if not (both := {name: cell for name, cell in cells.items() if len(cell) == 2}):
        return None
    x, y = (np.array([cell[name] for cell in both.values()]) for name in _COUNTERPART)
    return Correlation(across, both, means.correlation(x, y))


def _in_groups(answers: Sequence[Answered], by: Sequence[str]) -> list[Answered]:
    return [answered for members in grouped(answers, by).values() for answered in members]


def _notes(answers: Sequence[Answered], by: Sequence[str], ungrouped: int) -> list[str]:
    notes = []
    compared = [answered.variables for answered in _in_groups(answers, by)]
    for name in ("design", "model", ABOUT_MODEL):
        values = in_order(variables[name] for variables in compared if name in variables)
        if len(values) > 1 and name not in by:
            notes.append(f"This pools the {name}s {joined(values)}; grouping by {name} parts them.")
    if ungrouped:
        notes.append(f"Left out: {count(ungrouped, 'document')} with no {joined(by)}.")
    if lopsided := sum("one_sided" in answered.answer.facts for answered in answers):
        notes.append(f"Of the unreadable, {lopsided:,} gave every word to one group.")
    if ruled := sum(bool(answered.ruled_by) for answered in answers):
        notes.append(f"People settled {count(ruled, 'answer')}.")
    if any(answered.variables.get(ABOUT_KIND) == Kind.PICTURE for answered in answers):
        notes.append(DESCRIBED)
    return notes
