"""The passages that codes are on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from coder.study import Study
from coder.study.corpus.parts import in_aside
from coder.study.corpus.query import Query, value_of
from coder.study.ratings.attribution import Attribution
from coder.study.store import tables as t
from coder.study.store.database import Condition, Database
from coder.study.store.keys import in_list
from coder.study.store.tables import Code, Document
from coder.text.masked import Masked
from coder.text.spans import trimmed
from coder.text.speech import Said

_CONTEXT = 300
_ANY = sa.true()
_SAMENESS = ("code_id", "start", "end", "value", "subject")
"""A document's codings that agree in all these columns are one quote."""


class Quote(NamedTuple):
    id: int
    code_id: int
    coder_id: int
    document_id: int
    document: str
    start: int
    value: str
    subject: str
    memo: str
    reason: str
    before: str
    passage: str
    after: str
    end: int = 0
    """It is 0 for a coding of the whole document."""
    speakers: Sequence[str] = ()
    source: str = ""
    """The speakers with their variables."""
    speeches: Sequence[Said] = ()


class QuoteEntry(NamedTuple):
    """A quote in a list, before its text is loaded."""

    coding_id: int
    group: str
    """Its document's or speaker's value of the variable that the list is grouped by."""
    twin_ids: tuple[int, ...] = ()
    """The keys of the codings that say the same, by other coders or in other rounds."""
    speakers: frozenset[str] = frozenset()
    """Those of its group, if the list goes by speaker."""


class CodingCounts(NamedTuple):
    """How many quotes a code has, of those that the coder may see."""

    hers: int = 0
    visible: int = 0


def find_quotes(
    db: Database,
    codes: Sequence[Code],
    by: str = "",
    readings: Condition = _ANY,
    *,
    preferred: Condition | None = None,
    shuffled: bool = False,
) -> list[QuoteEntry]:
    """List the codes' quotes by group. The order of documents can give their conditions away.

    Each coding is listed, unless some readings are `preferred`: then each quote is listed once,
    as its coding in one of those if it has one, and a coding in a reply's aside is no quote.
    """
    coding, document = t.codings.c, t.documents.c
    group = (value_of(by) if by else sa.literal("")).label("value_")
    query = (
        sa.select(coding.id, group, document.id, *(coding[name] for name in _SAMENESS))
        .select_from(t.codings.join(t.readings).join(t.documents))
        .where(readings, Query().included().matches())
        .where(coding.code_id.in_([code.id for code in codes]))
    )
    document_order = document.uuid if shuffled else document.id
    query = query.order_by(group.nulls_last(), document_order, coding.start)
    if preferred is not None:
        query = query.where(~in_aside()).order_by(sa.case((preferred, 0), else_=1))
    entries: dict[object, QuoteEntry] = {}
    for row in db.stream(query.order_by(coding.id)):
        coding_id, value = row[:2]
        quote = coding_id if preferred is None else row[2:]
        if first := entries.get(quote):
            entries[quote] = first._replace(twin_ids=(*first.twin_ids, coding_id))
        else:
            entries[quote] = QuoteEntry(coding_id, value or "")
    return list(entries.values())


def group_by_speaker(
    study: Study, entries: Sequence[QuoteEntry], values: Mapping[str, str]
) -> list[QuoteEntry]:
    """Group quotes by their speakers' values. One that spans two groups is listed in both."""
    from coder.study.corpus.groups import in_order  # It loads NumPy.

    coding, attribution = t.codings.c, Attribution(study)
    query = sa.select(coding.id, t.readings.c.document_id, coding.start, coding.end)
    listed = query.join(t.readings).where(in_list(coding.id, (each.coding_id for each in entries)))
    places = {coding_id: place for coding_id, *place in study.db.rows(listed)}
    groups: dict[str, list[QuoteEntry]] = defaultdict(list)
    for entry in entries:
        speakers = list(
            filter(attribution.is_counted, attribution.speakers(*places[entry.coding_id]))
        )
        for group in {values.get(speaker, "") for speaker in speakers} or {""}:
            members = frozenset(name for name in speakers if values.get(name, "") == group)
            groups[group].append(entry._replace(group=group, speakers=members))
    return [entry for group in [*in_order(set(groups) - {""}), ""] for entry in groups[group]]


def with_sources(study: Study, quotes: Mapping[int, Quote]) -> dict[int, Quote]:
    """Add who says each quote, and what is known of her."""
    attribution = Attribution(study)
    described = {}
    for key, quote in quotes.items():
        speakers = attribution.speakers(quote.document_id, quote.start, quote.end)
        described[key] = quote._replace(
            speakers=speakers,
            source=attribution.described(speakers),
            speeches=attribution.speeches(quote.document_id),
        )
    return described


def count_quotes(db: Database, hers: Condition, visible: Condition) -> dict[int, CodingCounts]:
    """Count each code's quotes in her readings and in those that she may see, each quote once."""
    reading, coding = t.readings.c, t.codings.c
    # Materialised, so that the conditions are tested once for a reading, and not for each coding.
    readings = (
        sa.select(reading.id, reading.document_id)
        .add_columns(sa.case((hers, 1), else_=0).label("hers"))
        .add_columns(sa.case((visible, 1), else_=0).label("visible"))
        .join_from(t.readings, t.documents)
        .where(Query().included().matches())
        .cte()
        .prefix_with("MATERIALIZED")
    )
    quotes = (
        sa.select(coding.code_id)
        .add_columns(*(sa.func.max(readings.c[name]).label(name) for name in CodingCounts._fields))
        .join_from(readings, t.codings, coding.reading_id == readings.c.id)
        .where(~in_aside())
        .group_by(readings.c.document_id, *(coding[name] for name in _SAMENESS))
        .subquery()
    )
    sums = sa.select(quotes.c.code_id, sa.func.sum(quotes.c.hers), sa.func.sum(quotes.c.visible))
    rows = db.rows(sums.group_by(quotes.c.code_id))
    return {code_id: CodingCounts(*sizes) for code_id, *sizes in rows}


def load_quotes(
    db: Database,
    coding_ids: Sequence[int],
    names_of: Callable[[Sequence[int]], dict[int, str]],
    mask: Callable[[Document], Masked],
) -> dict[int, Quote]:
    """Load quotes in context, with documents named and masked by the given functions."""
    reading = t.readings.c
    query = sa.select(t.codings, reading.coder_id, reading.document_id).join(t.readings)
    with db.transaction():
        rows = db.rows(query.where(t.codings.c.id.in_(coding_ids)))
        document_ids = [row.document_id for row in rows]
        names = names_of(document_ids)
        loaded = db.load(Document, t.documents.c.id.in_(document_ids))
    documents = {document.id: document for document in loaded}
    quotes = {}
    for row in rows:
        document = documents[row.document_id]
        shown = mask(document)
        span = (row.start, row.end) if row.end else trimmed(document.body, 0, len(document.text))
        start, end = shown.span(span)
        quotes[row.id] = Quote(
            id=row.id,
            code_id=row.code_id,
            coder_id=row.coder_id,
            document_id=row.document_id,
            document=names[row.document_id],
            start=row.start or 0,
            end=row.end or 0,
            value=row.value,
            subject=row.subject,
            memo=row.memo,
            reason=row.reason,
            before=shown.text[max(start - _CONTEXT, 0) : start],
            passage=shown.text[start:end],
            after=shown.text[end : end + _CONTEXT],
        )
    return quotes
