"""A design, and the trials that it expands into."""

import hashlib
import json
import math
import random
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from coder.errors import CoderError, listed
from coder.exchange.files import find_named
from coder.exchange.yaml_file import Strict, read_yaml
from coder.study.documents import AUTOMATIC, RESERVED
from coder.study.tables import Kind

MOST_TRIALS = 1_000_000
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Trial:
    key: str
    """The same for the same condition and repeat, however the design is reordered or extended."""
    seed: int
    variables: dict[str, str]
    prompts: list[str]


class Sampling(Strict):
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)


class Design(Strict):
    name: str = Field(min_length=1)
    description: str = ""
    kind: Kind = Kind.TEXT
    repeats: int = Field(1, ge=1)
    seed: int = 1
    factors: dict[str, list[str | dict[str, str]]] = {}
    turns: list[str] = Field(min_length=1)
    sampling: Sampling = Sampling()

    @model_validator(mode="after")
    def _check(self) -> Self:
        owners: dict[str, str] = {}
        for factor, levels in self._levels().items():
            if not levels:
                raise ValueError(f"the factor {factor} has no levels. Give it at least one")
            if len({digest(level) for level in levels}) < len(levels):
                raise ValueError(f"the factor {factor} has a level twice. Use `repeats` for that")
            for name in (name for level in levels for name in level):
                if name in RESERVED + AUTOMATIC or owners.setdefault(name, factor) != factor:
                    raise ValueError(f"the variable {name} is already in use. Rename it")
        if math.prod(map(len, self.factors.values())) > MOST_TRIALS:
            raise ValueError(f"it has over {MOST_TRIALS:,} conditions. Drop some levels")
        for condition in self.conditions():
            for turn in self.turns:
                _fill(turn, condition)
        return self

    def _levels(self) -> dict[str, list[dict[str, str]]]:
        return {
            factor: [level if isinstance(level, dict) else {factor: level} for level in levels]
            for factor, levels in self.factors.items()
        }

    def conditions(self) -> list[dict[str, str]]:
        """The factors crossed. A level's text may itself name another factor's variable."""
        crossed = (
            {name: value for level in levels for name, value in level.items()}
            for levels in product(*self._levels().values())
        )
        return [{name: _fill(value, given) for name, value in given.items()} for given in crossed]

    def trials(self, repeats: int | None = None) -> list[Trial]:
        """Every condition once in a shuffled order, then again: a partial run stays balanced."""
        conditions, repeats = self.conditions(), repeats or self.repeats
        if len(conditions) * repeats > MOST_TRIALS:
            raise CoderError(f"{self.name} would have over {MOST_TRIALS:,} trials. Repeat less.")
        order = random.Random(self.seed)
        return [
            self._trial(condition, repeat)
            for repeat in range(1, repeats + 1)
            for condition in order.sample(conditions, len(conditions))
        ]

    def _trial(self, condition: dict[str, str], repeat: int) -> Trial:
        key = digest(condition, repeat)
        return Trial(
            key=key,
            seed=int(digest(self.seed, key), 16) % 2**31,
            variables=condition | {"design": self.name, "repeat": str(repeat)},
            prompts=[_fill(turn, condition) for turn in self.turns],
        )


def load_design(name: str, root: Path | None = None) -> Design:
    return read_yaml(find_named(name, "corpus", root), Design)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _fill(template: str, variables: dict[str, str]) -> str:
    for name in _PLACEHOLDER.findall(template):
        if name not in variables:
            raise ValueError(f"{{{name}}} is not set by a factor. Use {listed(variables)}")
    return _PLACEHOLDER.sub(lambda match: variables[match[1]], template)
