"""Histories in JSON Lines."""

import json
import pickle

import pytest

import muc_score
from muc_score import Grade, InputError, Scored, Verdict
from tests.support.answers import score
from tests.support.paths import FILES, KEY, RESPONSE
from tests.support.results import counts

IBM = {"slot": "v", "key": "IBM", "response": "Big Blue", "grade": "correct"}


@pytest.fixture
def history(save):
    def write(*lines, name="history.jsonl"):
        return save(
            "".join(f"{one if type(one) is str else json.dumps(one)}\n" for one in lines), name
        )

    return write


def credit(key, response, path, **settings):
    return score({"v": key}, {"v": response}, history=path, **settings).overall.credit


def test_a_ruling_goes_by_the_default_forms_and_one_way(history):
    path = history(IBM, {"slot": "v", "key": "12", "response": "a dozen", "grade": "Partial"})
    assert credit("ibm.", "BIG  BLUE", path) == credit("ibm", "big blue", path, exact=True) == 1
    assert credit(12, "a dozen", path) == 0.5
    assert credit({"$alternatives": ["HAL", "IBM"]}, "Big Blue", path) == 1
    assert credit("Big Blue", "IBM", path) == 0
    assert score({"v": "IBM"}, {"v": "Big Blue"}, history=path).overall.icr == 1


class Generous:
    name = "generous"

    def compare(self, slot, key, response):
        return Verdict(Grade.CORRECT, "why not")


@pytest.mark.parametrize(
    ("pair", "settings", "expected"),
    [
        (("2", "2x"), {"accept": "units"}, 0),
        (("a", "b"), {"judge": Generous()}, 0),
        ((1, 2), {"fields": {"v": Scored(tolerance=5)}}, 0),
        (("a", "A"), {}, 1),
        ((1.5, "1.50"), {}, 1),
    ],
)
def test_a_ruling_beats_all_but_an_equal_pair(history, pair, settings, expected):
    path = history(IBM | dict(zip(("key", "response"), pair, strict=True), grade="incorrect"))
    assert credit(*pair, path, **settings) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"automatic": True}, {"grade": "incorrect", "slot": "*"}, 0),
        ({"slot": "*"}, {"grade": "partial"}, 0.5),
        ({}, {"grade": "incorrect"}, 1),
    ],
)
def test_a_person_wins_then_the_narrower_slot_then_the_better(history, first, second, expected):
    lines = [IBM | first, IBM | second]
    paths = history(*lines), history(*lines[::-1], name="reversed")
    assert [credit("IBM", "Big Blue", path) for path in paths] == [expected] * 2
    assert len({score({"v": 1}, {"v": 1}, history=path).signature for path in paths}) == 1


def test_a_group_line_reaches_the_slots_that_it_names(history):
    key = {"rows": [{"no": "r", "net_price": 2, "price": 2, "count": 2}]}
    response = {"rows": [{"no": "r", "net_price": "2x", "price": "2x", "count": "2x"}]}

    def total(*lines):
        return score(key, response, history=history(*lines)).overall.credit - 1

    assert total({"slot": "rows.*price", "accept": "units"}) == 2
    assert total({"slot": "rows[]", "accept": ["units"], "grade": "partial"}) == 1.5
    refused = {"slot": "rows.count", "accept": "units", "grade": "incorrect"}
    assert total(refused, {"slot": "*", "accept": "units"}) == 2


