"""The groups of near misses, and accepting them."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError, Scored
from muc_score.values.groups import GROUPS
from tests.support import near_misses, rewards
from tests.support.answers import score
from tests.support.cases import SAFE, is_correct
from tests.support.paths import EXAMPLES, KEY, RESPONSE
from tests.support.results import counts, treat_lists_as_long

NEAR = {
    "number-format": [
        ("2.00", "2"),
        ("Rp 1.250.000", "Rp1,250,000.00"),
        (1234, "1.234"),
        ("1'200.5", "1 200,50"),
        ("-0.50 kg", "-.5kg"),
    ],
    "units": [
        ("x2", 2),
        (12.5, "12.50 kg"),
        ("Rp. 9000", "9000"),
        ("@Rp 9000", "Rp 9000"),
        ("$12", "12"),
        ("-5 \u00b0C", "-5"),
        ("5 m", "5"),
        ("90 km/h", 90),
    ],
    "punctuation": [
        ("COVID-19", "Covid 19"),
        ("non-toxic", "nontoxic"),
        ("O'Brien", "OBrien"),
        ('"Heroes" (live)', "Heroes: live"),
        ("U.S.A.", "USA"),
    ],
    "accents": [
        ("\u0141\u00f3d\u017a", "Lodz"),
        ("\u0391\u03b8\u03ae\u03bd\u03b1", "\u0391\u03b8\u03b7\u03bd\u03b1"),
    ],
    "inflection": [
        ("batteries", "a battery"),
        ("boxes", "box"),
        ("houses", "house"),
        ("men", "man"),
    ],
    "word-order": [("Smith, J.", "J. Smith"), ("tea green 2", "2 green tea")],
    "placeholders": [("unknown", "Not specified."), (None, "<none>"), ([], ["-"])],
    "typo": [("recieved", "received"), ("Model 3 sedan", "Model 3 sedam")],
    "extra-words": [("Paris", "Paris, France"), ("Ana Ruiz", "Dr Ana Maria Ruiz")],
}
FAR = [
    ("5k", 5),
    ("$5m", "$5"),
    ("(5)", "5"),
    ("<5", "5"),
    ("5+", "5"),
    ("5 kg", "5 lb"),
    ("3 pm", 3),
    ("A4", 4),
    ("007", "7"),
    ("1,2", "12"),
    ("1.23", "123"),
    (".5", "5"),
    ("1-2", "12"),
    ("low -5", "low 5"),
    ("- 5", "5"),
    ("5'", '5"'),
    ("A- blood", "A blood"),
    ("C#", "C"),
    ("not able", "notable"),
    ("a typical", "atypical"),
    ("plane", "plan"),
    ("glass", "glas"),
    ("Leeds to York", "York to Leeds"),
    ("room 1 floor 2", "floor 1 room 2"),
    ("paid not due", "due not paid"),
    ("vitamin B tablets", "vitamin D tablets"),
    ("Henry VII of England", "Henry VIII of England"),
    ("thirty people came", "thirteen people came"),
    ("chemically stable", "chemically unstable"),
    ("order 10001 shipped", "order 10002 shipped"),
    ("Austria", "Australia"),
    ("toxic", "non-toxic"),
    ("Apollo", "Apollo 11"),
    ("five", "five hundred"),
    ("red", "red or blue"),
    ("the", "the old mill"),
    ("owl", "owl jay vole newt toad"),
    ("2026-03-04", "2026-03-05"),
    (1.5, 15),
]


@pytest.mark.parametrize(("group", "pair"), [(name, one) for name in NEAR for one in NEAR[name]])
def test_a_near_miss_is_correct_only_when_its_group_is_accepted(group, pair):
    before = SAFE[: list(GROUPS).index(group)]
    for sides in (pair, pair[::-1]):
        assert not is_correct(*sides, accept=before)
        assert is_correct(*sides, accept=group)
        assert is_correct(*sides, accept=list(GROUPS))


@pytest.mark.parametrize("pair", FAR)
def test_no_group_crosses_a_negation_a_sign_or_another_number(pair):
    for sides in (pair, pair[::-1]):
        assert not is_correct(*sides, accept=list(GROUPS))


def test_a_group_builds_on_those_above_it_only_if_they_are_accepted():
    pair = "The N\u00fa\u00f1ez", "Nunez"
    assert not is_correct(*pair, accept="inflection")
    assert is_correct(*pair, accept="inflection,accents")


def test_under_exact_a_group_brings_the_default_rules():
    assert is_correct("Acme Inc.", "ACME inc", accept="units", exact=True)


def test_a_field_accepts_for_itself_and_the_rule_is_the_groups_name():
    key, response = {"a": 2, "in": {"b": 2}}, {"a": "2x", "in": {"b": "2x"}}
    result = score(key, response, fields={"in": Scored(accept=["units"])})
    assert [one["reason"] for one in result.fills()] == ["different", "units"]
    others = score(key, response), score(key, response, accept="units")
    assert len({one.signature for one in (result, *others)}) == 3


@pytest.mark.parametrize(
    ("group", "value"), [("typo", "recieved"), ("extra-words", "received late")]
)
def test_the_risky_groups_never_apply_to_a_common_slot(group, value):
    fields = {"v": Scored(common=True)}
    assert score({"v": "received"}, {"v": value}, accept=group, fields=fields).overall.cor == 0


def test_an_accepted_placeholder_earns_nothing_and_costs_nothing():
    key = {"a": "x", "b": "N/A", "c": "y", "rows": [{"d": 1}]}
    response = {"a": "x", "b": "N/A", "c": "none", "new": "unknown", "rows": "none"}
    result = score(key, response, accept="placeholders")
    assert counts(result.overall) == [1, 0, 0, 0, 2]
    assert "spurious" not in " ".join(result.notes)


def test_a_declared_choice_is_no_placeholder():
    schema = {"properties": {"risk": {"enum": ["none", "high"]}}}
    assert score({"risk": "none"}, {}, schema=schema, accept="placeholders").overall.mis == 1


def test_an_unknown_group_is_refused_and_so_is_any_for_muc_4():
    with pytest.raises(InputError, match="did you mean 'units'"):
        score({"v": 1}, {"v": 1}, accept="unit")
    with pytest.raises(InputError, match="did you mean 'typo'"):
        Scored(accept=["typos"])
    with pytest.raises(InputError, match="--accept is not for MUC-4"):
        muc_score.score(KEY, RESPONSE, accept="units")


@given(st.integers(0, 10**6), st.booleans())
def test_long_lists_find_the_same_near_misses_as_short_ones(seed, exact):
    rng = random.Random(seed)
    pairs = [rng.sample(rng.choice(each), 2) for each in (*NEAR.values(), FAR)]
    pairs = [pair for pair in pairs if all(pair)] + [["Acme Inc.", "acme inc"], [15, "15.0"]]
    key, response = ({"rows": [{"v": one} for one in side]} for side in zip(*pairs, strict=True))
    groups = rng.sample(list(GROUPS), rng.randint(1, 9))

    def totals():
        result = score(key, response, accept=groups, exact=exact)
        return result.overall.cor, result.pseudo_tot["total"].cor, result.whole["total"].cor

    expected = totals()
    with pytest.MonkeyPatch.context() as patch:
        treat_lists_as_long(patch)
        assert totals() == expected


def test_three_groups_on_cord(nested):
    files = nested / "cord/key.jsonl", nested / "cord/qwen-vl-72b.jsonl"
    assert 0.855 < muc_score.score(*files, accept=SAFE[:3]).overall.f1 < 0.87


def test_the_groups_agree_with_people(real_data):
    found = near_misses.verdicts(real_data / "evouna/nq.jsonl")
    named, right = near_misses.shares(found)
    assert (found["default", False], named >= 0.55, right >= 0.9) == (3, True, True)


@pytest.mark.parametrize("name", ["cord", "nerre"])
def test_five_values_run_together_earn_little_under_every_group(nested, name):
    assert rewards.nested_rewards(name)["the right value among 5 run together"] < 0.1


INVOICES = EXAMPLES / "invoices/key.jsonl", EXAMPLES / "invoices/near-misses.jsonl"


def test_explain_lists_each_group_with_what_accepting_it_gains(run):
    found = json.loads(run("explain", "-k", *INVOICES, "--format", "json").stdout)["near_misses"]
    assert [(one["group"], one["slots"]) for one in found] == [
        ("units", {"items.quantity": 3}),
        ("punctuation", {"items.name": 2}),
        ("extra-words", {"vendor": 1}),
    ]
    for one in found[:2]:
        gain = muc_score.score(*INVOICES, accept=one["accept"]).overall.f1 - 2 / 3
        assert one["f1_cost"] == pytest.approx(gain)
    assert "--accept GROUP" in run("explain", "-k", *INVOICES).stdout


@pytest.mark.parametrize(
    ("key", "response", "accept", "cost"),
    [
        ({"v": ["ant", "the zebra"]}, {"v": ["zebras", "zoo"]}, ("inflection",), 2 / 4),
        ({"v": "The N\u00fa\u00f1ez"}, {"v": "Nunez"}, ("accents", "inflection"), 1),
        ({"v": 1, "w": None}, {"v": 1, "w": "N/A"}, ("placeholders",), 1 / 3),
        (
            {"rows": [{"name": "Wi Fi", "n": 1}, {"name": "Cable", "n": 2}]},
            {"rows": [{"name": "Mouse", "n": 2}, {"name": "WiFi", "n": 1}]},
            ("punctuation",),
            4 / 8,
        ),
    ],
)
def test_near_misses_are_found_in_lists_and_between_unaligned_objects(key, response, accept, cost):
    fields = {"rows.name": Scored(id=True)} if "rows" in key else {}
    (found,) = muc_score.near_misses(score(key, response, fields=fields))
    assert (found.accept, found.f1_cost) == (accept, pytest.approx(cost))


def test_explain_says_when_a_map_would_score_much_better_by_content(run, save):
    def side(name, prefix):
        records = ({"id": n, "m": {f"{prefix}{n}": {"v": n}}} for n in range(4))
        return save("\n".join(map(json.dumps, records)), name)

    key = side("key.jsonl", "a")
    text = " ".join(run("explain", "-k", key, side("other.jsonl", "b")).stdout.split())
    assert "With --set m:ignore_keys=true, F would be about 100" in text
    assert "ignore_keys" not in run("explain", "-k", key, side("same.jsonl", "a")).stdout


def test_a_declared_choice_is_not_offered_as_a_placeholder():
    schema = {"properties": {"a": {"enum": ["none", "some"]}, "b": {"type": "string"}}}
    result = muc_score.score([{"a": "none", "b": "none"}], [{"a": None}], schema=schema)
    assert [one.slots for one in muc_score.near_misses(result)] == [{"b": 1}]


@pytest.mark.parametrize("length", [6, 7, 13, 14, 22, 30])
def test_the_index_finds_as_many_typos_as_the_group_allows(length):
    rng, typos = random.Random(length), (length + 2) // 8
    names = ["".join(rng.choices("bcdfghjklmnp", k=length)) for _ in range(200)]
    misspelt = ["z" * typos + name[typos:] for name in names]
    result = muc_score.score([{"names": names}], [{"names": misspelt}], accept=["typo"])
    assert result.overall.f1 == 1
