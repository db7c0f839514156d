"""A user's schema, worked out for one key: where each field of a record goes."""

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import Factory, define

from muc_score.core.kind import Kind
from muc_score.core.nodes import Fills
from muc_score.core.types import Arrangement, ObjectType, Schema, Slot
from muc_score.core.verdicts import Grade
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.overrides import Setting
from muc_score.nested.planning.scored import Scored
from muc_score.values.groups import PLACEHOLDERS, is_placeholder

ROOT = "record"
# The field that holds a record or a map's entry which is not an object, such as a list.
BARE = "\0"
# A strict schema has no unions, so there a field of both values and objects has a list of each.
MIXED = ("plain_values", "objects")


@define(eq=False)
class Leaf:
    """A slot. ``types`` are those of its values, as declared or as the key has them.

    ``accepted`` has the groups of near misses that earn credit, and ``known`` the fills of the
    key's strings, which a response mostly repeats. A label is what
    a reference names its object by, and is no slot of the schema.
    """

    id: str
    owner: "Branch"
    field: str
    kind: Kind
    types: set[str]
    scored: Scored
    declaration: Declaration | None
    accepted: dict[str, Grade] = Factory(dict)
    known: dict[str, Fills] = Factory(dict)
    unquoted: dict[str, Fills] = Factory(dict)
    is_common: bool = False
    is_label: bool = False
    refers_to: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        return self.declaration.description if self.declaration else ""

    def is_blank(self, value: str) -> bool:
        """Whether a value is an accepted placeholder."""
        return (
            PLACEHOLDERS in self.accepted and is_placeholder(value) and not self.is_a_choice(value)
        )

    def is_a_choice(self, value: str) -> bool:
        """A declared choice, such as none, is no placeholder."""
        choices = self.declaration.choices if self.declaration else ()
        return self.kind.form(value) in map(self.kind.form, choices)


@define(eq=False)
class Branch:
    """A type of object. In an ``is_open`` one, a response's unknown fields are spurious.

    Its ``settings`` reach the slots inside it. A list inside a list is an object too: a tuple
    ``is_positional``, and one that ``is_group`` has its items in one field.
    """

    name: str
    path: str
    parent: "Branch | None"
    arrangement: Arrangement
    declaration: Declaration | None
    is_open: bool
    settings: tuple[Setting, ...] = ()
    is_positional: bool = False
    is_group: bool = False
    is_referred_to: bool = False
    fields: dict[str, "Field"] = Factory(dict)

    @property
    def depth(self) -> int:
        return 0 if self.parent is None else self.parent.depth + 1

    @property
    def is_in_list(self) -> bool:
        return self.arrangement is not Arrangement.SINGLE or bool(
            self.parent and self.parent.is_in_list
        )

    @property
    def list_item(self) -> "Branch | None":
        """The object in a list that this is, or is a single part of."""
        if self.arrangement is Arrangement.SINGLE:
            return self.parent and self.parent.list_item
        return None if self.arrangement is Arrangement.MAP else self

    def walk(self) -> Iterator["Branch"]:
        yield self
        for field in self.fields.values():
            if field.branch:
                yield from field.branch.walk()


@define(eq=False)
class Field:
    """Single values in a field go to its ``leaf``, and objects to its ``branch``. It may have both.

    If ``is_map``, each entry of an object is one of the branch. If ``is_tuple``, a list is one.
    It ``holds_objects`` if it has plain objects, and nothing else.
    """

    path: str
    scored: Scored
    declaration: Declaration | None = None
    leaf: Leaf | None = None
    branch: Branch | None = None
    is_list: bool = False
    is_map: bool = False
    is_tuple: bool = False
    is_single: bool = False
    holds_objects: bool = False

    @property
    def is_ignored(self) -> bool:
        return bool(self.scored.ignore)


def leaves_of(root: Branch) -> list[Leaf]:
    return [field.leaf for one in root.walk() for field in one.fields.values() if field.leaf]


def schema_of(root: Branch, extra: Iterable[Field] = (), **others: Any) -> Schema:
    """``extra`` are the fields that only a response has. They come last, in order of path."""
    fields = [field for branch in root.walk() for field in branch.fields.values()]
    fields += sorted(extra, key=lambda field: field.path)
    leaves = {one.leaf.id: one.leaf for one in fields if one.leaf and not one.leaf.is_label}
    branches = {
        one.name: one for one in (*root.walk(), *(one.branch for one in fields if one.branch))
    }
    own: dict[str, list[Leaf]] = {name: [] for name in branches}
    for leaf in leaves.values():
        own[leaf.owner.name].append(leaf)
    in_order = [leaf for each in own.values() for leaf in each]
    ids = [leaf for leaf in in_order if leaf.scored.id]
    types = {
        name: ObjectType(
            name,
            branch.parent.name if branch.parent else None,
            tuple(leaf.id for leaf in own[name]),
            tuple(leaf.id for leaf in ids if leaf.owner.list_item is branch),
            branch.arrangement,
        )
        for name, branch in branches.items()
    }
    slots = {
        one.id: Slot(
            number, one.id, one.id, one.kind.name, one.owner.name, one.field, one.refers_to
        )
        for number, one in enumerate(in_order)
    }
    return Schema(
        types,
        slots,
        kinds={leaf.id: leaf.kind for leaf in in_order},
        ordered_slots=frozenset(one.leaf.id for one in fields if one.leaf and one.scored.ordered),
        common_slots=frozenset(leaf.id for leaf in in_order if leaf.is_common),
        **others,
    )
