"""Records, declared schemas, and what is refused."""

import dataclasses
import datetime
import enum
import json
import os
import pickle
import sys
from decimal import Decimal
from typing import Annotated, NotRequired, TypedDict

import attrs
import pandas as pd
import pydantic
import pytest

import muc_score
from muc_score import InputError, Scored
from muc_score.testing import assert_no_regression
from tests.support.paths import EXAMPLES
from tests.support.results import counts, tables

INVOICES = EXAMPLES / "invoices"
KEY, RESPONSE = INVOICES / "key.jsonl", INVOICES / "response.jsonl"
WANTED, GIVEN = (
    [json.loads(line) for line in path.read_text().splitlines()] for path in (KEY, RESPONSE)
)
VENDORS = {record["id"]: record["vendor"] for record in WANTED}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def content(record):
    return {name: value for name, value in record.items() if name != "id"}


def mapping(records):
    return {record["id"]: content(record) for record in records}


SHAPES = {
    "array": lambda records: json.dumps(records, indent=2),
    "mapping": lambda records: json.dumps(mapping(records), indent=1),
    "wrapped": lambda records: lines({"doc_id": r["id"], "output": content(r)} for r in records),
    "as strings": lambda records: lines(
        {"id": r["id"], "data": json.dumps(content(r))} for r in records
    ),
    "with texts": lambda records: lines(r | {"text": f"From {VENDORS[r['id']]}."} for r in records),
    "titled": lambda records: f"Run 7\n```json\n{lines(records)}```\n",
    "NaN": lambda records: lines(r | {"tax": float("nan")} for r in records),
}
EXPECTED = [26, 0, 3, 3, 1]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_file_scores_the_same(shape, save):
    key, response = save(SHAPES[shape](WANTED), "key"), save(SHAPES[shape](GIVEN[::-1]))
    for sides in ((key, response), (KEY, response), (key, RESPONSE)):
        assert counts(muc_score.score(*sides).overall) == EXPECTED


@pytest.mark.parametrize(
    "shape",
    [
        list,
        iter,
        mapping,
        pd.DataFrame,
        lambda r: pd.DataFrame(r).set_index("id"),
        lambda r: list(map(content, r)),
    ],
)
def test_data_in_memory(shape):
    assert counts(muc_score.score(shape(WANTED), shape(GIVEN)).overall) == EXPECTED


def test_a_folder_of_files_named_by_id(tmp_path):
    for record in GIVEN:
        (tmp_path / f"{record['id']}.json").write_text(json.dumps(content(record)))
    assert counts(muc_score.score(KEY, tmp_path).overall) == EXPECTED
    (tmp_path / "inv-1.json").write_text('{"vendor": "Al')
    assert muc_score.score(KEY, tmp_path).unreadable_messages == ("inv-1",)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_is_an_id_that_can_be_stored(tmp_path):
    for side in ("key", "out"):
        (tmp_path / side).mkdir()
        (tmp_path / side / os.fsdecode(b"caf\xe9.json")).write_text('{"drink": "tea"}')
    files = [tmp_path / name for name in ("key", "out", "baseline.json")]
    muc_score.check(*files, update=True)
    assert muc_score.check(*files).passed


def test_one_file_may_hold_both_sides(save):
    both = [
        {"n": k["id"], "gold": content(k), "pred": content(r), "lang": "en"}
        for k, r in zip(WANTED, GIVEN, strict=True)
    ]
    path = save(lines(both))
    assert counts(muc_score.score(path, path, id_field="n").overall) == EXPECTED
    path = save(lines({"run": one} for one in both))
    fields = {"id_field": "run.n", "key_field": "run.gold", "response_field": "run.pred"}
    assert counts(muc_score.score(path, path, **fields).overall) == EXPECTED


def test_a_lone_value_is_one_message(save):
    key, response = (
        save(json.dumps(content(side[0])), name) for side, name in ((WANTED, "k"), (GIVEN, "r"))
    )
    assert (
        len(muc_score.score(key, response, fields={"payment.method": {"kind": "choice"}}).messages)
        == 1
    )
    items = WANTED[0]["items"]
    result = muc_score.score(items, items[:1], schema=list[Item])
    assert (len(result.messages), result.object_tot["item"].recall) == (1, 0.5)


