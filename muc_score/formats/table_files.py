"""CSV, TSV, Excel and Parquet files as JSON Lines, with each row on the line of its number."""

import json
import os
import re
from collections import Counter
from typing import Any

from muc_score.core.errors import InputError, Note, at, excerpt
from muc_score.formats.completions import parsed
from muc_score.formats.delimited import read_delimited
from muc_score.formats.files import PathLike, TextFile
from muc_score.formats.parquet import read_parquet
from muc_score.formats.python_literals import python_literal
from muc_score.formats.table_rows import BrokenCell, RawTable, Row, cell_error
from muc_score.formats.words import IDS, UNIQUE_IDS, among

_INDEX = re.compile(r"|Unnamed: \d+|__index_level_\d+__")
_ROWS_TO_LOOK_AT = 50


def read_table(path: PathLike) -> tuple[TextFile, list[Note], list[BrokenCell]]:
    """Return a table as JSON Lines, notes on what was passed over, and its broken cells."""
    name = os.fspath(path)
    with at(name):
        table = _raw_table(name)
        rows = [Row(number, list(map(_cell, cells))) for number, cells in table.rows]
        rows = [row for row in rows if row.cells.count(None) < len(row.cells)]
        start = _header_in([row.cells for row in rows[:_ROWS_TO_LOOK_AT]])
        if all(row.cells == rows[start].cells for row in rows[start:]):
            raise InputError("a table needs a row of names, and at least one row below it", line=1)
        header = rows[start]
        body = [row for row in rows[start:] if row.cells != header.cells]
        columns = _columns(header.cells, header.number, body)
    titles = [Note("skipped this row, as a title", name, row.number) for row in rows[:start]]
    broken = [
        BrokenCell(columns[column], cell_error(cause, name, row + 1, columns[column]))
        for (row, column), cause in sorted(table.broken.items())
        if column in columns and row + 1 >= header.number
    ]
    return TextFile(name, _as_json_lines(body, columns)), table.notes + titles, broken


def _raw_table(name: str) -> RawTable:
    suffix = os.path.splitext(name)[1].lower()
    if suffix in (".csv", ".tsv"):
        return read_delimited(name)
    if suffix == ".parquet":
        return read_parquet(name)
    from muc_score.formats.workbooks import read_workbook

    return read_workbook(name)


def _as_json_lines(body: list[Row], columns: dict[int, str]) -> str:
    lines = [""] * body[-1].number
    width = max(columns, default=0) + 1
    for number, cells in body:
        cells += [None] * (width - len(cells))
        record = {column: cells[position] for position, column in columns.items()}
        lines[number - 1] = json.dumps(record, ensure_ascii=False)
    return "\n".join(lines)


def _cell(value: Any) -> Any:
    """Return a cell as plain data.

    Only what starts as a list or object is decoded, so a code keeps its leading zero.
    """
    if type(value) is not str:
        return value
    value = value.strip()
    if not value.startswith(("[", "{")):
        return value or None
    if not (found := parsed(value)).fault:
        return found.value
    try:
        return python_literal(value)
    except ValueError:
        return value


def _header_in(rows: list[list[Any]]) -> int:
    """Return the position of the row of headings, which may stand below a title.

    A title is a lone cell above a wider table, or any shorter row above one that names an id.
    """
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


def _columns(header: list[Any], line: int, body: list[Row]) -> dict[int, str]:
    """Return the columns' names by position. A column without a name must be empty, or an index."""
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
