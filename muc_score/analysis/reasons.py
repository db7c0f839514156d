"""Why an object found no partner, in words."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from attrs import frozen

from muc_score.core.nodes import Node
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult

# Past this many pairs in one list, looking at each would take longer than scoring did.
_MOST_PAIRS = 2500
_OUTER_STEPS = re.compile(r".*\.(?=[^.]+\]\Z)")
_PINNED = "the history pins this message's pairs"


@frozen
class Refusal:
    """Why two top-level objects are not aligned, where at least one of them has no partner."""

    key_id: str
    response_id: str
    reason: str
    kind: str


def _lists(matches: Sequence[Match]) -> Iterator[tuple[list[Match], list[Match]]]:
    """Yield, for each type with an unaligned object, its matches with a key and with a response."""
    for kind in dict.fromkeys(match.type for match in matches if not match.is_aligned):
        of_type = [match for match in matches if match.type == kind]
        yield (
            [match for match in of_type if match.key],
            [match for match in of_type if match.response],
        )


def refusals(message: MessageResult) -> Iterator[Refusal]:
    """Yield the reason why each pair of top-level objects, of which one has no partner, is
    apart.
    """
    otherwise = (
        _PINNED if message.pins else "they may align, but another pairing earns at least as much"
    )
    for keyed, given in _lists(message.root.children):
        if len(keyed) * len(given) > _MOST_PAIRS:
            continue
        for first, second in product(keyed, given):
            if first.key and second.response and not (first.is_aligned and second.is_aligned):
                reason = message.aligners.nested.refusal(first.key, second.response) or otherwise
                yield Refusal(first.key.label, second.response.label, reason, first.type)


def reasons(message: MessageResult, siblings: Sequence[Match], place: str) -> dict[int, str]:
    """Return, for each unaligned match among some siblings, by its ``id``, what kept it so."""
    found = {}
    for keyed, given in _lists(siblings):
        for this_side, others, side in ((keyed, given, "response"), (given, keyed, "key")):
            alone = [match for match in this_side if not match.is_aligned]
            for match in alone:
                if not others:
                    found[id(match)] = f"The {side} has nothing of this type {place}."
                elif len(alone) * len(others) > _MOST_PAIRS:
                    found[id(match)] = f"Nothing that is left over in the {side} may pair with it."
                else:
                    found[id(match)] = _nearest(message, match, others, side, place != "here")
    return found


def _nearest(
    message: MessageResult, match: Match, others: Sequence[Match], side: str, is_floating: bool
) -> str:
    """Return a sentence on the object that came closest to being this one's partner."""
    aligner = message.aligners.nested

    def pair(other: Match) -> tuple[Node, Node]:
        key, response = (match.key, other.response) if match.key else (other.key, match.response)
        assert key and response
        return key, response

    def name(of: Match, its_side: str) -> str:
        node = of.key if its_side == "key" else of.response
        assert node
        # Neighbours share the start of their paths.
        label = node.label if is_floating else _OUTER_STEPS.sub("", node.label)
        schema = aligner.schema
        return f"{its_side} {schema.name_of(node.type, label, node.caption(schema))}"

    weighed = [
        (aligner.refusal(*pair(other)), aligner.likeness(*pair(other)), other) for other in others
    ]
    refusal, _, nearest = max(weighed, key=lambda candidate: (candidate[0] is None, candidate[1]))
    rival = nearest.is_aligned and name(nearest, "key" if side == "response" else "response")
    if refusal:
        taken = f" That pairs with {rival}." if rival else ""
        return f"The nearest is {name(nearest, side)}, but {refusal}.{taken}"
    if message.pins:
        return f"It could pair with {name(nearest, side)}, but {_PINNED}."
    if rival:
        lost = f"that went to {rival}, which earns at least as much in all"
        return f"It could pair with {name(nearest, side)}, but {lost}."
    return f"It could pair with {name(nearest, side)}, but not in the order of the list."
