"""Aligning two trees of objects: one to one at every depth, for the most credit."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from muc_score.core import limits
from muc_score.core.errors import InputError
from muc_score.core.nodes import Node
from muc_score.core.types import Arrangement, Schema
from muc_score.engine.assignment import Assignment, assign, assign_in_order
from muc_score.engine.fills import FillAligner
from muc_score.engine.matches import Match, missing, spurious
from muc_score.engine.protocols import Gate, Referee
from muc_score.engine.weights import LEAST_CREDIT, PAIR, POS, has_credit, is_bulk, parts_of

Nodes = Sequence[Node]
_Gains = dict[tuple[int, int], int]

_SINGLE = Arrangement.SINGLE
_LIST, _ORDERED, _MAP = Arrangement.LIST, Arrangement.ORDERED, Arrangement.MAP
# What arrays cost to set up, and how many pairs they get through in one step.
_BULK_STEPS, _PAIRS_PER_STEP = 3000, 64


class _Found(dict[tuple[int, int], Assignment]):
    """The pairs found while parents were weighed, by the identities of their lists of children.

    Lists inside lists multiply, so the steps that it took to find them are counted too.
    """

    steps = 0

    def charge(self, steps: int) -> None:
        self.steps += steps
        limits.STEPS.check(self.steps)


class Aligner:
    """Finds the best alignment that a gate allows.

    The worth of pairing two objects includes the best alignment of all that is inside them, so
    weighing works from the leaves up. The matches are then built from the root down.
    """

    def __init__(
        self, schema: Schema, gate: Gate[Any], referee: Referee[Any], is_presorted: bool = False
    ) -> None:
        """Make an aligner. Content decides ties, unless the nodes are already sorted by it."""
        self.schema = schema
        self.gate = gate
        self.referee = referee
        self.fills = FillAligner(referee, schema.ordered_slots)
        self._is_presorted = is_presorted

    def match(self, key: Node, response: Node) -> Match:
        """Pair two objects, and align all that is inside them."""
        return self._match(key, response, _Found())

    def align(self, keys: Nodes, responses: Nodes) -> list[Match]:
        """Align objects of one type by their content, whatever their arrangement."""
        found = _Found()
        pairs = self._pairs(_LIST, keys, responses, found) if keys and responses else []
        return self._matches(keys, responses, pairs, found)

    def refusal(self, key: Node, response: Node) -> str | None:
        """Return why two objects may not align, or None if they may."""
        arrangement = self.schema.types[key.type].arrangement
        if arrangement is _MAP and key.entry_form != response.entry_form:
            return "their keys differ"
        if arrangement is not _MAP and (reason := self.gate.refusal(key, response)):
            return reason
        if self._needs_credit(arrangement) and not has_credit(self._gain(key, response, _Found())):
            return "they have no value in common"
        return None

    def likeness(self, key: Node, response: Node) -> int:
        """Return what aligning two objects would be worth, whether or not they may."""
        return self._gain(key, response, _Found())

    def loses_nothing(self, key: Node, response: Node) -> bool:
        """Whether two objects of a type match in every fill, at any depth."""
        if not self.fills.lose_nothing(key, response):
            return False
        if (
            self.schema.types[key.type].arrangement is _MAP
            and key.entry_form != response.entry_form
        ):
            return False
        if not key.children and not response.children:
            return True
        act = sum([len(fills) for node in response.walk() for fills in node.slots.values()])
        required = key.required_fills()
        if required > act:
            return False
        half_credits, optional, _ = parts_of(self.likeness(key, response))
        return half_credits == 2 * act and act == optional + (0 if key.optional else required)

    def _match(self, key: Node, response: Node, found: _Found) -> Match:
        """Return the match of two objects, with all that is inside them aligned."""
        if not key.children and not response.children:
            return Match(key.type, key, response, True, (), self.fills)
        children: list[Match] = []
        for kind, keys in key.children.items():
            responses = response.children.get(kind, ())
            arrangement = self.schema.types[kind].arrangement
            if arrangement is _SINGLE and len(keys) == 1 == len(responses):
                children.append(self._match(keys[0], responses[0], found))
                continue
            pairs = found.get((id(keys), id(responses))) if keys and responses else []
            if pairs is None:
                pairs = self._pairs(arrangement, keys, responses, found)
            children += self._matches(keys, responses, pairs, found)
        for kind, responses in response.children.items():
            if kind not in key.children:
                children += map(spurious, responses)
        return Match(key.type, key, response, True, children, self.fills)

    def _pairs(
        self, arrangement: Arrangement, keys: Nodes, responses: Nodes, found: _Found
    ) -> Assignment:
        try:
            return self._best(arrangement, keys, responses, found, False)[0]
        except InputError as error:
            raise error.placed(about=keys[0].type) from None

    def _matches(
        self, keys: Nodes, responses: Nodes, pairs: Assignment, found: _Found
    ) -> list[Match]:
        """Return the matches of two lists: one for each pair, and one for each object left
        alone.
        """
        partners = dict(pairs)
        matches = []
        for row, key in enumerate(keys):
            if row in partners:
                matches.append(self._match(key, responses[partners[row]], found))
            else:
                matches.append(missing(key))
        if len(pairs) < len(responses):
            taken = set(partners.values())
            matches += [
                spurious(response) for at, response in enumerate(responses) if at not in taken
            ]
        return matches

    def _gain(self, key: Node, response: Node, found: _Found) -> int:
        """Return what aligning two objects adds, compared with leaving both alone."""
        gain = self.fills.gain(key, response)
        if key.optional:
            gain -= POS * key.required_fills()
        for kind, keys in key.children.items():
            if responses := response.children.get(kind):
                arrangement = self.schema.types[kind].arrangement
                pairs, inner = self._best(arrangement, keys, responses, found, True)
                found[id(keys), id(responses)] = pairs
                gain += inner
        return gain

    def _best(
        self,
        arrangement: Arrangement,
        keys: Nodes,
        responses: Nodes,
        found: _Found,
        with_gain: bool,
    ) -> tuple[Assignment, int]:
        """Return the best pairs of two lists and, if it is asked for, their gain."""
        needs_credit = self._needs_credit(arrangement)
        if arrangement is _MAP:
            allowed = _same_entries(keys, responses)
        elif arrangement is _SINGLE and len(keys) == 1:
            allowed = [(0, column) for column in range(len(responses))]
        elif is_bulk(keys, responses):
            return self._best_in_bulk(arrangement, keys, responses, found)
        else:
            allowed = self.gate.admitted(keys, responses)
        # Any pair beats no pair, so pairs that don't compete need no weights.
        if not (needs_credit or with_gain or _compete(allowed)):
            return allowed, 0
        found.charge(len(allowed) * _steps(keys[0]) + 10)
        gains = {}
        for pair in allowed:
            key, response = keys[pair[0]], responses[pair[1]]
            is_plain = not (key.children or key.optional)
            gain = self.fills.gain(key, response) if is_plain else self._gain(key, response, found)
            if gain > LEAST_CREDIT or not needs_credit or _are_bare(key, response):
                gains[pair] = gain
        pairs = list(gains)
        if arrangement is _ORDERED:
            pairs = assign_in_order(_weights(gains, range(len(keys)), range(len(responses))))
        elif _compete(pairs):
            pairs = _undisputed(gains) or self._assigned(gains, keys, responses)
        return pairs, sum([gains[pair] for pair in pairs]) if with_gain else 0

    def _assigned(self, gains: _Gains, keys: Nodes, responses: Nodes) -> Assignment:
        rows, columns = self._in_order(keys), self._in_order(responses)
        return [(rows[row], columns[at]) for row, at in assign(_weights(gains, rows, columns))]

    def _best_in_bulk(
        self, arrangement: Arrangement, keys: Nodes, responses: Nodes, found: _Found
    ) -> tuple[Assignment, int]:
        """Return what ``_best`` does, for lists too long to weigh every pair."""
        from muc_score.engine.bulk import Problem, best_pairs

        is_ordered, needs_credit = arrangement is _ORDERED, self._needs_credit(arrangement)
        rows = range(len(keys)) if is_ordered else self._in_order(keys)
        columns = range(len(responses)) if is_ordered else self._in_order(responses)
        found.charge(_BULK_STEPS + len(keys) * len(responses) // _PAIRS_PER_STEP)
        problem = Problem(
            [keys[row] for row in rows],
            [responses[column] for column in columns],
            partial(self._gain_if_allowed, needs_credit, found),
            needs_credit,
            is_ordered,
            self.gate.needs,
        )
        pairs, gain = best_pairs(problem, self.referee)
        return [(rows[row], columns[column]) for row, column in pairs], gain

    def _gain_if_allowed(
        self, needs_credit: bool, found: _Found, key: Node, response: Node
    ) -> int | None:
        found.charge(_steps(key) + 4)
        if not self.gate.admitted([key], [response]):
            return None
        gain = self._gain(key, response, found)
        return gain if not needs_credit or has_credit(gain) or _are_bare(key, response) else None

    def _needs_credit(self, arrangement: Arrangement) -> bool:
        return self.gate.needs_credit and (arrangement is _LIST or arrangement is _ORDERED)

    def _in_order(self, nodes: Nodes) -> Sequence[int]:
        positions = range(len(nodes))
        if self._is_presorted or len(nodes) == 1:
            return positions
        return sorted(positions, key=lambda position: nodes[position].content(self.schema))


def _steps(key: Node) -> int:
    """Return about how much work it takes to weigh one pair, without what is inside it."""
    return len(key.slots) + 2


def _same_entries(keys: Nodes, responses: Nodes) -> Assignment:
    named: dict[str, list[int]] = {}
    for column, response in enumerate(responses):
        named.setdefault(response.entry_form, []).append(column)
    return [
        (row, column) for row, key in enumerate(keys) for column in named.get(key.entry_form, ())
    ]


def _weights(gains: _Gains, rows: Sequence[int], columns: Sequence[int]) -> list[list[int]]:
    return [[gains.get((row, column), -PAIR) + PAIR for column in columns] for row in rows]


def _undisputed(gains: _Gains) -> Assignment | None:
    """Return each gold object's favourite partner, or None if any favourite is tied or shared."""
    best: dict[int, tuple[int, int | None]] = {}
    for (row, column), gain in gains.items():
        if row not in best or gain > best[row][0]:
            best[row] = gain, column
        elif gain == best[row][0]:
            best[row] = gain, None
    pairs = [(row, column) for row, (_, column) in best.items() if column is not None]
    return pairs if len({column for _, column in pairs}) == len(best) else None


def _compete(pairs: Assignment) -> bool:
    if len(pairs) < 2:
        return False
    return len(dict(pairs)) < len(pairs) or len({column for _, column in pairs}) < len(pairs)


def _are_bare(key: Node, response: Node) -> bool:
    """Whether neither object has a value or a child.

    Objects that only hold others have nothing to earn credit with, once they float.
    """
    return not (key.slots or key.children or response.slots or response.children)
