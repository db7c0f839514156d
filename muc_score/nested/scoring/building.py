"""Turning a record's content into a tree of nodes, by its plan. No shape is an error."""

from collections import defaultdict
from functools import cached_property
from operator import attrgetter
from typing import Any

from attrs import evolve
from msgspec.structs import replace

from muc_score.core import limits
from muc_score.core.data import ALTERNATIVES, OPTIONAL, as_list, is_blank, is_object
from muc_score.core.errors import InputError, excerpt
from muc_score.core.forms import Forms
from muc_score.core.nodes import NO_CHILDREN, ConfidentFill, Fill, Fills, Node, hedged
from muc_score.core.types import Arrangement
from muc_score.core.verdicts import Grade
from muc_score.formats.completions import holds_json, parsed
from muc_score.formats.words import CONFIDENCES, among
from muc_score.nested.planning.overrides import Overrides
from muc_score.nested.planning.plan import BARE, MIXED, Branch, Field, Leaf, Shape
from muc_score.nested.planning.planner import Planner
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.samples import by_position
from muc_score.nested.planning.spellings import respelt
from muc_score.values.groups import is_placeholder
from muc_score.values.kinds import Doubtful, Exact, Text, Unquoted, written

_forms = attrgetter("forms")

_Slots = dict[str, Fills]
_Children = dict[str, list[Node]]

_EXACT, _TEXT = Exact(), Text()


