"""Aligning the fills of one slot. Any two may pair, if only as incorrect.

``FillAligner.matches`` is the reference: it says what becomes of every fill, and explanations are
read from it. Scoring needs only totals, and needs them for millions of slots, so there are three
fast paths that make no record of any pair:

- ``gain`` gives the weight of the pairs, by which objects are aligned;
- ``count`` gives their counts, which the tables add up;
- ``lose_nothing`` says whether every fill is right, for the table of whole objects.

``tests/engine/test_fast_paths.py`` holds each of the three to the reference.
"""

from collections.abc import Collection, Iterable
from enum import IntEnum
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from muc_score.core.errors import at
from muc_score.core.forms import Forms
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import NO_CHILDREN, Fill, Fills, Node
from muc_score.core.verdicts import DIFFERENT, EQUAL, Grade, Verdict
from muc_score.engine.assignment import assign, assign_in_order
from muc_score.engine.protocols import Referee
from muc_score.engine.tables import Cell, CellsByRow, slot_cell
from muc_score.engine.tally import Tally
from muc_score.engine.weights import GAIN, PAIR, POS, is_bulk

GradedPairs = list[tuple[int, int, Verdict]]


class Outcome(IntEnum):
    """What became of a fill. The first three are the grades of a pair."""

    INCORRECT = 0
    PARTIAL = 1
    CORRECT = 2
    MISSING = 3
    SPURIOUS = 4
    OPTIONAL = 5


class FillMatch(Struct, gc=False):
    """A pair of fills and its verdict, or a fill that was left alone."""

    slot: str
    outcome: Outcome
    key: Fill | None
    response: Fill | None
    verdict: Verdict | None = None

    @property
    def is_loss(self) -> bool:
        return self.outcome is not Outcome.CORRECT and self.outcome is not Outcome.OPTIONAL


def alone(slot: str, fill: Fill, *, is_key: bool, counts: bool = True) -> FillMatch:
    if not is_key:
        return FillMatch(slot, Outcome.SPURIOUS, None, fill)
    is_required = counts and not fill.optional
    return FillMatch(slot, Outcome.MISSING if is_required else Outcome.OPTIONAL, fill, None)


def tally_fills(fills: Iterable[FillMatch]) -> Tally:
    """Return how many of some fills are correct, partial, incorrect, spurious and missing."""
    counts = [0] * len(Outcome)
    for fill in fills:
        counts[fill.outcome] += 1
    inc, par, cor, mis, spu, _ = counts
    return Tally(cor, par, inc, spu, mis)


_OUTCOME_OF_GRADE = (Outcome.INCORRECT, Outcome.PARTIAL, Outcome.CORRECT)
_CORRECT = GAIN[Grade.CORRECT]
_EQUAL = CellsByRow(lambda slot: slot_cell(slot, 1, 1, 0, 0, 0, 0, 0, 0))


