"""Some coders' ratings of some documents, and their agreement, wherever the ratings came from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from coder.stats import Ints
from coder.stats.agreement import Figures, Scale, figures, pooled, two_by_two
from coder.stats.coefficients import MISSING
from coder.stats.resampling import Ratings


@dataclass(frozen=True)
class Rated:
    """One code's ratings by some coders."""

    ratings: Ratings
    coders: int
    unit: str = "document"
    scale: Scale = field(default_factory=Scale)
    depth: int = 0

    @cached_property
    def figures(self) -> Figures:
        return figures(self.ratings, self.coders, self.scale)

    @property
    def counts(self) -> dict[str, int] | None:
        return two_by_two(self.ratings) if self.coders == self.ratings.categories == 2 else None

    @property
    def units(self) -> int:
        return int(self.ratings.units[self.ratings.paired].sum())

    def as_json(self) -> dict[str, Any]:
        counts = {"counts": self.counts} if self.counts else {}
        return _as_json(self.figures) | counts


@dataclass(frozen=True)
class Panel:
    """Figures are computed when they are first asked for."""

    coders: list[str]
    seats: Ints
    """For each document, the coder in each column of its ratings. A crowd needs few columns."""
    units: Ints
    """How many units each document has."""
    unit: str
    codes: dict[str, Rated]

    @property
    def documents(self) -> int:
        return len(self.seats)

    @cached_property
    def pooled(self) -> Figures:
        """Over the top-level tags, so that no coding counts twice, and at one unit."""
        tags = [code for code in self.codes.values() if code.ratings.is_tag and not code.depth]
        applied = [tag for tag in tags if tag.ratings.telling_documents]
        alike = [tag for tag in applied if tag.unit == self.unit] or applied
        return pooled([tag.ratings for tag in alike], len(self.coders))

    @cached_property
    def pairs(self) -> list["Panel"]:
        """Of three or more coders, each two who share a document."""
        if len(self.coders) == 2:
            return []
        together = {
            pair
            for seated in np.unique(self.seats, axis=0).tolist()
            for pair in combinations(sorted(set(seated) - {MISSING}), 2)
        }
        return [self._pair(*pair) for pair in sorted(together)]

    def _pair(self, first: int, second: int) -> "Panel":
        sits = np.stack([self.seats == first, self.seats == second], axis=1)
        shared, columns = sits.sum(axis=(1, 2)) == 2, sits.argmax(axis=2)
        renumbered = shared.cumsum() - 1

        def narrowed(code: Rated) -> Rated:
            old = code.ratings
            values = np.take_along_axis(old.values, columns[old.document], axis=1)
            rows = shared[old.document] & (values[:, 0] != MISSING) & (values[:, 1] != MISSING)
            new = replace(
                old,
                values=values[rows],
                document=renumbered[old.document[rows]],
                units=old.units[rows],
                documents=int(shared.sum()),
            )
            return replace(code, ratings=new, coders=2)

        codes = {name: narrowed(code) for name, code in self.codes.items()}
        coders = [self.coders[first], self.coders[second]]
        return Panel(coders, everyone(int(shared.sum()), 2), self.units[shared], self.unit, codes)

    def as_json(self) -> dict[str, Any]:
        return {
            "coders": self.coders,
            "documents": self.documents,
            "units": int(self.units.sum()),
            "codes": {name: code.as_json() for name, code in self.codes.items()},
            "pooled": _as_json(self.pooled),
            "counted": {
                name: {"unit": c.unit, "documents": c.ratings.paired_documents, "units": c.units}
                for name, c in self.codes.items()
            },
        } | ({"pairs": [pair.as_json() for pair in self.pairs]} if len(self.coders) > 2 else {})


def everyone(documents: int, coders: int) -> Ints:
    """The seats when each coder has a column of her own."""
    return np.tile(np.arange(coders), (documents, 1))


def _as_json(found: Figures) -> dict[str, Any]:
    return {name: figure.as_json() for name, figure in found.items()}
