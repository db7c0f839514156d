"""Whole objects, and perfect messages."""

import json
import random
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError, Scored
from muc_score.engine import whole
from tests.support.answers import score
from tests.support.paths import EXAMPLES, KEY, RESPONSE
from tests.support.random_answers import cases, conditions
from tests.support.random_answers import score as score_all
from tests.support.results import counts

INVOICES = EXAMPLES / "invoices/key.jsonl", EXAMPLES / "invoices/response.jsonl"


def canonical(value, path, found):
    """Without order or blanks. Each object is added to those found at its path."""
    if isinstance(value, dict):
        fields = ((name, canonical(one, f"{path}.{name}", found)) for name, one in value.items())
        content = sorted(one for one in fields if one[1])
        found[path[1:], repr(content)] += bool(content)
        return [repr(content)] if content else []
    if isinstance(value, list):
        return sorted(each for one in value for each in canonical(one, path, found))
    return [repr(value)]


@given(cases(), conditions)
def test_whole_objects_are_the_equal_ones_wherever_they_are(case, condition):
    _, key, response = case
    response[1] = key[1] | {name: one for name, one in response[1].items() if name == "x"}
    expected, perfect = Counter(), 0
    for sides in zip(key, response, strict=True):
        wanted, found = Counter(), Counter()
        perfect += canonical(sides[0], "", wanted) == canonical(sides[1], "", found)
        expected += Counter(path for path, _ in (wanted & found).elements() if path)
    result = score_all(key, response, condition=condition, exact=True)
    rows = {name: row.cor for name, row in result.whole.items() if name not in ("record", "total")}
    assert +Counter(rows) == expected
    assert result.perfect == perfect or condition == "free"


@pytest.mark.parametrize("few_pairs", [0, 400])
@given(st.integers(0, 10**6))
def test_whole_objects_pair_for_the_most_where_equality_is_not_transitive(few_pairs, seed):
    rng = random.Random(seed)
    key, response = (
        [{"x": rng.randint(0, 5), "y": rng.randint(0, 3)} for _ in range(5)] for _ in range(2)
    )

    def fits(wanted, found):
        return all(abs(wanted[name] - found[name]) <= 1 for name in "xy")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(whole, "_FEW_PAIRS", few_pairs)
        result = score({"at": key}, {"at": response}, fields={"at": Scored(tolerance=1)})
        most = max(sum(map(fits, key, each)) for each in permutations(response))
        assert counts(result.whole["at"]) == [most, 0, 0, 5 - most, 5 - most]


SPARE = {"$alternatives": ["b"], "$optional": True}


@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        ([{"x": "a", "y": SPARE}], [{"x": "a"}], [1, 0, 0, 0, 0]),
        ([{"x": "a", "y": SPARE}], [{"x": "a", "y": "c"}], [0, 0, 0, 1, 1]),
        ([{"x": "a"}, {"x": "b", "$optional": True}], [{"x": "a"}], [1, 0, 0, 0, 0]),
        ([{"x": "a", "y": "b", "$optional": True}], [{"x": "a"}], [0, 0, 0, 1, 0]),
        ([{"x": "a", "$optional": True}, {"x": "a"}], [{"x": "a"}], [1, 0, 0, 0, 0]),
        ([{"in": [{"x": "a"}], "$optional": True}], [{"in": [{"x": "a"}]}], [1, 0, 0, 0, 0]),
        ([{"x": "a", "in": [{"x": "a", "$optional": True}]}], [{"x": "a"}], [1, 0, 0, 0, 0]),
        ([{"x": "a", "y": SPARE, "$optional": True}], [{"x": "a"}], [1, 0, 0, 0, 0]),
        (
            [{"in": [{"x": "a", "y": SPARE, "z": "c"}]}],
            [{"in": [{"x": "a", "y": "b"}]}],
            [0, 0, 0, 1, 1],
        ),
    ],
)
@pytest.mark.parametrize("few_pairs", [0, 400])
def test_what_is_optional_may_be_left_out_but_not_be_wrong(
    key, response, expected, few_pairs, monkeypatch
):
    monkeypatch.setattr(whole, "_FEW_PAIRS", few_pairs)
    assert counts(score({"rows": key}, {"rows": response}).whole["total"]) == expected


def test_a_required_object_anywhere_beats_an_optional_one_in_place():
    key = [{"no": 1, "in": [{"x": "a", "$optional": True}]}, {"no": 2, "in": [{"x": "a"}]}]
    result = score({"rows": key}, {"rows": [{"no": 1, "in": [{"x": "a"}]}, {"no": 2}]})
    assert counts(result.whole["rows.in"]) == [1, 0, 0, 0, 0]


def test_an_object_that_was_just_paired_can_move_again():
    def rows(no, values):
        return {"rows": [{"no": no, "in": [{"x": x} for x in values]}]}

    fields = {"rows.no": Scored(id=True), "rows.in.x": Scored(tolerance=1)}
    assert score(rows(1, [1, 0]), rows(2, [1, 2]), fields=fields).whole["rows.in"].cor == 2


def test_half_credit_is_not_whole():
    result = score({"v": "walnut table"}, {"v": "walnut cable"}, fields={"v": {"kind": "similar"}})
    assert (result.overall.par, result.whole["total"].cor, result.perfect) == (1, 0, 0)


def test_an_entry_of_a_map_is_whole_only_under_its_key():
    schema = {"properties": {"m": {"additionalProperties": {"type": "object"}}}}
    result = score({"m": {"a": {"x": 1}}}, {"m": {"b": {"x": 1}}}, schema=schema)
    assert result.whole["total"].cor == 0


def test_no_answer_is_not_a_perfect_one():
    key = [{"id": 1, "data": {"v": 1}}, *({"id": n, "data": {}} for n in (2, 3, 4))]
    result = muc_score.score(key, [*key[:2], {"id": 3, "data": "{cut"}])
    assert (result.perfect, result.unreadable, result.missing_messages) == (2, 1, 1)


def test_the_reports_have_both_figures(run):
    text = " ".join(run("score", "-k", *INVOICES).stdout.split())
    assert "Whole objects: F 64.00. Perfect messages: 1 of 3. Most of the loss: items.price" in text
    (data,) = json.loads(run("score", "-k", *INVOICES, "--format", "json").stdout)["results"]
    assert (data["perfect"], data["tables"]["whole"]["items"]["cor"]) == (1, 4)


def test_whole_is_a_metric(run, tmp_path):
    comparison = muc_score.compare(INVOICES[0], {"a": INVOICES[1]}, metric="whole", by="object")
    assert comparison.systems[0].f1.mean == pytest.approx(0.64)
    check = "check", "-k", *INVOICES, "--metric", "whole", "--baseline", tmp_path / "b.json"
    run(*check, "--update")
    assert "metric:whole" in run(*check).stdout
    with pytest.raises(InputError, match="no rows by slot"):
        muc_score.compare(INVOICES[0], [INVOICES[1]], metric="whole", by="slot")


def test_muc4_has_no_whole_objects():
    with pytest.raises(InputError, match="not for MUC-4"):
        muc_score.compare(KEY, [RESPONSE], metric="whole")


def test_the_interval_of_the_metric_rests_on_the_objects_in_its_total():
    key = [{"id": n, "a": n, "rows": [{"in": [{"x": 1}, {"x": 2}]}]} for n in (1, 2)]
    response = [key[0], key[1] | {"a": 0}]
    (system,) = muc_score.compare(key, [response], metric="whole").systems
    assert (system.f1.mean, system.low, system.high) == (0.75, 0.5, 1)
