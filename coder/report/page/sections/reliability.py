"""How well the coders agree, and how far a model coder can be trusted."""

from collections.abc import Iterator
from dataclasses import replace

from coder.analysis.agreement.in_study import Agreement
from coder.display import count, joined
from coder.report.charts.kinds import Dots
from coder.report.page.blocks import Block, Exhibit, Heading, Paragraph
from coder.report.results import Results
from coder.report.tables import agreement
from coder.report.tables.reconciled import reconciled
from coder.report.tables.table import Table
from coder.report.tables.trust import trust_tables

_LEGEND = "“Prev.” is prevalence, “pos.” is positive agreement, and AC1 is Gwet's."
_OF_SOURCES = (
    "What follows is the agreement of those sources, before reconciling. Models can share a "
    "mistake, so it measures how consistent the coding is, and not whether it is right."
)


def blocks(results: Results) -> Iterator[Block]:
    for reliability in results.reliabilities:
        if name := reliability.shared.reconciled_into:
            said = reconciled(results.study, results.study.coders.named(name))
            yield Paragraph(" ".join([*said, _OF_SOURCES]))
        yield _exhibit(reliability.by_document)
        if reliability.by_sentence.table.unit == "sentence":  # Pictures have none.
            yield replace(_exhibit(reliability.by_sentence), is_supplement=True)
    if not results.reliabilities:
        yield Paragraph(
            "No two coders have finished the same document in one round, so agreement is unknown."
        )
    if checks := [table for table in trust_tables(*results.trust) if table.data]:
        yield Heading("Checks of model coders")
        # Their notes explain columns, so they go where the tables do.
        yield from (Exhibit(table, caveats=(), has_table_apart=True) for table in checks)


def _exhibit(measured: Agreement) -> Exhibit:
    rated = measured.table
    statistic = agreement.headline(rated)
    estimates = {name: code.figures[statistic] for name, code in rated.codes.items()}
    defined = {name: estimate for name, estimate in estimates.items() if estimate.value is not None}
    has_chart = defined and rated.unit == "document"
    coders = joined([measured.label(coder) for coder in rated.coders])
    table = Table(
        f"Agreement by {rated.unit} · {coders} · {count(rated.documents, 'document')}",
        agreement.code_rows(rated, name_width=80),
        note=_LEGEND,
        chart=Dots(defined, agreement.NAMES[statistic], (0, 1), 0) if has_chart else None,
    )
    return Exhibit(table, caveats=[*agreement.footnotes(rated), *measured.notes])
