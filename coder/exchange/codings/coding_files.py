"""Codings from any file that holds them, each turned into rows of a table of codings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from coder.display import count
from coder.doors import option
from coder.errors import CoderError, listed
from coder.exchange.codings import taguette
from coder.exchange.codings.annotated_in import annotated_rows
from coder.exchange.codings.codings_in import add_codings
from coder.exchange.codings.codings_out import COLUMNS, OPTIONAL_COLUMNS
from coder.exchange.tables import json_file
from coder.exchange.tables.coder_columns import NAMES_ITEMS
from coder.exchange.tables.json_file import ForeignRecord
from coder.exchange.tables.labels import label
from coder.exchange.tables.ratings import read_long, read_wide
from coder.exchange.tables.reading import SourceRow, SourceTable, read_table
from coder.exchange.tables.spreadsheets import read_codes, read_sheet
from coder.exchange.texts import annotations
from coder.exchange.texts.annotations import doccano
from coder.exchange.texts.annotations.annotated import Entry
from coder.study import Study
from coder.text.cleaning import clean

_REQUIRED = ("document", "coder", "code")


@dataclass
class CodingSource:
    """Files of codings, and how to read those that don't say it all themselves."""

    paths: Sequence[Path]
    encoding: str | None = None
    coder: str | None = None
    id: str | None = None
    code: str | None = None
    """This names the one code of a table of ratings."""
    long: Sequence[str] = ()
    blank_is_read: bool = False
    coders: Sequence[str] = ()
    """These are the coders of a table of ratings, where the table leaves it unclear."""
    notes: list[str] = field(default_factory=list)


def import_codings(study: Study, source: CodingSource) -> list[str]:
    """Add all of the files' readings or none, and say what happened."""
    study.rounds.refuse_in_handout("Importing codings")
    study.rounds.refuse_if_blind("Importing codings")
    with study.db.transaction(write=True):
        rows: list[SourceRow] = []
        sheet_paths = []
        for path in source.paths:
            if read := _reader_of_annotations(path, source):
                records = json_file.read_records(path, source.encoding)
                rows += _annotation_rows(study, path, records, read, source)
            elif source.code or source.long:
                rows += _rating_rows(path, source)
            else:
                table = read_table(path, _REQUIRED, source.encoding)
                if not table.columns:
                    raise CoderError(f"{path} is empty. Export the codings again.")
                if taguette.holds_highlights(table):
                    rows += _highlight_rows(study, table, source)
                elif _has_columns(table, source, "text", "label", "Comments"):
                    records = _doccano_records(table)
                    rows += _annotation_rows(study, path, records, doccano.read, source)
                elif _has_columns(table, source, "annotator", "annotation_id"):
                    raise CoderError(
                        f"{path}: Label Studio's CSV doesn't tell answers from data. Export JSON "
                        f"or, for one column of answers, "
                        f"give {_option('--long id,annotator,COLUMN')}."
                    )
                elif _is_table_of_codings(table, source):
                    rows += _coding_rows(study, table, source)
                else:
                    sheet_paths.append(path)
        if sheet_paths:
            rows += _sheet_rows(study, sheet_paths, source)
        return add_codings(study, rows, listed(path.name for path in source.paths)) + source.notes


def _is_table_of_codings(table: SourceTable, source: CodingSource) -> bool:
    known = [name for name in (*_REQUIRED, "start", "end") if table.find(name)]
    return not source.id and (len(known) > 1 or "coder" in known)


def _coding_rows(study: Study, table: SourceTable, source: CodingSource) -> list[SourceRow]:
    for name in _REQUIRED:
        if name != "coder" or not source.coder:
            table.need(
                name, f"A table of codings needs document, code, and coder or {_option('--coder')}."
            )
    columns = {
        name: column for name in (*COLUMNS, *OPTIONAL_COLUMNS) if (column := table.find(name))
    }
    rows = []
    for row in table.rows:
        cells = {name: clean(row.cells.get(column, "")) for name, column in columns.items()}
        rows.append(SourceRow(row.place, cells))
    # R writes NA in every cell that would be empty.
    is_from_r = len(columns) > 3 and all(cell for row in rows for cell in row.cells.values())
    may_be_na = _REQUIRED if study.codebook.tree().find("NA") else ("document", "coder")
    for row in rows:
        if is_from_r:
            for name in columns:
                if name not in may_be_na and row.cells[name] == "NA":
                    row.cells[name] = ""
        row.cells["coder"] = row.get("coder") or source.coder or ""
    return rows


