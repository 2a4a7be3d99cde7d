"""The Findings screen's tables and its heading, as lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from coder.display import aligned
from coder.report.tables.fitting import fitted
from coder.report.tables.table import Evidence, Table, TextRows
from coder.tui.actions import FINDINGS
from coder.tui.look import ink, line

_EXPLORATORY = " Exploratory: "


class Line(NamedTuple):
    text: Text
    evidence: Evidence | None = None
    header: str = ""
    word: str = ""


@dataclass(frozen=True)
class Layout:
    console: Console
    width: int
    dark: bool

    def tables(self, tables: Sequence[Table], advice: str) -> Iterator[Line]:
        for table in tables:
            yield from self._lead(table.title, table.finding, advice)
            yield from self._rows(table, table.rows)
            if len(tables) > 1:  # A lone table's note has the pane below.
                yield from self._wrapped(table.note, "dim")
            yield Line(Text())

    def comparison(self, table: Table, advice: str) -> Iterator[Line]:
        """The planned result and its bars come before what is exploratory."""
        planned, label, exploratory = table.finding.partition(_EXPLORATORY)
        yield from self._lead(table.title, planned, advice)
        yield from self._rows(table, fitted(table.rows, self.width))
        yield Line(Text())
        yield from self._wrapped((label + exploratory).strip())

    def note(self, note: str, most_lines: int, more: str) -> Text:
        """As much of a note as fits, and the way to the rest."""
        lines = [wrapped.text for wrapped in self._wrapped(note, "dim")]
        if len(lines) > most_lines:
            *lines, last = lines[:most_lines]
            last = last.wrap(self.console, max(self.width - cell_len(more) - 3, 1))[0]
            last.rstrip()
            lines.append(Text.assemble(last, line("…  ", "dim"), line(more)))
        return Text("\n").join(lines)

    def _wrapped(self, text: str, style: str | Style = "") -> Iterator[Line]:
        return map(Line, line(text, style).wrap(self.console, max(self.width, 1)) if text else [])

    def _lead(self, title: str, finding: str, advice: str) -> Iterator[Line]:
        yield from self._wrapped(title, "bold")
        yield from self._wrapped(finding)
        yield from self._wrapped(advice, ink("orange", self.dark))
        yield Line(Text())

    def _rows(self, table: Table, cells_shown: TextRows) -> Iterator[Line]:
        header, *rows = aligned(cells_shown, table.sides, self.width)
        if rows:
            yield Line(line(header, "dim"))
        for row_index, row in enumerate(rows):
            text, *continued = map(line, row.split("\n"))
            text.highlight_regex("[█▓░]+", ink("blue", self.dark))
            text.highlight_regex("·{2,}|(?<=[█▓░])·", "dim")
            if len(cells := table.rows[row_index + 1]) < len(table.rows[0]) and row[:1] != " ":
                text.stylize("bold", 0, len(cells[0]))
            evidence = table.evidence[row_index] if table.evidence else None
            word = table.words[row_index] if table.words else ""
            yield from (Line(part, evidence, header, word) for part in (text, *continued))


def views_heading(shown: str, width: int) -> str:
    """The views with their keys. Where they don't fit, the others' long names are cut short."""
    names = {view: f"{key} {view}" for key, view in enumerate(FINDINGS, 1)}
    names[shown] = f"[{names[shown]}]"
    if len(heading := "  ".join(names.values())) <= width:
        return heading
    longest = 8 if len(shown) <= 8 else 7
    return " ".join(
        name if view == shown or len(view) <= longest else f"{name[:7]}."
        for view, name in names.items()
    )
