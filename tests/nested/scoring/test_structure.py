"""Common slots, hedging, groups and tuples, and settings that never do nothing."""

import json
import random
from itertools import permutations
from typing import Annotated, Literal

import pydantic
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError, Scored
from muc_score.cli import cli
from tests.support.answers import score
from tests.support.cases import cases_in, check_case
from tests.support.random_answers import cases, conditions
from tests.support.random_answers import score as score_all
from tests.support.results import counts, tables


@cases_in("structure")
def test_cases(case, tmp_path):
    check_case(case, tmp_path)


def rows(count, units):
    return [{"name": f"n{n}", "unit": f"u {n % units}"} for n in range(count)]


@pytest.mark.parametrize(
    ("count", "units", "settings", "is_common"),
    [
        (20, 2, {}, True),
        (19, 2, {}, False),
        (200, 9, {}, True),
        (200, 11, {}, False),
        (20, 2, {"exact": True}, False),
        (20, 2, {"condition": "any"}, False),
        (20, 2, {"fields": {"rows.unit": Scored(common=False)}}, False),
        (2, 2, {"fields": {"rows.unit": Scored(common=True)}, "exact": True}, True),
        (2, 2, {"fields": {"rows.unit": Scored(kind="choice")}}, True),
    ],
)
def test_a_common_value_alone_aligns_nothing(count, units, settings, is_common):
    result = score(
        {"rows": rows(count, units)}, {"rows": [{"name": "?", "unit": "u 0"}]}, **settings
    )
    assert result.overall.cor == (not is_common)


def test_an_object_with_only_common_fills_aligns_on_those():
    key = {"rows": [*rows(30, 2), {"unit": "u 0"}]}
    assert score(key, {"rows": [{"unit": "u 0"}]}).overall.cor == 1


def test_explain_names_the_common_slot_and_offers_an_id():
    result = score({"rows": rows(20, 2)}, {"rows": [{"name": "?", "unit": "u 0"}]})
    assert "the common slots rows.unit" in " ".join(map(str, result.notes))
    reasons = {one.reason for one in muc_score.explain(result, "1").refusals}
    assert any("only common values, in unit" in one and "id=True" in one for one in reasons)


@given(st.integers(0, 10**6))
def test_the_alignment_with_common_slots_equals_brute_force(seed):
    rng = random.Random(seed)
    key, response = (
        [
            {name: rng.choice("ab") for name in rng.sample("uvxy", rng.randint(1, 4))}
            for _ in range(rng.randint(1, 3))
        ]
        for _ in range(2)
    )
    key.append(dict.fromkeys("uvxy", "z"))

    def credit(wanted, found):
        shared = {name for name in wanted if wanted[name] == found.get(name)}
        return len(shared) if shared - {"u", "v"} or wanted.keys() <= {"u", "v"} else 0

    partners = permutations(response + [{}] * len(key), len(key))
    fields = {"rows.u": Scored(common=True), "rows.v": Scored(common=True)}
    result = score({"rows": key}, {"rows": response}, fields=fields)
    assert result.overall.cor == max(sum(map(credit, key, each)) for each in partners)


@pytest.mark.parametrize(
    ("key", "response", "settings", "expected"),
    [
        (True, [True, False], {}, [0, 0, 1, 1, 0]),
        (True, [True, True], {}, [1, 0, 0, 1, 0]),
        (True, [True, False], {"exact": True}, [1, 0, 0, 1, 0]),
        ([True], [True, False], {}, [1, 0, 0, 1, 0]),
        ([True], [True, False], {"fields": {"v": Scored(single=True)}}, [0, 0, 1, 1, 0]),
        (True, [True, False], {"fields": {"v": Scored(single=False)}}, [1, 0, 0, 1, 0]),
        ({"a": 1}, [{"a": 1}, {"a": 2}], {}, [0, 0, 1, 1, 0]),
    ],
)
def test_several_answers_where_one_is_due_earn_nothing(key, response, settings, expected):
    assert counts(score({"v": key}, {"v": response}, **settings).overall) == expected


def test_a_key_that_has_two_where_one_is_declared_takes_two():
    schema = {"properties": {"v": {"type": "string"}}}
    assert score({"v": ["a", "b"]}, {"v": ["b", "a"]}, schema=schema).overall.f1 == 1


ORDER = {"lines": [{"name": "Pen", "price": 1.0, "tax": {"price": 2.0}}], "sum": 3.0}
CLOSE = {"lines": [{"name": "Pen", "price": 1.01, "tax": {"price": 2.01}}], "sum": 3.01}


@pytest.mark.parametrize(
    ("paths", "cor"), [("lines", 3), ("*price", 3), ("lines.price", 2), ("*", 4), ("lines.tax", 2)]
)
def test_a_tolerance_reaches_each_number_under_its_path(paths, cor):
    assert score(ORDER, CLOSE, fields={paths: Scored(tolerance=0.1)}).overall.cor == cor


def test_the_most_particular_setting_wins():
    fields = {"lines.price": Scored(tolerance=0), "*": Scored(tolerance=0.1)}
    assert score(ORDER, CLOSE, fields=fields).overall.cor == 3


@pytest.mark.parametrize(
    ("path", "scored", "cause"),
    [
        ("lines.prise", Scored(tolerance=1), "lines.price"),
        ("*cost", Scored(tolerance=1), "unknown field"),
        ("*name", Scored(tolerance=1), "'tolerance' would do nothing"),
        ("lines", Scored(kind="date"), "'kind' would do nothing at lines"),
        ("sum", Scored(id=True), "'id' would do nothing"),
        ("sum", Scored(ordered=True), "'ordered' would do nothing"),
        ("sum", Scored(ignore_keys=True), "'ignore_keys' would do nothing"),
        ("sum", Scored(refers_to="line"), "refers_to: unknown field"),
    ],
)
def test_a_setting_that_fits_no_slot_is_an_error(path, scored, cause):
    with pytest.raises(InputError, match=cause):
        score(ORDER, CLOSE, fields={path: scored})


def test_an_id_of_a_class_that_is_also_used_alone_is_only_a_note():
    class Party(pydantic.BaseModel):
        name: Annotated[str, Scored(id=True)]
        role: Literal["a", "b"]

    class Deal(pydantic.BaseModel):
        lead: Party

    answer = {"lead": {"name": "Ada", "role": "a"}}
    result = score(answer, answer, schema=Deal)
    assert result.overall.f1 == 1
    assert "'id' would do nothing at lead.name" in " ".join(map(str, result.notes))


@given(cases(), conditions, st.booleans())
def test_the_printed_schema_scores_the_same(case, condition, exact):
    _, key, response = case
    key, response = key * 8, response * 8
    lines = "".join(json.dumps({"id": n, "data": one}) + "\n" for n, one in enumerate(key))
    printed = CliRunner().invoke(cli, ["schema", "-k", "-", *["--exact"] * exact], input=lines)
    settings = {"condition": condition, "exact": exact}
    inferred = score_all(key, response, **settings)
    declared = score_all(key, response, schema=json.loads(printed.stdout), **settings)
    assert (tables(declared), declared.whole) == (tables(inferred), inferred.whole)
