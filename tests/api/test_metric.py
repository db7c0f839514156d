"""``Metric``: one pair at a time."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError, Metric, Reward, Scored, Tally
from muc_score.formats.code import load_reference
from tests.support import constants
from tests.support.answers import graph
from tests.support.paths import EXAMPLES, KEY, RESPONSE
from tests.support.random_answers import cases, score
from tests.support.results import counts

INVOICE = f"{EXAMPLES}/invoices/models.py:Invoice"
SCHEMAS = pytest.mark.parametrize("schema", [None, {"properties": {"v": {"type": "string"}}}])


@SCHEMAS
@pytest.mark.parametrize("expected", [None, "", {}, [], "{}", {"v": None}])
def test_an_empty_expected_takes_only_a_readable_nothing(schema, expected):
    metric = Metric(schema)
    assert [metric(expected, one).score for one in ({}, "{}", '{"v": null}', [])] == [1] * 4
    assert counts(metric(expected, 'So: {"v": "a"}').tally) == [0, 0, 0, 1, 0]
    assert (metric(expected, "asdf").score, metric(expected, None).unreadable) == (0, True)


JUNK = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.binary() | st.builds(object),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["v", "role", "value", 1]), inner)
    ),
)
METRICS = [Metric(), Metric(INVOICE), Metric(list[str])]


@given(JUNK)
def test_no_output_raises(output):
    for metric, expected in [
        *((one, {"vendor": "zq"}) for one in METRICS[:2]),
        (METRICS[2], ["zq"]),
    ]:
        result = metric(expected, output)
        assert (result.score, result.tally.pos, bool(result.feedback)) == (0, 1, True)
    assert Metric("muc4")([{"type": "arson"}], output).score == 0


def test_what_is_past_a_limit_is_unreadable():
    loop = []
    loop.append(loop)
    assert all(Metric()({"v": 1}, one).unreadable for one in (loop, {"v": 10**5000}))


def test_it_opens_no_file_and_looks_for_no_id_or_text():
    path = str(EXAMPLES / "invoices/key.jsonl")
    assert counts(Metric()(path, path).tally) == [1, 0, 0, 0, 0]
    expected = {"id": "a", "text": "Ada came", "gold": "Ada", "pred": "x"}
    assert counts(Metric()(expected, expected | {"id": "b"}).tally) == [3, 0, 1, 0, 0]
    with pytest.raises(InputError, match="no id_field"):
        Metric(id_field="id")
    with pytest.raises(InputError, match="expected is unreadable"):
        Metric()('{"v": "cut', {})


def test_a_setting_that_fits_no_slot_is_passed_over_only_without_a_schema():
    fields = {"price": Scored(tolerance=1), "best": Scored(refers_to="pets.id")}
    metric = Metric(fields=fields)
    assert [metric({name: 1}, {name: 2}).score for name in ("price", "size", "best")] == [1, 0, 0]
    with pytest.raises(InputError, match="unknown field 'price'"):
        Metric(INVOICE, fields=fields)


@given(st.lists(cases(), max_size=3))
def test_without_a_schema_a_pair_scores_as_a_key_of_one_message(each):
    for _, key, response in each:
        for pair in ((key[0], response[0]), (response[0], key[0]), (key[0], key[0])):
            assert METRICS[0](*pair).tally == score(pair[:1], pair[1:]).overall


def test_a_declared_schema_still_has_references_and_common_slots_inferred():
    class Thing(pydantic.BaseModel):
        id: str
        name: str

    class Graph(pydantic.BaseModel):
        things: list[Thing]
        links: list[dict]

    key, given_ = graph(["owl", "vole"], [(0, 1)]), graph(["vole", "owl"], [(1, 0)])
    assert Metric(Graph)(Graph(**key), given_).score == 1
    items = [{"name": f"n{n}", "quantity": 12} for n in range(20)]
    schema = {"properties": {"items": {"items": {"properties": {"name": {}, "quantity": {}}}}}}
    for metric in (Metric(schema), Metric()):
        guess = {"items": [{"name": "?", "quantity": 12}]}
        assert [metric({"items": items[:n]}, guess).tally.cor for n in (19, 20, 19)] == [1, 0, 1]


def test_a_key_that_has_two_where_one_is_declared():
    metric = Metric({"properties": {"v": {"type": "string"}}})
    assert [metric({"v": one}, {"v": ["a", "b"]}).score for one in (["b", "a"], "a")] == [1, 0]


def test_feedback_says_what_was_wrong_costliest_first():
    key, response = (
        constants.answers_in(EXAMPLES / f"invoices/{one}.jsonl") for one in ("key", "response")
    )
    metric = Metric(INVOICE)
    model = load_reference(INVOICE, "schema")
    result = metric(model(**key["inv-3"]), json.dumps(response["inv-3"]))
    assert result.feedback.splitlines() == [
        'Not expected in items: name "Delivery", quantity 1, price 5',
        "payment.amount: expected 63, got 68",
        'date: expected "2026-05-20", which is missing',
    ]
    assert result.by_slot["date"].mis == 1
    assert (
        'items.price of "Hammer": expected 18, got 24.5'
        in metric(key["inv-2"], response["inv-2"]).feedback
    )
    assert metric(key["inv-1"], response["inv-1"]).feedback == "Everything is correct."
    assert "cut off" in metric(key["inv-1"], '{"vendor": "Al').feedback
    assert len(Metric()(list(range(50)), []).feedback.splitlines()) == 9


def test_it_pickles_and_is_safe_in_threads():
    pairs = [
        ({"v": n, "w": [f"x{n}"] * (n % 3)}, {"v": f"{n % 500}.0", "u": n % 2 or None})
        for n in range(3000)
    ]
    for schema in (None, {"properties": {"v": {"type": "number"}}}):
        metric = Metric(schema)
        expected = [metric(*pair).score for pair in pairs]
        copy = pickle.loads(pickle.dumps(metric))
        assert list(ThreadPoolExecutor(8).map(lambda pair: copy(*pair).score, pairs)) == expected  # noqa: B023
    assert pickle.loads(pickle.dumps(copy(*pairs[1]))).tally.cor == 1


def test_muc_4s_tallies_add_up():
    metric = pickle.loads(pickle.dumps(Metric("muc4")))
    pairs = zip(muc_score.convert(KEY), muc_score.convert(RESPONSE), strict=True)
    results = [metric(*pair) for pair in pairs]
    assert counts(sum(one.tally for one in results)) == counts(
        muc_score.score(KEY, RESPONSE).overall
    )
    assert results[3].feedback.startswith("Missing from incident: date")


@pytest.mark.parametrize("name", constants.SETS)
def test_with_the_printed_schema_the_tallies_add_up_to_the_score(nested, name):
    key = constants.key_of(name)
    response = key.with_stem(constants.SETS[name][0])
    metric, outputs = Metric(muc_score.json_schema(key)), constants.answers_in(response)
    total = Tally.total(
        metric(one, outputs[n]).tally for n, one in constants.answers_in(key).items()
    )
    assert counts(total) == counts(muc_score.score(key, response).overall)


def test_a_reward_without_a_key_takes_the_gold_from_a_column():
    reward = pickle.loads(pickle.dumps(Reward(schema=INVOICE, key_field="gold")))
    gold = ['{"vendor": "Alba"}', {"vendor": "Alba", "date": None}, {}]
    completions = ['{"vendor": "alba"}', [{"role": "assistant", "content": "?"}], "{}"]
    assert reward(completions, gold=gold, prompts=["a"] * 3) == [1, 0, 1]
    with pytest.raises(InputError, match="unknown column 'gold'"):
        reward(completions, solution=gold)
    with pytest.raises(InputError, match="needs a key"):
        Reward(schema=INVOICE)
    no_target = [{"type": "arson", "location": "Peru"}]
    key = [no_target[0] | {"physical_targets": [{"name": "bus"}]}]
    assert Reward(schema="muc4", key_field="gold")([json.dumps(no_target)], gold=[key]) == [0]


def one_edge(prefix):
    return graph(["a"], [(0, 0)], [f"{prefix}1"])


def with_units(units):
    return {"rows": [{"name": f"{n}", "unit": unit} for n, unit in enumerate(units)]}


@pytest.mark.parametrize(
    ("earlier", "expected", "output", "settings"),
    [
        (one_edge("KX-447"), one_edge("e"), one_edge("t"), {}),
        (with_units(map(str, range(20))), with_units(["kg"] * 20), {"rows": [{"unit": "kg"}]}, {}),
        ({"v": "n/a"}, {"v": "12.5"}, {"v": "12.6"}, {"fields": {"*": {"tolerance": 0.2}}}),
        ({"a": 1}, {"a": 1}, {"a": {"$alternatives": [1], "$optional": True}, "b": [1, 2]}, {}),
    ],
)
def test_a_score_does_not_depend_on_the_pairs_before_it(earlier, expected, output, settings):
    used = muc_score.Metric(**settings)
    used(earlier, earlier)
    assert used(expected, output).tally == muc_score.Metric(**settings)(expected, output).tally


def test_a_gold_may_have_more_than_its_schema_declares():
    metric = muc_score.Metric({"properties": {"a": {"type": "number"}}})
    gold = {"a": 1, "more": {"b": 2}}
    assert metric(gold, gold).tally.cor == 2


def test_a_plan_that_is_used_again_still_reads_optional_fills():
    metric = muc_score.Metric()
    assert metric({"a": {"$alternatives": ["x", None]}, "b": 1}, {"b": 1}).score == 1
    assert metric({"a": {"$alternatives": ["y", None]}, "b": 1}, {"b": 1}).score == 1
