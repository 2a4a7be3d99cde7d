"""The passages that codes are on."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from coder.study import tables as t
from coder.study.desk import Desk
from coder.study.query import Query, value_of
from coder.study.tables import Code

_CONTEXT = 300


class Quote(NamedTuple):
    id: int
    code_id: int
    coder_id: int
    round_id: int
    document_id: int
    document: str
    start: int
    value: str
    subject: str
    memo: str
    before: str
    passage: str
    after: str


def find_quotes(desk: Desk, codes: Sequence[Code], by: str, *, own: bool) -> list[tuple[int, str]]:
    """Each coding's key and its document's value of a variable, in the order of those values."""
    c = t.codings.c
    group = (value_of(by) if by else sa.literal("")).label("value_")
    query = sa.select(c.id, group).select_from(t.codings.join(t.readings).join(t.documents))
    query = query.where(c.code_id.in_([code.id for code in codes]), Query().included().matches())
    if own:
        query = query.where(t.readings.c.coder_id == desk.coder.id)
    order = (group.nulls_last(), t.documents.c.id, c.start, c.id)
    return [(key, value or "") for key, value in desk.study.db.rows(query.order_by(*order))]


def load_quotes(desk: Desk, ids: Sequence[int]) -> dict[int, Quote]:
    c, r, d = t.codings.c, t.readings.c, t.documents.c
    query = sa.select(c.id, c.code_id, r.coder_id, r.round_id, d.id, d.name, c.value, c.subject)
    query = query.add_columns(c.memo, c.start, c.end, d.text).where(c.id.in_(ids))
    quotes = {}
    for row in desk.study.db.rows(query.select_from(t.codings.join(t.readings).join(t.documents))):
        start, end, text = row.start or 0, row.end or len(row.text), row.text
        around = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
        quotes[row[0]] = Quote._make((*row[:6], start, *row[6:9], *around))
    return quotes
