"""No completion makes a score raise, however extreme its values are."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import Metric, Reward, Scored
from muc_score.values.groups import GROUPS
from tests.support.paths import KEY

GOLD = {"total": 12.5, "day": "2026-03-14T10:00Z", "items": [{"name": "nail", "price": 2}]}
SETTINGS = [
    {},
    {"exact": True},
    {"accept": list(GROUPS)},
    {"fields": {"total": Scored(relative_tolerance=0.1), "day": Scored(kind="date")}},
]
EXTREMES = [
    *("1e999", "-1E+999", "4e521", "1e-999", "0e999", "1.7976931348623157e308", "5e-324"),
    *("9" * 400, "9" * 400 + ".5", "9" * 250 + "e99", "9" * 5000, "1e" + "9" * 30),
    *("NaN", "Infinity", "-Infinity", "-0.0"),
]
TIMES = ["0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00", "2026-03-14T10:00+99:99"]
numbers = st.sampled_from(EXTREMES) | st.from_regex(
    r"-?[1-9][0-9]{0,20}(\.[0-9]{1,20})?([eE][-+]?[0-9]{1,4})?", fullmatch=True
)
single_values = numbers | (numbers | st.sampled_from(TIMES) | st.text()).map(json.dumps)
names = st.sampled_from([*GOLD, "name", "price", "value", "incidents", "number", "human_targets"])


def as_object(fields):
    return "{" + ", ".join(f'"{name}": {value}' for name, value in fields.items()) + "}"


values = st.recursive(
    single_values,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(names, inner, max_size=3).map(as_object)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("settings", SETTINGS)
def test_no_completion_raises(settings):
    metric, reward = Metric(**settings), Reward([{"id": "a"} | GOLD], **settings)

    @given(st.dictionaries(names, values, min_size=1).map(as_object))
    def check(completion):
        result = metric(GOLD, completion)
        assert 0 <= result.score <= 1
        assert result.feedback
        assert 0 <= reward([completion], ["a"])[0] <= 1

    check()


@pytest.mark.parametrize("number", EXTREMES, ids=lambda number: number[:12])
def test_no_number_raises_in_muc_4(number):
    target = f'{{"name": "Ana Ruiz Molina", "number": {number}}}'
    completion = f'[{{"type": "KIDNAPPING", "date": {number}, "human_targets": [{target}]}}]'
    assert 0 <= Reward(KEY)([completion], ["DEMO-0002"])[0] < 1


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize(
    "number",
    [
        *map(Decimal, ["1e999999999", "1e-999999999", "0e999999999", "sNaN", "-Infinity"]),
        Fraction(10**400, 3),
        float("inf"),
    ],
    ids=range(7),
)
def test_no_number_in_memory_raises(number, settings):
    assert Metric(**settings)(GOLD, GOLD | {"total": number}).tally.cor == 3


@pytest.mark.parametrize(
    ("gold", "unquoted", "score"),
    [("4e521", "4e521", 1), ("4e521", "5e521", 0), (0, "4e-521", 0), (0, "0e521", 1)],
)
def test_a_code_that_no_float_holds_is_compared_as_it_was_written(gold, unquoted, score, save):
    answer = f'{{"note": "1e999 \\" 2", "code": {unquoted}}}'
    record = {"note": '1e999 " 2', "code": gold}
    assert Metric()(record, answer).tally.cor == 1 + score
    assert muc_score.score([record], save(answer)).overall.cor == 1 + score


def test_long_decimals_keep_every_digit():
    amount = {"wei": Decimal("1.000000000000000001")}
    assert Metric()(amount, {"wei": Decimal("1.00000000000000000100")}).score == 1
    assert Metric()(amount, {"wei": Decimal("1.000000000000000002")}).score == 0
