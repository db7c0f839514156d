"""Aligning two trees of objects: one to one at every depth, for the most credit."""

from collections.abc import Sequence
from typing import Any

from muc_score.engine.assignment import Pairs, assign
from muc_score.engine.fills import FillAligner
from muc_score.engine.matches import Match, missing, spurious
from muc_score.engine.protocols import Gate, Referee
from muc_score.engine.weights import PAIR, POS, has_credit
from muc_score.schema.node import Node
from muc_score.schema.types import Arrangement, Schema

Nodes = Sequence[Node]
# The pairs found while two parents were weighed, by the identities of their lists of children.
_Found = dict[tuple[int, int], Pairs]


class Aligner:
    """Finds the best alignment that a gate allows.

    The worth of pairing two objects includes the best alignment of all that is inside them, so
    weighing works from the leaves up. The matches are then built from the root down.
    """

    def __init__(self, schema: Schema, gate: Gate[Any], referee: Referee[Any]) -> None:
        self.schema = schema
        self.gate = gate
        self._fills = FillAligner(referee)

    def match(self, key: Node, response: Node) -> Match:
        """Pair two objects, and align all that is inside them."""
        return self._match(key, response, {})

    def align(self, keys: Nodes, responses: Nodes) -> list[Match]:
        """Align objects of one type by their content, whatever their arrangement."""
        found: _Found = {}
        pairs = self._pairs(Arrangement.LIST, keys, responses, found) if keys and responses else []
        return self._matches(keys, responses, pairs, found)

    def refusal(self, key: Node, response: Node) -> str | None:
        """Why two objects of a list may not align, or None if they may."""
        if reason := self.gate.refusal(key, response):
            return reason
        if self.gate.needs_credit and not has_credit(self._gain(key, response, {})):
            return "they have no value in common"
        return None

    def _match(self, key: Node, response: Node, found: _Found) -> Match:
        children: list[Match] = []
        for kind, keys in key.children.items():
            responses = response.children.get(kind, ())
            pairs = found.get((id(keys), id(responses))) if keys and responses else []
            if pairs is None:
                pairs = self._pairs(self.schema.types[kind].arrangement, keys, responses, found)
            children += self._matches(keys, responses, pairs, found)
        for kind, responses in response.children.items():
            if kind not in key.children:
                children += map(spurious, responses)
        return Match(key.kind, key, response, True, self._fills.matches(key, response), children)

    def _matches(self, keys: Nodes, responses: Nodes, pairs: Pairs, found: _Found) -> list[Match]:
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
                spurious(one) for column, one in enumerate(responses) if column not in taken
            ]
        return matches

    def _pairs(
        self, arrangement: Arrangement, keys: Nodes, responses: Nodes, found: _Found
    ) -> Pairs:
        allowed = self.gate.admitted(keys, responses)
        needs_credit = self.gate.needs_credit and arrangement is not Arrangement.SINGLE
        # Any pair beats no pair, so pairs that don't compete need no weights.
        if not needs_credit and not _compete(allowed):
            return allowed
        return self._best(needs_credit, keys, responses, allowed, found)[0]

    def _best(
        self, needs_credit: bool, keys: Nodes, responses: Nodes, allowed: Pairs, found: _Found
    ) -> tuple[Pairs, int]:
        """The best of the allowed pairs, and their gain."""
        gains = {}
        for row, column in allowed:
            key = keys[row]
            gain = self._gain(key, responses[column], found)
            if not needs_credit or has_credit(gain) or _are_bare(key, responses[column]):
                gains[row, column] = gain
        pairs = list(gains)
        if _compete(pairs):
            weights = [[0] * len(responses) for _ in keys]
            for (row, column), gain in gains.items():
                weights[row][column] = PAIR + gain
            pairs = assign(weights)
        return pairs, sum([gains[pair] for pair in pairs])

    def _gain(self, key: Node, response: Node, found: _Found) -> int:
        """What aligning two objects adds, compared with leaving both alone."""
        gain = self._fills.gain(key, response)
        if key.optional:
            gain -= POS * key.required_fills()
        for kind, keys in key.children.items():
            if responses := response.children.get(kind):
                arrangement = self.schema.types[kind].arrangement
                needs_credit = self.gate.needs_credit and arrangement is not Arrangement.SINGLE
                allowed = self.gate.admitted(keys, responses)
                pairs, inner = self._best(needs_credit, keys, responses, allowed, found)
                found[id(keys), id(responses)] = pairs
                gain += inner
        return gain


def _compete(pairs: Pairs) -> bool:
    if len(pairs) < 2:
        return False
    return len(dict(pairs)) < len(pairs) or len({column for _, column in pairs}) < len(pairs)


def _are_bare(key: Node, response: Node) -> bool:
    """Objects that only hold others have nothing to earn credit with, once they float."""
    return not (key.slots or key.children or response.slots or response.children)
