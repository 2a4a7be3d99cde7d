"""What a study holds, and each coder's progress."""

from collections.abc import Iterator
from typing import TypedDict

from coder.display import aligned, count
from coder.study import Study


class CoderStatus(TypedDict):
    """How many readings one coder has finished, and has open, in one round."""

    coder: str
    kind: str
    round: str
    finished: int
    open: int


class StudyStatus(TypedDict):
    documents: int
    codes: int
    codings: int
    coders: list[str]
    variables: list[str]
    progress: list[CoderStatus]
    reconciled: dict[str, list[str]]
    """Each reconciled model coder's sources."""


def status(study: Study) -> StudyStatus:
    with study.db.transaction():
        return {
            "documents": study.documents.count(),
            "codes": len(study.codebook.tree().active()),
            "codings": study.readings.count_codings(),
            "coders": [coder.name for coder in study.coders.all()],
            "variables": [] if study.rounds.blinding() else study.documents.variable_names(),
            "progress": [
                {
                    "coder": progress.coder.name,
                    "kind": progress.coder.kind,
                    "round": progress.round.name,
                    "finished": progress.finished,
                    "open": progress.open,
                }
                for progress in study.readings.progress()
            ],
            "reconciled": {
                model.name: [source.name for source in sources]
                for model in study.coders.models()
                if (sources := study.coders.sources(model.name))
            },
        }


def status_lines(study: Study) -> list[str]:
    summary = status(study)
    sizes = [
        count(summary["documents"], "document"),
        count(summary["codes"], "code"),
        count(summary["codings"], "coding"),
    ]
    lines = [f"{study.name}: {', '.join(sizes)}"]
    if not study.db.is_sqlite:
        lines.append(f"Database: {study.db.location}")
    if summary["variables"]:
        lines.append(f"Variables: {', '.join(summary['variables'])}")
    if progress := summary["progress"]:
        rows = [list(progress[0]), *([str(cell) for cell in row.values()] for row in progress)]
        return [*lines, "", *aligned(rows, "<<<>"), *_reconciled(study, summary)]
    if summary["documents"]:
        return [*lines, "Nobody has coded yet. Run `coder` to begin."]
    return [*lines, "Add documents with `coder generate` or `coder import texts`."]


def _reconciled(study: Study, summary: StudyStatus) -> Iterator[str]:
    for coder in map(study.coders.named, summary["reconciled"]):
        from coder.report.tables.reconciled import reconciled, sources_agreement  # Slow to import.

        yield ""
        yield from reconciled(study, coder)
        if not study.rounds.blinding():
            yield from sources_agreement(study, coder)
