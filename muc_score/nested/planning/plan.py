"""The *plan*: a user's schema as worked out for one gold file, which says where each field goes.

A plan is a tree. A ``Branch`` is a type of object, and has a ``Field`` for each name. A field
sends its single values to a ``Leaf`` and its objects to another branch. For the record
``{"vendor": "Alba", "items": [{"name": "Saw"}]}`` the plan is::

    Branch "record"
      Field "vendor", Shape.ONE  -> Leaf "vendor"
      Field "items", Shape.LIST  -> Branch "items"
                                      Field "name", Shape.ONE -> Leaf "items.name"

The engine knows nothing of plans. ``schema_of`` gives it a ``Schema``, with an ``ObjectType`` for
each branch and a ``Slot`` for each leaf.
"""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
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
# The name of the only field of something that is no object, such as a record that is a list.
BARE = "\0"
# A strict schema has no unions, so there a field of both values and objects has a list of each.
MIXED = ("plain_values", "objects")


class Shape(Enum):
    """How a field holds what it has."""

    ONE = "one value or object"
    LIST = "any number of values or objects"
    TUPLE = "one list, which is an object whose fields are its positions"
    MAP = "an object whose keys are data, and each of whose entries is an object"
    LIST_OF_MAPS = "any number of maps, whose entries are pooled"

    def __init__(self, description: str) -> None:
        # These are attributes and not properties, as the builder reads them for every value.
        self.is_list = self.name in ("LIST", "LIST_OF_MAPS")
        self.is_map = self.name in ("MAP", "LIST_OF_MAPS")

    @classmethod
    def of(cls, *, is_list: bool, is_map: bool) -> "Shape":
        if is_map:
            return cls.LIST_OF_MAPS if is_list else cls.MAP
        return cls.LIST if is_list else cls.ONE


@define(eq=False)
class Leaf:
    """The plan for a field's single values. It becomes a slot, unless it is a label.

    Attributes:
        id: The path of the slot, such as ``items.name``.
        types: The JSON types of its values, as declared or as the gold has them.
        accepted: The groups of near misses that earn credit here, and how much.
        known: The fills of the gold's strings. A prediction mostly repeats those, and shares them.
        unquoted: The same for numbers and flags, by their text.
        is_common: Whether its values are too common to show that two objects belong together.
        is_label: Whether references name its object by it, as by ``"id": "e1"``.
        refers_to: If it holds references, the paths that they point to.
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
        """Whether a value is a placeholder such as "N/A", and those are accepted as blank here."""
        return (
            PLACEHOLDERS in self.accepted and is_placeholder(value) and not self.is_a_choice(value)
        )

    def is_a_choice(self, value: str) -> bool:
        """Whether the schema lists a value among the field's choices, as it may list "none"."""
        choices = self.declaration.choices if self.declaration else ()
        return self.kind.form(value) in map(self.kind.form, choices)


@define(eq=False)
class Branch:
    """The plan for a type of object. A list inside a list counts as an object too.

    Attributes:
        name: The row of the tables. It is the path, unless that is a reserved word.
        is_open: Whether a prediction's unknown fields count as extra. If not, they are left out.
        settings: Those given for this object or one round it, which reach the slots inside.
        is_positional: Whether it is a tuple, whose fields are called "0", "1" and so on.
        is_group: Whether it is an inner list in any order, whose items are in the field ``BARE``.
        is_referred_to: Whether references name its objects by their position or key.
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
    def root(self) -> "Branch":
        return self if self.parent is None else self.parent.root

    @property
    def is_inner_list(self) -> bool:
        """Whether its objects are written as lists: tuples or groups."""
        return self.is_positional or self.is_group

    @property
    def is_in_list(self) -> bool:
        """Whether a document may have several of its objects."""
        if self.arrangement is not Arrangement.SINGLE:
            return True
        return self.parent is not None and self.parent.is_in_list

    @property
    def list_item(self) -> "Branch | None":
        """The item of a list that this object is, or is a single part of."""
        if self.arrangement is Arrangement.SINGLE:
            return self.parent and self.parent.list_item
        return None if self.arrangement is Arrangement.MAP else self

    def walk(self) -> Iterator["Branch"]:
        """Yield this branch and every branch below it."""
        yield self
        for field in self.fields.values():
            if field.branch:
                yield from field.branch.walk()


@define(eq=False)
class Field:
    """The plan for one name in an object. It may have both a ``leaf`` and a ``branch``.

    Attributes:
        is_single: Whether one answer is due, so that several different ones earn nothing.
        has_plain_objects: Whether it holds ordinary objects and nothing else. The builder has a
            quick way with those.
    """

    path: str
    scored: Scored
    declaration: Declaration | None = None
    shape: Shape = Shape.ONE
    leaf: Leaf | None = None
    branch: Branch | None = None
    is_single: bool = False
    has_plain_objects: bool = False

    @property
    def is_ignored(self) -> bool:
        return bool(self.scored.ignore)


def fields_of(root: Branch) -> list[Field]:
    """Return every field of a plan, at any depth."""
    return [field for branch in root.walk() for field in branch.fields.values()]


def leaves_of(root: Branch) -> list[Leaf]:
    """Return every leaf of a plan, at any depth."""
    return [field.leaf for field in fields_of(root) if field.leaf]


def schema_of(root: Branch, extra: Iterable[Field] = (), **others: Any) -> Schema:
    """Return the schema that the engine needs for a plan.

    ``extra`` are the fields that only a prediction has. They come last, in order of path.
    """
    fields = [*fields_of(root), *sorted(extra, key=lambda field: field.path)]
    branches = {branch.name: branch for branch in root.walk()}
    branches |= {field.branch.name: field.branch for field in fields if field.branch}
    leaves = _scored_leaves(fields, branches)
    in_order = [leaf for of_branch in leaves.values() for leaf in of_branch]
    ids = [leaf for leaf in in_order if leaf.scored.id]
    return Schema(
        {name: _object_type(branch, leaves[name], ids) for name, branch in branches.items()},
        {leaf.id: _slot(number, leaf) for number, leaf in enumerate(in_order)},
        kinds={leaf.id: leaf.kind for leaf in in_order},
        ordered_slots=frozenset(
            field.leaf.id for field in fields if field.leaf and field.scored.ordered
        ),
        common_slots=frozenset(leaf.id for leaf in in_order if leaf.is_common),
        **others,
    )


def _scored_leaves(fields: list[Field], branches: Mapping[str, Branch]) -> dict[str, list[Leaf]]:
    """Return the leaves that become slots, by the name of their branch."""
    by_id = {field.leaf.id: field.leaf for field in fields if field.leaf}
    by_branch: dict[str, list[Leaf]] = {name: [] for name in branches}
    for leaf in by_id.values():
        if not leaf.is_label:
            by_branch[leaf.owner.name].append(leaf)
    return by_branch


def _object_type(branch: Branch, leaves: list[Leaf], all_ids: list[Leaf]) -> ObjectType:
    return ObjectType(
        branch.name,
        branch.parent.name if branch.parent else None,
        tuple(leaf.id for leaf in leaves),
        tuple(leaf.id for leaf in all_ids if leaf.owner.list_item is branch),
        branch.arrangement,
    )


def _slot(number: int, leaf: Leaf) -> Slot:
    return Slot(
        number, leaf.id, leaf.id, leaf.kind.name, leaf.owner.name, leaf.field, leaf.refers_to
    )
