"""The record of an alignment: a tree of matches, from which every count and reason is read."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from muc_score.core.nodes import Fill, Node
from muc_score.engine.fills import FillAligner, FillMatch, alone
from muc_score.engine.tables import Cell, CellsByRow, object_cell, slot_cell

_ALIGNED = CellsByRow(lambda name: object_cell(name, "cor"))
_SPURIOUS = CellsByRow(lambda name: object_cell(name, "spu"))
_MISSING = CellsByRow(lambda name: object_cell(name, "mis"))
_ONE_MISSING = CellsByRow(lambda slot: slot_cell(slot, 1, 0, 0, 0, 0, 1))


class Match(Struct, eq=False, gc=False):
    """A key's object and the response's that stands for it, or an object that has no partner.

    An object that only the key has is *missing*, and one that only the response has is *spurious*.
    A match does not count if it is optional and missing, or inside one that is. A pair of objects
    has a ``pairer``, which pairs their fills when they are counted or looked at.
    """

    type: str
    key: Node | None
    response: Node | None
    counts: bool
    children: Sequence["Match"]
    pairer: FillAligner | None = None
    _fills: list[FillMatch] | None = None

    @property
    def is_aligned(self) -> bool:
        return self.key is not None and self.response is not None

    @property
    def node(self) -> Node:
        """The key's object or, if there is none, the response's."""
        node = self.key or self.response
        assert node is not None
        return node

    @property
    def fills(self) -> list[FillMatch]:
        """What becomes of each of the objects' own fills."""
        if self._fills is None and self.pairer and self.key and self.response:
            self._fills = self.pairer.matches(self.key, self.response)
        elif self._fills is None:
            self._fills = [
                alone(slot, fill, is_key=self.key is not None, counts=self.counts)
                for slot, fills in self.node.slots.items()
                for fill in fills
            ]
        return self._fills


def walk(matches: Iterable[Match], into: list[Match] | None = None) -> list[Match]:
    """Return each match and, after it, every match below it."""
    into = [] if into is None else into
    for match in matches:
        into.append(match)
        if match.children:
            walk(match.children, into)
    return into


def missing(key: Node, counts: bool = True) -> Match:
    counts = counts and not key.optional
    if not key.children:
        return Match(key.type, key, None, counts, ())
    children = [missing(child, counts) for nodes in key.children.values() for child in nodes]
    return Match(key.type, key, None, counts, children)


def spurious(response: Node) -> Match:
    if not response.children:
        return Match(response.type, None, response, True, ())
    children = [spurious(child) for nodes in response.children.values() for child in nodes]
    return Match(response.type, None, response, True, children)


def cells_of(matches: Iterable[Match], root: str) -> tuple[Cell, ...]:
    """Return the counts of some matches, without those below them. ``root`` is the root's type."""
    cells: list[Cell] = []
    for match in matches:
        key, response = match.key, match.response
        if key and response:
            if match.type == root:
                cells.append(object_cell(root, _has_anything(key, response), match.counts))
            else:
                cells.append(_ALIGNED[match.type])
            if match.pairer:
                match.pairer.count(key, response, cells)
        elif response:
            cells.append(_SPURIOUS[match.type])
            for slot, fills in response.slots.items():
                cells.append(slot_cell(slot, 0, 0, 0, 0, len(fills)))
        elif key and match.counts:
            cells += _cells_of_missing(key)
    return tuple(cells)


def _cells_of_missing(key: Node) -> list[Cell]:
    """Return the counts of a gold object that has no partner, and of its own required fills."""
    cells = [_MISSING[key.type]]
    for slot, fills in key.slots.items():
        if len(fills) == 1 == len(fills[0].forms) and not fills[0].optional:
            cells.append(_ONE_MISSING[slot])
        elif required := [len(fill.forms) for fill in fills if not fill.optional]:
            cells.append(slot_cell(slot, sum(required), 0, 0, 0, 0, len(required)))
    return cells


def _has_anything(key: Node, response: Node) -> str:
    """Return the root's outcome: whether the prediction is right that there is anything to
    extract.
    """
    if response.slots or response.children:
        return "cor" if key.slots or key.children else "spu"
    answers: list[Iterable[Fill | Node]] = [*key.slots.values(), *key.children.values()]
    is_optional = key.optional or all(node.optional for nodes in answers for node in nodes)
    return "non" if is_optional else "mis"
