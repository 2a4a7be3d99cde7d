"""The comparison that `compare` would make of a design's documents, before any of them exists."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from coder.analysis.comparison.clusters import find_clusters
from coder.analysis.power.allocation import Allocation
from coder.errors import CoderError, NothingToShow, choices
from coder.generation.conditions import Conditions
from coder.generation.design import Design
from coder.generation.roles import variable_roles
from coder.stats import Ints, Mask
from coder.study import Study
from coder.study.corpus.declarations import Role
from coder.study.corpus.document_set import Categories, DocumentSet
from coder.study.corpus.documents import Text
from coder.study.corpus.groups import MOST_GROUPS, check_groups, grouping, usual_baseline
from coder.study.corpus.query import Query
from coder.study.store.tables import Kind

_FEW_GROUPS = 8
_MOST_CONDITIONS = 100_000


@dataclass(frozen=True)
class Prospect:
    """The baseline against the smallest other group, which is the hardest to tell from it."""

    design: str
    by: Sequence[str]
    groups: Sequence[str]
    baseline: str
    group: str
    clustered_by: Sequence[str]
    allocation: Allocation


def foresee(
    design: Design, by: Sequence[str] = (), baseline: str | None = None, repeats: int | None = None
) -> Prospect:
    with _rehearsal(design) as (documents, roles):
        by = by or [_first_condition(design, documents, roles)]
        groups = _groups(design, documents, roles, by, baseline)
        is_first_repeat = documents.variable("repeat").where("1")
        factors = [documents.variable(name).of for name in by]
        clustered_by, clusters = find_clusters(documents, factors, "")
        of_one_repeat = [np.where(is_first_repeat, factor, -1) for factor in factors]
        clusters_one_repeat = bool(find_clusters(documents, of_one_repeat, "").by)
    if clusters is None:
        clusters = np.arange(len(documents))
    baseline = baseline or usual_baseline(groups.values)
    group = _smallest(groups, clusters, baseline)
    is_compared: Mask = groups.where(baseline, group) & is_first_repeat
    allocation = Allocation(
        groups=groups.where(group)[is_compared].astype(np.int64),
        clusters=clusters[is_compared],
        recurs=np.isin(clusters[is_compared], clusters[~is_first_repeat]),
        repeats=repeats or design.repeats,
        others=int((is_first_repeat & ~is_compared).sum()),
        contrasts=len(groups.values) - 1,
        clusters_one_repeat=clusters_one_repeat,
    )
    return Prospect(design.name, by, groups.values, baseline, group, clustered_by, allocation)


@contextmanager
def _rehearsal(design: Design) -> Iterator[tuple[DocumentSet, dict[str, Role]]]:
    """Store blank replies in a scratch study, so that `compare`'s own rules can be asked of them.

    Two repeats show which clusters recur, and more would show nothing new.
    """
    conditions = Conditions(design)
    if len(conditions) > _MOST_CONDITIONS:
        raise CoderError(
            f"{design.name} has {len(conditions):,} conditions, and at most {_MOST_CONDITIONS:,} "
            "can be simulated. Ask about a part of its levels or items."
        )
    planned = conditions.shuffled_trials(repeats=2)
    roles = variable_roles(design, planned, {})
    blanks = (
        Text(f"{number}-{turn}", "", Kind.WORDS, step.variables | {"turn": str(turn)})
        for number, trial in enumerate(planned)
        for turn, step in enumerate(trial.steps, 1)
    )
    with TemporaryDirectory() as folder, Study(Path(folder)) as study:
        study.documents.add(blanks)
        study.declarations.declare(design.name, roles)
        yield DocumentSet(study.db, Query()), roles


def _first_condition(design: Design, documents: DocumentSet, roles: Mapping[str, Role]) -> str:
    """Prefer a variable with few values, since one with many tends only to spell out the prompt."""
    names = (name for levels in design.levels().values() for level in levels for name in level)
    conditions = [name for name in dict.fromkeys(names) if roles.get(name) == Role.CONDITION]
    sizes = {name: len(documents.variable(name).values) for name in conditions}
    phrases = _spelling_out_cells(design, sizes)
    for most in (_FEW_GROUPS, MOST_GROUPS):
        for name in conditions:
            if 2 <= sizes[name] <= most and name not in phrases:
                return name
    raise NothingToShow(
        f"No factor of {design.name} makes groups to compare.\n"
        "Add a factor with two levels or more, or name a column of its items with --by."
    )


def _spelling_out_cells(design: Design, sizes: Mapping[str, int]) -> set[str]:
    """Those with a value for each pair of two others', as `a young Chinese girl` has."""
    phrases = set()
    for levels in design.levels().values():
        varying = {name for level in levels for name in level if sizes.get(name, 0) > 1}
        cell_counts = {sizes[first] * sizes[second] for first, second in combinations(varying, 2)}
        phrases |= {name for name in varying if sizes[name] in cell_counts}
    return phrases


def _groups(
    design: Design,
    documents: DocumentSet,
    roles: Mapping[str, Role],
    by: Sequence[str],
    baseline: str | None,
) -> Categories:
    variables = sorted({*roles, "turn"} - {"trial"})
    for name in by:
        if name not in variables:
            raise CoderError(f"{design.name} sets no variable {name}. {choices(name, variables)}")
    groups = grouping(documents, by)
    if len(groups.values) < 2:
        raise NothingToShow(
            f"{','.join(by)} makes fewer than two groups in {design.name}, so there is no gap to "
            "find.\nAdd a level to it, or choose another variable with --by."
        )
    check_groups(groups.values, by, baseline)
    return groups


def _smallest(groups: Categories, clusters: Ints, baseline: str) -> str:
    """Of groups with as many clusters, one that shares the baseline's is easier to tell from it."""
    of_baseline = clusters[groups.where(baseline)]

    def size(name: str) -> tuple[int, bool, int]:
        members = clusters[groups.where(name)]
        return len(np.unique(members)), bool(np.isin(members, of_baseline).any()), len(members)

    return min((name for name in groups.values if name != baseline), key=size)
