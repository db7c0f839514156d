"""What the values at one place in a key say about that place."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from attrs import Factory, define

from muc_score.schema.data import ALTERNATIVES, OPTIONAL, have_one_shape, is_blank

_SHARE_OF_RARE_KEYS = 0.25
_JSON_TYPES = {int: "number", float: "number", Decimal: "number", bool: "boolean"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?")


@define
class Sample:
    """The values at a place, sorted by shape. ``rows`` are the lists inside a list."""

    values: list[Any] = Factory(list)
    objects: list[dict[str, Any]] = Factory(list)
    rows: list[list[Any]] = Factory(list)
    has_lists: bool = False


def sample_of(found: list[Any], lists_are_tuples: bool) -> Sample:
    shapes = set(map(type, found))
    if list not in shapes and dict not in shapes:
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


def columns(objects: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    by_field = defaultdict(list)
    for one in objects:
        for name, value in one.items():
            by_field[name].append(value)
    by_field.pop(OPTIONAL, None)
    return by_field


def by_position(row: list[Any]) -> dict[str, Any]:
    return {str(position): value for position, value in enumerate(row)}


def json_types_of(values: list[Any]) -> set[str]:
    """As JSON Schema names them, with ``date`` and ``date-time`` for strings in ISO 8601."""
    shapes = set(map(type, values))
    types = {name for shape, name in _JSON_TYPES.items() if shape in shapes}
    strings = [value for value in values if type(value) is str] if str in shapes else []
    dates = [one for one in strings if one[4:5] == "-" and _ISO_DATE.fullmatch(one)]
    types |= {"date-time" if ":" in one else "date" for one in dates}
    return types | {"string"} if len(dates) < len(strings) else types


def is_map(objects: list[dict[str, Any]]) -> bool:
    """Whether the keys vary, and the values are objects of one shape.

    A few keys that keep coming back, as in {"mass": ...} or {"volume": ...}, are fields.
    """
    for one in objects:
        if any(type(value) is not dict and value is not None for value in one.values()):
            return False
    keys = Counter(name for one in objects for name in one)
    rare = sum(count == 1 for count in keys.values())
    if len(keys) <= max(map(len, objects), default=0) or rare < _SHARE_OF_RARE_KEYS * len(keys):
        return False
    return have_one_shape([value for one in objects for value in one.values() if value])
