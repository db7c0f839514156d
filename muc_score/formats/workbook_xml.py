"""What calamine does not tell about a sheet, read from the XML inside the workbook.

That is the formulas that have no stored value, and the merged cells of an OpenDocument file.
Positions are (row, column), counted from 0.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile, is_zipfile

from attrs import Factory, define
from lxml import etree

from muc_score.core import limits

Position = tuple[int, int]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >/]")
_CELL_NAME = re.compile(r"([A-Z]+)(\d+)")


@define
class SheetDetails:
    """The formulas that were never calculated, and the first and last cell of each merged range."""

    uncalculated: dict[Position, str] = Factory(dict)
    merged: list[tuple[Position, Position]] = Factory(list)


def refuse_too_large(workbook: bytes) -> None:
    """Refuse a workbook with a part that is past the limit on files once it is unpacked."""
    if is_zipfile(io.BytesIO(workbook)):
        for part in ZipFile(io.BytesIO(workbook)).infolist():
            limits.FILE_BYTES.check(part.file_size, about="once it is unpacked")


def sheet_details(workbook: bytes, sheet: str) -> SheetDetails:
    """Return the details of one sheet. The old binary format of Excel has none."""
    if not is_zipfile(io.BytesIO(workbook)):
        return SheetDetails()
    archive = ZipFile(io.BytesIO(workbook))
    if "content.xml" in archive.namelist():
        return _open_document_details(_parsed(archive.read("content.xml")), sheet)
    if "xl/workbook.xml" in archive.namelist():
        return SheetDetails(dict(_uncalculated_in_excel(archive, sheet)))
    return SheetDetails()


def _parsed(xml: bytes) -> Any:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _uncalculated_in_excel(archive: ZipFile, sheet: str) -> Iterator[tuple[Position, str]]:
    """Yield the position and text of each formula that has no stored value."""
    book = _parsed(archive.read("xl/workbook.xml"))
    xml = archive.read(_path_of_sheet(archive, book, sheet))
    if not _FORMULA_TAG.search(xml):
        return
    # XlsxWriter stores 0 for every formula, and asks Excel to calculate them all when it loads.
    is_zero_a_placeholder = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    for formula in _parsed(xml).iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
        cell = formula.getparent()
        stored = cell.findtext("{*}v")
        lacks_value = not stored and cell.get("t") not in ("str", "inlineStr")
        if lacks_value or (stored == "0" and is_zero_a_placeholder):
            yield _position_of(cell), f"={formula.text or ''}"


def _path_of_sheet(archive: ZipFile, book: Any, sheet: str) -> str:
    entry = next(entry for entry in book.iter("{*}sheet") if entry.get("name") == sheet)
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    links = _parsed(archive.read("xl/_rels/workbook.xml.rels"))
    target: str = next(other.get("Target") for other in links if other.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _position_of(cell: Any) -> Position:
    """Return the position that a cell's name, such as B7, gives it, or else its place in order."""
    name = _CELL_NAME.fullmatch(cell.get("r", ""))
    if name is None:
        row = cell.getparent()
        return int(row.get("r", row.getparent().index(row) + 1)) - 1, row.index(cell)
    column = 0
    for letter in name[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(name[2]) - 1, column - 1


def _open_document_details(content: Any, sheet: str) -> SheetDetails:
    """Return the details of one sheet of an OpenDocument file."""
    details = SheetDetails()
    tables = content.iter(f"{_TABLE}table")
    table = next(table for table in tables if table.get(f"{_TABLE}name") == sheet)
    for (row, column), cell in _open_document_cells(table):
        height = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
        if height > 1:
            details.merged.append(((row, column), (row + height - 1, column)))
        formula = cell.get(f"{_TABLE}formula")
        if formula and cell.get(_VALUE_TYPE) is None and len(cell) == 0:
            details.uncalculated[row, column] = formula.removeprefix("of:")
    return details


def _open_document_cells(table: Any) -> Iterator[tuple[Position, Any]]:
    """Yield each cell with its position. A run of equal rows or cells is stored only once."""
    row_number = 0
    for row in table.iter(f"{_TABLE}table-row"):
        column = 0
        for cell in row:
            yield (row_number, column), cell
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        row_number += int(row.get(f"{_TABLE}number-rows-repeated", 1))
