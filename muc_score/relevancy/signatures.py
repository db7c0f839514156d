"""The paper's two algorithms, for a whole grid of thresholds at once."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from attrs import astuple
from numpy.typing import NDArray

from muc_score.relevancy.labels import Flags
from muc_score.relevancy.model import Method, Model, Thresholds
from muc_score.relevancy.occurrences import Integers, Occurrences

Floats = NDArray[np.float64]

_RELIABILITIES = (
    0.5,
    0.55,
    0.6,
    0.65,
    0.7,
    0.75,
    0.775,
    0.8,
    0.825,
    0.85,
    0.875,
    0.9,
    0.925,
    0.95,
    1.0,
)
_COUNTS = (1, 3, 5, 10, 15, 20, 30)
# Below every threshold.
_UNRELIABLE = -1.0


class Grid(NamedTuple):
    """The values to try for each threshold."""

    r: Sequence[float]
    m: Sequence[int]
    r_slot: Sequence[float]
    m_slot: Sequence[int]
    open_nodes: Sequence[bool]


class Counts(NamedTuple):
    """The paper's N and NR / N, for each signature or each triple."""

    n: Integers
    reliability: Floats

    def if_seen(self, times: int) -> Floats:
        return np.where(self.n >= max(times, 1), self.reliability, _UNRELIABLE)


def grid_for(method: Method, fixed: Thresholds, corpus: Occurrences) -> Grid:
    """Return the values to try for each threshold that is not fixed."""
    # Someone who fixes all of the paper's thresholds gets the paper's algorithm, on every node.
    needed = (fixed.r, fixed.m) if method == "plain" else astuple(fixed)[:4]
    openness = (True, False) if corpus.is_open.any() and None in needed else (True,)
    grid = Grid(
        _RELIABILITIES if fixed.r is None else [fixed.r],
        _COUNTS if fixed.m is None else [fixed.m],
        _RELIABILITIES if fixed.r_slot is None else [fixed.r_slot],
        _COUNTS if fixed.m_slot is None else [fixed.m_slot],
        openness if fixed.open_nodes is None else [fixed.open_nodes],
    )
    return grid._replace(r_slot=[0], m_slot=[0]) if method == "plain" else grid


def settings_of(method: Method, grid: Grid) -> list[Thresholds]:
    """Return every setting of a grid, in the order of the rows that ``decisions`` returns."""
    return [
        Thresholds(r, m, None, None, is_open)
        if method == "plain"
        else Thresholds(r, m, r_slot, m_slot, is_open)
        for r, m, r_slot, m_slot, is_open in product(*grid)
    ]


def _counts(corpus: Occurrences, relevant: Flags, training: Flags) -> tuple[Counts, Counts]:
    """Return the counts of the signatures and of the triples in the training texts."""

    def count(kinds: Integers, texts: Integers, size: int) -> Counts:
        n = np.bincount(kinds[training[texts]], minlength=size)
        in_relevant = np.bincount(kinds[(training & relevant)[texts]], minlength=size)
        return Counts(n, in_relevant / np.maximum(n, 1))

    return (
        count(corpus.signature, corpus.text, len(corpus.signatures)),
        count(corpus.triple, corpus.text[corpus.node], len(corpus.triples)),
    )


def decisions(
    method: Method, grid: Grid, corpus: Occurrences, relevant: Flags, held_out: Flags
) -> Flags:
    """Train on the other texts, and classify those held out: a row a setting, a column a text."""
    signatures, triples = _counts(corpus, relevant, ~held_out)
    nodes = np.flatnonzero(held_out[corpus.text])
    column = (np.cumsum(held_out) - 1)[corpus.text[nodes]]
    size = int(held_out.sum())
    result = np.zeros((*map(len, grid), size), bool)
    r_slots = np.array(grid.r_slot)[:, None]
    for d, m_slot in enumerate(grid.m_slot):
        best_triple = np.full(len(corpus.text), 1.0 if method == "plain" else _UNRELIABLE)
        np.maximum.at(best_triple, corpus.node, triples.if_seen(m_slot)[corpus.triple])
        best_triple = best_triple[nodes]
        for (b, m), (e, open_nodes) in product(enumerate(grid.m), enumerate(grid.open_nodes)):
            reliability = signatures.if_seen(m)[corpus.signature[nodes]]
            if not open_nodes:
                reliability[corpus.is_open[nodes]] = _UNRELIABLE
            for a, r in enumerate(grid.r):
                passing = reliability >= r
                best = np.full(size, _UNRELIABLE)
                np.maximum.at(best, column[passing], best_triple[passing])
                result[a, b, :, d, e] = best >= r_slots
    return result.reshape(-1, size)


def fit(method: Method, thresholds: Thresholds, corpus: Occurrences, relevant: Flags) -> Model:
    """Return the model that some thresholds give on the whole corpus."""
    signatures, triples = _counts(corpus, relevant, np.ones(corpus.size, bool))

    usable = ~corpus.is_open | bool(thresholds.open_nodes)

    def reliable(
        counts: Counts, used: Integers, r: float | None, m: int | None
    ) -> dict[int, float]:
        if r is None:
            return {}
        reliability = counts.if_seen(m or 0).tolist()
        return {
            index: reliability[index]
            for index in np.unique(used).tolist()
            if reliability[index] >= r
        }

    kept_signatures = reliable(signatures, corpus.signature[usable], thresholds.r, thresholds.m)
    used_triples = corpus.triple[usable[corpus.node]]
    kept_triples = reliable(triples, used_triples, thresholds.r_slot, thresholds.m_slot)
    return Model(
        method,
        {corpus.signatures[index]: value for index, value in kept_signatures.items()},
        {corpus.triples[index]: value for index, value in kept_triples.items()},
        thresholds,
    )
