"""The hints and the chance level."""

import json
import shlex

import pytest

import muc_score

# For each: a document's gold, its prediction, and the option that the first hint should have.
STRICT_LOSSES = [
    ({"mass": "5 kg"}, {"mass": "5"}, "--accept units"),
    ({"pages": [1, 9]}, {"pages": [9, 1]}, "--set pages:ordered=false"),
    (
        {"pos_tags": ["a", "a", "b"]},
        {"pos_tags": ["b", "a", "a"]},
        "--set pos_tags:by_position=false",
    ),
    (
        {"items": [{"name": "pen", "qty": 2}]},
        {"items": [{"name": "ink", "qty": 2}]},
        "--condition any",
    ),
]


def lines(answer, count):
    return "\n".join(json.dumps({"id": n, "shop": f"s{n}"} | answer) for n in range(count))


def scored(run, *arguments):
    return json.loads(run("score", "-k", *arguments, "--format", "json").stdout)["results"][0]


def gains(run, *files):
    """Yield each hint, and what pasting its option really gains."""
    before = scored(run, *files)
    for hint in before["hints"]:
        after = scored(run, *files, *shlex.split(hint["option"]))
        yield hint, after["overall"]["f1"] - before["overall"]["f1"]


@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.parametrize(("gold", "prediction", "option"), STRICT_LOSSES)
def test_a_hint_gains_what_it_says(run, save, gold, prediction, option, count):
    files = save(lines(gold, count), "gold.jsonl"), save(lines(prediction, count), "model.jsonl")
    ((hint, gain),) = gains(run, *files)
    assert hint["option"] == option
    assert gain == pytest.approx(hint["gain"])
    assert option in run("score", "-k", *files).stdout


@pytest.mark.parametrize(
    ("prediction", "first"),
    [("reactions/gpt35", "--set inputs:ignore_keys=true"), ("cord/qwen-vl-72b", "--accept")],
)
def test_the_hints_on_real_data(run, nested, prediction, first):
    path = nested / f"{prediction}.jsonl"
    found = list(gains(run, path.with_stem("key"), path))
    assert found[0][0]["option"].startswith(first)
    assert all(gain == pytest.approx(hint["gain"], rel=0.25) for hint, gain in found)


def test_no_hint_offers_a_group_that_can_credit_a_wrong_value():
    gold, prediction = [{"id": 1, "name": "Highland Coffee"}], [{"id": 1, "name": "Highland Cofee"}]
    assert muc_score.score(gold, prediction).hints == []


def relations(count):
    return [{"id": n, "relation": "no_relation" if n % 5 else f"r{n}"} for n in range(count)]


def test_a_value_that_earns_most_by_chance_is_named():
    result = muc_score.score(relations(300), relations(300))
    assert result.chance == pytest.approx(0.64, abs=0.1)
    assert result.chance == muc_score.score(relations(300)[::-1], relations(300)).chance
    assert "--blank no_relation" in str(result)
    assert muc_score.score(relations(300), relations(300), blank="no_relation").chance == 0


def test_the_chance_level_needs_ten_documents():
    assert muc_score.score(relations(9), relations(9)).chance is None


def test_feedback_says_when_only_the_order_is_wrong():
    metric = muc_score.Metric()
    assert "not their order" in metric({"box": [1, 2, 3]}, {"box": [3, 2, 1]}).feedback
    assert "not their order" not in metric({"box": [1, 2, 3]}, {"box": [3, 2, 7]}).feedback


def test_no_hint_argues_with_a_setting():
    gold, prediction = [{"id": 1, "steps": ["a", "b"]}], [{"id": 1, "steps": ["b", "a"]}]
    assert muc_score.score(gold, prediction, fields={"steps": {"ordered": True}}).hints == []
