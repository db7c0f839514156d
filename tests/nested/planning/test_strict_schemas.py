"""The strict schemas, against each vendor's published rules and its package's own converter."""

import copy
import json
import random

import anthropic
import jsonschema
import pytest
from google.genai import types as gemini
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.lib._pydantic import _ensure_strict_json_schema

import muc_score
from tests.support.paths import EXAMPLES, KEY, RESPONSE

AWKWARD = [
    {"id": 1, "data": [{"m": {"a1": {"x": 1}}, "t": [["a", "b"]]}]},
    {"id": 2, "data": [{"m": {"b2": {"x": 2}}}]},
]


@pytest.fixture(params=["muc4", "cord", "invoice", "awkward"])
def schema(request):
    settings = {
        "invoice": {"schema": f"{EXAMPLES}/invoices/models.py:Invoice"},
        "awkward": {"key": AWKWARD},
    }.get(request.param, {})
    if request.param == "cord":
        settings = {"schema": request.getfixturevalue("real_data") / "nested/cord/schema.json"}
    return muc_score.json_schema(strict=True, **settings)


def subschemas(schema):
    yield schema
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from subschemas(inner)


def test_it_has_no_optional_field_union_const_or_reference(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object"
    for one in subschemas(schema):
        assert one.keys() <= {
            "type",
            "properties",
            "required",
            "additionalProperties",
            "items",
            "enum",
            "format",
            "description",
        }
        assert isinstance(one["type"], str)
        if one["type"] == "object":
            assert (one["required"], one["additionalProperties"]) == (
                list(one["properties"]),
                False,
            )


def test_openais_converter_has_nothing_to_change(schema):
    converted = copy.deepcopy(schema)
    assert _ensure_strict_json_schema(converted, path=(), root=converted) == schema


def test_anthropics_converter_keeps_every_field(schema):
    converted = anthropic.transform_schema(copy.deepcopy(schema))
    required = [[one.get("required") for one in subschemas(each)] for each in (converted, schema)]
    assert required[0] == required[1]


def test_geminis_converter_keeps_every_field(schema):
    parsed = gemini.JSONSchema.model_validate(schema)
    converted = gemini.Schema.from_json_schema(
        json_schema=parsed, raise_error_on_unsupported_field=False
    )
    kept = converted.model_dump(exclude_none=True)
    assert [one.get("enum") for one in subschemas(kept)] == [
        one.get("enum") for one in subschemas(schema)
    ]


def test_muc_4s_takes_no_other_type():
    schema = muc_score.json_schema(strict=True)["properties"]["incidents"]["items"]["properties"]
    assert not jsonschema.Draft202012Validator(schema["type"]).is_valid("banana")


def test_an_answer_in_the_strict_shape_scores_in_full():
    answer = {
        "items": [{"m": [{"key": "a1", "value": {"x": [1]}}], "t": [{"0": ["a"], "1": ["b"]}]}]
    }
    jsonschema.validate(answer, muc_score.json_schema(AWKWARD, strict=True))
    assert muc_score.Reward(AWKWARD)([json.dumps(answer)], message_id=[1]) == [1]


@pytest.mark.parametrize("options", [[], ["--strict"]])
def test_the_schema_printed_for_muc_4_can_be_passed_back(options, run, tmp_path):
    run("schema", *options, "-o", tmp_path / "schema.json")
    arguments = "score", "-k", KEY, RESPONSE
    assert run(*arguments, "--schema", tmp_path / "schema.json").stdout == run(*arguments).stdout


def objects(fields):
    return st.tuples(
        st.dictionaries(st.sampled_from("wxyz"), fields, min_size=1), st.booleans()
    ).map(
        lambda drawn: {
            "type": "object",
            "properties": drawn[0],
            "required": list(drawn[0]) if drawn[1] else [],
        }
    )


VALUES = st.sampled_from(
    [
        *({"type": name} for name in ("string", "number", "integer", "boolean")),
        {"enum": [1, 2]},
        {"anyOf": [{"type": "number"}, {"const": "n/a"}]},
        {"type": "array", "prefixItems": [{"type": "string"}, {"type": "number"}]},
    ]
)
SCHEMAS = st.recursive(
    VALUES,
    lambda inner: (
        objects(inner)
        | inner.map(lambda one: {"type": "array", "items": one})
        | inner.map(lambda one: {"anyOf": [one, {"type": "null"}]})
        | inner.map(lambda one: {"type": "object", "additionalProperties": one})
        | st.tuples(objects(VALUES), objects(VALUES)).map(lambda two: {"anyOf": list(two)})
    ),
    max_leaves=6,
)


def instance(schema, rng):
    if options := schema.get("anyOf"):
        return instance(rng.choice(options), rng)
    if "properties" in schema:
        return {
            name: instance(one, rng)
            for name, one in schema["properties"].items()
            if name in schema["required"] or rng.random() < 0.6
        }
    if entry := schema.get("additionalProperties"):
        return {name: instance(entry, rng) for name in rng.sample("klm", rng.randint(1, 2))}
    if schema.get("type") == "array":
        items = schema.get("prefixItems") or [schema["items"]] * rng.randint(1, 2)
        return [instance(one, rng) for one in items]
    plain = {"string": "ab", "number": [1.5, 2], "integer": [3, 4], "boolean": [True, False]}
    return rng.choice(schema.get("enum") or plain.get(schema.get("type"), [schema.get("const")]))


def spellings(value, strict):
    """Yield the ways in which a model that is held to a strict schema might write a value."""
    if strict["type"] == "array":
        yield from spellings_as_a_list(value, strict["items"])
    elif strict["type"] == "object":
        fields = strict["properties"]
        if "plain_values" in fields:
            value = {"objects": [value]} if isinstance(value, list) else {"plain_values": value}
        named = dict(zip("0123", value, strict=False)) if isinstance(value, list) else value
        if isinstance(named, dict) and named.keys() <= fields.keys():
            yield {name: spelt(named.get(name), field) for name, field in fields.items()}
    elif value is None:
        yield ""
    elif not isinstance(value, dict | list):
        yield value
        yield json.dumps(value)


def spellings_as_a_list(value, item):
    if value is None:
        yield []
    elif list(item.get("properties", ())) == ["key", "value"]:
        maps = value if isinstance(value, list) else [value]
        entries = (entry for found in maps if isinstance(found, dict) for entry in found.items())
        yield [
            spelt({"key": key, "value": inner}, item) for key, inner in entries if inner is not None
        ]
    else:
        if isinstance(value, list):
            yield [spelt(inner, item) for inner in value]
            yield [spelt(inner, item) for inner in value if inner is not None]
        yield [spelt(value, item)]


def spelt(value, strict):
    is_valid = jsonschema.Draft202012Validator(strict).is_valid
    return next(filter(is_valid, spellings(value, strict)), NotImplemented)


@settings(max_examples=300)
@given(SCHEMAS, st.booleans(), st.integers(0, 10**6))
def test_any_valid_instance_scores_100_in_the_strict_shape(schema, is_root, seed):
    if not is_root or schema.get("type") not in ("object", "array"):
        schema = {"type": "object", "properties": {"v": schema}, "required": ["v"]}
    value = instance(schema, random.Random(seed))
    jsonschema.validate(value, schema)
    strict = muc_score.json_schema(schema=schema, strict=True)
    (first, *_) = strict["properties"]
    answer = spelt(value if "properties" in schema else {first: value}, strict)
    jsonschema.validate(answer, strict)
    reward = muc_score.Reward([{"id": 1, "data": value}], schema=schema, key_field="data")
    assert reward([json.dumps(answer)], message_id=[1]) == [1]


def nested_objects(depth):
    inner = nested_objects(depth - 1) if depth else {"type": "string"}
    return {"properties": {"a": inner}}


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"properties": {"part": {"$ref": "#"}}}, "at part: .* recursion"),
        ({"properties": {"meta": {"type": "object"}}}, "at meta: .* any fields"),
        ({"properties": {"any": {}}}, "at any: .* any type"),
        ({"properties": {"code": {"enum": list(range(1001))}}}, "at code: .* 1,000 values"),
        (nested_objects(11), r"at a\.a.* 10 levels"),
    ],
)
def test_what_a_strict_schema_cannot_express_is_refused_with_its_path(schema, cause):
    with pytest.raises(muc_score.InputError, match=cause):
        muc_score.json_schema(schema=schema, strict=True)


