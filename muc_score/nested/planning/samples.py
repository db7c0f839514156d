"""Sorting the gold's values at one place by their shape, for the planner to look at."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from attrs import Factory, define

from muc_score.core.data import ALTERNATIVES, OPTIONAL, is_blank

NUMBER_TYPES = (int, float, Decimal)

_JSON_TYPES = dict.fromkeys(NUMBER_TYPES, "number") | {bool: "boolean"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?")


@define
class Sample:
    """All that the gold has in one field, without blanks, and with its lists opened.

    For the two documents ``["a", {"b": 1}]`` and ``[[2, 3]]``, ``values`` is ``["a"]``,
    ``objects`` is ``[{"b": 1}]``, ``rows`` is ``[[2, 3]]`` and ``has_lists`` is true.
    """

    values: list[Any] = Factory(list)
    objects: list[dict[str, Any]] = Factory(list)
    rows: list[list[Any]] = Factory(list)
    has_lists: bool = False


def sample_of(found: list[Any], lists_are_tuples: bool) -> Sample:
    """Sort what a field has in each object. If its lists are tuples, each is one of the rows."""
    types = set(map(type, found))
    if list not in types and dict not in types:
        return Sample([value for value in found if value is not None and value != ""])
    sample = Sample()
    for value in found:
        is_list = type(value) is list and not lists_are_tuples
        for item in value if is_list else (value,):
            if type(item) is dict and ALTERNATIVES in item:
                options = item[ALTERNATIVES]
                sample.values += options if type(options) is list else [options]
            elif is_blank(item):
                continue
            elif type(item) is dict:
                sample.objects.append(item)
            else:
                (sample.rows if type(item) is list else sample.values).append(item)
            sample.has_lists |= is_list
    return sample


def values_by_field(objects: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    """Return, for each field that any of some objects has, all its values."""
    by_field = defaultdict(list)
    for fields in objects:
        for name, value in fields.items():
            by_field[name].append(value)
    by_field.pop(OPTIONAL, None)
    return by_field


def by_position(row: list[Any]) -> dict[str, Any]:
    """Return a tuple as an object whose fields are called "0", "1" and so on."""
    return {str(position): value for position, value in enumerate(row)}


def json_types_of(values: list[Any]) -> set[str]:
    """Return the values' types as JSON Schema names them. ISO 8601 is ``date`` or ``date-time``."""
    python_types = set(map(type, values))
    types = {name for python_type, name in _JSON_TYPES.items() if python_type in python_types}
    if str not in python_types:
        return types
    strings = [value for value in values if type(value) is str]
    dates = [text for text in strings if text[4:5] == "-" and _ISO_DATE.fullmatch(text)]
    types |= {"date-time" if ":" in date else "date" for date in dates}
    return types | {"string"} if len(dates) < len(strings) else types
