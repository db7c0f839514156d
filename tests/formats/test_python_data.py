"""Models, tables and data sets in memory."""

import dataclasses
import datetime
import json
from decimal import Decimal
from typing import Annotated, Generic, TypeVar

import datasets
import msgspec
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pydantic
import pydantic.v1
import pytest
from pydantic.alias_generators import to_camel

import muc_score
from muc_score import InputError, Scored


def f1(key, response, **settings):
    return muc_score.score(key, response, **settings).overall.f1


class Camel(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(alias_generator=to_camel, populate_by_name=True)
    item_name: str
    unit_price: float


class Serialised(pydantic.BaseModel):
    item_name: str
    unit_price: float = pydantic.Field(serialization_alias="unitPrice")


class Renamed(msgspec.Struct, rename="camel"):
    item_name: str
    unit_price: float


@pytest.mark.parametrize("model", [Camel, Serialised, Renamed])
def test_a_field_goes_by_its_name_and_each_alias(model):
    def spellings(price):
        fields = {"item_name": "pen", "unit_price": price}
        return [model(**fields), fields, {"item_name": "pen", "unitPrice": price}]

    printed = muc_score.json_schema(schema=model)
    for key in spellings(1):
        for price, expected in ((1, 1), (2, 0.5)):
            for response in spellings(price):
                assert f1([key], [response], schema=model) == expected
                assert f1([key], [response], schema=printed) == expected
                if model in (type(key), type(response)):
                    assert f1([key], [response]) == expected


def test_the_aliases_of_a_model_inside_another():
    order = pydantic.create_model("Order", lines=(list[Camel], ...))
    key = [order(lines=[Camel(item_name="pen", unit_price=1)])]
    assert f1(key, [{"lines": [{"item_name": "pen", "unit_price": 1}]}]) == 1


def test_pydantic_1_is_refused():
    old = pydantic.v1.create_model("Old", name=(str, ...))
    for key, schema in (([old(name="a")], None), ([{"name": "a"}], old)):
        with pytest.raises(InputError, match="Pydantic 1"):
            muc_score.Scorer(key, schema=schema)


T = TypeVar("T")


@dataclasses.dataclass
class Box(Generic[T]):
    size: T


@dataclasses.dataclass
class Crate(Box[Annotated[float, Scored(tolerance=1)]]):
    strict: Box[float]
    loose: Box[Annotated[float, Scored(tolerance=1)]]


def test_a_generic_class_keeps_its_settings():
    key, response = ([Crate(size, Box(size), Box(size))] for size in (5, 5.5))
    slots = muc_score.score(key, response, schema=Crate).object_slots
    assert {slot: row.cor for slot, row in slots.items()} == {
        "size": 1,
        "strict.size": 0,
        "loose.size": 1,
    }


@pytest.mark.parametrize(
    "size",
    [
        {"$ref": "#size"},
        {"$ref": "https://example.invalid/units#/$defs/size"},
        {"$ref": "units#metres"},
        {"type": "NUMBER", "x-muc-score": {"tolerance": 1}},
    ],
)
def test_references_inside_a_schema(size):
    number = {"type": "number", "x-muc-score": {"tolerance": 1}}
    units = {
        "$id": "units",
        "$defs": {"size": {"$ref": "#/$defs/m"}, "m": number | {"$anchor": "metres"}},
    }
    schema = {
        "$id": "https://example.invalid/box",
        "type": "OBJECT",
        "properties": {"size": size, "lid": {"properties": {"size": number | {"$anchor": "size"}}}},
        "$defs": {"units": units},
    }
    assert f1([{"size": 5}], [{"size": 5.5}], schema=schema) == 1


@dataclasses.dataclass
class Item:
    name: str
    price: float


def test_records_with_ids_are_messages_under_a_root_list(save):
    key = [{"id": 1, "name": "pen", "price": 1}, {"id": 2, "name": "ink", "price": 2}]
    swapped = [key[1] | {"id": 1}, key[0] | {"id": 2}]
    files = [
        save("\n".join(map(json.dumps, side)), name) for side, name in ((key, "k"), (swapped, "r"))
    ]
    assert f1(key, swapped, schema=list[Item]) == f1(*files, schema=list[Item]) == 0


KEY = [{"id": "a", "bird": "owl"}, {"id": "b", "bird": "jay"}]
FRAME = pd.DataFrame(KEY[::-1])
OUTPUTS = pd.DataFrame({"id": ["b", "a"], "output": ['{"bird": "jay"}', '{"bird": "owl"}']})


@pytest.mark.parametrize(
    "table",
    [
        OUTPUTS.set_index("id")["output"],
        FRAME.set_index("id", drop=False),
        FRAME.rename(columns={"id": "sheet"}).set_index("sheet", drop=False),
        FRAME.assign(split="test").set_index(["split", "id"]),
        pd.DataFrame.from_dict({"b": {"bird": "jay"}, "a": {"bird": "owl"}}, orient="index"),
        FRAME.set_axis([7, 3]),
    ],
    ids=range(6),
)
def test_a_table_keeps_its_ids(table):
    for sides in ((KEY, table), (table, KEY)):
        result = muc_score.score(*sides)
        assert (sorted(one.id for one in result.messages), result.overall.f1) == (["a", "b"], 1)


def test_the_levels_of_an_index_make_one_id():
    frame = FRAME.assign(id="a", page=[2, 1]).set_index(["id", "page"])
    assert f1(frame, {"a/1": {"bird": "owl"}, "a/2": {"bird": "jay"}}) == 1


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (datetime.datetime(2026, 3, 14), "2026-03-14T00:00:00"),
        (np.datetime64("2026-03-14T09:30", "ns"), "2026-03-14T09:30:00"),
        (np.datetime64("2026-03-14"), "2026-03-14"),
        (np.float32(19.99), 19.99),
        (np.array([19.99], np.float32), 19.99),
    ],
)
def test_a_value_is_its_text_exactly(value, text):
    assert f1([{"v": value}], [{"v": text}], exact=True) == 1


