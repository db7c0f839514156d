"""The one shape that every key and response becomes: a tree of nodes for each message."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from muc_score.core.forms import Forms
from muc_score.core.types import Arrangement, Schema


class Fill(Struct, frozen=True, gc=False):
    """One answer in a slot, such as a name, a price or a date.

    A key may accept several ``values`` for it, and may make it ``optional``: free to leave out.
    ``tags`` are the alternatives of its cross-reference, in a format that has those. ``forms`` and
    ``tag_forms`` are the values and tags as they are compared. A null tag has no form, and a fill
    without values is a blank that only holds a position.

    Example:
        >>> muc_score.make_fill("phys-tgt-id", ["COFFEE MILL", "MILL"]).text
        'COFFEE MILL / MILL'
    """

    values: tuple[str, ...]
    forms: Forms
    tags: tuple[str, ...] = ()
    tag_forms: Forms = ()
    optional: bool = False
    line: int = 0

    @property
    def text(self) -> str:
        """Its alternatives, as a reader sees them."""
        return " / ".join(self.values)

    def untagged(self) -> "Fill":
        if not self.tags:
            return self
        return Fill(self.values, self.forms, (), (), self.optional, self.line)

    def _content(self) -> tuple[object, ...]:
        """Return what the fill says, for comparing and hashing.

        Where a fill stood in its file is no part of what it says.
        """
        return self.values, self.forms, self.tags, self.tag_forms, self.optional

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fill) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash(self._content())

    def __repr__(self) -> str:
        return f"Fill(values={self.values!r}, tags={self.tags!r}, optional={self.optional})"

    def __str__(self) -> str:
        return ("? " if self.optional else "") + (self.text or "-")


class ConfidentFill(Fill, frozen=True, gc=False):
    """A fill that came with the model's confidence in it."""

    confidence: object = None


Fills = tuple[Fill, ...]


class Node(Struct, eq=False, gc=False):
    """One extracted object: its fills by slot id, and the objects inside it by type.

    ``type`` names its ``ObjectType``, and ``label`` tells a reader which object it is. Blank slots
    and empty lists are left out. A response may leave out an ``optional`` object at no cost.
    In a map, ``entry`` is its key.
    """

    type: str
    label: str
    slots: Mapping[str, Fills]
    children: Mapping[str, Sequence["Node"]]
    optional: bool = False
    entry: Fill | None = None

    @property
    def entry_form(self) -> str:
        return self.entry.forms[0] if self.entry else ""

    def walk(self, into: list["Node"] | None = None) -> list["Node"]:
        """Return this node, and every node below it."""
        into = [] if into is None else into
        into.append(self)
        for siblings in self.children.values():
            for child in siblings:
                if child.children:
                    child.walk(into)
                else:
                    into.append(child)
        return into

    def pooled(self) -> Mapping[str, Fills]:
        """Return its own fills and all that are inside it, by slot."""
        if not self.children:
            return self.slots
        pooled: dict[str, Fills] = dict(self.slots)
        several: dict[str, list[Fill]] = {}
        _pool_children(self, False, pooled, several)
        for slot, fills in several.items():
            pooled[slot] = tuple(fills)
        return pooled

    def flattened(self) -> "Node":
        whole = Node(self.type, self.label, {}, {self.type: [self]}) if self.optional else self
        return Node(self.type, self.label, whole.pooled(), NO_CHILDREN)

    def caption(self, schema: Schema) -> str:
        """Return the value by which a reader would know it: an ID, or else a name if it has one."""
        ids = schema.types[self.type].id_slots

        def rank(slot: str) -> tuple[object, ...]:
            is_figure = not any(map(str.isalpha, pooled[slot][0].values[0]))
            is_name = schema.slots[slot].field.lower() in ("name", "title")
            return (
                slot not in ids,
                slot in schema.common_slots,
                not is_name,
                is_figure,
                schema.slots[slot].number,
            )

        pooled = self.pooled()
        return pooled[min(pooled, key=rank)][0].values[0] if pooled else ""

    def required_fills(self) -> int:
        """Return how many fills go missing if the node counts but is left unaligned."""
        count = 0
        for fills in self.slots.values():
            for fill in fills:
                count += not fill.optional
        for siblings in self.children.values():
            for child in siblings:
                if not child.optional:
                    count += child.required_fills()
        return count

    def content(self, schema: Schema) -> tuple[object, ...]:
        """Return all that decides the node's score, without spelling or any order that doesn't
        count.
        """
        slots: list[tuple[str, list[tuple[Forms, bool]]]] = []
        for slot, fills in self.slots.items():
            if len(fills) == 1 == len(fills[0].forms):
                slots.append((slot, [(fills[0].forms, fills[0].optional)]))
                continue
            forms = [(tuple(sorted(fill.forms)), fill.optional) for fill in fills]
            slots.append((slot, forms if slot in schema.ordered_slots else sorted(forms)))
        children = []
        for kind, siblings in self.children.items():
            inner = [child.content(schema) for child in siblings]
            if len(inner) > 1 and schema.types[kind].arrangement is not Arrangement.ORDERED:
                inner.sort()
            children.append((kind, inner))
        slots.sort()
        children.sort()
        return slots, children, self.optional, self.entry_form


NO_CHILDREN: Mapping[str, Sequence[Node]] = {}


class Message:
    """What a key or a response says about one text."""

    __slots__ = ("_tree", "id")

    def __init__(self, message_id: str, tree: Node) -> None:
        self.id = message_id
        self._tree = tree

    @property
    def tree(self) -> Node:
        return self._tree

    @property
    def flat(self) -> Node:
        """The same answer without its nesting."""
        return self.tree.flattened()

    def confidence_of_blank(self, label: str, slot: str) -> object:
        """Return the confidence that came with a blank slot of the object with this label."""
        return None


def _pool_children(
    node: Node, is_optional: bool, first: dict[str, Fills], several: dict[str, list[Fill]]
) -> None:
    """Add the fills of a node's descendants to ``first``, or to ``several`` if a slot repeats.

    A slot that only one object fills keeps that object's own tuple.
    """
    for siblings in node.children.values():
        for child in siblings:
            is_excused = is_optional or child.optional
            for slot, fills in child.slots.items():
                if is_excused:
                    fills = tuple([Fill(fill.values, fill.forms, optional=True) for fill in fills])
                if slot not in first:
                    first[slot] = fills
                elif slot in several:
                    several[slot] += fills
                else:
                    several[slot] = [*first[slot], *fills]
            if child.children:
                _pool_children(child, is_excused, first, several)
