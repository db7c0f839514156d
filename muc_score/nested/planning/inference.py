"""What the values at one place in a key say about that place."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any

from attrs import Factory, define

from muc_score.core.data import ALTERNATIVES, OPTIONAL, have_one_shape, is_blank
from muc_score.core.forms import Forms
from muc_score.core.nodes import Node

_SHARE_OF_RARE_KEYS = 0.25
_SHARE_OF_ONE_LENGTH = 0.8
_FEWEST_NUMBER_TUPLES = 5
FEWEST_FILLS = 20
_SHARE_AGREEING = 0.1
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


def are_tuples(rows: list[list[Any]]) -> bool:
    """Whether the lists inside a list have one length, and are not just lists of lists."""
    lengths = Counter(map(len, rows)).most_common(1)
    if not lengths or all(type(item) is list for row in rows for item in row):
        return False
    length, count = lengths[0]
    return length > 1 and count >= _SHARE_OF_ONE_LENGTH * len(rows)


def are_number_tuples(found: list[Any]) -> bool:
    """Whether a field's values are like boxes or points: lists of so many numbers each."""
    if list not in set(map(type, found)):
        return False
    lists = [value for value in found if value is not None and value != []]
    return (
        len(lists) >= _FEWEST_NUMBER_TUPLES
        and all(type(one) is list and len(one) == len(lists[0]) > 2 for one in lists)
        and all(_JSON_TYPES.get(type(item)) == "number" for one in lists for item in one)
    )


def common_slots(trees: Iterable[Node], slots: Collection[str]) -> list[str]:
    """Those with many fills, of which two that are picked at random often agree."""
    forms: dict[str, list[Forms]] = {slot: [] for slot in slots}
    waiting = list(trees)
    for node in waiting:
        for slot, fills in node.slots.items():
            if slot in forms:
                forms[slot] += (
                    [fill.forms for fill in fills] if len(fills) > 1 else (fills[0].forms,)
                )
        for children in node.children.values():
            waiting += children

    def is_common(own: list[Forms]) -> bool:
        agreeing = sum([count * (count - 1) for count in Counter(own).values() if count > 1])
        return agreeing >= _SHARE_AGREEING * len(own) * (len(own) - 1)

    return [slot for slot, own in forms.items() if len(own) >= FEWEST_FILLS and is_common(own)]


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