def test_a_decimal_matches_its_text_and_its_value():
    for other in ("12.50", 12.5):
        assert f1([{"v": Decimal("12.50")}], [{"v": other}]) == 1
        assert f1([{"v": other}], [{"v": Decimal("12.50")}]) == 1


def test_the_columns_of_each_library():
    key = [{"price": 19.99, "day": "2026-03-14"}]
    frame = pd.DataFrame(
        {"price": np.array([19.99], np.float32), "day": pd.to_datetime(["2026-03-14"])}
    )
    for table in (
        frame,
        pa.table(frame),
        pl.from_pandas(frame),
        datasets.Dataset.from_pandas(frame),
    ):
        assert f1(key, table) == f1(table, key) == 1


def orders(quantities):
    items = datasets.Sequence({"name": datasets.Value("string"), "qty": datasets.Value("int64")})
    features = datasets.Features(items=items, state=datasets.ClassLabel(names=["open", "paid"]))
    columns = {"items": [{"name": ["pen", "ink"], "qty": quantities}], "state": [1]}
    return datasets.Dataset.from_dict(columns, features=features)


def test_a_data_set_is_read_by_its_features():
    records = [{"items": [{"name": "pen", "qty": 1}, {"name": "ink", "qty": 2}], "state": "paid"}]
    assert f1(orders([1, 2]), records) == f1(records, orders([1, 2])) == 1
    assert f1(orders([1, 2]), orders([2, 1])) == 0.6


def test_lists_of_unequal_lengths_in_a_data_set_stay_apart():
    records = [{"names": {"people": ["Ann", "Bob"], "places": ["Oslo"]}}]
    assert f1(datasets.Dataset.from_list(records), records) == 1


def test_features_reach_inside_lists_and_a_missing_label_is_blank():
    import datasets

    label = datasets.ClassLabel(names=["person", "place"])
    features = datasets.Features(
        {"kind": label, "spans": [{"kind": label, "size": datasets.Value("float32")}]}
    )
    rows = [
        {"kind": 0, "spans": [{"kind": 1, "size": 19.99}]},
        {"kind": -1, "spans": [{"kind": 0, "size": None}]},
    ]
    given = [
        {"kind": "person", "spans": [{"kind": "place", "size": 19.99}]},
        {"spans": [{"kind": "person"}]},
    ]
    assert (
        muc_score.score(datasets.Dataset.from_list(rows, features), given, exact=True).perfect == 2
    )


def test_float32_inside_lists_of_structs_in_arrow():
    import pyarrow

    lines = pyarrow.list_(pyarrow.struct({"price": pyarrow.float32()}))
    rows = [{"lines": [{"price": 19.99}, {"price": 0.1}]}, {"lines": None}]
    table = pyarrow.Table.from_pylist(rows, pyarrow.schema({"lines": lines}))
    assert muc_score.score(table, rows, exact=True).perfect == 2


@pytest.mark.parametrize("place", ["id", "name", "value"])
def test_half_an_emoji_is_text_like_any_other(place, tmp_path):
    def record(half):
        parts = {"id": "d", "name": "note", "value": "x"}
        parts[place] += half
        return [{"id": parts["id"], parts["name"]: parts["value"], "size": 1}]

    key, baseline = record("\ud83d"), tmp_path / "baseline.json"
    assert "F 100.00" in str(muc_score.score(key, record("\ud83d")))
    muc_score.check(key, record("\ud83d"), baseline, update=True)
    assert muc_score.check(key, record("\ud83d"), baseline).passed
    if place != "id":
        assert f1(key, record("\ud83e")) == 0.5
