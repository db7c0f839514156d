"""Giving each fill that lost credit exactly one class of error, in words that fit any schema."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

from muc_score.core.nodes import Node
from muc_score.core.types import Arrangement, Schema
from muc_score.engine.fills import FillMatch, Outcome
from muc_score.engine.matches import Match, walk
from muc_score.engine.message import MessageResult
from muc_score.nested.scoring.misplaced import Misplaced

ERROR_CLASSES = {
    "missed-object": "the response has nothing like this object",
    "spurious-object": "the key has nothing like this object",
    "duplicate": "the response had already given this",
    "misplaced-part": "this whole part was given, but at another place in the answer",
    "wrong-parent": "the value was found, but put in another object",
    "wrong-field": "the value was found, but put in another field",
    "wrong-value": "the value is wrong, or only partly right",
    "missed-fill": "an aligned object lacks this value",
    "spurious-fill": "an aligned object has this value in excess",
}


class _Lost(NamedTuple):
    """A lost fill, its object, and the member of a list (or the root) that it is part of."""

    fill: FillMatch
    match: Match
    parent: Match | None
    member: Match
    is_repeat: bool


class Classifier:
    """Classifies the losses of one message. No class depends on the order of a file."""

    def __init__(
        self,
        message: MessageResult,
        schema: Schema,
        common: Collection[str],
        parts: Iterable[Misplaced],
    ) -> None:
        """Index a message's lost fills by slot and by object.

        A value of a ``common`` slot is no sign by itself that it came from another object.
        """
        self._schema, self._common = schema, common
        self._misplaced = {node for part in parts for node in walk([*part.wanted, part.given])}
        self._lost: list[_Lost] = []
        self._parents: dict[Match, Match | None] = {}
        roots = message.scored_roots
        for root, is_repeat in zip(roots, _repeats(roots), strict=True):
            self._gather(root, None, root, is_repeat)
        # Where each side has lost a value: by slot, and by the member of a list that it is in.
        self._in_slot: dict[tuple[bool, str, str], set[int | None]] = {}
        self._in_member: dict[tuple[bool, int, str], set[str]] = {}
        self._in_aligned: set[tuple[bool, str, str]] = set()
        for lost in self._lost:
            if lost.match in self._misplaced:
                continue
            for is_key, value, form in _values(lost):
                entry = is_key, lost.fill.slot, form
                self._in_slot.setdefault(entry, set()).add(self._rejected_in(lost))
                self._in_member.setdefault((is_key, id(lost.member), value), set()).add(entry[1])
                if lost.match.is_aligned:
                    self._in_aligned.add(entry)

    def losses(self) -> Iterator[tuple[FillMatch, str]]:
        for lost in self._lost:
            yield lost.fill, self._class_of(lost)

    def _gather(self, match: Match, parent: Match | None, member: Match, is_repeat: bool) -> None:
        self._parents[match] = parent
        for fill in match.fills:
            if fill.is_loss:
                self._lost.append(_Lost(fill, match, parent, member, is_repeat))
        for child, repeats in zip(match.children, _repeats(match.children), strict=True):
            is_single = self._schema.types[child.type].arrangement is Arrangement.SINGLE
            self._gather(child, match, member if is_single else child, is_repeat or repeats)

    def _rejected_in(self, lost: _Lost) -> int | None:
        """Return the ``id`` of the list in which a fill's object found no partner, or None."""
        is_list = self._schema.types[lost.match.type].arrangement is Arrangement.LIST
        return id(lost.parent) if is_list and not lost.match.is_aligned else None

    def _is_elsewhere(self, lost: _Lost) -> bool:
        rejected = self._rejected_in(lost)
        for is_key, _, form in _values(lost):
            places = self._in_slot.get((not is_key, lost.fill.slot, form), ())
            if any(place is None or place != rejected for place in places):
                return True
        return False

    def _has_company(self, lost: _Lost) -> bool:
        """Whether a lost value changed places between aligned objects, or moved with an uncommon
        one.
        """
        if not lost.match.is_aligned:
            return lost.member in self._moved
        others = ((not is_key, lost.fill.slot, form) for is_key, _, form in _values(lost))
        return not self._in_aligned.isdisjoint(others)

    @cached_property
    def _moved(self) -> set[Match]:
        """The objects that hold an uncommon value which the other side has elsewhere."""
        moved = set()
        for lost in self._lost:
            is_telling = lost.fill.slot not in self._common and self._is_elsewhere(lost)
            match = lost.match if is_telling else None
            while match and match not in moved:
                moved.add(match)
                match = self._parents[match]
        return moved

    def _class_of(self, lost: _Lost) -> str:
        """Return the first class of error that fits a lost fill."""
        fill = lost.fill
        if lost.match in self._misplaced:
            return "misplaced-part"
        if lost.is_repeat:
            return "duplicate"
        if fill.outcome is Outcome.PARTIAL:
            return "wrong-value"
        if self._is_elsewhere(lost) and (fill.slot not in self._common or self._has_company(lost)):
            return "wrong-parent"
        for is_key, value, _ in _values(lost):
            if self._in_member.get((not is_key, id(lost.member), value), set()) - {fill.slot}:
                return "wrong-field"
        if fill.outcome is Outcome.INCORRECT:
            return "wrong-value"
        if not lost.match.is_aligned:
            return "missed-object" if fill.key else "spurious-object"
        if fill.response and _is_repeated_fill(fill, lost.match):
            return "duplicate"
        return "missed-fill" if fill.key else "spurious-fill"


def _values(lost: _Lost) -> Iterator[tuple[bool, str, str]]:
    """Yield, for each side, each alternative as loose text and as its form."""
    for is_key, fill in ((True, lost.fill.key), (False, lost.fill.response)):
        if fill:
            # A reference has one value, and a form for each label that would be right.
            for value, form in zip(cycle(fill.values), fill.forms):
                yield is_key, value.casefold(), form


def _is_repeated_fill(fill: FillMatch, match: Match) -> bool:
    assert match.key and fill.response
    wanted = match.key.slots.get(fill.slot, ())
    return any(fill.response.forms[0] in key_fill.forms for key_fill in wanted)


def _repeats(matches: Sequence[Match]) -> list[bool]:
    """Return, for each match, whether it is a spurious object that says only what an aligned one
    says.
    """
    if all(match.key for match in matches):
        return [False] * len(matches)
    sayers: dict[tuple[str, str], set[int]] = {}
    for position, match in enumerate(matches):
        if match.key and match.response:
            for entry in _said(match.response):
                sayers.setdefault(entry, set()).add(position)
    return [
        not match.key
        and bool(said_here := _said(match.node))
        and bool(set.intersection(*[sayers.get(entry, set()) for entry in said_here]))
        for match in matches
    ]


def _said(node: Node) -> set[tuple[str, str]]:
    return {
        (slot, fill.forms[0])
        for descendant in node.walk()
        for slot, fills in descendant.slots.items()
        for fill in fills
    }
