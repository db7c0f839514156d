"""The strict schemas, against each vendor's published rules and its package's own converter."""

import copy
import json

import anthropic
import jsonschema
import pytest
from google.genai import types as gemini
from openai.lib._pydantic import _ensure_strict_json_schema

import muc_score
from tests.support import EXAMPLES, KEY, RESPONSE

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
