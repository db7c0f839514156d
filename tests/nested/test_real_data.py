import dataclasses
import json
import random

import pydantic
import pytest

import muc_score
from tests.support import constants
from tests.support.answers import shuffled
from tests.support.results import TABLES


def figures(result):
    overall = result.overall
    return {
        "cor": overall.cor,
        "pos": overall.pos,
        "act": overall.act,
        "flat_cor": result.pseudo_tot["total"].cor,
        "unreadable": result.unreadable,
    }


def test_counts_equal_the_reference_programs(nested):
    for name, expected in json.loads((nested / "expected.json").read_text()).items():
        files = (nested / name).with_name("key.jsonl"), nested / name
        if by_content := expected.pop("cor_with_ignore_keys_on_inputs", None):
            fields = {"inputs": muc_score.Scored(ignore_keys=True)}
            assert muc_score.score(*files, exact=True, fields=fields).overall.cor == by_content
        assert expected.items() <= figures(muc_score.score(*files, exact=True)).items(), name


def test_whole_objects_and_references_equal_the_reference_programs(nested):
    for name, expected in json.loads((nested / "expected-whole.json").read_text()).items():
        result = muc_score.score((nested / name).with_name("key.jsonl"), nested / name, exact=True)
        rows = {row: result.whole[row] for row in expected["whole"]}
        whole = {row: [tally.cor, tally.pos, tally.act] for row, tally in rows.items()}
        found = figures(result) | {"perfect": result.perfect, "whole": whole}
        assert expected.items() <= found.items(), name


@pytest.mark.parametrize(("name", "least", "most"), [("cord", 78.5, 3), ("reactions", 30, 8)])
def test_a_constant_answer_is_far_below_the_model(nested, name, least, most):
    model, record, _ = constants.figures(name)
    assert (model >= least, record <= most) == (True, True)


def model_of(schema, make):
    """A class for a JSON Schema of CORD's shape."""
    if "properties" in schema:
        return make(
            {name: model_of(one, make) | None for name, one in schema["properties"].items()}
        )
    return list[model_of(schema["items"], make)] if "items" in schema else str | list[str]


@pytest.mark.parametrize(
    "make",
    [
        None,
        lambda fields: pydantic.create_model("M", **{n: (t, None) for n, t in fields.items()}),
        lambda fields: dataclasses.make_dataclass("M", fields.items()),
    ],
)
def test_cord_reproduces_kieval_under_a_declared_schema(nested, make):
    cord = nested / "cord"
    schema = cord / "schema.json"
    if make:
        schema = model_of(json.loads(schema.read_text()), make)
    result = muc_score.score(
        cord / "key.jsonl", cord / "qwen-vl-72b.jsonl", schema=schema, exact=True
    )
    assert round(result.overall.f1, 4) == 0.7707


@pytest.mark.parametrize(
    ("name", "pos"), [("10kq", 8830), ("credit_agreement", 265), ("swimming", 505)]
)
def test_extractbench_keys_score_100_with_no_fill_left_out(nested, name, pos):
    folder = nested / "extractbench" / name
    records = list(map(json.loads, (folder / "key.jsonl").read_text().splitlines()))
    scorer = muc_score.Scorer(folder / "key.jsonl", schema=folder / "schema.json")
    for response in (folder / "key.jsonl", shuffled(records, random.Random(0))):
        result = scorer.score(response)
        assert (result.overall.pos, result.overall.act) == (pos, pos)
        assert all(
            row.f1 in (1, None) for table in TABLES for row in getattr(result, table).values()
        )


@pytest.mark.parametrize(
    "name", ["cord/qwen-vl-72b", "nerre/gpt3", "reactions/gpt35", "doping/gpt3-json"]
)
def test_the_printed_schema_scores_the_same_and_the_tables_fit(nested, name, run, tmp_path):
    response = nested / f"{name}.jsonl"
    key = response.with_name("key.jsonl")
    run("schema", "-k", key, "-o", tmp_path / "schema.json")
    inferred = run("score", "-k", key, response).stdout
    assert (
        run("score", "-k", key, response, "--schema", tmp_path / "schema.json").stdout == inferred
    )
    assert max(map(len, inferred.splitlines())) <= 80


def test_scirex_is_scored_by_its_own_roles(real_data):
    path = real_data / "ceaf/scirex/gtt-bert.json"
    result = muc_score.score(path, path)
    assert 0 < result.overall.cor < result.overall.act < result.overall.pos
    assert set(result.object_slots) == {"item.Material", "item.Method", "item.Metric", "item.Task"}
