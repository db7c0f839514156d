"""Messages that are too large to weigh pair by pair."""

import gc
import json
import random

import numpy as np
import pytest
from attrs import evolve
from scipy.optimize import linear_sum_assignment

import muc_score
from muc_score.core import limits
from muc_score.engine import bulk
from tests.support import generate
from tests.support.muc4 import document
from tests.support.results import counts, treat_lists_as_long

WORDS = "ANA LUIS RUIZ MOLINA ALBA NORTE SOL VERDE NEW LOCAL TWO".split()


@pytest.mark.parametrize("condition", ["muc4", "type"])
@pytest.mark.parametrize("seed", range(6))
def test_ceilings_lose_no_credit(seed, condition, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(generate, "name", lambda rng: " ".join(rng.sample(WORDS, 2)))
    key = [generate.incident(rng, victims=rng.randrange(4)) for _ in range(6)]
    response = [generate.garbled(rng, rng.choice(key)) for _ in range(7)]
    sides = [document(generate.flat({"M-1": side})) for side in (key, response)]

    def credit():
        result = muc_score.score(*sides, condition=condition)
        return [table["total"].credit for table in (result.object_tot, result.pseudo_tot)]

    expected = credit()
    treat_lists_as_long(monkeypatch)
    assert credit() == expected


def test_a_long_list_is_aligned_whatever_its_order():
    key = [{"name": f"item {n}", "price": n % 97, "unit": "kg"} for n in range(5000)]
    response = [row | {"price": -1} if n % 10 == 0 else row for n, row in enumerate(key)]
    random.Random(1).shuffle(response)
    overall = muc_score.score([{"rows": key}], [{"rows": response}]).overall
    assert (overall.cor, overall.inc, overall.spu, overall.mis) == (14_500, 500, 0, 0)


def test_too_much_work_in_one_message_is_refused_before_any_is_done(save):
    crowd = [" / ".join(f'"P{row} N{at}"' for at in range(100)) for row in range(50)]
    path = save(generate.flat({"M-1": [{4: ["ATTACK"], 9: crowd}]}))
    with pytest.raises(muc_score.InputError, match=r":1: over the limit of 20,000,000 pairs"):
        muc_score.score(path, path)


def test_a_large_run_leaves_the_collector_as_it_was():
    records = [{"rows": [{"a": f"{n}"}, {"a": f"-{n}"}]} for n in range(5000)]
    frozen = gc.get_freeze_count()
    assert muc_score.score(records, records).overall.f1 == 1
    assert (gc.isenabled(), gc.get_freeze_count()) == (True, frozen)


def test_a_thread_that_finds_the_collector_paused_does_not_leave_it_off(monkeypatch):
    with monkeypatch.context() as patch:
        # The other thread turns it on again just after this one has looked.
        patch.setattr(gc, "isenabled", lambda: False)
        assert muc_score.score([{"a": 1}], [{"a": 1}]).overall.f1 == 1
    assert gc.isenabled()


def test_lists_inside_lists_are_refused_once_they_have_taken_too_many_steps(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", evolve(limits.STEPS, most=5000))

    def message(size):
        return [{"id": "m", "rows": [{"cells": [{"n": n} for n in range(size)]}] * size}]

    assert muc_score.score(message(3), message(3)).overall.cor == 9
    with pytest.raises(muc_score.InputError, match="m: rows: over the limit of 5,000 steps"):
        str(muc_score.score(message(10), message(10)))


DEEP = json.loads('{"a":' * 40 + "1" + "}" * 40)
REFUSED = {
    "objects": ("LIST_LENGTH", [{"n": n} for n in range(200)], {}, "key:2: m: order.rows: over"),
    "alternatives": (
        "ALTERNATIVES",
        {"$alternatives": [*range(200)]},
        {},
        "key:2: m: order.rows: over",
    ),
    "depth": ("STEPS", DEEP, {}, "key:2: m: over"),
    "ordered objects": (
        "ORDERED_PAIRS",
        [{"n": n} for n in range(200)],
        {"ordered": True},
        "out:2: m: order.rows: over",
    ),
    "ordered values": (
        "ORDERED_PAIRS",
        [*range(200)],
        {"ordered": True},
        "out:2: m: order.rows: over",
    ),
    "close numbers": ("WEIGHINGS", [*range(200)], {"tolerance": 50}, "out:2: m: order.rows: over"),
}


@pytest.mark.parametrize("use", [str, muc_score.diagnose, muc_score.Result.fills])
@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_file_the_message_and_the_field(case, use, monkeypatch, tmp_path):
    name, rows, settings, place = REFUSED[case]
    monkeypatch.setattr(limits, name, evolve(getattr(limits, name), most=100))
    lines = [{"id": "first", "note": "short"}, {"id": "m", "order": {"rows": rows}}]
    for side in ("key", "out"):
        (tmp_path / side).write_text("\n".join(map(json.dumps, lines)))
    fields = {"order.rows": muc_score.Scored(**settings)} if settings else None
    with pytest.raises(muc_score.InputError, match=place):
        use(muc_score.score(tmp_path / "key", tmp_path / "out", fields=fields))


def in_a_long_list(key, response, **settings):
    """The counts of some rows that stand among 150 others, which are all right."""
    others = [{"name": f"{n} other"} for n in range(150)]
    sides = ([{"id": 1, "rows": [*others, *rows]}] for rows in (key, response))
    overall = muc_score.score(*sides, **settings).overall
    return [overall.cor - len(others), *counts(overall)[1:]]


@pytest.mark.parametrize(("required", "optional"), [("a", "b"), ("b", "a")])
def test_in_a_long_list_a_tie_goes_to_the_required_object(required, optional):
    key = [{"name": "x", "note": required}, {"name": "x", "note": optional, "$optional": True}]
    assert in_a_long_list(key, [{"name": "x"}]) == [1, 0, 0, 0, 1]


def test_in_a_long_list_a_value_counts_at_its_best_grade():
    key = [{"name": "walnut table"}]
    response = [{"name": ["walnut table", "walnut tables"]}, {"name": "walnut cable"}]
    fields = {"rows.name": {"kind": "similar", "single": False}}
    assert in_a_long_list(key, response, fields=fields) == [1, 0, 0, 2, 0]


def test_in_a_long_list_half_credit_is_enough_for_an_id():
    key, response = ([{"name": name, "size": 3}] for name in ("walnut table", "walnut cable"))
    fields = {"rows.name": {"kind": "similar", "id": True}}
    assert in_a_long_list(key, response, fields=fields) == [1, 1, 0, 0, 0]


def test_in_a_long_list_more_pairs_beat_a_smaller_pos():
    key = [{"a": 1, "b": 2}, {"c": 3, "d": 4, "e": 5, "$optional": True}]
    assert in_a_long_list(key, [{"a": 1, "b": 2, "c": 3}, {"a": 1}]) == [2, 0, 0, 2, 3]


@pytest.mark.parametrize("seed", range(5))
def test_long_lists_earn_what_scipy_finds(seed, monkeypatch):
    monkeypatch.setattr(bulk, "_MOST_KEPT", 5000 if seed % 2 else 10**6)
    rng = np.random.default_rng(seed)
    key, response = (rng.integers(12, size=(rng.integers(110, 160), 4)) for _ in range(2))
    credits = (key[:, None] == response).sum(axis=2)
    sides = (
        [{"rows": [dict(zip("abcd", row, strict=True)) for row in side]}]
        for side in (key, response)
    )
    best = credits[linear_sum_assignment(credits, maximize=True)].sum()
    assert muc_score.score(*sides, exact=True).overall.cor == best
