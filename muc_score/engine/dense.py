"""Assignment on large arrays of integers. ``assignment.py`` has the same for small lists."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from muc_score.engine.assignment import Assignment, traced

Integers = NDArray[np.int64]

_FAR = np.iinfo(np.int64).max // 2


class Weights(Protocol):
    """A table that may be too large to hold, and is no higher than it is wide.

    A pair of weight 0 is not allowed. ``block`` is how many rows may be asked for at once.
    """

    width: int
    block: int

    def rows(self, rows: list[int]) -> Integers: ...

    def favourites(self) -> tuple[Integers, Integers]:
        """Return each row's largest weight, and the first column that has it."""


def assign_dense(weights: Weights) -> dict[tuple[int, int], int]:
    """Return the pairs with the largest total weight, and the weight of each."""
    maxima, favourites = weights.favourites()
    row_price, column_price = maxima.copy(), np.zeros(weights.width, np.int64)
    row_of, column_of = np.full(weights.width, -1), np.full(len(maxima), -1)
    # Most rows get a favourite. Those with most to gain choose first.
    disputed = []
    for row in np.argsort(-maxima, kind="stable")[: np.count_nonzero(maxima)].tolist():
        column = favourites[row]
        if row_of[column] >= 0:
            is_free_favourite = (weights.rows([row])[0] == maxima[row]) & (row_of < 0)
            column = is_free_favourite.argmax()
            if not is_free_favourite[column]:
                disputed.append(row)
                continue
        row_of[column], column_of[row] = row, column
    for row in disputed:
        _augment(weights, row, row_price, column_price, row_of, column_of)
    # The prices of a row and its column add up to the weight of their pair.
    totals = (row_price + column_price[column_of]).tolist()
    return {
        (row, at): totals[row]
        for row, at in enumerate(column_of.tolist())
        if at >= 0 and totals[row]
    }


def _augment(
    weights: Weights,
    start: int,
    row_price: Integers,
    column_price: Integers,
    row_of: Integers,
    column_of: Integers,
) -> None:
    """Assign one more row by a shortest path. Columns at one distance are settled together."""
    distance = row_price[start] + column_price - weights.rows([start])[0]
    reached_from = np.full(len(row_of), start)
    is_settled = np.zeros(len(row_of), bool)
    while True:
        open_distance = np.where(is_settled, _FAR, distance)
        reach = open_distance.min()
        nearest = np.flatnonzero(open_distance == reach)
        free = nearest[row_of[nearest] < 0]
        if len(free):
            break
        # A way out is often found early, so a crowd of equals is taken a few at a time.
        nearest = nearest[: min(8 + np.count_nonzero(is_settled), weights.block)]
        is_settled[nearest] = True
        rows = row_of[nearest]
        lengths = row_price[rows, None] - weights.rows(rows.tolist())
        shortest = lengths.min(axis=0) + column_price + reach
        nearer = np.flatnonzero((shortest < distance) & ~is_settled)
        distance[nearer] = shortest[nearer]
        reached_from[nearer] = rows[lengths[:, nearer].argmin(axis=0)]

    slack = reach - distance[is_settled]
    row_price[start] -= reach
    row_price[row_of[is_settled]] -= slack
    column_price[is_settled] += slack
    column = free[0]
    while column >= 0:
        row = row_of[column] = reached_from[column]
        column_of[row], column = column, column_of[row]


def assign_dense_in_order(weights: Integers) -> Assignment:
    """Return the best pairs among the assignments in which no two cross."""
    best = np.zeros((weights.shape[0] + 1, weights.shape[1] + 1), np.int64)
    for row, line in enumerate(weights):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + line))
    return traced(best)
