"""The three alignments of one message: nested, free-floating and flat."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from muc_score.core.errors import InputError
from muc_score.core.nodes import NO_CHILDREN, Message, Node
from muc_score.core.types import Arrangement
from muc_score.engine.alignment import Aligner
from muc_score.engine.matches import Match, cells_of, missing, spurious, walk
from muc_score.engine.tables import Cell, ratios_of, tally_of
from muc_score.engine.tally import Ratios, Tally
from muc_score.engine.whole import whole_cells

Alignment = Literal["nested", "floating", "flat"]
# The fills of an alignment, or whole objects.
Counted = Alignment | Literal["whole"]
# The labels of two top-level objects that a person has paired. None leaves the other unpaired.
Pinned = Sequence[tuple[str | None, str | None]]


class Aligners(NamedTuple):
    """The aligners of a task.

    ``scored`` is the alignment that the overall score counts. ``resolve`` rewrites a message's two
    trees before anything is aligned, if that is needed.
    """

    nested: Aligner
    flat: Aligner
    scored: Alignment
    resolve: Callable[[Node, Node, Aligner], tuple[Node, Node]] | None = None


class MessageResult:
    """One message under one condition. Each alignment is made when it is first needed.

    ``nested``, ``floating``, ``flat`` and ``scored`` list every match of an alignment, each before
    those inside it. Matches are large, so they can be forgotten. Their counts are kept.
    ``place`` is the file and line of the response, for a refusal.
    """

    __slots__ = ("_cells", "_roots", "aligners", "key", "pins", "place", "response")

    def __init__(
        self,
        key: Message,
        response: Message,
        aligners: Aligners,
        pins: Pinned = (),
        place: tuple[str, int] = ("", 0),
    ) -> None:
        self.key = key
        self.response = response
        self.aligners = aligners
        self.pins = pins
        self.place = place
        self._roots: dict[Alignment, list[Match]] = {}
        self._cells: dict[Counted, tuple[Cell, ...]] = {}

    def under(self, aligners: Aligners) -> "MessageResult":
        other = MessageResult(self.key, self.response, aligners, self.pins, self.place)
        if aligners.flat is self.aligners.flat and "flat" in self._cells:
            other._cells["flat"] = self._cells["flat"]
        return other

    def roots(self, alignment: Alignment) -> list[Match]:
        """Return the trees of an alignment. The first is that of the message as a whole."""
        if alignment not in self._roots:
            nested = self.roots("nested")[0] if self._builds_on_nested(alignment) else None
            try:
                self._roots[alignment] = self._align(alignment, nested)
            except InputError as error:
                raise error.placed(*self.place, self.id) from None
        return self._roots[alignment]

    def cells(self, counted: Counted) -> tuple[Cell, ...]:
        """Return what became of each object and slot under one way of counting."""
        if counted not in self._cells:
            aligner = self.aligners.nested
            if counted == "floating" and not aligner.schema.floating:
                return self.cells("nested")
            roots = self.roots("nested" if counted == "whole" else counted)
            try:
                if counted == "whole":
                    self._cells[counted] = whole_cells(roots[0], aligner)
                else:
                    self._cells[counted] = cells_of(walk(roots), aligner.schema.root.name)
            except InputError as error:
                raise error.placed(*self.place, self.id) from None
        return self._cells[counted]

    def count(self, all_counted: Sequence[Counted]) -> None:
        """Count, and keep none of the matches that it takes."""
        kept, self._roots = self._roots, dict(self._roots)
        for counted in all_counted:
            self.cells(counted)
        self._roots = kept

    def _builds_on_nested(self, alignment: Alignment) -> bool:
        return alignment == "floating" or (alignment == "flat" and bool(self.aligners.resolve))

    def _align(self, alignment: Alignment, root: Match | None) -> list[Match]:
        """Return the trees of one alignment. ``root`` is the nested one, if this builds on it."""
        nested, flat, _, resolve = self.aligners
        if alignment == "nested":
            trees = self.key.tree, self.response.tree
            return [_aligned(nested, *(resolve(*trees, nested) if resolve else trees), self.pins)]
        if root is None:
            return [_aligned(flat, self.key.flat, self.response.flat, self.pins)]
        if alignment == "floating":
            return floated(root, nested)
        assert root.key and root.response
        return [_aligned(flat, root.key.flattened(), root.response.flattened(), self.pins)]

    @property
    def id(self) -> str:
        return self.key.id

    @property
    def root(self) -> Match:
        """The message as a whole, with each object aligned inside its parent."""
        return self.roots("nested")[0]

    @property
    def nested(self) -> list[Match]:
        return walk(self.roots("nested"))

    @property
    def floating(self) -> list[Match]:
        return walk(self.roots("floating"))

    @property
    def flat(self) -> list[Match]:
        return walk(self.roots("flat"))

    @property
    def scored_roots(self) -> list[Match]:
        return self.roots(self.aligners.scored)

    @property
    def scored(self) -> list[Match]:
        return walk(self.scored_roots)

    @property
    def ratios(self) -> Ratios:
        """The message's share of the overall credit, POS and ACT."""
        return ratios_of(self.cells(self.aligners.scored))

    @property
    def overall(self) -> Tally:
        """The message's share of the overall COR, PAR, INC, SPU and MIS."""
        return tally_of(self.cells(self.aligners.scored))


