"""Splitting a score into groups that add up to it."""

from collections.abc import Iterable
from typing import Any

from muc_score.engine.tally import Ratios
from muc_score.errors import InputError, excerpt
from muc_score.formats.answers import value_at
from muc_score.formats.json_file import Record
from muc_score.schema.kinds import written

_NO_VALUE = "(none)"


def grouped(counts: Iterable[tuple[str, Ratios]]) -> dict[str, Ratios]:
    groups: dict[str, Ratios] = {}
    for name, ratios in counts:
        groups[name] = groups[name] + ratios if name in groups else ratios
    return groups


def by_value(counts: Iterable[tuple[Any, Ratios]]) -> dict[str, Ratios]:
    """Numbers come in their order, and then text."""

    def place(pair: tuple[Any, Ratios]) -> tuple[bool, float, str]:
        is_number = type(pair[0]) in (int, float)
        return not is_number, pair[0] if is_number else 0, str(pair[0])

    ordered = sorted(counts, key=place)
    return grouped((_NO_VALUE if value is None else written(value), one) for value, one in ordered)


def by_field(path: str, counts: Iterable[tuple[Record | None, Ratios]]) -> dict[str, Ratios]:
    """By a field of each message's record in the key."""
    values = [(record and value_at(record, path), ratios) for record, ratios in counts]
    if all(value is None for value, _ in values):
        cause = f"no record of the key has the field {excerpt(path)}"
        raise InputError(f"{cause}; --by also takes slot, object, type and count")
    if any(isinstance(value, dict | list) for value, _ in values):
        raise InputError(f"--by needs a field with one value, and {excerpt(path)} holds several")
    return by_value(values)
