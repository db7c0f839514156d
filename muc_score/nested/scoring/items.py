"""Normalising what an answer has in a field: from any way of writing it, to a list of items."""

import re
from typing import Any

from msgspec.structs import replace

from muc_score.core.data import as_list, is_object
from muc_score.core.forms import NUMBER, POSITION
from muc_score.core.nodes import ConfidentFill, Fills
from muc_score.formats.completions import holds_json, parsed
from muc_score.formats.words import CONFIDENCES, among
from muc_score.nested.planning.plan import MIXED, Field, Shape
from muc_score.nested.planning.samples import NUMBER_TYPES
from muc_score.nested.planning.wrappers import wrapper_of

_DECIMAL = re.compile(r"\d{1,9}(?:[.,]\d{1,30})?")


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


def unwrapped(field: Field, item: Any, confidence: Any = None) -> tuple[Any, Any]:
    """Return the value and the confidence in a wrapper. Anything else is returned as it is.

    Where the gold has objects, a wrapper must be certain, and its ``value`` not their field.
    """
    wrapper = wrapper_of(item)
    if wrapper is None:
        return item, confidence
    if field.branch and (wrapper.value in field.branch.fields or not wrapper.is_certain):
        return item, confidence
    return item[wrapper.value], item[wrapper.confidence] if wrapper.confidence else confidence


def with_confidence(fills: Fills, confidence: Any) -> Fills:
    """Return some fills with a confidence, if there is one, on each that has none of its own."""
    if confidence is None:
        return fills
    return tuple(
        fill
        if type(fill) is ConfidentFill
        else ConfidentFill(fill.values, fill.forms, optional=fill.optional, confidence=confidence)
        for fill in fills
    )


def is_confidence(name: str, value: Any) -> bool:
    """Whether a field that the gold lacks is the confidence of its object's values."""
    # In a table, a number is text.
    is_number = type(value) in NUMBER_TYPES or (type(value) is str and _DECIMAL.fullmatch(value))
    return bool(is_number and among([name], [*CONFIDENCES, "score"]))


def at_position(fills: Fills, position: int) -> Fills:
    """Return fills whose forms include a position, so that no other position's can equal them."""
    start = f"{POSITION}{position}:"
    return tuple(
        replace(fill, forms=tuple(start + form.removeprefix(NUMBER) for form in fill.forms))
        for fill in fills
    )