class Builder:
    """Builds the trees of one key or response.

    A field that the plan lacks is planned when it is met, and kept in ``extra``, so that no
    response changes the plan for another. ``left_out`` has the paths of those that a declared
    schema does not score, and ``doubts`` the values that have two readings. ``initials`` are the
    characters that each slot's forms start with.
    """

    def __init__(self, shape: RootShape, overrides: Overrides, *, is_key: bool) -> None:
        self._shape = shape
        self._is_key = is_key
        self._map_keys = _EXACT if overrides.exact else _TEXT
        self._has_optional = False
        self._doubted: set[str] = set()
        self._key: Node | None = None
        self._overrides = overrides
        self._has_several: set[str] | None = None
        self.extra: dict[tuple[Branch, str], Field] = {}
        self.left_out: dict[str, None] = {}
        self.doubts: list[str] = []
        self.initials: dict[str, set[str]] = defaultdict(set)

    @cached_property
    def planner(self) -> Planner:
        return Planner(self._overrides)

    def tree(self, content: Any, key: Node | None = None) -> Node:
        """``key`` is the tree that a response's will be scored against."""
        self._key, self._has_several = key, None
        root = self._shape.root
        node = None if content is None else self._node(root, self._shape.record(content), "")
        return node or Node(root.name, "", {}, NO_CHILDREN)

    def _node(
        self, branch: Branch, data: dict[str, Any], label: str, entry: Fill | None = None
    ) -> Node | None:
        """An object whose fields are all blank is no object."""
        slots: _Slots = {}
        children: _Children = {}
        fields = branch.fields
        for name, value in data.items():
            field, shape = fields.get(name), type(value)
            if field is None:
                if value is not None and name != OPTIONAL:
                    self._add(
                        branch,
                        respelt(name, fields, self._shape.spellings),
                        value,
                        label,
                        slots,
                        children,
                    )
            elif shape is str and (leaf := field.leaf) and not field.shape.is_list:
                if fills := leaf.known.get(value) or self._string_fills(leaf, value):
                    slots[leaf.id] = fills
            elif (shape is float or shape is int) and field.leaf:
                slots[field.leaf.id] = self._fills(field.leaf, value)
            elif (
                field.has_plain_objects
                and (nodes := self._usual_objects(field, value, label, name)) is not None
            ):
                if nodes:
                    children[nodes[0].type] = nodes
            elif value is not None:
                self._add(branch, name, value, label, slots, children)
        if not slots and not children:
            return None
        node = Node(branch.name, label, slots, children or NO_CHILDREN, False, entry)
        if self._is_key and (OPTIONAL in data or self._has_optional):
            self._has_optional = True
            node.optional = data.get(OPTIONAL) is True or not node.required_fills()
        return node

    def _usual_objects(self, field: Field, value: Any, label: str, name: str) -> list[Node] | None:
        """The quick way with one object, or a list of nothing else where a list is due."""
        assert field.branch is not None
        label = f"{label}.{name}" if label else name
        if type(value) is dict and ALTERNATIVES not in value:
            node = self._node(field.branch, value, label)
            return [node] if node else []
        if type(value) is not list or field.is_single or len(value) > limits.LIST_LENGTH.most:
            return None
        for item in value:
            if type(item) is not dict or ALTERNATIVES in item:
                return None
        nodes = []
        for position, item in enumerate(value):
            if node := self._node(field.branch, item, f"{label}[{position}]"):
                nodes.append(node)
        return nodes

    def _add(
        self, owner: Branch, name: str, value: Any, label: str, slots: _Slots, children: _Children
    ) -> None:
        field = (
            self.extra.get((owner, name))
            or owner.fields.get(name)
            or self._unknown(owner, name, value)
        )
        if field is None or field.scored.ignore:
            return
        if type(value) is str and (field.shape.is_list or field.leaf is None) and not self._is_key:
            value = _decoded(value, field)
        is_list = type(value) is list and not _is_one_row(field, value)
        if type(value) is dict and field.leaf and field.branch and value.keys() == set(MIXED):
            value, is_list = [one for each in value.values() for one in as_list(each)], True
        if name != BARE:
            label = f"{label}.{name}" if label else name
        elif not label and not field.shape.is_map:
            label = "item"
        fills: list[Fill] = []
        nodes: list[Node] = []
        for position, item in enumerate(value if is_list else (value,)):
            if type(item) is list or (type(item) is dict and ALTERNATIVES not in item):
                if field.branch is None and is_blank(item):
                    continue
                if (
                    field.leaf
                    and type(item) is dict
                    and (found := self._confident(owner, name, item))
                ):
                    fills += [
                        ConfidentFill(fill.values, fill.forms, confidence=found[1])
                        for one in as_list(found[0])
                        for fill in self._fills(field.leaf, one)
                    ]
                    continue
                if field.branch is None:
                    field = self._widened(owner, name, field, [[item]] if is_list else [item])
                nodes += self._objects(field, item, f"{label}[{position}]" if is_list else label)
            elif item is not None and item != "":
                if field.leaf is None and self._is_blank(owner, name, field, item):
                    continue
                if field.leaf is None:
                    field = self._widened(owner, name, field, [item])
                assert field.leaf is not None
                fills += self._fills(field.leaf, item)
        if fills and field.leaf:
            if not field.scored.ordered:
                # Which fills pair off as incorrect must not depend on their order.
                fills.sort(key=_forms)
            if len(fills) > 1 and self._may_hedge(field) and not _are_alike(fills, field.leaf):
                fills = list(map(hedged, fills))
            slots[field.leaf.id] = tuple(fills)
        if nodes and field.branch:
            limits.LIST_LENGTH.check(len(nodes), about=field.branch.name)
            if len(nodes) > 1 and is_list and self._may_hedge(field):
                nodes = _without_hedging(nodes)
            children[field.branch.name] = nodes

    def _is_blank(self, owner: Branch, name: str, field: Field, value: Any) -> bool:
        """An accepted placeholder needs no slot, where an object was due or nothing at all."""
        if type(value) is not str or not is_placeholder(value):
            return False
        leaf = self.planner.field(owner, name, field.declaration, [value]).leaf
        return leaf is not None and leaf.is_blank(value)

    def _may_hedge(self, field: Field) -> bool:
        """Whether one value or object is due, and this message's key has no more."""
        if self._key is None or not field.is_single:
            return False
        if field.shape.is_map:
            return bool(field.branch and field.branch.arrangement is Arrangement.MAP)
        if self._has_several is None:
            self._has_several = {
                name
                for node in self._key.walk()
                for name, each in (*node.slots.items(), *node.children.items())
                if len(each) > 1
            }
        return self._has_several.isdisjoint(
            [field.leaf and field.leaf.id, field.branch and field.branch.name]
        )

    def _confident(
        self, owner: Branch, name: str, item: dict[str, Any]
    ) -> tuple[Any, float] | None:
        """Only where the key has plain values does an object stand for one."""
        planned = owner.fields.get(name)
        return _with_confidence(item) if planned and not planned.branch else None

    def _objects(self, field: Field, item: Any, label: str) -> list[Node]:
        assert field.branch is not None
        data = item
        if type(item) is list:
            data = {BARE: item} if field.branch.is_group else by_position(item)
        if not field.shape.is_map:
            node = self._node(field.branch, data, label)
            return [node] if node else []
        nodes = []
        # Constrained decoding can't write a map, so there it is a list of keys and values.
        is_pair = label.endswith("]") and data.keys() == {"key", "value"}
        for key, value in [(str(data["key"]), data["value"])] if is_pair else data.items():
            is_bare = not is_object(value) or field.branch.fields.keys() == {BARE}
            is_named = field.branch.arrangement is Arrangement.MAP or field.branch.is_referred_to
            name = Fill((key,), (self._map_keys.form(key),)) if is_named else None
            place = f"{label}.{key}" if label else key
            if key != OPTIONAL and (
                node := self._node(field.branch, {BARE: value} if is_bare else value, place, name)
            ):
                node.optional |= self._is_key and data.get(OPTIONAL) is True
                nodes.append(node)
        return nodes

    def _string_fills(self, leaf: Leaf, value: str) -> Fills:
        form = leaf.kind.form(value) if value else ""
        if not form or (leaf.accepted and leaf.is_blank(value)):
            return ()
        values = (value,)
        fills = (Fill(values, values if form == value else (form,)),)
        self.initials[leaf.id].add(form[0])
        if type(form) is Doubtful:
            self._doubt(leaf, value)
        elif self._is_key:
            leaf.known[value] = fills
        return fills

    def _doubt(self, leaf: Leaf, value: str) -> None:
        """Where no date is declared, both sides may well spell them alike, so one word will do."""
        is_date = leaf.kind.name == "date" or bool(leaf.types & {"date", "date-time"})
        if is_date or (self._is_key and leaf.id not in self._doubted):
            self._doubted.add(leaf.id)
            self.doubts.append(f"{leaf.id}: the date {excerpt(value)} has two readings")

    def _fills(self, leaf: Leaf, value: Any) -> Fills:
        if type(value) is str:
            return leaf.known.get(value) or self._string_fills(leaf, value)
        if type(value) is not dict:
            text = written(value)
            if not (fills := leaf.unquoted.get(text)):
                form = leaf.kind.form(value)
                self.initials[leaf.id].add(form[0])
                fills = (Fill((Unquoted(text),), (form,)),)
                if self._is_key:
                    leaf.unquoted[text] = fills
            return fills
        options = (
            value[ALTERNATIVES] if type(value[ALTERNATIVES]) is list else [value[ALTERNATIVES]]
        )
        limits.ALTERNATIVES.check(len(options), about=leaf.id)
        if self._is_key and any(type(option) in (dict, list) for option in options):
            raise InputError(f"{leaf.id}: each of the {ALTERNATIVES} must be a single value")
        each = [
            () if one is None else self._fills(leaf, str(one) if type(one) in (dict, list) else one)
            for one in options
        ]
        by_form = {fills[0].forms[0]: fills[0].values[0] for fills in each if fills}
        # A blank among the alternatives accepts a blank.
        optional = self._is_key and (value.get(OPTIONAL) is True or not all(each))
        self._has_optional |= optional
        return (
            (Fill(tuple(by_form.values()), tuple(by_form), optional=optional),) if by_form else ()
        )

    def _unknown(self, owner: Branch, name: str, value: Any) -> Field | None:
        declaration = owner.declaration.field(name) if owner.declaration and name != BARE else None
        field = self.planner.field(owner, name, declaration, [] if declaration else [None])
        if declaration is None and not owner.is_open and name != BARE and not field.is_ignored:
            if not is_blank(value):
                self.left_out[field.path] = None
            return None
        # Its leaf and branch are planned once a value needs them, so that no empty row appears.
        self.extra[owner, name] = evolve(field, leaf=None, branch=None)
        return self.extra[owner, name]

    def _widened(self, owner: Branch, name: str, field: Field, found: list[Any]) -> Field:
        """The field, with a place for a shape that the key never has there."""
        planned = self.planner.field(owner, name, field.declaration, found)
        if field.branch is None and planned.branch is not None:
            planned.branch.fields.clear()
            shape = field.shape
            if shape is not Shape.TUPLE:
                shape = Shape.of(is_list=shape.is_list, is_map=planned.shape.is_map)
            field = evolve(field, branch=planned.branch, shape=shape)
        self.extra[owner, name] = evolve(field, leaf=field.leaf or planned.leaf)
        return self.extra[owner, name]


