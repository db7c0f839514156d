"""Normalising what an answer has in a field: from any way of writing it, to a list of items."""

from typing import Any

from msgspec.structs import replace

from muc_score.core.data import as_list, is_object
from muc_score.core.forms import NUMBER, POSITION
from muc_score.core.nodes import Fills
from muc_score.formats.completions import holds_json, parsed
from muc_score.formats.words import CONFIDENCES, among
from muc_score.nested.planning.plan import MIXED, Field, Shape


def items_in(field: Field, value: Any, *, is_key: bool) -> tuple[list[Any], bool]:
    """Return the items of a field's value, and whether they were written as a list.

    Each item is a single value, an object, or a list that counts as an object.
    """
    if type(value) is str and not is_key and (field.shape.is_list or field.leaf is None):
        value = _decoded(value, field)
    if type(value) is dict and field.leaf and field.branch and value.keys() == set(MIXED):
        return [item for items in value.values() for item in as_list(items)], True
    if type(value) is list and not _is_one_row(field, value):
        return value, True
    return [value], False


def _decoded(text: str, field: Field) -> Any:
    """Return the data in a string of JSON that stands where the gold has an object or a list."""
    if not holds_json(text) or (field.leaf and text in field.leaf.known):
        return text
    value = parsed(text).value
    return value if type(value) in (dict, list) else text


def _is_one_row(field: Field, items: list[Any]) -> bool:
    """Whether a list is itself a tuple or a group, and not a list of them."""
    if field.shape is Shape.TUPLE:
        # A strict schema has no tuples, so there one is a list that holds an object of positions.
        return not all(map(_is_object_of_positions, items))
    has_rows = field.branch is not None and field.branch.is_inner_list and field.leaf is None
    return has_rows and not any(type(item) is list or is_object(item) for item in items)


def _is_object_of_positions(item: Any) -> bool:
    return type(item) is dict and bool(item) and all(map(str.isdecimal, item))


def value_and_confidence(item: Any) -> tuple[list[Any], Any] | None:
    """Return the plain values and the confidence in an object that has just those two fields."""
    if type(item) is not dict or len(item) != 2:
        return None
    value, confidence = among(item, ["value"]), among(item, CONFIDENCES)
    if not value or not confidence:
        return None
    values = as_list(item[value[0]])
    return None if {dict, list} & set(map(type, values)) else (values, item[confidence[0]])


def at_position(fills: Fills, position: int) -> Fills:
    """Return fills whose forms include a position, so that no other position's can equal them."""
    start = f"{POSITION}{position}:"
    return tuple(
        replace(fill, forms=tuple(start + form.removeprefix(NUMBER) for form in fill.forms))
        for fill in fills
    )
