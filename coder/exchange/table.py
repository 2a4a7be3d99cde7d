"""The one reader of tables, which takes them as people really save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from coder.errors import CoderError, listed
from coder.exchange.files import read_text
from coder.exchange.formulas import unguard
from coder.study.code_tree import fold
from coder.text.cleaning import clean

SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx")
_DELIMITERS = ",;\t"
_HEADER_WITHIN = 20
_Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str]

    def get(self, column: str | None) -> str:
        """A cell without the space around it; empty if the table has no such column."""
        return self.cells.get(column, "").strip() if column else ""


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    rows: Iterable[Row]

    def find(self, name: str) -> str | None:
        """The column of this name, however it is capitalised or spaced."""
        if name in self.columns:
            return name
        return next((column for column in self.columns if _key(column) == _key(name)), None)

    def need(self, name: str, remedy: str) -> str:
        if column := self.find(name):
            return column
        raise CoderError(
            f"{self.path} has no column `{name}`. It has {listed(self.columns)}.\n{remedy}"
        )


def read_table(path: Path, wanted: Sequence[str] = (), encoding: str | None = None) -> Table:
    """`wanted` names columns that the header should have, which tells it from a title."""
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        return _records(path, read_text(path, encoding))
    if suffix == ".xlsx":
        lines = _sheet(path)
    elif suffix in (".csv", ".tsv", ".txt", ""):
        lines = _delimited(path, read_text(path, encoding), wanted)
    else:
        raise CoderError(f"{path}: can't read this kind of file. Use {listed(SUFFIXES)}.")
    lines = (line for line in lines if any(cell.strip() for cell in line[1]))
    top = list(islice(lines, _HEADER_WITHIN))
    if not top:
        raise CoderError(f"{path} is empty. It needs a row of column names, then the data.")
    header = _header([cells for _, cells in top], wanted)
    columns = [" ".join(unguard(clean(cell)).split()) for cell in top[header][1]]
    if twice := [name for name, n in Counter(map(_key, filter(None, columns))).items() if n > 1]:
        raise CoderError(f"{path} has two columns named {twice[0]}. Rename one.")
    rows = _rows(path, columns, chain(top[header + 1 :], lines))
    return Table(path, [column for column in columns if column], rows)


def number(cell: str) -> float | None:
    """The number in a cell, which may have a decimal comma."""
    plain = cell.strip().replace("−", "-").replace(",", ".")
    return float(plain) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", plain) else None


def _key(name: str) -> str:
    return fold(name.replace("_", " "))


def _header(top: list[list[str]], wanted: Sequence[str]) -> int:
    for index, cells in enumerate(top):
        if wanted and set(map(_key, wanted)) <= set(map(_key, cells)):
            return index
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    usual = Counter(map(len, top)).most_common(1)[0][0]
    headers = (i for i, n in enumerate(filled) if len(top[i]) >= usual and 2 * n > max(filled))
    return next(headers, 0)


def _rows(path: Path, columns: list[str], lines: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in lines:
        place = f"{path}, row {line}"
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise CoderError(
                f"{place} has more cells than the header's {len(columns)}. "
                "Put quotes around any text that contains the separator."
            )
        yield Row(place, {c: unguard(cell) for c, cell in zip(columns, cells, strict=False) if c})


def _delimited(path: Path, text: str, wanted: Sequence[str]) -> _Lines:
    import clevercsv

    first = re.split(r"[\r\n]", text[:1000].lstrip(), maxsplit=1)[0]
    if _key(first.strip('"')) in map(_key, wanted):
        delimiter = "\0"  # One column, so a comma is part of the text.
    else:
        dialect = clevercsv.Detector().detect(text[:20_000], delimiters=list(_DELIMITERS))
        delimiter = (dialect and dialect.delimiter) or ","
    csv.field_size_limit(2**31 - 1)
    line = 0
    try:
        source = io.StringIO(text, newline="")
        rows = csv.reader(source, delimiter=delimiter, strict=True, skipinitialspace=", " in first)
        for line, cells in enumerate(rows, 1):
            yield line, cells
    except csv.Error as error:
        raise CoderError(
            f"{path}, row {line + 1}: a quotation mark is not closed where its cell ends. "
            'Put quotes around the whole cell, and double those inside it: "She said ""no""."'
        ) from error


def _sheet(path: Path) -> _Lines:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (BadZipFile, KeyError) as error:
        raise CoderError(f"{path} is not an Excel workbook. Save it again as .xlsx.") from error
    for line, cells in enumerate(book.worksheets[0].iter_rows(values_only=True), 1):
        yield line, [_as_text(cell) for cell in cells]


def _records(path: Path, text: str) -> Table:
    rows = []
    for line, content in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not content.strip():
            continue
        place = f"{path}, line {line}"
        try:
            record = json.loads(content)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise CoderError(f'{place} is not a JSON object. Give one {{"key": …}} to a line.')
        rows.append(Row(place, {clean(k).strip(): _as_text(v) for k, v in record.items()}))
    return Table(path, list({column: None for row in rows for column in row.cells}), rows)


def _as_text(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
