import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import muc_score
from muc_score.analysis.comparison import Design, System, compare_systems
from muc_score.analysis.measurement import Measurement
from muc_score.analysis.significance import holm
from muc_score.ceaf import Ratios
from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS


def compare_measurements(measurements, shuffles, seed, alpha):
    systems = [System(one.name, True, [one]) for one in measurements]
    return compare_systems("overall", systems, Design(shuffles, seed, alpha))


def system(name, messages):
    return Measurement(name, sum(messages), {}, dict(enumerate(messages)), {}, ())


def random_pair(seed, size):
    rng = random.Random(seed)

    def ratios():
        credit = rng.randint(0, 4)
        return Ratios(credit, credit + rng.randint(0, 3), credit, 4)

    return [[ratios() for _ in range(size)] for _ in range(2)]


def enumerated(first, second):
    def gap(swaps):
        pairs = [
            pair[::step] for pair, step in zip(zip(first, second, strict=True), swaps, strict=True)
        ]
        one, other = (sum(side).f1 for side in zip(*pairs, strict=True))
        return abs(one - other)

    gaps = list(map(gap, product((1, -1), repeat=len(first))))
    return sum(each >= gaps[0] - 1e-12 for each in gaps) / len(gaps)


def p_value(pair, shuffles, seed=0):
    systems = [system(*named) for named in zip("ab", pair, strict=True)]
    (test,) = compare_measurements(systems, shuffles, seed, 0.05).tests
    return test.p_value, test.is_exact


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 7))
def test_small_cases_equal_exact_enumeration(seed, size):
    pair = random_pair(seed, size)
    assert p_value(pair, 9999) == (pytest.approx(enumerated(*pair)), True)


def test_shuffling_approaches_exact_enumeration_and_is_seeded():
    pair = random_pair(1, 13)
    assert p_value(pair, 4000) == (pytest.approx(enumerated(*pair), abs=0.03), False)
    assert p_value(pair, 4000) == p_value(pair, 4000) != p_value(pair, 4000, seed=1)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def answers(right, size=6):
    return [{"id": n, "bird": "owl" if n < right else "jay"} for n in range(size)]


def test_significance_goes_by_the_corrected_p_value():
    systems = {"right": answers(6), "wrong": answers(0), "wrong too": answers(0)}
    alone = muc_score.compare(answers(6), dict(list(systems.items())[:2])).tests[0]
    among_three = muc_score.compare(answers(6), systems).tests[0]
    assert (alone.p_value, alone.p_holm, alone.is_significant) == (2 / 64, 2 / 64, True)
    assert (among_three.p_holm, among_three.is_significant) == (6 / 64, False)


@pytest.mark.parametrize("seeds", [(6, 0), (0, 6)])
def test_a_test_uses_every_seed(seeds):
    responses = [*(("seeded", answers(right)) for right in seeds), ("wrong", answers(0))]
    (test,) = muc_score.compare(answers(6), responses).tests
    assert (test.difference, test.low, test.high) == (0.5, 0.5, 0.5)


@pytest.mark.parametrize("metric", ["overall", "flat", "ree", "gtt"])
def test_systems_are_ranked_inside_their_intervals(metric):
    responses = {"ours": RESPONSE, "perfect": KEY}
    comparison = muc_score.compare(KEY, responses, metric=metric, texts=TEXTS)
    assert [each.name for each in comparison.systems] == ["perfect", "ours"]
    assert all(each.low <= each.score.f1 <= each.high for each in comparison.systems)
    assert comparison.tests[0].p_value == 0.25


def test_scores_on_different_slots_are_not_compared():
    with pytest.raises(muc_score.InputError, match="other slots"):
        muc_score.compare(KEY, [RESPONSE, EXAMPLES / "model-roles.jsonl"])


def test_all_17_systems(real_responses):
    comparison = muc_score.compare("tst3", real_responses)
    assert len(comparison.tests) == 136
    first_against = comparison.tests[:16]
    assert not first_against[0].is_significant
    assert first_against[-1].is_significant


def test_many_systems_get_enough_shuffles_to_differ():
    key = {f"D-{n}": [{"Target": ["bus"]}] for n in range(30)}
    responses = {f"empty {n}": {"D-0": []} for n in range(33)} | {"right": key}
    comparison = muc_score.compare(key, responses, metric="ree")
    assert sum(test.is_significant for test in comparison.tests) == 33
    assert (
        "can find no difference"
        in muc_score.compare(key, responses, metric="ree", shuffles=99).notes[-1]
    )


def test_intervals_cover_the_truth_and_equal_systems_rarely_differ():
    """Each of 200 messages has up to 8 fills, found with the message's own chance."""
    random = np.random.default_rng(0)
    covered = gap_covered = differing = 0
    for trial in range(400):
        sizes, chances = random.integers(1, 9, 200), random.beta(3, 2, 200)
        systems = []
        for name in "ab":
            found = random.binomial(sizes, chances)
            messages = {
                str(n): Ratios(hits, size, hits, size)
                for n, (hits, size) in enumerate(zip(found.tolist(), sizes.tolist(), strict=True))
            }
            systems.append(Measurement(name, sum(messages.values()), {}, messages, {}, ()))
        comparison = compare_measurements(systems, 499, trial, 0.05)
        (test,), system = comparison.tests, comparison.systems[comparison.order[0]]
        covered += system.low <= 0.6 <= system.high
        gap_covered += test.low <= 0 <= test.high
        differing += test.is_significant
    assert 0.92 <= covered / 400 <= 0.98
    assert 0.92 <= gap_covered / 400 <= 0.98
    assert 0.02 <= differing / 400 <= 0.08