class FillAligner:
    """Pairs the fills of two objects, slot by slot, by a referee's verdicts."""

    def __init__(self, referee: Referee[Any], ordered_slots: Collection[str]) -> None:
        self._ordered_slots = ordered_slots
        self._referee = referee
        self._verdict = referee.verdict
        self._trusts_identity = referee.shares_fills

    def gain(self, key: Node, response: Node) -> int:
        """Return what pairing the objects' own fills adds, compared with leaving them alone."""
        gain, plain_slots, others = 0, self._referee.plain_slots, response.slots
        for slot, wanted in key.slots.items():
            given = others.get(slot)
            if given is wanted and self._trusts_identity and len(wanted) == 1:
                gain += _CORRECT
                continue
            if not given:
                continue
            if len(wanted) == 1 == len(given):
                fill = wanted[0]
                if fill.forms == given[0].forms or slot not in plain_slots or len(fill.forms) > 1:
                    gain += GAIN[self._verdict(slot, fill, given[0], key).grade]
                if fill.optional:
                    gain -= POS
                continue
            for row, _, verdict in self._pairs(slot, wanted, given, key):
                gain += GAIN[verdict.grade] - (POS if wanted[row].optional else 0)
        return gain

    def count(self, key: Node, response: Node, cells: list[Cell]) -> None:
        """Add a cell for each of the objects' own slots."""
        others, unmet = response.slots, len(response.slots)
        for slot, wanted in key.slots.items():
            given = others.get(slot, ())
            unmet -= given != ()
            if len(wanted) == 1 == len(given):
                if wanted is given and self._trusts_identity:
                    cells.append(_EQUAL[slot])
                else:
                    verdict = self._verdict(slot, wanted[0], given[0], key)
                    cells.append(_pair_cell(slot, len(wanted[0].forms), verdict))
            elif cell := self._cell(slot, wanted, given, key):
                cells.append(cell)
        if unmet:
            spurious = (slot for slot in others if slot not in key.slots)
            cells += [slot_cell(slot, 0, 0, 0, 0, len(others[slot])) for slot in spurious]

    def lose_nothing(self, key: Node, response: Node) -> bool:
        """Whether all of the objects' own fills are correct, or free to leave out."""
        others = response.slots
        for slot, wanted in key.slots.items():
            given = others.get(slot, ())
            if wanted is given:
                continue
            if len(wanted) == 1 == len(given):
                if self._verdict(slot, wanted[0], given[0], key).grade is not Grade.CORRECT:
                    return False
                continue
            cell = self._cell(slot, wanted, given, key)
            if cell and not cell.credit == cell.pos == cell.act:
                return False
        return others.keys() <= key.slots.keys()

    def _cell(self, slot: str, wanted: Fills, given: Fills, key_node: Node) -> Cell | None:
        """Return the counts of one slot. Where forms are looked up, that needs no pairs."""
        if not given and len(wanted) == 1:
            return (
                None if wanted[0].optional else slot_cell(slot, len(wanted[0].forms), 0, 0, 0, 0, 1)
            )
        if not self._goes_by_form(slot, wanted, given):
            return _cell(slot, wanted, given, self._pairs(slot, wanted, given, key_node))
        left: dict[Forms, int] = {}
        for fill in given:
            left[fill.forms] = left.get(fill.forms, 0) + 1
        cor = 0
        for fill in wanted:
            if left.get(fill.forms):
                left[fill.forms] -= 1
                cor += 1
        pos, act = len(wanted), len(given)
        paired = pos if pos < act else act
        return slot_cell(slot, pos, cor, 0, paired - cor, act - paired, pos - paired, 0, 0)

    def _goes_by_form(self, slot: str, wanted: Fills, given: Fills) -> bool:
        if slot not in self._referee.plain_slots or slot in self._ordered_slots:
            return False
        for fill in wanted + given:  # noqa: SIM110 (a generator costs more than the test)
            if fill.optional or len(fill.forms) > 1:
                return False
        return True

    def matches(self, key: Node, response: Node) -> list[FillMatch]:
        """Return what becomes of each of the objects' own fills."""
        matches = []
        for slot, wanted in key.slots.items():
            given = response.slots.get(slot, ())
            if len(wanted) == 1 == len(given):
                verdict = self._verdict(slot, wanted[0], given[0], key)
                outcome = _OUTCOME_OF_GRADE[verdict.grade]
                matches.append(FillMatch(slot, outcome, wanted[0], given[0], verdict))
                continue
            pairs = self._pairs(slot, wanted, given, key)
            for row, column, verdict in pairs:
                outcome = _OUTCOME_OF_GRADE[verdict.grade]
                matches.append(FillMatch(slot, outcome, wanted[row], given[column], verdict))
            matches += _unpaired(slot, wanted, given, pairs)
        for slot, given in response.slots.items():
            if slot not in key.slots:
                matches += [alone(slot, fill, is_key=False) for fill in given]
        return matches

    def _pairs(self, slot: str, wanted: Fills, given: Fills, key_node: Node) -> GradedPairs:
        """Return the best pairs of one slot's fills, each with its verdict."""
        if not wanted or not given:
            return []
        is_ordered = slot in self._ordered_slots
        if self._goes_by_form(slot, wanted, given):
            return _pairs_by_form(wanted, given)
        copies = self._referee.spare_copies(slot, wanted, given, key_node)
        if is_bulk(wanted, given) and not copies:
            return self._pairs_in_bulk(slot, wanted, given, key_node)
        verdicts = [[self._verdict(slot, key, fill, key_node) for fill in given] for key in wanted]
        weights = []
        for key, line in zip(wanted, verdicts, strict=True):
            base = PAIR - (POS if key.optional else 0)
            weights.append([base + GAIN[verdict.grade] for verdict in line])
        origins = list(range(len(given)))
        for column, covered in copies:
            origins.append(column)
            for row, line_weights in enumerate(weights):
                # A copy is only worth using for its credit, and after the fill itself.
                spare = line_weights[column] - 2 * PAIR
                line_weights.append(max(spare, 0) if row in covered else 0)
        return [
            (row, origins[column], verdicts[row][origins[column]])
            for row, column in (assign_in_order if is_ordered else assign)(weights)
        ]

    def _pairs_in_bulk(self, slot: str, wanted: Fills, given: Fills, key_node: Node) -> GradedPairs:
        """Return the best pairs of two long lists, by treating each fill as an object of its
        own.
        """
        from muc_score.engine.bulk import Problem, best_pairs

        def as_object(fill: Fill) -> Node:
            return replace(key_node, slots={slot: (fill,)}, children=NO_CHILDREN, optional=False)

        keys, responses = list(map(as_object, wanted)), list(map(as_object, given))
        problem = Problem(keys, responses, self.gain, False, slot in self._ordered_slots)
        with at(about=slot):
            pairs, _ = best_pairs(problem, self._referee)
        return [
            (row, column, self._verdict(slot, wanted[row], given[column], key_node))
            for row, column in pairs
        ]


