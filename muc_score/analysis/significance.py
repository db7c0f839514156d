"""Ranking systems: bootstrap intervals and paired randomisation over messages."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil, comb

import numpy as np
from attrs import astuple, frozen
from numpy.typing import NDArray

from muc_score.analysis.measurement import Measurement
from muc_score.engine.tally import Ratios
from muc_score.errors import InputError, Note

Array = NDArray[np.float64]

# Differences in F1 below this are rounding, and count as ties.
_TOLERANCE = 1e-12
# How many numbers one batch of resamples may hold.
_BATCH_CELLS = 2**22
_ROUND = 10_000
MOST_SHUFFLES = 10**6


@frozen
class RankedSystem:
    """A system's score, and the bootstrap interval of its F1."""

    name: str
    score: Ratios
    low: float
    high: float


@frozen
class PairedTest:
    """A two-sided test of the difference in F1. It is exact where all swaps could be tried."""

    better: str
    worse: str
    difference: float
    p_value: float
    p_holm: float
    is_exact: bool
    is_significant: bool


@frozen
class Comparison:
    """Systems from best to worst, and a test for every pair of them."""

    systems: tuple[RankedSystem, ...]
    tests: tuple[PairedTest, ...]
    shuffles: int
    seed: int
    alpha: float
    signature: str
    notes: tuple[Note, ...]


def compare_measurements(
    measurements: Sequence[Measurement], shuffles: int | None, seed: int, alpha: float
) -> Comparison:
    _check(measurements, 1 if shuffles is None else shuffles, seed, alpha)
    # Holm's correction multiplies the smallest possible p-value, 1 / (shuffles + 1), by the pairs.
    fewest = comb(len(measurements), 2) / alpha - 1
    if shuffles is None:
        shuffles = min(_ROUND * ceil(2 * (fewest + 1) / _ROUND), MOST_SHUFFLES) - 1
    ranked = sorted(measurements, key=lambda one: (-(one.total.f1 or 0), one.name))
    ids = sorted(ranked[0].messages)
    # System, message, and the four counts.
    counts = np.array([[astuple(one.messages[name]) for name in ids] for one in ranked], float)
    bootstrap_random, shuffle_random = np.random.default_rng(seed).spawn(2)
    lows, highs = _intervals(counts, shuffles, alpha, bootstrap_random)
    systems = tuple(
        RankedSystem(one.name, one.total, float(low), float(high))
        for one, low, high in zip(ranked, lows, highs, strict=True)
    )

    pairs = list(combinations(range(len(ranked)), 2))
    sampled = _sampled_p_values(counts, pairs, shuffles, shuffle_random)
    exact = [_exact_p_value(counts[first], counts[second], shuffles) for first, second in pairs]
    p_values = [one if sure is None else sure for one, sure in zip(sampled, exact, strict=True)]
    f1 = _f1(counts.sum(axis=1))
    tests = tuple(
        PairedTest(
            ranked[first].name,
            ranked[second].name,
            float(f1[first] - f1[second]),
            p_value,
            adjusted,
            sure is not None,
            adjusted <= alpha,
        )
        for (first, second), p_value, adjusted, sure in zip(
            pairs, p_values, holm(p_values), exact, strict=True
        )
    )
    notes = tuple(dict.fromkeys(note for one in measurements for note in one.notes))
    if shuffles < fewest:
        notes += (Note(f"{shuffles} shuffles can find no difference; that takes {ceil(fewest)}"),)
    return Comparison(systems, tests, shuffles, seed, alpha, ranked[0].signature, notes)


def _check(measurements: Sequence[Measurement], shuffles: int, seed: int, alpha: float) -> None:
    if len(measurements) < 2:
        raise InputError("comparing takes at least two responses")
    if shuffles < 1 or seed < 0 or not 0 < alpha < 1:
        raise InputError("shuffles must be positive, seed not negative, and alpha between 0 and 1")
    first = measurements[0]
    for other in measurements[1:]:
        if other.depends_on != first.depends_on:
            raise InputError(
                f"it is scored on other slots or messages than {first.name} "
                f"({other.signature}, against {first.signature}); "
                "choose common ones with --slots or --metric",
                other.name,
            )


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding stays at the chosen level."""
    adjusted = [0.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return adjusted


def _f1(counts: Array) -> Array:
    p_num, p_den, r_num, r_den = np.moveaxis(counts, -1, 0)
    divisor = p_num * r_den + r_num * p_den
    f1: Array = np.divide(2 * p_num * r_num, divisor, out=np.zeros_like(divisor), where=divisor > 0)
    return f1


def _batches(total: int, width: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // max(width, 1))
    for start in range(0, total, size):
        yield min(size, total - start)


def _weighted_sums(weights: Array, counts: Array) -> Array:
    """For each system and each row of weights, the weighted sum over messages."""
    return np.moveaxis(np.tensordot(weights, counts, axes=(1, 1)), 1, 0)


def _intervals(counts: Array, samples: int, alpha: float, random: np.random.Generator) -> Array:
    size = counts.shape[1]
    scores = []
    for batch in _batches(samples, size):
        drawn = random.integers(size, size=(batch, size)) + size * np.arange(batch)[:, None]
        times = np.bincount(drawn.ravel(), minlength=batch * size).reshape(batch, size)
        scores.append(_f1(_weighted_sums(times.astype(float), counts)))
    return np.quantile(np.concatenate(scores, axis=1), [alpha / 2, 1 - alpha / 2], axis=1)


def _as_extreme(first: Array, second: Array, moved: Array) -> int:
    """How many swaps leave two totals at least as far apart as they are."""
    observed = abs(_f1(first) - _f1(second))
    return int((abs(_f1(first - moved) - _f1(second + moved)) >= observed - _TOLERANCE).sum())


def _sampled_p_values(
    counts: Array, pairs: list[tuple[int, int]], shuffles: int, random: np.random.Generator
) -> list[float]:
    """All pairs share the same shuffles, so a p-value doesn't depend on the other systems."""
    totals = counts.sum(axis=1)
    extreme = [0] * len(pairs)
    for batch in _batches(shuffles, counts.shape[1]):
        swaps = random.integers(2, size=(batch, counts.shape[1]), dtype=bool).astype(float)
        given_away = _weighted_sums(swaps, counts)
        for index, (first, second) in enumerate(pairs):
            moved = given_away[first] - given_away[second]
            extreme[index] += _as_extreme(totals[first], totals[second], moved)
    return [(count + 1) / (shuffles + 1) for count in extreme]


def _exact_p_value(first: Array, second: Array, shuffles: int) -> float | None:
    differences = (first - second)[(first != second).any(axis=1)]
    if 2 ** len(differences) > shuffles:
        return None
    moved = np.zeros((1, 4))
    for difference in differences:
        moved = np.concatenate([moved, moved + difference])
    return _as_extreme(first.sum(axis=0), second.sum(axis=0), moved) / len(moved)
