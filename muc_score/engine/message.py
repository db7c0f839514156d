"""The alignments of one message."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from muc_score.engine.alignment import Aligner
from muc_score.engine.floating import floated
from muc_score.engine.matches import Match, missing, spurious, walk
from muc_score.engine.tables import tally_fills
from muc_score.engine.tally import Tally
from muc_score.errors import at
from muc_score.schema.node import Message, Node

# The labels of two top-level objects that a person has paired. None leaves the other unpaired.
Pinned = Sequence[tuple[str | None, str | None]]


class MessagePair:
    """Both sides of a message, and their flat alignment, which no condition changes."""

    def __init__(
        self, key: Message, response: Message, flat_aligner: Aligner, pins: Pinned = ()
    ) -> None:
        self.key = key
        self.response = response
        self.flat_aligner = flat_aligner
        self.pins = pins

    @cached_property
    def flat(self) -> list[Match]:
        return walk([_aligned(self.flat_aligner, self.key.flat, self.response.flat, self.pins)])


class MessageResult:
    """One message under one condition. Each alignment is made when it is first read.

    ``nested``, ``floating``, ``flat`` and ``scored`` list every match of an alignment, each before
    those inside it.
    """

    def __init__(self, pair: MessagePair, aligner: Aligner, free_floating: bool) -> None:
        self.id = pair.key.id
        self.pair = pair
        self.aligner = aligner
        self.free_floating = free_floating

    @cached_property
    def root(self) -> Match:
        """The message as a whole, with each object aligned inside its parent."""
        pair = self.pair
        with at(about=self.id):
            return _aligned(self.aligner, pair.key.tree, pair.response.tree, pair.pins)

    @cached_property
    def floating_roots(self) -> list[Match]:
        return floated(self.root, self.aligner)

    @property
    def nested(self) -> list[Match]:
        return walk([self.root])

    @property
    def floating(self) -> list[Match]:
        return walk(self.floating_roots)

    @property
    def flat(self) -> list[Match]:
        return self.pair.flat

    @property
    def scored_roots(self) -> list[Match]:
        """The trees of the alignment that the overall score counts."""
        return self.floating_roots if self.free_floating else [self.root]

    @property
    def scored(self) -> list[Match]:
        return walk(self.scored_roots)

    @property
    def overall(self) -> Tally:
        """The message's share of the overall COR, PAR, INC, SPU and MIS."""
        return tally_fills(fill for match in self.scored for fill in match.fills)


def _aligned(aligner: Aligner, key: Node, response: Node, pins: Pinned) -> Match:
    if key.optional and not response.slots and not response.children:
        return replace(missing(key), response=response)
    if not pins:
        return aligner.match(key, response)
    keys = {kind: list(nodes) for kind, nodes in key.children.items()}
    responses = {kind: list(nodes) for kind, nodes in response.children.items()}
    pinned = []
    for key_label, response_label in pins:
        wanted, given = _take(keys, key_label), _take(responses, response_label)
        if wanted and given:
            pinned.append(aligner.match(wanted, given))
        elif wanted:
            pinned.append(missing(wanted))
        elif given:
            pinned.append(spurious(given))
    rest = aligner.match(replace(key, children=keys), replace(response, children=responses))
    return Match(key.type, key, response, True, rest.fills, [*pinned, *rest.children])


def _take(children: dict[str, list[Node]], label: str | None) -> Node | None:
    for nodes in children.values():
        for position, node in enumerate(nodes):
            if node.label == label:
                return nodes.pop(position)
    return None
