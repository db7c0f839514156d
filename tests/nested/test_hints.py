"""Type hints as schemas. Each is seen through what it makes of one answer."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Generic, NamedTuple, TypeVar

import attrs
import pytest

import muc_score
from muc_score import Scored

Rough = Annotated[float, Scored(tolerance=1)]
T = TypeVar("T")


class Span(NamedTuple):
    start: Rough
    end: int


class Opaque:
    pass


@dataclass
class Box(Generic[T]):
    content: T


@dataclass
class Crate(Box[list[T]], Generic[T]):
    pass


@dataclass
class Tree:
    size: Rough
    parts: list["Tree"]
    count: ClassVar[int] = 0


Untyped = attrs.make_class("Untyped", {"name": attrs.field(), "size": attrs.field(type=Rough)})


@pytest.mark.parametrize(
    ("hint", "key", "response", "correct"),
    [
        (tuple[Rough, int], [1, 5], [1.5, 5], 2),
        (tuple[int, int], [1, 5], [5, 1], 0),
        (tuple[int, ...], [1, 5], [5, 1], 2),
        (Span, [1, 5], [1.5, 5.5], 1),
        (dict[str, Rough], {"a": 1, "b": 9}, {"a": 1.5, "b": 1}, 1),
        (Box[Rough], {"content": 1}, {"content": 1.5}, 1),
        (Box, {"content": 1}, {"content": 1}, 1),
        (Crate[Rough], {"content": [1, 9]}, {"content": [9.5, 1.5]}, 2),
        (Box[Box[Rough]], {"content": {"content": 1}}, {"content": {"content": 1.5}}, 1),
        (Tree, {"size": 1, "parts": [{"size": 5}]}, {"size": 1.5, "parts": [{"size": 5.5}]}, 2),
        (Untyped, {"name": "a", "size": 1}, {"name": "a", "size": 1.5}, 2),
        (Opaque, "a", "A", 1),
    ],
)
def test_a_hint_decides_how_its_field_is_scored(hint, key, response, correct):
    metric = muc_score.Metric(attrs.make_class("Record", {"field": attrs.field(type=hint)}))
    assert metric({"field": key}, {"field": response}).tally.cor == correct


def test_a_class_variable_is_no_field():
    assert "count" not in muc_score.json_schema(schema=Tree)["properties"]


def test_a_schema_may_be_named_by_its_module():
    sides = [{"size": 1}], [{"size": 1.5}]
    assert muc_score.score(*sides, schema="tests.nested.test_hints:Tree").overall.f1 == 1


def test_a_reference_may_lead_through_a_list():
    rough = {"type": "number", "x-muc-score": {"tolerance": 1}}
    fields = {"a": {"anyOf": [rough]}, "b": {"$ref": "#/properties/a/anyOf/0"}}
    result = muc_score.score([{"b": 1}], [{"b": 1.5}], schema={"properties": fields})
    assert result.overall.f1 == 1
