"""A user's schema, worked out for one key: where each field of a record goes."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import Factory, define

from muc_score.nested.declaration import Declaration
from muc_score.nested.scored import Scored
from muc_score.schema.kinds import Kind
from muc_score.schema.node import Fills
from muc_score.schema.types import Arrangement, ObjectType, Schema, Slot

ROOT = "record"
# The field that holds a record or a map's entry which is not an object, such as a list.
BARE = "\0"


@define(eq=False)
class Leaf:
    """A slot. ``types`` are those of its values, as declared or as the key has them.

    ``known`` has the fills of the key's strings, which a response mostly repeats.
    """

    id: str
    owner: "Branch"
    field: str
    kind: Kind
    types: set[str]
    scored: Scored
    declaration: Declaration | None
    known: dict[str, Fills] = Factory(dict)


@define(eq=False)
class Branch:
    """A type of object. In an ``is_open`` one, a response's unknown fields are spurious."""

    name: str
    path: str
    parent: "Branch | None"
    arrangement: Arrangement
    declaration: Declaration | None
    is_open: bool
    is_positional: bool = False
    fields: dict[str, "Field"] = Factory(dict)

    @property
    def depth(self) -> int:
        return 0 if self.parent is None else self.parent.depth + 1

    def walk(self) -> Iterator["Branch"]:
        yield self
        for field in self.fields.values():
            if field.branch:
                yield from field.branch.walk()


@define(eq=False)
class Field:
    """Single values in a field go to its ``leaf``, and objects to its ``branch``. It may have both.

    If ``is_map``, each entry of an object is one of the branch. If ``is_tuple``, a list is one.
    """

    path: str
    scored: Scored
    declaration: Declaration | None = None
    leaf: Leaf | None = None
    branch: Branch | None = None
    is_list: bool = False
    is_map: bool = False
    is_tuple: bool = False

    @property
    def is_ignored(self) -> bool:
        return bool(self.scored.ignore)


def schema_of(root: Branch, extra: Iterable[Field] = (), **others: Any) -> Schema:
    """``extra`` are the fields that only a response has. They come last, in order of path."""
    fields = [field for branch in root.walk() for field in branch.fields.values()]
    fields += sorted(extra, key=lambda field: field.path)
    leaves = {field.leaf.id: field.leaf for field in fields if field.leaf}
    branches = {
        branch.name: branch
        for branch in (*root.walk(), *(one.branch for one in fields if one.branch))
    }
    own: dict[str, list[Leaf]] = {name: [] for name in branches}
    for leaf in leaves.values():
        own[leaf.owner.name].append(leaf)
    types = {name: _type_of(branch, own[name]) for name, branch in branches.items()}
    in_order = [leaf for each in own.values() for leaf in each]
    slots = {
        leaf.id: Slot(number, leaf.id, leaf.id, leaf.kind.name, leaf.owner.name, leaf.field)
        for number, leaf in enumerate(in_order)
    }
    kinds = {leaf.id: leaf.kind for leaf in in_order}
    ordered = frozenset(leaf.id for leaf in in_order if leaf.scored.ordered)
    return Schema(types, slots, kinds=kinds, ordered_slots=ordered, **others)


def _type_of(branch: Branch, leaves: list[Leaf]) -> ObjectType:
    is_listed = branch.arrangement in (Arrangement.LIST, Arrangement.ORDERED)
    return ObjectType(
        branch.name,
        branch.parent.name if branch.parent else None,
        tuple(leaf.id for leaf in leaves),
        tuple(leaf.id for leaf in leaves if leaf.scored.id and is_listed),
        branch.arrangement,
    )
