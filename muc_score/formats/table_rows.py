"""What every reader of a table returns: numbered rows, and what it noticed about them."""

from importlib import import_module
from typing import Any, NamedTuple

from attrs import Factory, define

from muc_score.errors import InputError, Note


class Row(NamedTuple):
    """The cells of one row, and its number as a spreadsheet would show it."""

    number: int
    cells: list[Any]


@define
class Grid:
    """The rows of a table, before it is known which of them holds the headings."""

    rows: list[Row]
    notes: list[Note] = Factory(list)


def optional_library(name: str) -> Any:
    """Import a library of the extra ``tables``, or say how to install it."""
    try:
        return import_module(name)
    except ImportError:
        raise InputError('Excel and Parquet files need an extra: pip install ".[tables]"') from None