def _is_one_row(field: Field, items: list[Any]) -> bool:
    """Whether a list is itself a tuple or a group, and not a list of them."""
    if field.shape is Shape.TUPLE:
        # Constrained decoding can't write a tuple, so there it is an object of positions.
        return not all(type(one) is dict and one and all(map(str.isdecimal, one)) for one in items)
    branch = field.branch
    has_rows = (
        branch is not None and (branch.is_positional or branch.is_group) and field.leaf is None
    )
    return has_rows and not any(type(item) is list or is_object(item) for item in items)


def _are_alike(fills: list[Fill], leaf: Leaf) -> bool:
    first, *others = (fill.forms for fill in fills)
    return all(
        one == first or leaf.kind.compare(first[0], one[0]).grade == Grade.CORRECT for one in others
    )


def _without_hedging(nodes: list[Node]) -> list[Node]:
    """Several different objects earn nothing. In a map, that goes for those under one key."""

    def said(node: Node) -> frozenset[tuple[str, Forms]]:
        each = (one.slots.items() for one in node.walk())
        return frozenset(
            (slot, fill.forms) for own in each for slot, fills in own for fill in fills
        )

    versions: dict[str, set[object]] = defaultdict(set)
    for node in nodes:
        versions[node.entry_form].add(said(node))
    return [_all_hedged(node) if len(versions[node.entry_form]) > 1 else node for node in nodes]


def _all_hedged(node: Node) -> Node:
    slots = {slot: tuple(map(hedged, fills)) for slot, fills in node.slots.items()}
    children = {name: list(map(_all_hedged, each)) for name, each in node.children.items()}
    return replace(node, slots=slots, children=children)


def _with_confidence(item: dict[str, Any]) -> tuple[Any, float] | None:
    """The value and the confidence, if an object has just those two."""
    value, confidence = among(item, ["value"]), among(item, CONFIDENCES)
    if (
        len(item) != 2
        or not value
        or not confidence
        or any(type(one) in (dict, list) for one in as_list(item[value[0]]))
    ):
        return None
    return item[value[0]], item[confidence[0]]


def _decoded(text: str, field: Field) -> Any:
    """A string of JSON where the key has an object or a list."""
    if not holds_json(text) or (field.leaf and text in field.leaf.known):
        return text
    value = parsed(text).value
    return value if type(value) in (dict, list) else text