def _aligned(aligner: Aligner, key: Node, response: Node, pins: Pinned) -> Match:
    """Return the match of two roots, in which any pinned pairs are kept."""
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
    return replace(rest, key=key, response=response, children=[*pinned, *rest.children])


def _take(children: dict[str, list[Node]], label: str | None) -> Node | None:
    for nodes in children.values():
        for position, node in enumerate(nodes):
            if node.label == label:
                return nodes.pop(position)
    return None


def floated(root: Match, aligner: Aligner) -> list[Match]:
    """Return a nested alignment without its floating types, and then each of those aligned afresh.

    The objects of such a type are pooled over the document, and aligned on their own fills.
    """
    schema = aligner.schema
    if not schema.floating or root.response is None:
        return [root]
    parents, keys = _parents_and_floating_keys(root, schema.floating)
    responses: dict[str, list[Node]] = defaultdict(list)
    for node in root.response.walk():
        if node.type in schema.floating:
            responses[node.type].append(_alone(node, False))

    matches = [_without(root, keys.keys() | responses.keys())]
    for kind in schema.floating:
        if kind not in keys and kind not in responses:
            continue
        nested = [
            child for parent in parents[kind] for child in parent.children if child.type == kind
        ]
        is_list = schema.types[kind].arrangement is Arrangement.LIST
        if is_list and _cannot_move(parents[kind], nested):
            matches += nested
        else:
            matches += aligner.align(keys[kind], responses[kind])
    return matches


def _parents_and_floating_keys(
    root: Match, floating: Collection[str]
) -> tuple[dict[str, list[Match]], dict[str, list[Node]]]:
    """Return, by type, the matches that hold its objects, and the gold's objects if it floats."""
    parents: dict[str, list[Match]] = defaultdict(list)
    keys: dict[str, list[Node]] = defaultdict(list)
    for parent in walk([root]):
        if not parent.children:
            continue
        for kind in {child.type for child in parent.children}:
            parents[kind].append(parent)
        if parent.key is None:
            continue
        for kind, siblings in parent.key.children.items():
            if kind in floating:
                keys[kind] += [_alone(node, not parent.counts) for node in siblings]
    return parents, keys


def _cannot_move(parents: Sequence[Match], nested: Sequence[Match]) -> bool:
    """Whether letting some objects float free could change nothing.

    Objects under one parent and with nothing inside them are aligned on their own already.
    """
    return len(parents) < 2 and not any(match.children for match in nested)


def _alone(node: Node, is_excused: bool) -> Node:
    """Return an object without those inside it.

    In an optional object that is missing, it is optional.
    """
    if not node.children and not is_excused:
        return node
    return replace(node, children=NO_CHILDREN, optional=node.optional or is_excused)


def _without(match: Match, kinds: Collection[str]) -> Match:
    kept = [_without(child, kinds) for child in match.children if child.type not in kinds]
    return replace(match, children=kept)
