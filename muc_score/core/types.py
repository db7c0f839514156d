"""A schema: the types of object that a task has, and the slots of each."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum
from functools import cached_property
from typing import Protocol

from attrs import field, frozen

from muc_score.core.kind import Kind


@frozen
class Slot:
    """A field that holds fills. It is the unit that recall and precision are reported for.

    ``id`` is unique in the schema, and ``number`` is its position there. ``owner`` is the type of
    object that has the slot, and ``field`` its name in that object. ``kind`` names how its values
    are compared. ``refers_to`` lists what a fill, or its tag, may name, and ``vocabulary_size``
    is 0 unless its values are a closed set.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> slot = result.task.schema.slots["total"]
        >>> slot.field, slot.kind
        ('total', 'auto')
    """

    number: int
    id: str
    label: str
    kind: str
    owner: str
    field: str
    refers_to: tuple[str, ...] = ()
    vocabulary_size: int = 0

    @property
    def holds_phrases(self) -> bool:
        """Whether its values are free text, which may be quoted from the message."""
        return self.kind in ("string", "auto", "text", "similar", "exact")


class Arrangement(Enum):
    """How the objects of one type stand in their parent, which decides how they may pair."""

    SINGLE = "one object, which pairs with its counterpart whatever it holds"
    LIST = "any number, which pair by content"
    ORDERED = "any number, which pair by content and keep their order"
    MAP = "named entries, which pair by name"


@frozen
class ObjectType:
    """A kind of thing that is extracted, such as a receipt or an item on it.

    ``slots`` are the ids of its own slots, and ``id_slots`` those that say which thing an object
    is. ``parent`` names the type that it stands in; the root has none.
    """

    name: str
    parent: str | None = None
    slots: tuple[str, ...] = ()
    id_slots: tuple[str, ...] = ()
    arrangement: Arrangement = Arrangement.LIST


class AnyCondition(Protocol):
    """A named rule for which objects may align. Each schema has its own."""

    @property
    def name(self) -> str: ...

    @property
    def free_floating(self) -> bool:
        """Whether the overall score aligns objects anywhere in their message."""


@frozen(eq=False, slots=False)
class Schema:
    """What a task extracts from a message.

    Attributes:
        types: By name. The root comes first, and every type comes after its parent.
        slots: By id, in the order of the tables.
        conditions: The built-in conditions by name.
        kinds: For each slot, how its values are compared, unless the task's referee knows.
        graded_slots: Those in which the kind might credit two unequal forms.
        ordered_slots: Those whose fills must keep their order.
        common_slots: Those whose values don't show that two objects belong together.
        rows: The rows of a table of fills and their slots, if they are not the types.
        message_key: Gives two ids the same key if they name the same message.
        empty: What a message without any answer is said to be.
        labels_are_paths: Whether a node's label is enough to name it, without its type.
    """

    types: Mapping[str, ObjectType]
    slots: Mapping[str, Slot]
    conditions: Mapping[str, AnyCondition] = field(factory=dict)
    kinds: Mapping[str, Kind] = field(factory=dict)
    graded_slots: frozenset[str] = frozenset()
    ordered_slots: frozenset[str] = frozenset()
    common_slots: frozenset[str] = frozenset()
    rows: Mapping[str, tuple[str, ...]] | None = None
    message_key: Callable[[str], str] = str
    empty: str = "empty"
    labels_are_paths: bool = True

    def name_of(self, kind: str, label: str, caption: str = "") -> str:
        """Return an object's name as a reader would say it.

        As a reader would call an object. An inner one may share its parent's label.
        """
        quoted = f'"{caption if len(caption) <= 40 else caption[:37] + "..."}"' if caption else ""
        if self.labels_are_paths:
            return f"{label} {quoted}".strip()
        return f"{kind.replace('_', ' ')} {label if kind in self.top_types else quoted}".strip()

    @cached_property
    def quoted_slots(self) -> frozenset[str]:
        """The slots whose right values would stand in the text, unlike choices and references."""
        if not self.kinds:
            return frozenset(slot.id for slot in self.slots.values() if slot.holds_phrases)
        values = (slot for slot in self.slots.values() if not slot.refers_to)
        return frozenset(slot.id for slot in values if slot.kind not in ("choice", "boolean"))

    @cached_property
    def root(self) -> ObjectType:
        return next(iter(self.types.values()))

    @cached_property
    def top_types(self) -> tuple[str, ...]:
        """The root, and the types directly under it."""
        return tuple(
            object_type.name
            for object_type in self.types.values()
            if object_type.parent in (None, self.root.name)
        )

    @cached_property
    def floating(self) -> Collection[str]:
        """The types inside a list's objects, which could have been given the wrong parent."""
        floating: list[str] = []
        for object_type in self.types.values():
            if object_type.parent is None or object_type.parent == self.root.name:
                continue
            in_list = self.types[object_type.parent].arrangement is not Arrangement.SINGLE
            if in_list or object_type.parent in floating:
                floating.append(object_type.name)
        return dict.fromkeys(floating)
