"""Reading the rows of an Excel or OpenDocument workbook."""

import io
from contextlib import suppress
from typing import Any
from zipfile import BadZipFile

from lxml.etree import XMLSyntaxError

from muc_score.core.errors import InputError, Note, excerpt, listed
from muc_score.formats.files import read_bytes
from muc_score.formats.python_data import as_data
from muc_score.formats.table_rows import RawTable, Row, optional_library
from muc_score.formats.workbook_xml import Position, refuse_too_large, sheet_details


def read_workbook(name: str) -> RawTable:
    """Return the rows of the first visible sheet that has any.

    A cell with an error or a formula that was never calculated holds that as text, and is listed
    among the table's ``broken`` cells.
    """
    calamine = optional_library("python_calamine")
    content = read_bytes(name)
    try:
        refuse_too_large(content)
        book = calamine.load_workbook(io.BytesIO(content))
        sheet, others = _first_visible_sheet(book, calamine)
        details = sheet_details(content, sheet.name)
        with suppress(calamine.MergedCellsNotSupported):
            details.merged += sheet.merged_cell_ranges
    except (calamine.CalamineError, BadZipFile, XMLSyntaxError) as error:
        raise InputError(f"not a workbook that can be read: {error}") from None
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    broken = _spell_out_errors(cells, calamine) | _spell_out_formulas(cells, details.uncalculated)
    _fill_merged_cells(cells, details.merged)
    rows = [Row(number, list(map(_plain, as_data(row)))) for number, row in enumerate(cells, 1)]
    cause = f"only the sheet {excerpt(sheet.name)} is read, and not {listed(others)}"
    return RawTable(rows, [Note(cause, name)] if others else [], broken)


def _first_visible_sheet(book: Any, calamine: Any) -> tuple[Any, list[str]]:
    """Return the sheet that a person would see first, and the names of the others with cells."""
    filled = []
    for entry in book.sheets_metadata:
        if entry.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = _sheet_called(entry.name, book, calamine)
            if sheet.height:
                filled.append((sheet, entry.visible == calamine.SheetVisibleEnum.Visible))
    first = next((sheet for sheet, is_visible in filled if is_visible), None)
    if first is None:
        raise InputError("no visible sheet in this workbook has any cells")
    return first, [sheet.name for sheet, _ in filled if sheet is not first]


def _sheet_called(name: str, book: Any, calamine: Any) -> Any:
    """Load a sheet, with its merged cells if calamine can read those of its format."""
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _spell_out_errors(cells: list[list[Any]], calamine: Any) -> dict[Position, str]:
    """Replace each error by its text, such as #DIV/0!, and return what is wrong with each."""
    broken = {}
    for row, row_cells in enumerate(cells):
        for column, cell in enumerate(row_cells):
            if type(cell) is calamine.CellError:
                row_cells[column] = cell.value
                broken[row, column] = f"it holds the error {excerpt(cell.value)}"
    return broken


def _spell_out_formulas(
    cells: list[list[Any]], formulas: dict[Position, str]
) -> dict[Position, str]:
    """Put each formula that has no value in its cell, and return what is wrong with each."""
    broken = {}
    for (row, column), formula in formulas.items():
        cells += ([] for _ in range(row + 1 - len(cells)))
        cells[row] += [""] * (column + 1 - len(cells[row]))
        cells[row][column] = formula
        broken[row, column] = (
            f"its formula {excerpt(formula)} has no stored value, "
            "until a spreadsheet program opens and saves the file"
        )
    return broken


def _fill_merged_cells(cells: list[list[Any]], merged: list[tuple[Position, Position]]) -> None:
    """Copy a cell that is merged down several rows into each of them."""
    for (top, column), (bottom, _) in merged:
        for row in cells[top + 1 : bottom + 1]:
            row[column : column + 1] = cells[top][column : column + 1]


def _plain(cell: Any) -> Any:
    """Return a whole number as an integer, since a workbook has only floats."""
    return int(cell) if type(cell) is float and cell.is_integer() else cell
