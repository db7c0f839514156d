"""Parts of an answer that stand in the wrong place, such as a list inside its neighbour."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from muc_score.core.types import Schema
from muc_score.engine.matches import Match, walk

_INDEXES = re.compile(r"(?:\[\d+\])+\Z")


class Misplaced(NamedTuple):
    """The key's objects at one path, and the response's that stand for them at another."""

    wanted: list[Match]
    given: Match

    @property
    def places(self) -> tuple[str, str]:
        return _place(self.wanted[0]), _place(self.given)


def misplaced(
    roots: Sequence[Match], schema: Schema, own_slots: Collection[str]
) -> Iterator[Misplaced]:
    """Yield each extra part that stands for a missing one at another path.

    It must have the missing part's name and some of its fields, at a path where the gold has no
    such slots.
    """
    if len(schema.slots) == len(own_slots):
        return
    missing: dict[str, list[Match]] = defaultdict(list)
    for match in walk(roots):
        if match.response is None and match.counts:
            missing[_name(match)].append(match)

    def fields(match: Match) -> set[str]:
        return {schema.slots[slot].field for slot in match.node.pooled()}

    waiting = list(roots)
    while waiting:
        match = waiting.pop()
        namesakes = missing.get(_name(match)) if match.key is None else None
        is_foreign = namesakes and not any(slot in own_slots for slot in match.node.pooled())
        alike = (
            [namesake for namesake in namesakes or () if fields(namesake) & fields(match)]
            if is_foreign
            else []
        )
        if alike:
            outermost = min(alike, key=lambda node: (node.type.count("."), node.type))
            yield Misplaced(
                [candidate for candidate in alike if candidate.type == outermost.type], match
            )
        else:
            waiting += match.children


def _place(match: Match) -> str:
    return _INDEXES.sub("", match.node.label)


def _name(match: Match) -> str:
    return _place(match).rpartition(".")[2]
