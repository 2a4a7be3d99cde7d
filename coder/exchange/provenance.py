"""The request and the raw response behind each generated document."""

import json
from pathlib import Path

from coder.exchange.records import write_records
from coder.study import Study
from coder.study.query import Query

_COLUMNS = ("document", "design", "model", "trial", "turn", "at", "request", "response")


def export_provenance(study: Study, path: Path, query: Query) -> int:
    return write_records(path, _COLUMNS, study.replies.records(query))


def restore_provenance(study: Study, path: Path) -> None:
    """Take back a JSONL export, whose documents are in the study already."""
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            study.replies.add(record.pop("document"), record)
