"""A gate that a team can leave on: slots, noise, and a key that changes."""

import json
import math
import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError
from tests.support import gate, generate
from tests.support.paths import KEY, RESPONSE, ROOT


def records(count, wrong=(), slot="rare", start=0):
    """Each has nine plain fields and an item. ``slot`` is wrong in some."""
    return [
        {"id": n, "items": [{"name": f"n{n}", "unit": "kg"}]}
        | {name: f"{name}{n}" for name in ["rare", *"abcdefgh"]}
        | ({slot: "wrong"} if n in wrong else {})
        for n in range(start, count)
    ]


@pytest.fixture
def check(tmp_path):
    def run(key, before, after, new_key=None, **options):
        path = tmp_path / "baseline.json"
        muc_score.check(key, before, path, update=True)
        return muc_score.check(new_key or key, after, path, **options)

    return run


@pytest.mark.parametrize(("wrong", "passes"), [(10, True), (11, False)])
def test_a_slot_fails_when_its_fall_is_significant(check, wrong, passes):
    result = check(records(30), records(30), records(30, range(wrong)), max_drop=5)
    assert result.passed == passes
    assert [(one.name, one.p_value) for one in result.slots] == [("rare", 11 / 2**wrong)]
    assert check(records(30), records(30), records(30, range(wrong)), max_drop=40).passed


@pytest.mark.parametrize(("count", "passes"), [(2, True), (3, False)])
@pytest.mark.parametrize("options", [{"max_drop": 5}, {"alpha": 0.05}])
def test_a_row_that_loses_all_its_credit_in_three_messages_fails(check, count, passes, options):
    def side(value):
        return [one | ({"tip": value} if one["id"] < count else {}) for one in records(30)]

    for after in (side("wrong"), records(30)):
        result = check(side("right"), side("right"), after, **options)
        assert result.passed == passes
        assert passes or "tip: F fell from 100.00 to 0.00" in result.failures[0]


def test_a_fall_within_the_noise_says_so_and_passes_with_alpha(check):
    runs = records(30), records(30, [0]), records(30, [1, 2])
    assert "within the noise" in check(*runs).failures[0]
    assert check(*runs, alpha=0.05).passed
    worse = check(*runs[:2], records(30, range(25)), alpha=0.05)
    assert [one.split(":")[0] for one in worse.failures] == ["overall", "record", "rare"]
    assert "noise" not in check(*runs[:2], records(30, range(25))).failures[0]


def test_too_few_messages_for_alpha_says_how_many_it_takes(check):
    with pytest.raises(InputError, match=r"with 8 message\(s\): that takes 9"):
        check(records(8), records(8), records(8), alpha=0.05)
    failures = check(records(9), records(9), records(9, range(9)), alpha=0.05).failures
    assert failures[0].startswith("overall")
    with pytest.raises(InputError, match="--alpha takes a level"):
        check(records(9), records(9), records(9), alpha=5)


@given(st.integers(0, 10**6))
def test_p_equals_brute_force(tmp_path_factory, seed):
    rng, path = random.Random(seed), tmp_path_factory.mktemp("p") / "baseline.json"
    key = [{"id": n, "v": ["a", "b"]} for n in range(7)]
    runs = [[{"id": n, "v": rng.sample("abc", rng.randint(1, 3))} for n in range(7)] for _ in "12"]

    def f1(run):
        credit = sum(len({*one["v"]} - {"c"}) for one in run)
        return 2 * credit / (14 + sum(len(one["v"]) for one in run))

    falls = [
        f1([runs[side][n] for n, side in enumerate(sides)])
        - f1([runs[1 - side][n] for n, side in enumerate(sides)])
        for sides in product((0, 1), repeat=7)
    ]
    muc_score.check(key, runs[0], path, update=True)
    p_values = [one.p_value for one in muc_score.check(key, runs[1], path).slots]
    expected = sum(one >= falls[0] - 1e-12 for one in falls) / 128
    assert p_values == ([pytest.approx(expected)] if falls[0] > 1e-9 else [])


