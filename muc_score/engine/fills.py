"""Aligning the fills of one slot. Any two may pair, if only as incorrect."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from muc_score.engine.assignment import assign, assign_in_order
from muc_score.engine.matches import FillMatch, Outcome
from muc_score.engine.protocols import Referee
from muc_score.engine.weights import GAIN, PAIR, POS, is_bulk
from muc_score.schema.node import NO_CHILDREN, Fill, Fills, Forms, Node
from muc_score.schema.verdict import DIFFERENT, EQUAL, Verdict

GradedPairs = list[tuple[int, int, Verdict]]

_OUTCOME_OF_GRADE = (Outcome.INCORRECT, Outcome.PARTIAL, Outcome.CORRECT)
_MISSING, _SPURIOUS, _OPTIONAL = Outcome.MISSING, Outcome.SPURIOUS, Outcome.OPTIONAL


class FillAligner:
    """Pairs the fills of two objects, slot by slot, by a referee's verdicts."""

    def __init__(self, referee: Referee[Any], ordered_slots: Collection[str]) -> None:
        self._ordered_slots = ordered_slots
        self._referee = referee
        self._verdict = referee.verdict

    def gain(self, key: Node, response: Node) -> int:
        """What pairing the objects' own fills adds, compared with leaving them alone."""
        gain, plain_slots = 0, self._referee.plain_slots
        for slot, wanted in key.slots.items():
            given = response.slots.get(slot)
            if not given:
                continue
            if len(wanted) == 1 == len(given):
                fill = wanted[0]
                if slot not in plain_slots or len(fill.forms) > 1 or fill.forms == given[0].forms:
                    gain += GAIN[self._verdict(slot, fill, given[0], key).grade]
                if fill.optional:
                    gain -= POS
                continue
            for row, _, verdict in self._pairs(slot, wanted, given, key):
                gain += GAIN[verdict.grade] - (POS if wanted[row].optional else 0)
        return gain

    def matches(self, key: Node, response: Node) -> list[FillMatch]:
        """What becomes of each of the objects' own fills."""
        matches = []
        for slot, wanted in key.slots.items():
            given = response.slots.get(slot, ())
            if len(wanted) == 1 == len(given):
                verdict = self._verdict(slot, wanted[0], given[0], key)
                outcome = _OUTCOME_OF_GRADE[verdict.grade]
                matches.append(FillMatch(slot, outcome, wanted[0], given[0], verdict))
            else:
                matches += self._several(slot, wanted, given, key)
        for slot, given in response.slots.items():
            if slot not in key.slots:
                matches += [FillMatch(slot, _SPURIOUS, None, fill) for fill in given]
        return matches

    def _several(self, slot: str, wanted: Fills, given: Fills, holder: Node) -> list[FillMatch]:
        if not given:
            return [_left_out(slot, fill) for fill in wanted]
        matches = []
        rows, columns = set(), set()
        for row, column, verdict in self._pairs(slot, wanted, given, holder):
            outcome = _OUTCOME_OF_GRADE[verdict.grade]
            matches.append(FillMatch(slot, outcome, wanted[row], given[column], verdict))
            rows.add(row)
            columns.add(column)
        matches += [_left_out(slot, fill) for row, fill in enumerate(wanted) if row not in rows]
        for column, fill in enumerate(given):
            if column not in columns:
                matches.append(FillMatch(slot, _SPURIOUS, None, fill))
        return matches

    def _pairs(self, slot: str, wanted: Fills, given: Fills, holder: Node) -> GradedPairs:
        is_ordered = slot in self._ordered_slots
        if slot in self._referee.plain_slots and not is_ordered and _are_simple(wanted, given):
            return _pairs_by_form(wanted, given)
        copies = self._referee.spare_copies(slot, wanted, given, holder)
        if is_bulk(wanted, given) and not copies:
            return self._pairs_in_bulk(slot, wanted, given, holder)
        verdicts = [[self._verdict(slot, key, fill, holder) for fill in given] for key in wanted]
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

    def _pairs_in_bulk(self, slot: str, wanted: Fills, given: Fills, holder: Node) -> GradedPairs:
        """Each fill stands as an object of its own."""
        from muc_score.engine.bulk import Problem, best_pairs

        def alone(fill: Fill) -> Node:
            return replace(holder, slots={slot: (fill,)}, children=NO_CHILDREN, optional=False)

        keys, responses = list(map(alone, wanted)), list(map(alone, given))
        problem = Problem(keys, responses, self.gain, False, slot in self._ordered_slots)
        return [
            (row, column, self._verdict(slot, wanted[row], given[column], holder))
            for row, column in best_pairs(problem, self._referee)[0]
        ]


def _are_simple(wanted: Fills, given: Fills) -> bool:
    for fill in wanted + given:  # noqa: SIM110 (a generator costs more than the test)
        if fill.optional or len(fill.forms) > 1:
            return False
    return True


def _pairs_by_form(wanted: Fills, given: Fills) -> GradedPairs:
    """Where only equal forms earn credit, looking them up finds the best pairs."""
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


def _left_out(slot: str, key: Fill) -> FillMatch:
    return FillMatch(slot, _OPTIONAL if key.optional else _MISSING, key, None)