class Method(str, enum.Enum):  # noqa: UP042
    CARD = "card"
    TRANSFER = "bank_transfer"


@dataclasses.dataclass
class Item:
    name: Annotated[str, Scored(id=True)]
    price: Annotated[Decimal, Scored(tolerance=0.01)] | None = None


@attrs.define
class Attrs:
    date: datetime.date
    method: Method
    items: list[Item]


@dataclasses.dataclass
class Data:
    date: datetime.date
    method: Method
    items: list[Item]


class Typed(TypedDict):
    date: NotRequired[datetime.date]
    method: Method
    items: list[Item]


class Model(pydantic.BaseModel):
    date: datetime.date
    method: Method
    items: list[Item]


ITEM = {
    "name": {"type": "string", "x-muc-score": {"id": True}},
    "price": {"type": ["number", "null"], "x-muc-score": {"tolerance": 0.01}},
}
JSON_SCHEMA = {
    "$defs": {"item": {"oneOf": [{"properties": {name: ITEM[name]}} for name in ITEM]}},
    "allOf": [{"properties": {"date": {"type": "string", "format": "date"}}}],
    "properties": {
        "method": {"enum": ["card", "bank_transfer"]},
        "items": {"type": "array", "items": {"$ref": "#/$defs/item"}},
    },
}


@pytest.mark.parametrize("schema", [Attrs, Data, Typed, Model, JSON_SCHEMA])
def test_every_way_to_declare_a_schema_gives_the_same(schema):
    make = schema if isinstance(schema, type) else dict
    key = make(
        date=datetime.date(2026, 3, 14),
        method=Method.TRANSFER,
        items=[Item("a", Decimal("1.00")), Item("b", Decimal(2))],
    )
    response = {
        "date": "14 Mar 2026",
        "method": "Bank transfer",
        "why": "extra",
        "items": [{"name": "a", "price": 1.01}, {"name": "x", "price": 2}],
    }
    result = muc_score.score([key], [response], schema=schema)
    assert counts(result.overall) == [4, 0, 0, 2, 2]
    assert result.signature == muc_score.score([key], [key], schema=JSON_SCHEMA).signature
    assert "left out: why" in result.notes[-1]


@dataclasses.dataclass
class Section:
    title: str
    parts: "list[Section | Item]"
    sizes: dict[str, float]


def test_recursion_unions_and_maps_of_values():
    key = {"title": "a", "parts": [{"title": "b"}, {"name": "c"}], "sizes": {"w": 1, "h": 2}}
    response = {
        "title": "a",
        "parts": [{"title": "b", "parts": [{"title": "deeper"}]}],
        "sizes": {"w": 1, "h": 3},
    }
    result = muc_score.score([key], [response], schema=Section)
    assert counts(result.overall) == [3, 0, 1, 1, 1]
    assert result.object_slots["parts.parts.title"].spu == result.object_slots["sizes.*"].inc == 1


def test_what_a_key_has_beyond_its_schema():
    key = [{"id": 1, "a": "x", "lang": "en", "more": [{"b": 11}]}]
    result = muc_score.score(key, key, schema={"properties": {"id": {}, "a": {"type": "string"}}})
    assert [slot for slot, row in result.object_slots.items() if row.pos] == ["a", "more.b"]
    assert "metadata: lang" in result.notes[0]
    assert "--ignore" in result.notes[1]
    assert (
        muc_score.score(key, [{"id": 1, "a": "x", "c": 1}], ignore=["lang", "more", "c"]).overall.f1
        == 1
    )


def test_settings_in_a_file(save):
    config = save(
        '[tool.muc-score]\nignore = ["date"]\n'
        '[tool.muc-score.fields."payment.amount"]\ntolerance = 5\n'
    )
    assert counts(muc_score.score(KEY, RESPONSE, config=config).overall) == [25, 0, 2, 3, 0]