def test_a_changed_key_is_compared_where_its_gold_is_unchanged(check):
    """The new key is large enough for ``unit`` to be common, which the old one was not."""
    key, new_key = records(10), records(40, [2], start=1)

    def response(base):
        return [one | {"items": [{"name": "?", "unit": "kg"}]} for one in base]

    runs = key, response(key), response(records(40, range(20, 40)))
    with pytest.raises(InputError, match="give --shared-only"):
        check(*runs[:2], runs[2][1:], new_key)
    result = check(*runs, new_key, shared_only=True)
    assert (result.passed, result.rows[0].before) == (True, result.rows[0].after)
    left_out = result.not_compared
    assert (left_out.new, left_out.changed, left_out.removed) == (30, 1, 1)
    assert not check(*runs[:2], response(records(40, [5])), new_key, shared_only=True).passed
    assert not check(*runs, new_key, shared_only=True, fail_under=85).passed
    with pytest.raises(InputError, match="schema was"):
        check(*runs, new_key, shared_only=True, ignore="a")


@pytest.mark.parametrize("new_key", [records(10), records(12)])
def test_a_message_of_the_key_that_the_response_drops_still_fails(check, new_key):
    result = check(records(10), records(10), records(12, start=1), new_key, shared_only=True)
    assert "1 message(s) are missing from the response" in result.failures[0]


def test_muc_4_has_slots_and_a_growing_key_too(run, save, tmp_path):
    key, response = generate.run(60, 0)
    files = [save(generate.flat(one), name) for name, one in (("k", key), ("r", response))]
    old = [
        save(generate.flat(dict([*one.items()][:40])), name)
        for name, one in (("ok", key), ("or", response))
    ]
    muc_score.check(*old, tmp_path / "b.json", update=True)
    command = "check", "--baseline", tmp_path / "b.json", "--shared-only", "--max-drop", 30, "-k"
    assert "20 are new" in " ".join(run(*command, *files).stdout.split())
    lines = [one for one in files[1].read_text().splitlines() if "STAGE OF" not in one]
    done = run(
        *command, files[0], save("\n".join(lines), "worse"), "--junit", tmp_path / "j", status=1
    )
    assert "FAILED inc-stage" in done.stdout
    assert 'name="inc-stage"' in (tmp_path / "j").read_text()


def test_an_older_baseline_is_compared_as_far_as_it_allows(check, tmp_path):
    check(records(30), records(30), records(30))
    path = tmp_path / "baseline.json"
    stored = json.loads(path.read_text())
    kept = ("settings", "overall", "rows", "messages", "missing_messages")
    path.write_text(json.dumps({name: stored[name] for name in kept} | {"format_version": 1}))
    result = muc_score.check(records(30), records(30, range(20)), path, alpha=0.05)
    assert [one.split(":")[0] for one in result.failures] == ["overall"]
    assert "no counts by slot" in result.notes[-1]
    assert muc_score.check(KEY, RESPONSE, ROOT / "tests/stored/0.2.0/baseline-muc4.json").passed


@pytest.mark.parametrize("metric", ["flat", "whole"])
def test_other_metrics_have_rows_to_test(tmp_path, metric):
    muc_score.check(records(30), records(30), tmp_path / "b", update=True, metric=metric)
    worse = records(40, range(20))
    result = muc_score.check(
        records(40), worse, tmp_path / "b", metric=metric, alpha=0.05, shared_only=True
    )
    assert [one.name for one in result.rows if one.failure] == ["overall", "record"]


def test_on_cord_noise_passes_and_a_real_fall_does_not(nested):
    fields = gate.frequent_fields()
    assert gate.failures(10, 0.03) <= 0.1
    assert gate.failures(3, 0.1) == gate.failures(len(fields), 0.03, fields) == 1


def test_a_sampled_p_is_close_to_the_exact_one(check):
    """Thirty documents changed, too many to try every shuffle: 18 got worse and 12 better."""
    runs = records(40), records(40, range(12)), records(40, range(12, 30))
    one_field = ([{"id": one["id"], "rare": one["rare"]} for one in run] for run in runs)
    (slot,) = check(*one_field).slots
    exact = sum(math.comb(30, worse) for worse in range(18, 31)) / 2**30
    assert slot.p_value == pytest.approx(exact, abs=0.04)
