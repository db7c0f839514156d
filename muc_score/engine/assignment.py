"""Optimal one-to-one assignment, in exact integers so that weights can encode tie rules."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import Any, TypeVar

Assignment = list[tuple[int, int]]
Item = TypeVar("Item")


def assign(weights: Sequence[Sequence[int]]) -> Assignment:
    """Return the (row, column) pairs with the largest total weight, in row order.

    Weights must not be negative. A pair of weight 0 is not allowed.
    """
    if not weights or not weights[0]:
        return []
    if len(weights) == 1:
        best = max(weights[0])
        return [(0, weights[0].index(best))] if best else []
    if len(weights) > len(weights[0]):
        return sorted((row, column) for column, row in assign(list(zip(*weights, strict=True))))
    favourites = [
        (row, line.index(best)) for row, line in enumerate(weights) if (best := max(line))
    ]
    if len({column for _, column in favourites}) == len(favourites):
        return favourites
    pairs = enumerate(_hungarian(weights))
    return [(row, column) for row, column in pairs if weights[row][column]]


def assign_in_order(weights: Sequence[Sequence[int]]) -> Assignment:
    """Return the pairs with the largest total weight of which no two cross."""
    best = [[0] * (len(weights[0]) + 1)]
    for line in weights:
        above, totals = best[-1], [0]
        for column, weight in enumerate(line):
            totals.append(max(totals[column], above[column + 1], above[column] + weight))
        best.append(totals)
    return traced(best)


def extend_pairs(
    row_of: dict[Item, Item],
    waiting: Iterable[Item],
    candidates: Callable[[Item], Iterable[Item]],
    fits: Callable[[Item, Item], bool],
) -> None:
    """Give each waiting row a column that fits, if others can move to make room. No weights."""
    column_of = {row: column for column, row in row_of.items()}
    # A search that fails changes nothing, so the next needn't go where it went.
    reached_from: dict[Item, Item] = {}

    def free_column(start: Item) -> Item | None:
        rows = [start]
        for row in rows:
            for column in candidates(row):
                if column not in reached_from and fits(row, column):
                    reached_from[column] = row
                    if column not in row_of:
                        return column
                    rows.append(row_of[column])
        return None

    for start in waiting:
        if (column := free_column(start)) is not None:
            while column is not None:
                row_of[column] = row = reached_from[column]
                column_of[row], column = column, column_of.get(row)
            reached_from.clear()


def traced(best: Any) -> Assignment:
    """Return the pairs behind a table of the best totals for each two prefixes."""
    pairs = []
    row, column = len(best) - 1, len(best[0]) - 1
    while row and column:
        if best[row][column] == best[row - 1][column]:
            row -= 1
        elif best[row][column] == best[row][column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            pairs.append((row, column))
    return pairs[::-1]


def best_total(weights: Sequence[Sequence[int]]) -> int:
    """Return the total weight of the best assignment."""
    if len(weights) == 1:
        return max(weights[0], default=0)
    return sum([weights[row][column] for row, column in assign(weights)])


def _hungarian(weights: Sequence[Sequence[int]]) -> list[int]:
    """Return the column of each row, found by shortest augmenting paths. Needs rows <= columns."""
    width = len(weights[0])
    column_of = [-1] * len(weights)
    row_of = [-1] * width
    row_price: list[float] = [0] * len(weights)
    column_price: list[float] = [0] * width
    for start in range(len(weights)):
        distance = [inf] * width
        reached_from = [start] * width
        unsettled = list(range(width))
        settled = []
        row, nearest = start, 0
        reach: float = 0
        while row >= 0:
            line, offset = weights[row], reach + row_price[row]
            reach = inf
            for column in unsettled:
                length = offset + column_price[column] - line[column]
                if length < distance[column]:
                    distance[column], reached_from[column] = length, row
                else:
                    length = distance[column]
                # Among equals a free column ends the search, which keeps ties cheap.
                if length < reach or (length == reach and row_of[column] < 0 <= row_of[nearest]):
                    reach, nearest = length, column
            unsettled.remove(nearest)
            settled.append(nearest)
            row = row_of[nearest]

        row_price[start] -= reach
        for column in settled[:-1]:
            row_price[row_of[column]] -= reach - distance[column]
            column_price[column] += reach - distance[column]
        while nearest >= 0:
            row = row_of[nearest] = reached_from[nearest]
            column_of[row], nearest = nearest, column_of[row]
    return column_of