def test_descriptions_and_integer_enums_are_kept():
    rank = {"type": "integer", "enum": [1, 2], "description": "1 is best"}
    schema = {"description": "A result", "properties": {"rank": rank}, "required": ["rank"]}
    strict = muc_score.json_schema(schema=schema, strict=True)
    assert (strict["description"], strict["properties"]) == ("A result", {"rank": rank})


def fields(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def array(items):
    return {"type": "array", "items": items}


TEXT, NUMBER = {"type": "string"}, {"type": "number"}


@pytest.mark.parametrize(
    ("key", "declared", "name", "expected"),
    [
        (None, array(TEXT), "items", array(TEXT)),
        (
            None,
            array(fields(items=TEXT)),
            "list",
            array(fields(items=TEXT) | {"additionalProperties": False}),
        ),
        (["Lima", "Quito"], None, "answer", array(TEXT)),
        ([{"v": [[1, 2], [3, 4]]}], fields(v=array(array(NUMBER))), "v", array(array(NUMBER))),
        (None, fields(v=array(array({"type": ["number", "null"]}))), "v", array(array(TEXT))),
    ],
)
def test_the_strict_shape_of_roots_and_rows(key, declared, name, expected):
    assert muc_score.json_schema(key, schema=declared, strict=True)["properties"] == {
        name: expected
    }


def nested_objects(levels):
    return fields(a=nested_objects(levels - 1)) if levels else TEXT


def choices(count):
    return {"enum": [f"v{n}" for n in range(count)]}


@pytest.mark.parametrize(
    ("most", "too_many"),
    [
        (nested_objects(10), nested_objects(11)),
        (fields(a=choices(500), b=choices(500)), fields(a=choices(500), b=choices(501))),
        (fields(a={"enum": ["x" * 119_999]}), fields(ab={"enum": ["x" * 119_999]})),
    ],
    ids=["levels", "choices", "characters"],
)
def test_the_limits_are_on_the_whole_schema(most, too_many):
    assert muc_score.json_schema(schema=most, strict=True)["properties"]
    with pytest.raises(muc_score.InputError, match="more than"):
        muc_score.json_schema(schema=too_many, strict=True)
