"""Turning one answer into a tree of nodes, by the plan. No shape of answer is an error.

Most fields hold what the plan expects, and ``Builder._node`` has a quick way with those. Anything
else goes through ``_any_value``, which gives the same result for every shape, only more slowly.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from muc_score.core import limits
from muc_score.core.data import ALTERNATIVES, OPTIONAL, is_blank, is_object
from muc_score.core.nodes import NO_CHILDREN, Fill, Fills, Node
from muc_score.core.types import Arrangement
from muc_score.formats.columns import Columns
from muc_score.nested.planning.overrides import Overrides
from muc_score.nested.planning.plan import BARE, Branch, Field, leaves_of
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.samples import by_position
from muc_score.nested.planning.scored import AS_DECLARED
from muc_score.nested.planning.spellings import respelt
from muc_score.nested.planning.wrappers import VALUE_NAMES, wrapper_of
from muc_score.nested.scoring import hedging
from muc_score.nested.scoring.extra_fields import EXTRA_ROWS, ExtraFields
from muc_score.nested.scoring.fills import FillMaker
from muc_score.nested.scoring.items import (
    at_position,
    is_confidence,
    items_in,
    unwrapped,
    with_confidence,
)
from muc_score.values.kinds import Exact, Text

_Slots = dict[str, Fills]
_Children = dict[str, list[Node]]

# An object with none of these names is surely an ordinary one.
_SPECIAL_NAMES = VALUE_NAMES | {ALTERNATIVES}
_forms = attrgetter("forms")
_EXACT, _TEXT = Exact(), Text()
# Stands for a name that the plan lacks. It has no leaf or branch, so no quick way applies.
_UNPLANNED = Field("", AS_DECLARED)


class Builder:
    """Builds the trees of one gold or one prediction.

    A node's ``label`` is its path with positions, such as ``items[2]``, by which reports name it.
    ``gold_is_rows`` says that the gold is a table with one row for each id. A prediction's further
    rows are then extra objects, unless there is only one column, where they are hedging.

    Attributes:
        fills: Makes the fills, and has what was noticed about the values.
        extra: The fields that the plan lacked.
        confident_blanks: The confidences of the last tree's blank values, by label and slot.
    """

    def __init__(
        self,
        shape: RootShape,
        overrides: Overrides,
        columns: Columns,
        *,
        is_key: bool,
        gold_is_rows: bool = False,
    ) -> None:
        self.shape = shape
        self.fills = FillMaker(overrides, columns, is_key=is_key)
        self._gold_is_rows = gold_is_rows
        self._allows_rows = gold_is_rows and len(leaves_of(shape.root)) > 1
        self.extra = ExtraFields(overrides)
        self.confident_blanks: dict[tuple[str, str], Any] = {}
        self._is_key = is_key
        # A number that may be blank has to go the slow way.
        self._quick_numbers = () if overrides.blanks else (float, int)
        self._kind_of_map_keys = _EXACT if overrides.exact else _TEXT
        self._key: Node | None = None
        self._due: hedging.DueAnswers | None = None

    def tree(self, content: Any, key: Node | None = None) -> Node:
        """Return the tree of one answer. For a prediction, ``key`` is the gold's tree."""
        self._key, self._due, self.confident_blanks = key, None, {}
        root = self.shape.root
        if self._gold_is_rows and key and _are_several_rows(content):
            content = (
                self._with_extra_rows(content, key)
                if self._allows_rows
                else self.shape.joined(content)
            )
        node = None if content is None else self._node(root, self.shape.as_fields(content), "")
        return node or Node(root.name, "", {}, NO_CHILDREN)

    def _with_extra_rows(self, rows: list[dict[str, Any]], key: Node) -> dict[str, Any]:
        """Return the row that is most like the gold's one row, with the others as extra objects."""
        wanted = hedging.values_in(key)

        def likeness(row: dict[str, Any]) -> tuple[int, str]:
            node = self._node(self.shape.root, row, "")
            return len(wanted & hedging.values_in(node)) if node else -1, repr(sorted(row.items()))

        best, *others = sorted(rows, key=likeness, reverse=True)
        return best | {EXTRA_ROWS: others}

    def _node(
        self, branch: Branch, data: dict[str, Any], label: str, entry: Fill | None = None
    ) -> Node | None:
        """Return the node of one object, or None if all its fields are blank."""
        slots: _Slots = {}
        children: _Children = {}
        fields = branch.fields
        for name, value in data.items():
            field, value_type = fields.get(name, _UNPLANNED), type(value)
            leaf = field.leaf
            if value_type is str and leaf and not field.shape.is_list:
                if fills := leaf.known.get(value) or self.fills.of_new_string(leaf, value):
                    slots[leaf.id] = fills
            elif leaf and value_type in self._quick_numbers and not field.shape.is_list:
                slots[leaf.id] = self.fills.of_unquoted(leaf, value)
            elif field.has_plain_objects and _are_plain_objects(field, value):
                if nodes := self._plain_objects(field, value, _label_of(name, label)):
                    children[nodes[0].type] = nodes
            elif value is not None:
                more_slots, more_children = self._any_value(branch, name, value, label)
                slots |= more_slots
                children |= more_children
        if not slots and not children:
            return None
        node = Node(branch.name, label, slots, children or NO_CHILDREN, False, entry)
        if OPTIONAL in data or self.fills.has_optional or self.extra.confidences:
            self._annotate(node, branch, data)
        return node

    def _annotate(self, node: Node, branch: Branch, data: dict[str, Any]) -> None:
        """Mark an object of the gold as optional, or give a predicted one's values its
        confidence.
        """
        if self._is_key:
            self._mark_optional(node, data)
            return
        for name in sorted(data.keys() - branch.fields.keys()):
            if is_confidence(name, data[name]):
                slots, confidence = node.slots.items(), float(str(data[name]).replace(",", "."))
                node.slots = {slot: with_confidence(fills, confidence) for slot, fills in slots}

    def _mark_optional(self, node: Node, data: dict[str, Any]) -> None:
        """Make an object of the gold optional if it says so, or if all that it holds is."""
        self.fills.has_optional = True
        node.optional = data.get(OPTIONAL) is True or not node.required_fills()

    def _plain_objects(self, field: Field, value: Any, label: str) -> list[Node]:
        """Return the nodes of an object or a list of objects, in a field that needs no other
        rule.
        """
        branch = field.branch
        assert branch is not None
        if type(value) is dict:
            node = self._node(branch, value, label)
            return [node] if node else []
        nodes = []
        for position, item in enumerate(value):
            if node := self._node(branch, item, f"{label}[{position}]"):
                nodes.append(node)
        return nodes

    def _any_value(
        self, owner: Branch, name: str, value: Any, outer_label: str
    ) -> tuple[_Slots, _Children]:
        """Return the fills and the objects of one field, whatever it holds."""
        name = respelt(name, owner.fields, self.shape.spellings)
        field = None if name == OPTIONAL else self.extra.field(owner, name, value)
        if field is None or field.is_ignored:
            return {}, {}
        value, outer_confidence = unwrapped(field, value)
        items, is_list = items_in(field, value, is_key=self._is_key)
        label = _label_of(name, outer_label) if name != BARE else _bare_label(field, outer_label)
        fills: list[Fill] = []
        nodes: list[Node] = []
        for position, written in enumerate(items):
            item, confidence = unwrapped(field, written, outer_confidence)
            if type(item) is not list and not is_object(item):
                field = field if field.leaf else self._with_leaf(owner, name, field, item)
                fills += with_confidence(self._single_value(field, item, position), confidence)
            elif field.branch or not is_blank(item):
                if field.branch is None:
                    field = self.extra.widened(owner, name, field, [item] if is_list else item)
                nodes += self._objects(field, item, f"{label}[{position}]" if is_list else label)
        if outer_confidence is not None and field.leaf and not fills:
            self.confident_blanks[outer_label, field.leaf.id] = outer_confidence
        return self._slots(field, fills), self._children(field, nodes, is_list)

    def _with_leaf(self, owner: Branch, name: str, field: Field, value: Any) -> Field:
        """Return a field with a leaf added for a single value, unless the value is blank."""
        if value is None or value == "" or self.extra.is_accepted_blank(owner, name, field, value):
            return field
        if type(value) is not dict and self.fills.is_blank(value):
            return field
        return self.extra.widened(owner, name, field, value)

    def _single_value(self, field: Field, value: Any, position: int) -> Fills:
        fills = () if field.leaf is None or value is None else self.fills.of(field.leaf, value)
        return at_position(fills, position) if field.scored.by_position else fills

    def _slots(self, field: Field, fills: Sequence[Fill]) -> _Slots:
        """Return a field's fills under its slot, in the order in which they are compared."""
        if not fills or field.leaf is None:
            return {}
        if not field.scored.ordered:
            # Which fills pair off as incorrect must not depend on their order in the file.
            fills = sorted(fills, key=_forms)
        if len(fills) > 1 and self._is_one_due(field):
            fills = hedging.checked_fills(fills, field.leaf)
        return {field.leaf.id: tuple(fills)}

    def _children(self, field: Field, nodes: list[Node], is_list: bool) -> _Children:
        """Return a field's objects under their type."""
        if not nodes or field.branch is None:
            return {}
        limits.LIST_LENGTH.check(len(nodes), about=field.branch.name)
        if len(nodes) > 1 and is_list and not self._allows_rows and self._is_one_due(field):
            nodes = hedging.checked_objects(nodes)
        return {field.branch.name: nodes}

    def _is_one_due(self, field: Field) -> bool:
        """Whether several answers in this field of a prediction would be hedging."""
        if self._key is None or not field.is_single:
            return False
        self._due = self._due or hedging.DueAnswers(self._key)
        return self._due.is_one_due(field)

    def _objects(self, field: Field, item: Any, label: str) -> list[Node]:
        """Return the node of an object or an inner list, or the nodes of a map's entries."""
        branch = field.branch
        assert branch is not None
        if type(item) is list:
            item = {BARE: item} if branch.is_group else by_position(item)
        if field.shape.is_map:
            return self._entries(branch, item, label)
        node = self._node(branch, item, label)
        return [node] if node else []

    def _entries(self, branch: Branch, mapping: dict[str, Any], label: str) -> list[Node]:
        """Return a node for each entry of a map."""
        if label.endswith("]") and mapping.keys() == {"key", "value"}:
            # A strict schema has no maps, so there one is a list of keys and values.
            mapping = {str(mapping["key"]): mapping["value"]}
        keeps_keys = branch.arrangement is Arrangement.MAP or branch.is_referred_to
        has_fields = branch.fields.keys() != {BARE}
        nodes = []
        for key, value in mapping.items():
            data = value if has_fields and is_object(value) else {BARE: value}
            entry = Fill((key,), (self._kind_of_map_keys.form(key),)) if keeps_keys else None
            if key != OPTIONAL and (node := self._node(branch, data, _label_of(key, label), entry)):
                node.optional |= self._is_key and mapping.get(OPTIONAL) is True
                nodes.append(node)
        return nodes


def _are_several_rows(content: Any) -> bool:
    return type(content) is list and len(content) > 1 and all(map(is_object, content))


def _are_plain_objects(field: Field, value: Any) -> bool:
    """Whether a value is one object, or a list of nothing else where a list is due."""
    if type(value) is dict:
        return _SPECIAL_NAMES.isdisjoint(value) or _is_plain_object(value)
    if type(value) is not list or field.is_single or len(value) > limits.LIST_LENGTH.most:
        return False
    for item in value:
        if type(item) is not dict or not (
            _SPECIAL_NAMES.isdisjoint(item) or _is_plain_object(item)
        ):
            return False
    return True


def _is_plain_object(item: dict[str, Any]) -> bool:
    return is_object(item) and wrapper_of(item) is None


def _label_of(name: str, outer_label: str) -> str:
    return f"{outer_label}.{name}" if outer_label else name


def _bare_label(field: Field, outer_label: str) -> str:
    """Return the label for a field that has no name. The items of a root list are "item"."""
    return outer_label or ("" if field.shape.is_map else "item")