def _sheet_rows(study: Study, paths: Sequence[Path], source: CodingSource) -> Iterator[SourceRow]:
    """Read one spreadsheet for each coder, who is named after the file."""
    sheets = [read_sheet(path, source.id, source.encoding) for path in paths]
    tree = study.codebook.tree()
    rated = [code.name for code in tree if code.takes_value]
    coded = read_codes(sheets, rated, [code.name for code in tree if code.is_tag])
    if not coded.names and not coded.values:
        raise CoderError(
            f"{listed(paths)}: found no codes. Use the columns document, coder and code; or a "
            "column for each code, or Code 1, Code 2…\n"
            f"For a column for each coder, name the code with {_option('--code')}."
        )
    if len(paths) > 1 and (source.coder or len({path.stem for path in paths}) < len(paths)):
        raise CoderError("Each spreadsheet is one coder's, so name each file after its coder.")
    if coded.ignored:
        source.notes.append(f"Not taken as codes: {listed(coded.ignored)}.")
    for index, sheet in enumerate(sheets):
        tags = coded.tags[index]
        values = {code: by_sheet[index] for code, by_sheet in coded.values.items()}
        unread = 0
        for document, row in sheet.rows.items():
            codings = [{"code": coded.names[tag]} for tag in sorted(tags.get(document, ()))]
            codings += [
                {"code": code, "value": by_document[document]}
                for code, by_document in values.items()
                if document in by_document
            ]
            reading = {"document": document, "coder": source.coder or sheet.path.stem}
            if codings:
                yield from (SourceRow(row.place, reading | coding) for coding in codings)
            elif document in tags or source.blank_is_read:
                yield SourceRow(row.place, reading)
            else:
                unread += 1
        if unread:
            source.notes.append(_left_unread(sheet.path, count(unread, "row")))


def _left_unread(path: Path, rows: str) -> str:
    blank = _option("--blank none")
    return f"{path.name}: {rows} with no code left unread. {blank} takes them as no codes."


def _option(flag: str) -> str:
    return option(flag, of="import codings")


def _rating_rows(path: Path, source: CodingSource) -> Iterator[SourceRow]:
    """Read a table with a column for each coder, or with a row for each rating."""
    if source.long:
        ratings = read_long(path, source.long, source.coders, [], source.encoding)
    else:
        table = read_table(path, [source.id] if source.id else [], source.encoding)
        likely = next(filter(NAMES_ITEMS.fullmatch, table.columns), "id")
        table.need_each(
            [source.id or likely], f"Name the column of documents with {_option('--id')}."
        )
        ratings = read_wide(path, source.coders, [], source.encoding, 1, source.id or likely)
        if unused := [column for column in ratings.ignored if column != (source.id or likely)]:
            source.notes.append(
                f"Not taken as coders: {listed(unused)}. {_option('--coders')} overrides this."
            )
    code = source.code or source.long[-1]
    for document, item in zip(ratings.names, ratings.items, strict=True):
        for coder in ratings.coders:
            rating = item.get(coder)
            if label(rating):
                cells = {"document": document, "coder": coder, "code": code, "rating": rating}
                yield SourceRow(item.place, cells)


def _reader_of_annotations(path: Path, source: CodingSource) -> annotations.Reader | None:
    if path.suffix.lower() not in json_file.SUFFIXES:
        return None
    records = (record for _, record in json_file.read_records(path, source.encoding))
    if source.id or source.code or source.long:
        # These options describe a table, which is what records with single values then are.
        records = (record for record in records if list in map(type, record.values()))
    return annotations.reader_of_file(records)


def _annotation_rows(
    study: Study,
    path: Path,
    records: Iterable[tuple[str, ForeignRecord]],
    read: annotations.Reader,
    source: CodingSource,
) -> list[SourceRow]:
    entries = [
        Entry(place, f"{path.stem}-{number}", record)
        for number, (place, record) in enumerate(records, 1)
    ]
    texts = list(read(entries, source.coder or path.stem))
    unread = [annotated for annotated in texts if annotated.is_blank and not source.blank_is_read]
    for annotated in unread:
        annotated.rows = []
    if unread:
        source.notes.append(_left_unread(path, count(len(unread), "record")))
    return annotated_rows(study, path, texts, source.notes)


def _highlight_rows(study: Study, table: SourceTable, source: CodingSource) -> list[SourceRow]:
    """Taguette names no coder, and calls everyone's export `all_tags`."""
    name = table.path.stem
    if not source.coder and not table.find("coder"):
        if sum(path.stem == name for path in source.paths) > 1:
            raise CoderError(f"Several files are called {name}. Name each after its coder.")
        source.notes.append(
            f"Called the coder {name}, after the file. {_option('--coder')} gives another name."
        )
    return taguette.highlight_rows(study, table, source.coder or name, source.notes)


def _has_columns(table: SourceTable, source: CodingSource, *names: str) -> bool:
    return not source.id and set(names) <= set(table.columns)


def _doccano_records(table: SourceTable) -> Iterator[tuple[str, ForeignRecord]]:
    """In its CSV, doccano joins a text's labels with #."""
    for row in table.rows:
        labels = list(filter(None, row.get("label").split("#")))
        comments = [row.get("Comments")] if row.get("Comments").strip("[]") else []
        yield row.place, {**row.cells, "label": labels, "Comments": comments}
