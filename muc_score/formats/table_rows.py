"""What every reader of a table returns: numbered rows, and what it noticed about them."""

from importlib import import_module
from typing import Any, NamedTuple

from attrs import Factory, define

from muc_score.core.errors import InputError, Note, excerpt


class Row(NamedTuple):
    """The cells of one row, and its number as a spreadsheet would show it."""

    number: int
    cells: list[Any]


@define
class RawTable:
    """The rows of a table, before it is known which of them holds the headings.

    ``broken`` says what is wrong with each cell that has no value, by its row and column from 0.
    """

    rows: list[Row]
    notes: list[Note] = Factory(list)
    broken: dict[tuple[int, int], str] = Factory(dict)


class BrokenCell(NamedTuple):
    """A cell with an error in place of a value. ``column`` is its heading."""

    column: str
    error: InputError


def cell_error(cause: str, file: str, row: int, column: str) -> InputError:
    """Return an error that names a cell by its row's number and its column's heading."""
    return InputError(f"row {row}, column {excerpt(column)}: {cause}", file, row)


def optional_library(name: str) -> Any:
    """Import a library of the extra ``tables``, or say how to install it."""
    try:
        return import_module(name)
    except ImportError:
        raise InputError('Excel and Parquet files need an extra: pip install ".[tables]"') from None
