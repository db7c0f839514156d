"""What the cells of each column of a table show about how it writes numbers and dates."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import digits

from attrs import evolve

from muc_score.formats.json_file import Record, field_key
from muc_score.formats.words import words_of
from muc_score.values.conventions import Convention, of_column

# The convention of each column that shows one, by its ``column_key``.
Columns = Mapping[str, Convention]

# In a column with such a name, 250.10 is not 250.1.
_CODES = frozenset(["code", "icd", "version", "section"])


@lru_cache(1024)
def column_key(path: str) -> str:
    """Return what a column's heading shares with the path of its slot."""
    return field_key(path.removeprefix("item."))


def conventions_of(rows: Sequence[Record]) -> dict[str, Convention]:
    """Return the conventions of a table's columns. Only cells that are text are evidence."""
    found = {}
    for column in rows[0].value:
        cells = {cell for row in rows if type(cell := row.value[column]) is str}
        if convention := of_column(cells):
            is_code = not _CODES.isdisjoint(words_of(column.rstrip(digits)))
            found[column_key(column)] = (
                evolve(convention, holds_numbers=False) if is_code else convention
            )
    return found


def for_a_prediction(gold: Columns, predicted: Columns) -> Columns:
    """Return the conventions by which to read a prediction.

    Its own columns say how it is written, and the gold's where they don't. Only the gold says
    whether a field holds numbers, since "3.1" may be a wrong version for "3.10".
    """
    merged = dict(gold)
    for name, shown in predicted.items():
        golds = gold.get(name, Convention())
        is_day_first = golds.is_day_first if shown.is_day_first is None else shown.is_day_first
        has_comma = shown.has_decimal_comma or (golds.has_decimal_comma and not shown.holds_numbers)
        merged[name] = evolve(golds, has_decimal_comma=has_comma, is_day_first=is_day_first)
    return merged
