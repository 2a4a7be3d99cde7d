"""The request and the raw response behind each generated document."""

from coder.exchange.selection import Selection
from coder.exchange.tables.records import Records

_COLUMNS = ("document", "design", "model", "trial", "turn", "at", "request", "response")


def provenance_records(selection: Selection) -> Records:
    return Records(_COLUMNS, selection.study.replies.records(selection.documents()))
