"""What ``explain`` says of the causes, for a user's schema."""

import json
from collections import Counter

import pytest

import muc_score
from muc_score import Scored
from tests.support.answers import score
from tests.support.paths import EXAMPLES, KEY, RESPONSE


def classes(result):
    return {one.name: one.cost for one in muc_score.diagnose(result)}


def test_a_part_in_the_wrong_place_is_one_fault_with_where_it_went():
    outcomes = [{"name": "salt", "mass": 2}, {"name": "water"}]
    key = {"inputs": {"acid": "HCl"}, "outcomes": outcomes}
    result = score(key, {"inputs": {"acid": "HCl", "outcomes": outcomes[:1]}})
    assert classes(result) == {"misplaced-part": 5}
    assert Counter(one.reason for one in muc_score.explain(result, "1").objects if one.reason) == {
        "The response has it at inputs.outcomes.": 2,
        "It belongs at outcomes.": 1,
    }


@pytest.mark.parametrize(
    ("key", "response"),
    [
        ({"a": {"p": [{"v": 1}]}, "b": {"p": [{"v": 2}]}}, {"b": {"p": [{"v": 2}, {"v": 3}]}}),
        ({"a": 1, "p": [{"v": 1}]}, {"a": 1, "b": {"p": [{"w": 2}]}}),
    ],
)
def test_a_namesake_is_not_misplaced_if_the_key_has_it_there_or_it_has_other_fields(key, response):
    assert "misplaced-part" not in classes(score(key, response))


def test_90_of_the_reactions_have_their_outcomes_inside_their_inputs(nested, run):
    files = nested / "reactions/key.jsonl", nested / "reactions/gpt35.jsonl"
    printed = " ".join(run("explain", "-k", *files).stdout.split())
    assert "In 90 message(s), the response has 'outcomes' at 'inputs.outcomes'." in printed


@pytest.mark.parametrize(
    ("name", "expected"),
    [("ink", {"wrong-parent": 4}), ("pad", {"missed-object": 2, "spurious-object": 2})],
)
def test_a_common_value_has_the_wrong_parent_only_along_with_another(name, expected):
    key = {"orders": [{"no": 11, "items": [{"name": "ink", "unit": "kg"}]}, {"no": 12}]}
    response = {"orders": [{"no": 11}, {"no": 12, "items": [{"name": name, "unit": "kg"}]}]}
    assert classes(score(key, response, fields={"*unit": Scored(common=True)})) == expected


@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        ("Ana Ruiz", "EVA-LUZ", (True, True)),
        ("Ana", "Eve", (False, True)),
        ("Ruiz Ana", None, (False, False)),
        (1200.5, 5, (False, True)),
        ("Rui", "\u6771\u4eac", (True, False)),
        ("2026-03-14", "2026-03-15", (None, None)),
        (True, False, (None, None)),
    ],
)
def test_a_lost_value_is_looked_for_in_the_text(key, response, expected):
    text = "Ana Ruiz paid Eva Luz $1,200.50 on 14 March 2026, \u6771\u4eac\u90fd."
    result = muc_score.score(
        [{"id": 1, "text": text, "data": {"v": key, "w": "paid"}}],
        [{"id": 1, "v": response, "w": "paid"}],
    )
    found = {one["slot"]: (one["in_text"], one["key_in_text"]) for one in result.fills()}
    assert found == {"v": expected, "w": (None, None)}


def test_reasons_name_an_object_by_its_value(run):
    printed = run("explain", "-k", KEY, RESPONSE, "--format", "json").stdout
    reasons = [
        one["reason"] or "" for each in json.loads(printed)["messages"] for one in each["objects"]
    ]
    assert any('key human target "' in one for one in reasons)
    result = muc_score.score(EXAMPLES / "invoices/key.jsonl", EXAMPLES / "invoices/response.jsonl")
    (reason,) = filter(None, (one.reason for one in muc_score.explain(result, "inv-3").objects))
    assert reason.startswith('The nearest is key items[0] "Espresso beans", but')


def test_the_terminal_shows_an_unreadable_answer_and_cuts_values_at_their_difference(run, save):
    files = EXAMPLES / "invoices/key.jsonl", EXAMPLES / "invoices/batch.jsonl"
    printed = " ".join(run("explain", "-k", *files, "--message", "inv-3").stdout.split())
    assert 'The model wrote: {"vendor"' in printed
    assert "<<BROKE HERE>>" in printed
    sides = (
        save(json.dumps({"id": 1, "v": "word " * 40 + end}), end) for end in ("alpha", "omega")
    )
    assert "omega" in run("explain", "-k", *sides).stdout
