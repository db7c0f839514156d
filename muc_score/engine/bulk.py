"""Aligning long lists without weighing every pair.

Shared values put a ceiling on each pair's credit, and arrays work that out a block at a time.
Only the pairs that an assignment of the ceilings picks are weighed in full. Once each of those
reaches its ceiling, no other assignment can be better.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from muc_score.core import limits
from muc_score.core.limits import Limit
from muc_score.core.nodes import Fill, Node
from muc_score.engine.assignment import Assignment
from muc_score.engine.dense import Integers, assign_dense, assign_dense_in_order
from muc_score.engine.protocols import Needs, Referee
from muc_score.engine.weights import parts_of

_MOST_WEIGHT = 2**61
# A table of up to so many pairs is kept, and a larger one is worked out again as it is needed.
_MOST_KEPT = 2**21


class Problem(NamedTuple):
    """Two lists to align. ``gain`` weighs one pair in full, or gives None if it may not align."""

    keys: Sequence[Node]
    responses: Sequence[Node]
    gain: Callable[[Node, Node], int | None]
    needs_credit: bool
    is_ordered: bool
    needs: Callable[[Node], Needs] = lambda key: ()


def best_pairs(problem: Problem, referee: Referee[Any]) -> tuple[Assignment, int]:
    """Return the best pairs, and their gain."""
    limit = limits.ORDERED_PAIRS if problem.is_ordered else limits.PAIRS
    limit.check(len(problem.keys) * len(problem.responses))
    weights = _Weights(problem, referee)
    gains: dict[tuple[int, int], int] = {}

    def holds(row: int, column: int, ceiling: int) -> bool:
        """Weigh a pair in full, and say whether it reaches its ceiling."""
        if (row, column) in gains or not ceiling:
            return True
        gain = problem.gain(problem.keys[row], problem.responses[column])
        gains[row, column] = gain or 0
        weight = 0 if gain is None else weights.of(*parts_of(gain))
        if weight != ceiling:
            weights.lower(row, column, weight)
        return weight == ceiling

    rivals = [1] * len(problem.keys)
    while True:
        if problem.is_ordered:
            table = weights.table()
            pairs = {pair: int(table[pair]) for pair in assign_dense_in_order(table)}
        else:
            pairs = assign_dense(weights)
        fallen = {row for (row, column), weight in pairs.items() if not holds(row, column, weight)}
        if not fallen:
            return list(pairs), sum(gains[pair] for pair in pairs)
        # Ceilings that are too high come in crowds, so more are checked in each round.
        is_taken = np.zeros(weights.width, bool)
        is_taken[[column for row, column in pairs if row not in fallen]] = True
        for row in sorted(fallen):
            rivals[row] *= 2
            line = weights.rows([row])[0]
            allowed = np.flatnonzero(line)
            for column in allowed[
                np.lexsort((-line[allowed], is_taken[allowed]))[: rivals[row]]
            ].tolist():
                holds(row, column, int(line[column]))
        limits.WEIGHINGS.check(len(gains) * weights.fills_per_key)


class _Column:
    """The distinct fills of one slot on one side, and the numbers of those that each object has."""

    def __init__(self) -> None:
        self.fills: list[Fill] = []
        self.owned: dict[int, list[int]] = {}
        self._numbers: dict[object, int] = {}

    def add(self, owner: int, fill: Fill) -> None:
        number = self._numbers.setdefault((fill.values, fill.forms), len(self.fills))
        if number == len(self.fills):
            self.fills.append(fill)
        self.owned.setdefault(owner, []).append(number)


def _columns(nodes: Sequence[Node]) -> dict[str, _Column]:
    columns: dict[str, _Column] = defaultdict(_Column)
    for owner, top in enumerate(nodes):
        for node in top.walk() if top.children else (top,):
            for slot, fills in node.slots.items():
                for fill in fills:
                    columns[slot].add(owner, fill)
    return dict(columns)


class _SlotCeilings:
    """The most half credits that one slot of each key could earn in each response."""

    def __init__(
        self, slot: str, wanted: _Column, given: _Column, referee: Referee[Any], width: int
    ) -> None:
        self._owned = wanted.owned
        self._most = np.zeros(width, np.int32)
        owners_by_fill: list[list[int]] = [[] for _ in given.fills]
        for owner, numbers in given.owned.items():
            for number in numbers:
                owners_by_fill[number].append(owner)
        self._most[list(given.owned)] = [2 * len(numbers) for numbers in given.owned.values()]
        self._links: list[list[tuple[Any, int]]] = [[] for _ in wanted.fills]
        # The better grade is written last.
        for rows, columns, grade in sorted(
            referee.links(slot, wanted.fills, given.fills), key=lambda link: link[2]
        ):
            owners = [owner for column in columns for owner in owners_by_fill[column]]
            link = owners[0] if len(owners) == 1 else np.array(owners), int(grade)
            for row in rows:
                self._links[row].append(link)

    def block(self, rows: list[int]) -> NDArray[Any]:
        """Return the ceilings of some rows against every column."""
        owned = [self._owned.get(row, ()) for row in rows]
        numbers = [number for row_slots in owned for number in row_slots or (-1,)]
        best = np.zeros((len(numbers), len(self._most)), np.uint8)
        first: dict[int, int] = {}
        for at, number in enumerate(numbers):
            if number in first:
                best[at] = best[first[number]]
            elif number >= 0:
                first[number] = at
                for owners, grade in self._links[number]:
                    best[at, owners] = grade
        if len(numbers) == len(rows):
            return best
        # Down the rows, numpy's reduceat is many times slower than this loop.
        sums, start = np.empty((len(rows), len(self._most)), np.int32), 0
        for at, row_slots in enumerate(owned):
            end = start + (len(row_slots) or 1)
            best[start:end].sum(axis=0, dtype=np.int32, out=sums[at])
            start = end
        return np.minimum(sums, self._most, out=sums)


class _Weights:
    """Each pair's ceiling in the order of preference, or its weight where that was found lower."""

    def __init__(self, problem: Problem, referee: Referee[Any]) -> None:
        keys, responses = problem.keys, problem.responses
        self._problem = problem
        self.width = len(responses) if problem.is_ordered else max(len(keys), len(responses))
        wanted, given = _columns(keys), _columns(responses)
        sizes = [
            sum(len(column.owned.get(row, ())) for column in wanted.values())
            for row in range(len(keys))
        ]
        limits.PAIRS.check(sum(sizes) * self.width // 16)
        self.fills_per_key = max(1, sum(sizes) // len(keys))
        self.block = max(1, _MOST_KEPT // (self.width * self.fills_per_key))
        self._slots = {
            slot: _SlotCeilings(slot, column, given[slot], referee, self.width)
            for slot, column in wanted.items()
            if slot in given
        }
        self._needs = list(map(problem.needs, keys))
        self._are_bare = [not (response.slots or response.children) for response in responses]
        self._level_type = np.min_scalar_type(2 * max(sizes) + 1)
        self._scale(sum(sizes), is_plain=all(slot in referee.plain_slots for slot in wanted))
        ceilings = np.arange(2 * max(sizes) + 1)
        self._by_level = np.concatenate([[0], self.of(ceilings, 0, ceilings // 2)])
        self._lowered: dict[int, dict[int, int]] = {}
        self._table: Integers | None = None
        if problem.is_ordered or len(keys) * self.width <= _MOST_KEPT:
            self._table = np.concatenate(list(map(self.rows, self._blocks(range(len(keys))))))
        self._maxima, self._favourites = np.zeros((2, len(keys)), np.int64)
        self._stale = set(range(len(keys)))

    def _scale(self, fills: int, *, is_plain: bool) -> None:
        """Choose the weights of credit, POS and COR, so that they take as few bits as they can."""
        has_optional = any(
            node.optional or any(fill.optional for fills in node.slots.values() for fill in fills)
            for key in self._problem.keys
            for node in key.walk()
        )
        self._pairs = len(self._problem.keys) + 1
        self._pos = fills + 1 if has_optional else 1
        self._cor = 1 if is_plain else fills + 1
        total = 4 * fills + 1
        if total * self._pairs * self._pos * self._cor > _MOST_WEIGHT:
            self._cor = 1
        Limit(_MOST_WEIGHT // (self._pairs * self._pos), "half credits in a list").check(total)

    def of(self, credit: Any, pos: Any, cor: Any) -> Any:
        weight = ((credit * self._pairs + 1) * self._pos - pos) * self._cor
        return weight + cor if self._cor > 1 else weight

    def lower(self, row: int, column: int, weight: int) -> None:
        self._stale.add(row)
        if self._table is None:
            self._lowered.setdefault(row, {})[column] = weight
        else:
            self._table[row, column] = weight

    def table(self) -> Integers:
        assert self._table is not None
        return self._table

    def rows(self, rows: list[int]) -> Integers:
        if self._table is not None:
            return self._table[rows]
        weights: Integers = self._by_level.take(self._levels(rows))
        for at, row in enumerate(rows):
            if lowered := self._lowered.get(row):
                weights[at, list(lowered)] = list(lowered.values())
        return weights

    def favourites(self) -> tuple[Integers, Integers]:
        """Return each row's largest weight, and the first column that has it."""
        is_fresh = self._table is None and not self._lowered
        for rows in self._blocks(sorted(self._stale)):
            # Levels are in the order of their weights, and far smaller.
            block = self._levels(rows) if is_fresh else self.rows(rows)
            self._favourites[rows] = columns = block.argmax(axis=1)
            best = block[np.arange(len(rows)), columns]
            self._maxima[rows] = self._by_level[best] if is_fresh else best
        self._stale.clear()
        return self._maxima, self._favourites

    def _blocks(self, rows: Sequence[int]) -> list[list[int]]:
        return [list(rows[start : start + self.block]) for start in range(0, len(rows), self.block)]

    def _levels(self, rows: list[int]) -> NDArray[Any]:
        """Return, for each pair, 0 if it may not align and otherwise one more than its ceiling."""
        shape, problem = (len(rows), self.width), self._problem
        ceilings = np.zeros(shape, self._level_type)
        evidence = {
            slots: np.zeros(shape, bool)
            for slots in {need for row in rows for need in self._needs[row]}
        }
        for slot, column in self._slots.items():
            in_slot = column.block(rows)
            np.add(ceilings, in_slot, out=ceilings, casting="unsafe")
            for slots, found in evidence.items():
                if slot in slots:
                    found |= in_slot > 0
        is_allowed = ceilings > 0 if problem.needs_credit else np.ones(shape, bool)
        for at, row in enumerate(rows):
            if problem.needs_credit and not (problem.keys[row].slots or problem.keys[row].children):
                is_allowed[at, : len(self._are_bare)] = self._are_bare
            for slots in self._needs[row]:
                is_allowed[at] &= evidence[slots][at]
        is_allowed[:, len(problem.responses) :] = False
        ceilings += 1
        ceilings *= is_allowed
        return ceilings
