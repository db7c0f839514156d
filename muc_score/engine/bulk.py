"""Aligning long lists without weighing every pair.

Shared values put a ceiling on each pair's credit, and arrays work that out for all pairs at once.
Only the pairs that an assignment of the ceilings picks are weighed in full. Once each of those
reaches its ceiling, no other assignment can be better.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from muc_score import limits
from muc_score.engine.assignment import Assignment
from muc_score.engine.dense import Weights, assign_dense, assign_dense_in_order
from muc_score.engine.protocols import Referee
from muc_score.engine.weights import parts_of
from muc_score.limits import Limit
from muc_score.schema.node import Fill, Node

Ceilings = NDArray[np.int32]

_MOST_WEIGHT = 2**61


class Problem(NamedTuple):
    """``gain`` weighs one pair in full, or gives None if it may not align."""

    keys: Sequence[Node]
    responses: Sequence[Node]
    gain: Callable[[Node, Node], int | None]
    needs_credit: bool
    is_ordered: bool
    id_slots: Sequence[str] = ()


class _Column:
    """The distinct fills of one slot on one side, and the objects that have each."""

    def __init__(self) -> None:
        self.fills: list[Fill] = []
        self.index: dict[tuple[str, ...], int] = {}
        self.owners: list[int] = []
        self.fill_numbers: list[int] = []

    def add(self, owner: int, fill: Fill) -> None:
        number = self.index.setdefault(fill.values, len(self.fills))
        if number == len(self.fills):
            self.fills.append(fill)
        self.owners.append(owner)
        self.fill_numbers.append(number)


def best_pairs(problem: Problem, referee: Referee[Any]) -> tuple[Assignment, int]:
    """The best pairs, and their gain."""
    limits.PAIRS.check(len(problem.keys) * len(problem.responses))
    wanted, given = _columns(problem.keys), _columns(problem.responses)
    ceilings, is_allowed = _ceilings(problem, wanted, given, referee)
    scale = _Scale(problem, wanted, int(ceilings.max()), referee)
    weights = scale.weight(ceilings.astype(np.int64), 0, ceilings // 2) * is_allowed
    del ceilings, is_allowed
    solve = assign_dense_in_order if problem.is_ordered else assign_dense
    gains: dict[tuple[int, int], int] = {}

    def holds(row: int, column: int) -> bool:
        """Weigh a pair in full, and say whether it reaches its ceiling."""
        if (row, column) in gains or not weights[row, column]:
            return True
        gain = problem.gain(problem.keys[row], problem.responses[column])
        gains[row, column] = gain or 0
        ceiling = weights[row, column]
        weights[row, column] = 0 if gain is None else scale.weight(*parts_of(gain))
        return bool(weights[row, column] == ceiling)

    rivals = [1] * len(problem.keys)
    while True:
        pairs = solve(weights)
        fallen = {row for row, column in pairs if not holds(row, column)}
        if not fallen:
            return pairs, sum(gains[pair] for pair in pairs)
        # Ceilings that are too high come in crowds, so more are checked in each round.
        is_taken = np.zeros(len(problem.responses), bool)
        is_taken[[column for row, column in pairs if row not in fallen]] = True
        for row in sorted(fallen):
            rivals[row] *= 2
            for column in np.lexsort((-weights[row], is_taken))[: rivals[row]].tolist():
                holds(row, column)
        limits.WEIGHINGS.check(len(gains) * scale.fills_per_key)


class _Scale:
    """The order of preference, in as few bits as this problem needs."""

    def __init__(
        self, problem: Problem, wanted: dict[str, _Column], most: int, referee: Referee[Any]
    ) -> None:
        fills = sum(len(column.owners) for column in wanted.values())
        self.fills_per_key = max(1, fills // len(problem.keys))
        has_optional = any(
            node.optional or any(fill.optional for each in node.slots.values() for fill in each)
            for key in problem.keys
            for node in key.walk()
        )
        self._pairs = len(problem.keys) + 1
        self._pos = fills + 1 if has_optional else 1
        self._cor = 1 if all(slot in referee.plain_slots for slot in wanted) else fills + 1
        total = 2 * fills + most + 1
        if total * self._pairs * self._pos * self._cor > _MOST_WEIGHT:
            self._cor = 1
        Limit(_MOST_WEIGHT // (self._pairs * self._pos), "half credits in a list").check(total)

    def weight(self, credit: Any, pos: Any, cor: Any) -> Any:
        weight = ((credit * self._pairs + 1) * self._pos - pos) * self._cor
        return weight + cor if self._cor > 1 else weight


def _columns(nodes: Sequence[Node]) -> dict[str, _Column]:
    columns: dict[str, _Column] = defaultdict(_Column)
    for owner, top in enumerate(nodes):
        for node in top.walk() if top.children else (top,):
            for slot, fills in node.slots.items():
                for fill in fills:
                    columns[slot].add(owner, fill)
    return dict(columns)


def _ceilings(
    problem: Problem, wanted: dict[str, _Column], given: dict[str, _Column], referee: Referee[Any]
) -> tuple[Ceilings, NDArray[np.bool_]]:
    """The most half credits that each pair could earn, and whether it could align at all."""
    shape = len(problem.keys), len(problem.responses)
    ceilings, is_allowed = np.zeros(shape, np.int32), np.ones(shape, bool)
    for slot, column in wanted.items():
        owners, in_slot = _slot_ceilings(
            slot, column, given.get(slot, _Column()), shape[1], referee
        )
        ceilings[slice(None) if len(owners) == shape[0] else owners] += in_slot
        if slot in problem.id_slots:
            is_required = np.array(
                [not all(f.optional for f in problem.keys[row].slots[slot]) for row in owners]
            )
            is_allowed[owners[is_required]] &= in_slot[is_required] > 0
    if problem.needs_credit:
        bare = [
            [not (n.slots or n.children) for n in side]
            for side in (problem.keys, problem.responses)
        ]
        is_allowed &= (ceilings > 0) | np.logical_and.outer(bare[0], bare[1])
    return ceilings, is_allowed


def _slot_ceilings(
    slot: str, wanted: _Column, given: _Column, width: int, referee: Referee[Any]
) -> tuple[Weights, Any]:
    """The keys that fill a slot, and the sum of their fills' best grades in each response."""
    limits.PAIRS.check(len(wanted.owners) * width // 8)
    holders: list[list[int]] = [[] for _ in given.fills]
    for owner, number in zip(given.owners, given.fill_numbers, strict=True):
        holders[number].append(owner)
    best = np.zeros((len(wanted.fills), width), np.uint8)
    links = referee.links(slot, wanted.fills, given.fills) if given.fills else []
    # The better grade is written last.
    for rows, columns, grade in sorted(links, key=lambda link: link[2]):
        owners = [owner for column in columns for owner in holders[column]]
        if len(rows) == 1:
            best[rows[0], owners[0] if len(owners) == 1 else owners] = grade
        else:
            best[np.ix_(rows, owners)] = grade
    owners_in_key, starts = np.unique(wanted.owners, return_index=True)
    by_fill = best[wanted.fill_numbers]
    if len(starts) == len(wanted.owners):
        return owners_in_key, by_fill
    most = 2 * np.bincount(given.owners, minlength=width).astype(np.int32) if given.owners else 0
    return owners_in_key, np.minimum(np.add.reduceat(by_fill, starts, axis=0, dtype=np.int32), most)
