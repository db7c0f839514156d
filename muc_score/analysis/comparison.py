"""Ranking systems under a metric, with intervals and tests of the gaps between them."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import ceil
from operator import attrgetter
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from attrs import frozen

from muc_score.analysis.measurement import Measurement
from muc_score.analysis.names import short_names
from muc_score.analysis.significance import (
    Array,
    exact_p_value,
    f1_of,
    holm,
    interval,
    resampled_f1,
    sampled_p_values,
)
from muc_score.core.errors import InputError, Note, unknown
from muc_score.engine.assignment import Assignment
from muc_score.engine.tally import Ratios

_ROUND = 10_000
_MOST_SHUFFLES = 10**6
_COUNTS = attrgetter("p_num", "p_den", "r_num", "r_den")


class System(NamedTuple):
    """The runs of one system.

    It ``is_named`` if the user chose its name, which is otherwise a path.
    """

    name: str
    is_named: bool
    seeds: list[Measurement]


@frozen
class Design:
    """The choices of a comparison. Without ``shuffles``, there are enough for the tests."""

    shuffles: int | None = None
    seed: int = 0
    alpha: float = 0.05
    against: str | None = None
    by: str | None = None

    def __attrs_post_init__(self) -> None:
        if (
            (self.shuffles is not None and self.shuffles < 1)
            or self.seed < 0
            or not 0 < self.alpha < 1
        ):
            raise InputError(
                "shuffles must be positive, seed not negative, and alpha between 0 and 1"
            )


class Spread(NamedTuple):
    """A figure over a system's seeds. With one seed there is no standard deviation."""

    mean: float
    sd: float | None


@frozen
class Figures:
    """The mean counts of a system's seeds, and the spread of each ratio over them."""

    score: Ratios
    precision: Spread
    recall: Spread
    f1: Spread


@frozen
class RankedSystem(Figures):
    """A system's score, and the bootstrap interval of its F1. ``label`` is its name for a table."""

    name: str
    label: str
    low: float
    high: float
    seeds: tuple[str, ...]
    unreadable_messages: tuple[str, ...]
    breakdown: Mapping[str, Figures]


@frozen
class PairedTest:
    """A two-sided test of the difference in F1, and its interval.

    It is exact where all swaps could be tried. ``ranks`` are the two systems' places, from 0.
    """

    better: str
    worse: str
    difference: float
    p_value: float
    p_holm: float
    is_exact: bool
    is_significant: bool
    low: float
    high: float
    ranks: tuple[int, int]


@frozen
class Ranking:
    """Systems from best to worst under a metric, and the tests of their gaps.

    ``reference`` is the place of the baseline, if there is one. ``order`` has the systems' places
    in the order that they were given, and ``others`` the comparisons under any further metrics.
    """

    systems: tuple[RankedSystem, ...]
    tests: tuple[PairedTest, ...]
    shuffles: int
    seed: int
    alpha: float
    signature: str
    notes: tuple[Note, ...]
    metric: str
    by: str | None
    reference: int | None
    order: tuple[int, ...]
    others: tuple["Ranking", ...] = ()

    @property
    def metrics(self) -> dict[str, "Ranking"]:
        return {comparison.metric: comparison for comparison in (self, *self.others)}


def compare_systems(metric: str, systems: Sequence[System], design: Design) -> Ranking:
    """Rank some systems under one metric, give each an interval, and test the gaps."""
    measurements = [seed for system in systems for seed in system.seeds]
    _check_comparable(measurements)
    ranking = _ranking(systems)
    ranked = [systems[position] for position in ranking]
    labels = _labels(ranked)
    reference = _reference(design.against, ranked, labels)
    all_pairs = combinations(range(len(ranked)), 2)
    pairs = [pair for pair in all_pairs if reference is None or reference in pair]
    shuffles, shuffle_notes = _shuffles(design, len(pairs))

    ids = sorted(measurements[0].messages)
    counts = np.array([_mean_counts(system.seeds, ids) for system in ranked])
    bootstrap_random, shuffle_random = np.random.default_rng(design.seed).spawn(2)
    resampled = resampled_f1(counts, design.shuffles or _ROUND - 1, bootstrap_random)
    intervals = [interval(f1s, design.alpha) for f1s in resampled]
    p_values = _p_values(counts, pairs, shuffles, shuffle_random)
    notes = dict.fromkeys(note for measurement in measurements for note in measurement.notes)
    return Ranking(
        systems=tuple(map(_ranked, ranked, labels, intervals, _breakdowns(ranked, design.by))),
        tests=_tests(ranked, pairs, counts, resampled, p_values, design.alpha),
        shuffles=shuffles,
        seed=design.seed,
        alpha=design.alpha,
        signature=measurements[0].signature,
        notes=(*notes, *shuffle_notes),
        metric=metric,
        by=design.by,
        reference=reference,
        order=tuple(map(ranking.index, range(len(systems)))),
    )


def _ranking(systems: Sequence[System]) -> list[int]:
    """Return the positions of some systems from best to worst, with ties in order of name."""
    f1s = [_figures([seed.total for seed in system.seeds]).score.f1 or 0 for system in systems]
    return sorted(
        range(len(systems)), key=lambda position: (-f1s[position], systems[position].name)
    )


