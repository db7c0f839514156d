"""Reading the rows of an Excel or OpenDocument workbook."""

import io
from functools import partial
from typing import Any

from muc_score.errors import InputError, Note, listed
from muc_score.formats.files import read_bytes
from muc_score.formats.python_data import as_data
from muc_score.formats.table_rows import Grid, Row, optional_library


def read_workbook(name: str) -> Grid:
    """Return the rows of the first sheet that has any."""
    calamine = optional_library("python_calamine")
    try:
        book = calamine.load_workbook(io.BytesIO(read_bytes(name)))
        sheet_called = partial(book.get_sheet_by_name, load_merged_cells=not name.endswith(".ods"))
        sheets = [sheet for sheet in map(sheet_called, book.sheet_names) if sheet.height]
    except calamine.CalamineError as error:
        raise InputError(f"not a workbook that can be read: {error}") from None
    notes = []
    if others := [sheet.name for sheet in sheets[1:]]:
        notes.append(Note(f"only the first sheet is read, and not {listed(others)}", name))
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    for (top, column), (bottom, _) in (sheets[0].merged_cell_ranges or ()) if rows else ():
        # A cell that is merged down several rows is in each of them.
        for cells in rows[top + 1 : bottom + 1]:
            cells[column : column + 1] = rows[top][column : column + 1]
    numbered = [Row(at, list(map(_plain, as_data(cells)))) for at, cells in enumerate(rows, 1)]
    return Grid(numbered, notes)


def _plain(cell: Any) -> Any:
    """Return a whole number as an integer, since a workbook has only floats."""
    return int(cell) if type(cell) is float and cell.is_integer() else cell