def _pairs_by_form(wanted: Fills, given: Fills) -> GradedPairs:
    """Return the best pairs by looking forms up, for a slot where only equal forms earn credit."""
    waiting: dict[Forms, list[int]] = {}
    for column in reversed(range(len(given))):
        waiting.setdefault(given[column].forms, []).append(column)
    pairs, unmatched = [], []
    for row, fill in enumerate(wanted):
        if columns := waiting.get(fill.forms):
            pairs.append((row, columns.pop(), EQUAL))
        else:
            unmatched.append(row)
    if unmatched:
        spare = sorted(column for columns in waiting.values() for column in columns)
        pairs += [(row, column, DIFFERENT) for row, column in zip(unmatched, spare, strict=False)]
    return pairs


def _unpaired(slot: str, wanted: Fills, given: Fills, pairs: GradedPairs) -> list[FillMatch]:
    """Return a match for each fill that is in none of the pairs."""
    rows, columns = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    missed = [
        alone(slot, key_fill, is_key=True) for row, key_fill in enumerate(wanted) if row not in rows
    ]
    extra = [
        alone(slot, response_fill, is_key=False)
        for column, response_fill in enumerate(given)
        if column not in columns
    ]
    return missed + extra


@lru_cache(CACHE_SIZE)
def _pair_cell(slot: str, key_alternatives: int, verdict: Verdict) -> Cell:
    cor, par, inc = (int(verdict.grade == grade) for grade in reversed(Grade))
    judged = cor * verdict.judged, par * verdict.judged
    return slot_cell(slot, key_alternatives, cor, par, inc, 0, 0, *judged)


def _cell(slot: str, wanted: Fills, given: Fills, pairs: GradedPairs) -> Cell | None:
    """Return the counts of one slot from its pairs, or None if it has nothing that counts."""
    grades, judged = [0, 0, 0], [0, 0, 0]
    required = [len(fill.forms) for fill in wanted if not fill.optional]
    pos, alternatives = len(required), sum(required)
    for row, _, verdict in pairs:
        grades[verdict.grade] += 1
        judged[verdict.grade] += verdict.judged
        if wanted[row].optional:
            pos, alternatives = pos + 1, alternatives + len(wanted[row].forms)
    if not pos and not given:
        return None
    (inc, par, cor), (_, ipa, icr) = grades, judged
    # A ruling may spread one fill of the response over several of the key.
    spu = len(given) - len({pair[1] for pair in pairs})
    return slot_cell(slot, alternatives, cor, par, inc, spu, pos - len(pairs), icr, ipa)
