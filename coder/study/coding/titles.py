"""What to call a generated document, whose name is a checksum: its condition and first words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from coder.study import Study
from coder.study.corpus.about import ABOUT, is_bookkeeping
from coder.study.corpus.declarations import Role
from coder.study.corpus.query import EDITED, EXCLUDED
from coder.study.store import tables as t

_REPLIES_SAMPLED = 200
_MOST_CONDITIONS = 3
_LONGEST_VALUE = 30
_OPENING_WORDS = 12


class Title(NamedTuple):
    label: str
    """A document's name, or a generated one's condition or else its first words."""
    opening: str = ""
    """The first words, where the label is a condition that many documents share."""


class Titles:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._conditions: dict[str, list[str]] = {}
        self._known_for = 0

    def of_generated(self, ids: Sequence[int]) -> dict[int, Title]:
        """Give a title to each of these documents that a design made, and that has one to give."""
        designs = self._designs(ids)
        if not designs:
            return {}
        conditions = self.conditions(list(designs))
        titles = {}
        for document in self._study.documents.each(designs):
            words = [] if document.is_picture else document.body.split(maxsplit=_OPENING_WORDS)
            opening = " ".join(filter(None, (word.strip("#*") for word in words[:_OPENING_WORDS])))
            values = (
                f"no {name}" if value.casefold() == "none" else value
                for name, value in conditions[document.id].items()
            )
            if condition := ", ".join(values):
                titles[document.id] = Title(condition, opening)
            elif opening:
                titles[document.id] = Title(opening)
        return titles

    def _designs(self, ids: Sequence[int]) -> dict[int, str]:
        source = t.provenance.c
        query = sa.select(source.document_id, source.design).where(source.document_id.in_(ids))
        return self._study.db.mapping(query)

    def conditions(self, ids: Sequence[int]) -> dict[int, dict[str, str]]:
        """Give, for each document, its values of the variables that its design varies."""
        _, last_document_id = self._study.history.version()
        if self._known_for != last_document_id:
            self._conditions, self._known_for = {}, last_document_id
        designs, variables = self._designs(ids), self._study.documents.variables(ids)
        for design in set(designs.values()) - self._conditions.keys():
            self._conditions[design] = self._varied_by(design)
        return {
            key: {
                name: values[name]
                for name in self._conditions.get(designs.get(key, ""), ())
                if name in values
            }
            for key, values in variables.items()
        }

    def _varied_by(self, design: str) -> list[str]:
        """It goes by a few replies and needs no NumPy, since the first paint waits for it."""
        replies = sa.select(t.provenance.c.document_id).filter_by(design=design)
        ids = self._study.db.column(replies.limit(_REPLIES_SAMPLED))
        rows = list(self._study.documents.variables(ids).values())
        roles = self._study.declarations.roles(design)
        names = {
            name
            for row in rows
            for name in row
            if (roles.get(name) == Role.CONDITION if roles else not is_bookkeeping(name))
        }
        return _telling_apart(rows, names - {ABOUT, EDITED, EXCLUDED})


def _telling_apart(rows: Sequence[Mapping[str, str]], names: set[str]) -> list[str]:
    """Those with the fewest values first, and none that follows from the ones before it."""

    def cells(by: Sequence[str]) -> int:
        return len({tuple(row.get(name) for name in by) for row in rows})

    def is_short_and_usual(name: str) -> bool:
        values = [row[name] for row in rows if name in row]
        return len(values) * 2 > len(rows) and max(map(len, values)) <= _LONGEST_VALUE

    chosen: list[str] = []
    for name in sorted(filter(is_short_and_usual, names), key=lambda name: (cells([name]), name)):
        if len(chosen) < _MOST_CONDITIONS and cells([*chosen, name]) > cells(chosen):
            chosen.append(name)
    return chosen