def test_a_ruling_aligns_objects_in_a_long_list(history):
    rows = [{"v": f"n{n}", "size": n} for n in range(200)]
    key, response = ({"rows": [*rows, {"v": name, "size": -1}]} for name in ("IBM", "Big Blue"))
    path, fields = history(IBM | {"slot": "rows.v"}), {"rows.v": Scored(id=True)}
    result = score(key, response, history=path, fields=fields)
    assert (counts(result.overall), result.perfect) == ([402, 0, 0, 0, 0], 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"slot": "v", "accept": "units"', "not valid JSON"),
        ("[]", "not a ruling"),
        ({"slot": "v", "accept": "unit"}, "did you mean 'units'"),
        ({"slot": "v", "accept": "units", "grde": "incorrect"}, "unknown field `grde`"),
        ({"slot": "v", "accept": "placeholders", "grade": "partial"}, "can't be partial"),
        (IBM | {"grade": "corect"}, "did you mean 'correct'"),
        (IBM | {"grade": None}, "a key, response and grade"),
        (IBM | {"key": " "}, "a key, response and grade"),
        (IBM | {"accept": "units"}, "either accept, or"),
        (IBM | {"slot": None}, "has a slot"),
        ({"format_version": 2, "novel": 1}, "reads version 1"),
    ],
)
def test_a_bad_line_exits_2_with_its_number(history, run, line, cause):
    path = history({"format_version": 1}, "", "# ours", line)
    error = run("score", "-k", *FILES, "--history", path, status=2).stderr
    assert f"{path}:4: " in error
    assert cause in error


def test_a_ruling_on_an_unknown_slot_or_one_that_is_overridden_gets_a_note(history):
    path = history(IBM | {"slot": "w"}, IBM, IBM | {"grade": "partial"})
    notes = " ".join(score({"v": 1}, {"v": 1}, history=path).notes)
    assert f"{path}:1: 1 ruling(s) are not used: unknown slot 'w'" in notes
    assert f"{path}:3: the better ruling at {path}:2" in notes


def test_every_command_and_the_reward_take_it(history, run, save, tmp_path):
    path = history({"slot": "*", "accept": "units"})
    both = "-k", *FILES, "--history", path
    for command in ("score", "explain", "compare"):
        assert "76.67" in run(command, *both).stdout
    check = "check", "--baseline", tmp_path / "baseline.json"
    run(*check, *both, "--update")
    assert "history" in run(*check, "-k", *FILES, status=2).stderr
    config = save('[tool.muc-score]\nhistory = "history.jsonl"\naccept = ["punctuation"]', "c.toml")
    assert "83.33" in run("score", "-k", *FILES, "--config", config).stdout
    reward = pickle.loads(pickle.dumps(muc_score.Reward([{"id": 1, "v": 2}], history=path)))
    assert reward(['{"v": "2x"}'], message_id=[1]) == [1]
    with pytest.raises(InputError, match="not for MUC-4"):
        muc_score.score(KEY, RESPONSE, history=path)


def test_merging_keeps_what_agrees_and_lists_what_does_not(history, run, tmp_path):
    hal, group = IBM | {"response": "HAL"}, {"slot": "*", "accept": "units"}
    ours = history(
        "# ours", IBM | {"note": "a nickname"}, hal, group | {"automatic": True}, name="ours"
    )
    theirs = history(IBM | {"key": "ibm"}, hal | {"grade": "incorrect"}, group, name="theirs")
    output = tmp_path / "merged.jsonl"
    done = run("history", "merge", ours, theirs, "-o", output, status=1)
    assert f"{ours}:3: correct" in done.stdout
    lines = list(map(json.loads, output.read_text().splitlines()))
    assert lines == [{"format_version": 1}, IBM | {"note": "a nickname"}, group]
    before = ours.read_text()
    assert "discard" in run("history", "merge", theirs, "-o", ours, status=2).stderr
    run("history", "merge", output, "-o", ours)
    assert ours.read_text() == before + json.dumps(group) + "\n"


def test_a_ruling_may_name_any_object_around_its_slot(history):
    sides = ({"a": {"b": {"v": value}}} for value in ("IBM", "Big Blue"))
    assert score(*sides, history=history(IBM | {"slot": "a.b"})).overall.f1 == 1


def test_a_ruling_may_carry_the_version(history):
    assert credit("IBM", "Big Blue", history(IBM | {"format_version": 1})) == 1
    with pytest.raises(InputError, match="version"):
        credit("IBM", "Big Blue", history({"format_version": 99}))
