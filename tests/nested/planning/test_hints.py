"""Type hints as schemas. Each is seen through what it makes of one answer."""

import enum
import sys
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import (
    Annotated,
    ClassVar,
    Final,
    Generic,
    Literal,
    NamedTuple,
    NewType,
    NotRequired,
    TypeVar,
)

import attrs
import msgspec
import pydantic
import pytest
from typing_extensions import ReadOnly, TypeAliasType, TypedDict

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


class Colour(enum.Enum):
    SKY_BLUE = "sky blue"


@dataclass
class Keywords:
    scale: InitVar[int]
    _: KW_ONLY
    size: Final[Rough]


class Frozen(TypedDict):
    size: ReadOnly[Rough]


Many = TypeAliasType("Many", list[T], type_params=(T,))
Size = TypeAliasType("Size", Rough)
Untyped = attrs.make_class("Untyped", {"name": attrs.field(), "size": attrs.field(type=Rough)})


@pytest.mark.parametrize(
    ("hint", "key", "response", "correct"),
    [
        (tuple[Rough, int], [1, 5], [1.5, 5], 2),
        (tuple[int, int], [1, 5], [5, 1], 0),
        (tuple[int, ...], [1, 5], [5], 1),
        (Span, [1, 5], [1.5, 5.5], 1),
        (dict[str, Rough], {"a": 1, "b": 9}, {"a": 1.5, "b": 1}, 1),
        (Box[Rough], {"content": 1}, {"content": 1.5}, 1),
        (Box, {"content": 1}, {"content": 1}, 1),
        (Crate[Rough], {"content": [1, 9]}, {"content": [9.5, 1.5]}, 2),
        (Box[Box[Rough]], {"content": {"content": 1}}, {"content": {"content": 1.5}}, 1),
        (Tree, {"size": 1, "parts": [{"size": 5}]}, {"size": 1.5, "parts": [{"size": 5.5}]}, 2),
        (Untyped, {"name": "a", "size": 1}, {"name": "a", "size": 1.5}, 2),
        (Opaque, "a", "A", 1),
        (Many[Rough], [1, 9], [1.5, 9.5], 2),
        (Many[Box[Size]], [{"content": 1}], [{"content": 1.5}], 1),
        (TypeAliasType("Width", Size), 1, 1.5, 1),
        (NewType("Height", NewType("Length", Rough)), 1, 1.5, 1),
        (Keywords, {"size": 1}, {"size": 1.5}, 1),
        (Frozen, {"size": 1}, {"size": 1.5}, 1),
        (Literal[Colour.SKY_BLUE], Colour.SKY_BLUE, "sky-blue", 1),
    ],
)
def test_a_hint_decides_how_its_field_is_scored(hint, key, response, correct):
    metric = muc_score.Metric(attrs.make_class("Record", {"field": attrs.field(type=hint)}))
    assert metric({"field": key}, {"field": response}).tally.cor == correct


def test_a_class_variable_is_no_field():
    assert "count" not in muc_score.json_schema(schema=Tree)["properties"]


def test_a_schema_may_be_named_by_its_module():
    sides = [{"size": 1}], [{"size": 1.5}]
    assert muc_score.score(*sides, schema="tests.nested.planning.test_hints:Tree").overall.f1 == 1


def test_a_reference_may_lead_through_a_list():
    rough = {"type": "number", "x-muc-score": {"tolerance": 1}}
    fields = {"a": {"anyOf": [rough]}, "b": {"$ref": "#/properties/a/anyOf/0"}}
    result = muc_score.score([{"b": 1}], [{"b": 1.5}], schema={"properties": fields})
    assert result.overall.f1 == 1


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the type statement of Python 3.12")
def test_aliases_that_are_generic_or_recursive():
    names = {"Rough": Rough}
    exec("type Many[T] = list[T]\ntype Deep[T] = T | Many[Deep[T]]", names)
    hint = attrs.make_class("Record", {"field": attrs.field(type=names["Deep"][Rough])})
    assert muc_score.Metric(hint)({"field": [1, 9]}, {"field": [1.5, 9.5]}).score == 1


class Line(pydantic.BaseModel):
    name: str
    price: float

    @pydantic.computed_field(alias="withTax")
    def with_tax(self) -> float:
        return 1.2 * self.price


class Order(pydantic.BaseModel):
    lines: list[Line]


def test_a_computed_field_is_not_scored():
    plain = {"lines": [{"name": "pen", "price": 2}]}
    order = Order(**plain)
    assert muc_score.Metric()(order, plain).score == muc_score.Metric()(plain, order).score == 1
    for gold in (order, order.model_dump(), order.model_dump(by_alias=True)):
        assert muc_score.Metric(Order)(gold, plain).score == 1
    assert "tax" not in str(muc_score.json_schema(schema=Order, strict=True)).lower()


@dataclass
class AsDataClass:
    name: str
    note: str = field(default_factory=str)


@attrs.define
class AsAttrs:
    name: str
    note: str = ""


class AsStruct(msgspec.Struct):
    name: str
    note: str = ""


class AsDictionary(TypedDict):
    name: str
    note: "NotRequired[str]"


@pytest.mark.parametrize("cls", [AsDataClass, AsAttrs, AsStruct, AsDictionary])
def test_a_field_without_a_default_is_required_in_a_strict_schema(cls):
    fields = muc_score.json_schema(schema=cls, strict=True)["properties"]
    assert {name: fields[name]["type"] for name in fields} == {"name": "string", "note": "array"}
