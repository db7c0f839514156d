"""The record of an alignment: a tree of matches, from which every table and reason is read."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from msgspec import Struct

from muc_score.schema.node import Fill, Node
from muc_score.schema.verdict import Verdict


class Outcome(IntEnum):
    """What became of a fill. The first three are the grades of a pair."""

    INCORRECT = 0
    PARTIAL = 1
    CORRECT = 2
    MISSING = 3
    SPURIOUS = 4
    OPTIONAL = 5


_MISSING, _SPURIOUS, _OPTIONAL = Outcome.MISSING, Outcome.SPURIOUS, Outcome.OPTIONAL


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


class Match(Struct, eq=False, gc=False):
    """A key's object and the response's that stands for it, or an object that has no partner.

    An object that only the key has is *missing*, and one that only the response has is *spurious*.
    A match does not count if it is optional and missing, or inside one that is.
    """

    type: str
    key: Node | None
    response: Node | None
    counts: bool
    fills: Sequence[FillMatch]
    children: Sequence["Match"]

    @property
    def is_aligned(self) -> bool:
        return self.key is not None and self.response is not None

    @property
    def node(self) -> Node:
        """The key's object or, if there is none, the response's."""
        node = self.key or self.response
        assert node is not None
        return node


def walk(matches: Iterable[Match], into: list[Match] | None = None) -> list[Match]:
    """Each match and, after it, every match below it."""
    into = [] if into is None else into
    for match in matches:
        into.append(match)
        if match.children:
            walk(match.children, into)
    return into


def missing(key: Node, counts: bool = True) -> Match:
    counts = counts and not key.optional
    fills = [
        FillMatch(slot, _MISSING if counts and not fill.optional else _OPTIONAL, fill, None)
        for slot, wanted in key.slots.items()
        for fill in wanted
    ]
    children = [missing(child, counts) for each in key.children.values() for child in each]
    return Match(key.type, key, None, counts, fills, children)


def spurious(response: Node) -> Match:
    fills = [
        FillMatch(slot, _SPURIOUS, None, fill)
        for slot, given in response.slots.items()
        for fill in given
    ]
    children = [spurious(child) for each in response.children.values() for child in each]
    return Match(response.type, None, response, True, fills, children)