def _labels(systems: Sequence[System]) -> list[str]:
    paths = short_names([system.name for system in systems if not system.is_named])
    return [system.name if system.is_named else paths[system.name] for system in systems]


def _shuffles(design: Design, tests: int) -> tuple[int, list[Note]]:
    """Return how many shuffles each test gets, and a note if the user has chosen too few."""
    # Holm's correction multiplies the smallest possible p-value, 1 / (shuffles + 1), by the tests.
    fewest = tests / design.alpha - 1
    enough = min(_ROUND * max(1, ceil(2 * fewest / _ROUND)), _MOST_SHUFFLES) - 1
    shuffles = design.shuffles or enough
    note = Note(f"{shuffles} shuffles can find no difference; that takes {ceil(fewest)}")
    return shuffles, [note] if shuffles < fewest else []


def _ranked(
    system: System, label: str, bounds: tuple[float, float], breakdown: dict[str, Figures]
) -> RankedSystem:
    """Return a system with its figures and its interval."""
    figures = _figures([seed.total for seed in system.seeds])
    return RankedSystem(
        figures.score,
        figures.precision,
        figures.recall,
        figures.f1,
        system.name,
        label,
        *bounds,
        tuple(seed.name for seed in system.seeds),
        tuple(name for seed in system.seeds for name in seed.unreadable_messages),
        breakdown,
    )


def _mean_counts(seeds: Sequence[Measurement], ids: list[str]) -> Array:
    counts = [[_COUNTS(seed.messages[name]) for name in ids] for seed in seeds]
    mean: Array = np.mean(np.array(counts, float), axis=0)
    return mean


def _p_values(
    counts: Array, pairs: Assignment, shuffles: int, random: np.random.Generator
) -> list[tuple[float, bool]]:
    """Return each pair's p-value, and whether it is exact."""
    sampled = sampled_p_values(counts, pairs, shuffles, random) if pairs else []
    exact = [exact_p_value(counts[first], counts[second], shuffles) for first, second in pairs]
    return [
        (sampled_p, False) if sure is None else (sure, True)
        for sampled_p, sure in zip(sampled, exact, strict=True)
    ]


def _tests(
    ranked: Sequence[System],
    pairs: Assignment,
    counts: Array,
    resampled: Array,
    p_values: list[tuple[float, bool]],
    alpha: float,
) -> tuple[PairedTest, ...]:
    """Return the test of each pair of systems, with corrected p-values."""
    f1, adjusted = f1_of(counts.sum(axis=1)), holm([p_value for p_value, _ in p_values])
    return tuple(
        PairedTest(
            ranked[first].name,
            ranked[second].name,
            float(f1[first] - f1[second]),
            p_value,
            p_holm,
            is_exact,
            p_holm <= alpha,
            *interval(resampled[first] - resampled[second], alpha),
            (first, second),
        )
        for (first, second), (p_value, is_exact), p_holm in zip(
            pairs, p_values, adjusted, strict=True
        )
    )


def _figures(seeds: Sequence[Ratios]) -> Figures:
    """Return the mean and spread of a system's runs."""

    def spread(values: list[float]) -> Spread:
        return Spread(fmean(values), stdev(values) if len(values) > 1 else None)

    mean = (
        seeds[0] if len(seeds) == 1 else Ratios(*map(fmean, zip(*map(_COUNTS, seeds), strict=True)))
    )
    ratios = (
        [getattr(seed, name) or 0 for seed in seeds] for name in ("precision", "recall", "f1")
    )
    return Figures(mean, *map(spread, ratios))


def _breakdowns(systems: Sequence[System], by: str | None) -> list[dict[str, Figures]]:
    """Return each system's figures by group.

    Every system gets the same groups: those in which any has something to count.
    """
    split = [
        [seed.breakdown(by) if by and seed.breakdown else {} for seed in system.seeds]
        for system in systems
    ]
    groups = dict.fromkeys(
        name for seeds in split for rows in seeds for name in rows if rows[name].f1 is not None
    )
    return [
        {name: _figures([rows.get(name, Ratios()) for rows in seeds]) for name in groups}
        for seeds in split
    ]


def _reference(against: str | None, systems: Sequence[System], labels: list[str]) -> int | None:
    if against is None:
        return None
    for names in ([system.name for system in systems], labels):
        if against in names:
            return names.index(against)
    raise InputError(unknown("system", against, labels))


def _check_comparable(measurements: Sequence[Measurement]) -> None:
    """Refuse runs that were scored on different messages or settings, or on one message only."""
    first = measurements[0]
    # Under a user's schema, a lone message is often a file that was meant as many.
    if len(first.messages) < 2 and "schema" in first.depends_on:
        cause = "intervals and tests are over messages, and there is only one; use score instead"
        raise InputError(cause, first.name)
    for other in measurements[1:]:
        if other.depends_on != first.depends_on:
            raise InputError(
                f"it is scored on other slots or messages than {first.name} "
                f"({other.signature}, against {first.signature}); "
                "choose common ones with --slots or --metric",
                other.name,
            )
