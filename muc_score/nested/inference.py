"""What the values at one place in a key say about that place."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from attrs import Factory, define

from muc_score.schema.data import ALTERNATIVES, OPTIONAL, have_one_shape, is_blank
from muc_score.schema.dates import ISO_DATE

_SHARE_OF_RARE_KEYS = 0.25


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


def kind_of(values: list[Any]) -> str:
    """A value that doesn't fit its kind is compared as text, so one number or date is enough."""
    shapes = set(map(type, values))
    if not shapes.isdisjoint((int, float, Decimal)):
        return "number"
    if bool in shapes:
        return "boolean"
    dated = (value for value in values if type(value) is str and value[4:5] == "-")
    return "date" if any(map(ISO_DATE.fullmatch, dated)) else "text"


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
