"""The provenance of generated documents."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from coder.study import tables as t
from coder.study.database import Database
from coder.study.query import Query
from coder.study.tables import Provenance


class Replies:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, document: str, provenance: dict[str, Any]) -> None:
        named = sa.select(t.documents.c.id).where(t.documents.c.name == document)
        self._db.execute(
            t.provenance.insert().values(document_id=named.scalar_subquery(), **provenance)
        )

    def of(self, document_id: int) -> Provenance | None:
        return self._db.find(Provenance, t.provenance.c.document_id == document_id)

    def has(self, design: str, model: str, trial: str, turn: int) -> bool:
        found = sa.select(t.provenance.c.document_id).filter_by(
            design=design, model=model, trial=trial, turn=turn
        )
        return self._db.value(found) is not None

    def made_by(self, design: str, model: str) -> dict[tuple[str, int], tuple[dict[str, Any], str]]:
        """The request and the reply's text for each trial and turn that is stored."""
        p = t.provenance.c
        query = sa.select(p.trial, p.turn, p.request, t.documents.c.text).join(t.documents)
        rows = self._db.stream(query.where(p.design == design, p.model == model))
        return {(trial, turn): (request, text) for trial, turn, request, text in rows}

    def records(self, query: Query) -> Iterator[dict[str, Any]]:
        columns = [column for column in t.provenance.c if column.name != "document_id"]
        found = sa.select(t.documents.c.name.label("document"), *columns).join(t.provenance)
        for row in self._db.stream(found.where(query.matches()).order_by(t.documents.c.id)):
            yield row._asdict()
