"""A comparison's table in a narrow terminal, where its gap and its test must stay in view."""

from collections.abc import Callable
from functools import partial

from coder.display import aligned
from coder.report.tables.table import BAR, TextRows


def fitted(rows: TextRows, width: int) -> TextRows:
    """Give up what a reader can best do without, until the p to go by has room."""
    if not {BAR, "p"} <= set(rows[0]):
        return rows
    savings: list[Callable[[TextRows], TextRows]] = [
        partial(_without, "95% interval"),  # A bar shows its own.
        _with_a_short_heading,
    ]
    if is_planned := "adjusted" in rows[0]:
        savings.append(partial(_without, "p"))
    for save in [*savings, _with_half_bars]:
        if ("adjusted" if is_planned else "p") in aligned(rows, "<>", width)[0].split():
            break
        rows = save(rows)
    return rows


def _without(name: str, rows: TextRows) -> TextRows:
    """A theme's heading becomes one cell too, so that its name widens no column."""
    kept = [column for column, heading in enumerate(rows[0]) if heading != name]
    return [
        [row[column] for column in kept] if len(row) == len(rows[0]) else ["  ".join(row)]
        for row in rows
    ]


def _with_a_short_heading(rows: TextRows) -> TextRows:
    """The finding above the table says whose the shares are."""
    return [["share" if name.endswith("'s share") else name for name in rows[0]], *rows[1:]]


def _with_half_bars(rows: TextRows) -> TextRows:
    header, *body = rows
    at = list(header).index(BAR)
    halved = (
        [*row[:at], row[at][::2], *row[at + 1 :]] if len(row) == len(header) else row
        for row in body
    )
    return [header, *halved]
