"""Assignment on large arrays of integers. ``assignment.py`` has the same for small lists."""

import numpy as np
from numpy.typing import NDArray

from muc_score.engine.assignment import Assignment, traced

Weights = NDArray[np.int64]

_FAR = np.iinfo(np.int64).max // 2


def assign_dense(weights: Weights) -> Assignment:
    """The pairs with the largest total weight. A pair of weight 0 is not allowed."""
    if weights.shape[0] > weights.shape[1]:
        return sorted((row, at) for at, row in assign_dense(np.ascontiguousarray(weights.T)))
    row_price = weights.max(axis=1)
    column_price = np.zeros(weights.shape[1], np.int64)
    row_of = np.full(weights.shape[1], -1)
    column_of = np.full(weights.shape[0], -1)
    # Most rows get a favourite. Those with most to gain choose first.
    disputed = []
    for row in np.argsort(-row_price, kind="stable")[: np.count_nonzero(row_price)]:
        is_free_favourite = (weights[row] == row_price[row]) & (row_of < 0)
        column = is_free_favourite.argmax()
        if is_free_favourite[column]:
            row_of[column], column_of[row] = row, column
        else:
            disputed.append(row)
    for row in disputed:
        _augment(weights, row, row_price, column_price, row_of, column_of)
    return [(row, at) for row, at in enumerate(column_of.tolist()) if at >= 0 and weights[row, at]]


def _augment(
    weights: Weights,
    start: int,
    row_price: Weights,
    column_price: Weights,
    row_of: Weights,
    column_of: Weights,
) -> None:
    """Seat one more row by a shortest path. Columns at one distance are settled together."""
    distance = row_price[start] + column_price - weights[start]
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
        nearest = nearest[: 8 + np.count_nonzero(is_settled)]
        is_settled[nearest] = True
        rows = row_of[nearest]
        lengths = row_price[rows, None] - weights[rows]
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


def assign_dense_in_order(weights: Weights) -> Assignment:
    """The same, among the assignments in which no two pairs cross."""
    best = np.zeros((weights.shape[0] + 1, weights.shape[1] + 1), np.int64)
    for row, line in enumerate(weights):
        best[row + 1, 1:] = np.maximum.accumulate(np.maximum(best[row, 1:], best[row, :-1] + line))
    return traced(best)
