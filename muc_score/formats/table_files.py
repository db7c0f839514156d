"""CSV, TSV, Excel and Parquet files as JSON Lines, with each row on the line of its number."""

import ast
import csv
import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from muc_score import limits
from muc_score.errors import InputError, Note, at, excerpt, listed
from muc_score.formats.completions import parsed
from muc_score.formats.files import PathLike, TextFile, read_bytes, read_text
from muc_score.formats.python_data import as_data
from muc_score.formats.words import IDS, UNIQUE_IDS, among

# A row's number, and its cells.
_Row = tuple[int, list[Any]]

_INDEX = re.compile(r"|Unnamed: \d+|__index_level_\d+__")
_ROWS_TO_LOOK_AT = 50


def _suffix(path: PathLike) -> str:
    return os.path.splitext(path)[1].lower()


def read_table(path: PathLike) -> tuple[TextFile, list[Note]]:
    name = os.fspath(path)
    notes: list[Note] = []
    with at(name):
        rows = [
            (number, list(map(_cell, cells)))
            for number, cells in _READERS.get(_suffix(path), _workbook)(name, notes)
        ]
        rows = [(number, cells) for number, cells in rows if cells.count(None) < len(cells)]
        start = _header_in([cells for _, cells in rows[:_ROWS_TO_LOOK_AT]])
        if all(cells == rows[start][1] for _, cells in rows[start:]):
            raise InputError("a table needs a row of names, and at least one row below it", line=1)
        notes += (Note("skipped this row, as a title", name, number) for number, _ in rows[:start])
        (number, header), *body = rows[start:]
        body = [row for row in body if row[1] != header]
        columns = _columns(header, number, body)
    lines = [""] * rows[-1][0]
    for number, cells in body:
        cells += [None] * (len(header) - len(cells))
        lines[number - 1] = json.dumps(
            {column: cells[at] for at, column in columns.items()}, ensure_ascii=False
        )
    return TextFile(name, "\n".join(lines)), notes


def _cell(value: Any) -> Any:
    """Only what starts as a list or object is decoded, so a code keeps its leading zero."""
    if type(value) is not str:
        return value
    value = value.strip()
    if not value.startswith(("[", "{")):
        return value or None
    if not (found := parsed(value)).fault:
        return found.value
    try:
        # This is how pandas writes a list.
        return as_data(ast.literal_eval(value)) if len(value) < 10**6 else value
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return value


def _header_in(rows: list[list[Any]]) -> int:
    """A title is a lone cell above a wider table, or any shorter row above one that names an id."""
    widths = [len(cells) - cells.count(None) for cells in rows]
    for position, cells in enumerate(rows[:10]):
        names = [cell for cell in cells if type(cell) is str]
        is_widest = max(widths[:position], default=0) < widths[position] == max(widths)
        if among(names, [*IDS, *UNIQUE_IDS]) and (is_widest or not position):
            return position
    is_wide = widths.count(1) < len(widths) - 1
    titles = (
        width == 1 and cells[0] is not None and is_wide
        for width, cells in zip(widths, rows, strict=True)
    )
    return next((position for position, is_title in enumerate(titles) if not is_title), 0)


def _columns(header: list[Any], line: int, body: list[_Row]) -> dict[int, str]:
    """By position. A column without a name must be empty, or an index."""
    names = ["" if cell is None else str(cell) for cell in header]
    named = {position: name for position, name in enumerate(names) if not _INDEX.fullmatch(name)}
    for name, count in Counter(named.values()).items():
        if count > 1:
            raise InputError(f"row {line}: two columns are called {excerpt(name)}", line=line)
    for number, cells in body:
        for position, cell in enumerate(cells):
            is_index = position < len(names) and (names[position] or not position)
            if (
                position not in named
                and cell is not None
                and not (is_index and str(cell).isdecimal())
            ):
                cause = (
                    f"row {number}, column {position + 1}: {excerpt(str(cell))} is under no name"
                )
                raise InputError(
                    f"{cause}. Name the column, or quote the cell before it", line=number
                )
    return named


def _delimited(name: str, notes: list[Note]) -> Iterator[_Row]:
    content = read_text(name).content
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))

    def evenness(delimiter: str) -> tuple[int, int]:
        """How many rows have the commonest width above one, and that width."""
        rows = csv.reader(io.StringIO(content[:100_000]), delimiter=delimiter)
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    delimiter = max("\t,;|" if _suffix(name) == ".tsv" else ",;\t|", key=evenness)
    reader = csv.reader(
        io.StringIO(content), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"row {number}: a quoted cell is not closed properly ({error})", line=number
        ) from None


def _workbook(name: str, notes: list[Note]) -> Iterator[_Row]:
    calamine = _library("python_calamine")
    try:
        book = calamine.load_workbook(io.BytesIO(read_bytes(name)))
        sheet_called = partial(book.get_sheet_by_name, load_merged_cells=_suffix(name) != ".ods")
        sheets = [sheet for sheet in map(sheet_called, book.sheet_names) if sheet.height]
    except calamine.CalamineError as error:
        raise InputError(f"not a workbook that can be read: {error}") from None
    if others := [sheet.name for sheet in sheets[1:]]:
        notes.append(Note(f"only the first sheet is read, and not {listed(others)}", name))
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    for (top, column), (bottom, _) in (sheets[0].merged_cell_ranges or ()) if rows else ():
        # A cell that is merged down several rows is in each of them.
        for cells in rows[top + 1 : bottom + 1]:
            cells[column : column + 1] = rows[top][column : column + 1]
    for number, cells in enumerate(rows, 1):
        # A workbook has only floats.
        yield (
            number,
            [
                int(one) if type(one) is float and one.is_integer() else one
                for one in as_data(cells)
            ],
        )


def _parquet(name: str, notes: list[Note]) -> Iterator[_Row]:
    """The names count as row 1, as they would in a spreadsheet."""
    arrow, parquet = _library("pyarrow"), _library("pyarrow.parquet")
    try:
        file = parquet.ParquetFile(arrow.BufferReader(read_bytes(name)))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.FILE_BYTES.check(
            max(sum(one.total_byte_size for one in groups), file.metadata.num_rows)
        )
        table = file.read()
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"not a Parquet file that can be read: {error}") from None
    yield 1, table.column_names
    yield from enumerate(([*row.values()] for row in as_data(table)), 2)


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise InputError('Excel and Parquet files need an extra: pip install ".[tables]"') from None


_READERS = {".csv": _delimited, ".tsv": _delimited, ".parquet": _parquet}
