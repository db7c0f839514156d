"""The bootstrap and paired randomisation, over arrays of system, message and the four counts."""

from collections.abc import Iterator, Sequence
from math import log2

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Differences in F1 below this are rounding, and count as ties.
_TOLERANCE = 1e-12
# How many numbers one batch of resamples may hold. More would not stay in the processor's cache.
_BATCH_CELLS = 2**20


def holm(p_values: Sequence[float]) -> list[float]:
    """Return p-values adjusted so that the chance of any false finding stays at the chosen
    level.
    """
    adjusted = [0.0] * len(p_values)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return adjusted


def f1_of(counts: Array) -> Array:
    p_num, p_den, r_num, r_den = np.moveaxis(counts, -1, 0)
    divisor = p_num * r_den + r_num * p_den
    f1: Array = np.divide(2 * p_num * r_num, divisor, out=np.zeros_like(divisor), where=divisor > 0)
    return f1


def _batches(total: int, width: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // max(width, 1))
    for start in range(0, total, size):
        yield min(size, total - start)


def _weighted_sums(weights: Array, counts: Array) -> Array:
    """Return, for each system and each row of weights, the weighted sum over messages."""
    return np.moveaxis(np.tensordot(weights, counts, axes=(1, 1)), 1, 0)


def resampled_f1(counts: Array, samples: int, random: np.random.Generator) -> Array:
    """Return, for each system, its F1 on each resample of the messages.

    All get the same resamples.
    """
    size = counts.shape[1]
    scores = []
    for batch in _batches(samples, size):
        drawn = random.integers(size, size=(batch, size)) + size * np.arange(batch)[:, None]
        times = np.bincount(drawn.ravel(), minlength=batch * size).reshape(batch, size)
        scores.append(f1_of(_weighted_sums(times.astype(float), counts)))
    return np.concatenate(scores, axis=1)


def interval(resampled: Array, alpha: float) -> tuple[float, float]:
    low, high = np.quantile(resampled, [alpha / 2, 1 - alpha / 2])
    return float(low), float(high)


def _as_extreme(first: Array, second: Array, moved: Array) -> int:
    """Return how many swaps leave two totals at least as far apart as they are."""
    observed = abs(f1_of(first) - f1_of(second))
    return int((abs(f1_of(first - moved) - f1_of(second + moved)) >= observed - _TOLERANCE).sum())


def sampled_p_values(
    counts: Array, pairs: list[tuple[int, int]], shuffles: int, random: np.random.Generator
) -> list[float]:
    """Return each pair's p-value, from random swaps of their messages.

    All pairs share the same shuffles, so a p-value doesn't depend on the other systems.
    """
    totals = counts.sum(axis=1)
    extreme = [0] * len(pairs)
    for batch in _batches(shuffles, counts.shape[1]):
        swaps = random.integers(2, size=(batch, counts.shape[1]), dtype=bool).astype(float)
        given_away = _weighted_sums(swaps, counts)
        for index, (first, second) in enumerate(pairs):
            moved = given_away[first] - given_away[second]
            extreme[index] += _as_extreme(totals[first], totals[second], moved)
    return [(count + 1) / (shuffles + 1) for count in extreme]


def exact_p_value(first: Array, second: Array, shuffles: int) -> float | None:
    differences = (first - second)[(first != second).any(axis=1)]
    if 2 ** len(differences) > shuffles:
        return None
    moved = _every_sum(differences)
    return _as_extreme(first.sum(axis=0), second.sum(axis=0), moved) / len(moved)


def _every_sum(differences: Array) -> Array:
    sums = np.zeros((1, 4))
    for difference in differences:
        sums = np.concatenate([sums, sums + difference])
    return sums


def p_of_a_fall(
    pairs: Sequence[tuple[Sequence[float], Sequence[float]]], level: float, tests: int
) -> float:
    """Return the one-sided p-value of a fall, from each message's counts before and after.

    It stops once P is clearly too high.

    Messages that changed alike are swapped together, so the work doesn't grow with their number.
    """
    before, after = np.moveaxis(np.array(pairs, float), 1, 0)
    changes, times = np.unique(
        (before - after)[(before != after).any(axis=1)], axis=0, return_counts=True
    )
    first, second = before.sum(axis=0), after.sum(axis=0)
    observed = _fall(first, second) - _TOLERANCE
    shuffles = max(9999, round(20 * tests / level))
    if times.sum() <= log2(shuffles):
        moved = _every_sum(np.repeat(changes, times, axis=0))
        return float((_fall(first - moved, second + moved) >= observed).mean())
    random, extreme, done = np.random.default_rng(0), 0, 0
    while done < shuffles and (extreme < 50 or extreme < 2 * level * done):
        batch = min(max(done, 500), 1 + _BATCH_CELLS // len(times))
        moved = random.binomial(times, 0.5, (batch, len(times))) @ changes
        extreme += int((_fall(first - moved, second + moved) >= observed).sum())
        done += batch
    return (extreme + 1) / (done + 1)


def _fall(before: Array, after: Array) -> Array:
    """Return how far F1 fell. It counts as 1 where nothing is required and nothing given."""
    first, second = (f1_of(ratios) + ~ratios.any(axis=-1) for ratios in (before, after))
    return first - second