@pytest.mark.parametrize(
    ("response", "options", "cause"),
    [
        (lines(map(content, GIVEN[:2])), [], "has 2 record(s) and the key 3"),
        (lines([{"id": "inv-1", "seller": "x"}]), [], "file:1: the response shares no field"),
        (lines([GIVEN[0], GIVEN[0]]), [], "file:2: repeated message id inv-1"),
        (lines([GIVEN[0], content(GIVEN[1])]), [], "file:2: it has no 'id'"),
        (lines([GIVEN[0] | {"id": "INV-1"}]), [], "not in the key"),
        (lines([{"id": "inv-1", "output": GIVEN[0], "ms": 3}]), [], "--response-field output"),
        (lines(GIVEN), ["--response-field", "answer"], "unknown field 'answer'"),
        ('{"id": "inv-1", "vendor": "a", "vendor": "b"}', [], "given twice"),
        ('{"id": "inv-1", "items": ' + '{"a": ' * 40 + "1" + "}" * 41, [], "32 levels"),
        ('{"id": "inv-1", "items": ' + "[" * 10**5 + "]" * 10**5 + "}", [], "32 levels"),
        (lines(GIVEN), ["--schema", KEY], "not a JSON Schema"),
        (lines(GIVEN), ["--schema", f"{INVOICES}/models.py:Nothing"], "cannot be loaded"),
        (lines(GIVEN), ["--condition", "muc4"], "expected one of: id, any, free"),
        (lines(GIVEN), ["--official"], "for MUC-4 only"),
        (lines(GIVEN), ["--history", EXAMPLES / "history.txt"], "a history is JSON Lines"),
    ],
    ids=range(15),
)
def test_bad_input_exits_2_with_its_cause(response, options, cause, run, save):
    assert cause in run("score", "-k", KEY, save(response), *options, status=2).stderr


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"vendor": "string"}, "declares no 'properties'"),
        ({"properties": {"vendor": "string"}}, "at vendor: not a JSON Schema"),
        ({"properties": {"vendor": {"type": "strin"}}}, "did you mean 'string'"),
        ({"properties": {"vendor": {"$ref": "https://example.invalid/a"}}}, "never fetched"),
        ({"properties": {"vendor": {"$ref": "#/$defs/absent"}}}, "points at nothing"),
        ({"properties": {"vendor": {"x-muc-score": {"tolerence": 1}}}}, "did you mean 'tolerance'"),
    ],
)
def test_a_bad_schema_is_refused_with_its_file(schema, cause, save):
    with pytest.raises(InputError, match=cause) as raised:
        muc_score.Scorer(KEY, schema=save(json.dumps(schema), "schema.json"))
    assert raised.value.file.endswith("schema.json")


def test_a_key_that_only_looks_like_muc_4_gets_a_hint():
    key = [{"id": 1, "incidents": [{"severity": "high"}]}]
    with pytest.raises(InputError, match="--schema infer"):
        muc_score.Scorer(key)
    assert muc_score.score(key, key, schema="infer").overall.cor == 1


def test_role_fillers_with_other_roles():
    gold = [{"docid": "P", "templates": [{"Task": [["parsing", "parse"]], "Metric": [["f1"]]}]}]
    scorer = muc_score.Scorer(gold)
    assert counts(scorer.score({"P": [{"task": ["Parse"]}]}).overall) == [1, 0, 0, 0, 1]
    assert scorer.score_message("P", [{"Task": [["parse"]], "Metric": "F1"}]).overall.f1 == 1


def test_every_command_takes_any_schema(run, tmp_path):
    both = "-k", KEY, RESPONSE, "--schema", f"{INVOICES}/models.py:Invoice"
    assert "wrong-parent" in run("explain", *both, "--html", tmp_path / "page").stdout
    assert "Hammer" in run("explain", *both, "--message", "inv-2").stdout
    assert "key.jsonl" in run("compare", *both, KEY).stdout
    assert "free" in run("score", *both, "--condition", "all", "--by-slot").stdout
    assert_no_regression(KEY, WANTED, tmp_path / "baseline", update=True)
    with pytest.raises(AssertionError, match="FAILED items"):
        assert_no_regression(KEY, RESPONSE, tmp_path / "baseline")


def test_fills_are_records_and_results_pickle():
    result = muc_score.score(KEY, INVOICES / "batch.jsonl")
    assert pd.DataFrame(result.fills()).credit.sum() == result.overall.credit
    assert tables(pickle.loads(pickle.dumps(result))) == tables(result)


def test_the_judge_of_muc_4_is_refused():
    with pytest.raises(InputError, match="for MUC-4"):
        muc_score.Scorer(KEY, judge=muc_score.GuidelinesJudge())
