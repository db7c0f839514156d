"""References: values that name another object by its label, and are judged by what they name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from muc_score.core.errors import InputError, unknown
from muc_score.core.forms import HEDGED
from muc_score.core.nodes import NO_CHILDREN, Fill, Fills, Node
from muc_score.core.types import Arrangement
from muc_score.engine.alignment import Aligner
from muc_score.nested.planning.plan import Branch, leaves_of
from muc_score.values.spelling import plain_lower_case

_COUNTER = re.compile(r"(\D{0,30}?)(\d{1,9})")
_POSITION = re.compile(r"\[(\d+)\]\Z")
_SHARE_RESOLVED = 0.95

# A type of object, and the rank of an object's content among its side's objects of that type.
_Class = tuple[str, int]


class _Target(NamedTuple):
    """The objects of a type, named by a slot or else by their position or key."""

    type: str
    label_slot: str | None


class _Referent(NamedTuple):
    content: _Class
    caption: str


class References:
    """Rewrites both trees of a message, so that a reference is right if its forms say so."""

    def __init__(self, root: Branch, *, is_exact: bool) -> None:
        self._spelt: Callable[[str], str] = str if is_exact else plain_lower_case
        leaves = leaves_of(root)
        fields = [field for branch in root.walk() for field in branch.fields.values()]
        known = {one.path: _Target(one.branch.name, None) for one in fields if one.branch}
        known |= {one.id: _Target(one.owner.name, one.id) for one in leaves}
        known |= {
            path.removeprefix("item."): known[path] for path in known if path.startswith("item.")
        }
        self._ordered = {field.path for field in fields if field.scored.ordered}
        self._targets: dict[str, tuple[_Target, ...]] = {}
        for leaf in leaves:
            for path in leaf.refers_to:
                if path not in known:
                    raise InputError(f"{leaf.id}: refers_to: {unknown('field', path, known)}")
            if leaf.refers_to:
                self._targets[leaf.id] = tuple(known[path] for path in leaf.refers_to)
        self._all = dict.fromkeys(one for each in self._targets.values() for one in each)
        self._label_slots = {one.label_slot for one in self._all if one.label_slot}
        for leaf in leaves:
            leaf.is_label = leaf.id in self._label_slots
        for branch in root.walk():
            branch.is_referred_to = _Target(branch.name, None) in self._all
            if branch.is_referred_to and branch.arrangement is Arrangement.MAP:
                # Its keys are labels, so its entries pair by content.
                branch.arrangement = Arrangement.LIST

    def __bool__(self) -> bool:
        return bool(self._targets)

    def faults(self, tree: Node) -> Iterator[tuple[str, int]]:
        """Each reference that names no object or several, with how many."""
        labels = Counter((target, label) for target, label, _ in self._labelled(tree))
        for slot, label in self._references(tree):
            count = sum(labels[target, label] for target in self._targets[slot])
            if count != 1:
                yield f"{slot} {label}", count

    def resolved(self, key: Node, response: Node, aligner: Aligner) -> tuple[Node, Node]:
        """The objects that can be named are paired first, on their own."""
        (wanted, key_objects), (given, objects) = (
            self._referents(one, aligner) for one in (key, response)
        )
        partners: dict[_Class, set[_Class]] = defaultdict(set)
        for name in key_objects.keys() & objects.keys():
            for match in aligner.align(list(key_objects[name]), list(objects[name])):
                if match.key and match.response:
                    partners[key_objects[name][match.key]].add(objects[name][match.response])

        def named(
            side: Mapping[tuple[_Target, str], list[_Referent]], slot: str, label: str
        ) -> list[_Referent]:
            return [one for target in self._targets[slot] for one in side.get((target, label), ())]

        as_text = {one for one in self._references(key) if len(named(wanted, *one)) != 1}

        def form(slot: str, label: str) -> str:
            """Free of the label itself if possible, so that no tie depends on that."""
            contents = sorted({one.content for one in named(given, slot, label)})
            return f"R{contents}{label if (slot, label) in as_text else ''}"

        by_content: dict[tuple[str, _Class], dict[str, set[_Class]]] = defaultdict(dict)
        for slot, label in set(self._references(response)):
            contents = {one.content for one in named(given, slot, label)}
            for content in contents:
                by_content[slot, content][form(slot, label)] = contents

        def accepted(slot: str, label: str) -> list[str]:
            if (slot, label) in as_text:
                return [form(slot, label)]
            (own,) = named(wanted, slot, label)
            right = partners[own.content]
            near = (one for content in right for one in by_content[slot, content].items())
            return [text for text, contents in near if contents <= right] or [f"K{own.content}"]

        def rewritten(
            side: Mapping[tuple[_Target, str], list[_Referent]], slot: str, fill: Fill
        ) -> Fill:
            labels = list(map(self._spelt, fill.values))
            if fill.forms[0][0] == HEDGED:
                forms = [HEDGED] * len(labels)
            elif side is wanted:
                forms = sorted({text for label in labels for text in accepted(slot, label)})
            else:
                forms = [form(slot, label) for label in labels]
            captions = (
                [one.caption for one in named(side, slot, label) if one.caption] for label in labels
            )
            values = (
                f"{value} ({'; '.join(own)})" if own else value
                for value, own in zip(fill.values, captions, strict=True)
            )
            return replace(fill, values=tuple(values), forms=tuple(forms))

        return (
            self._rebuilt(key, lambda slot, fill: rewritten(wanted, slot, fill)),
            self._rebuilt(response, lambda slot, fill: rewritten(given, slot, fill)),
        )

    def _referents(
        self, tree: Node, aligner: Aligner
    ) -> tuple[dict[tuple[_Target, str], list[_Referent]], dict[str, dict[Node, _Class]]]:
        """What each label names, and by type the objects without their references."""
        schema = aligner.schema
        types = {target.type for target in self._all}
        bare = {
            one: self._rebuilt(one, None)
            for one in tree.walk()
            if one.type in types and self._has_fills(one)
        }
        objects: dict[str, dict[Node, _Class]] = defaultdict(dict)
        contents = {node: repr(node.content(schema)) for node in bare.values()}
        ranks = {content: rank for rank, content in enumerate(sorted(set(contents.values())))}
        for node, content in contents.items():
            objects[node.type][node] = node.type, ranks[content]
        referents = defaultdict(list)
        for target, label, node in self._labelled(tree):
            referents[target, label].append(
                _Referent(objects[node.type][bare[node]], bare[node].caption(schema))
            )
        return referents, objects

    def _labelled(self, tree: Node) -> Iterator[tuple[_Target, str, Node]]:
        for node in tree.walk():
            for target in self._all:
                if node.type == target.type and self._has_fills(node):
                    yield from ((target, self._spelt(one), node) for one in _labels(node, target))

    def _references(self, tree: Node) -> Iterator[tuple[str, str]]:
        for node in tree.walk():
            for slot in node.slots.keys() & self._targets.keys():
                yield from (
                    (slot, self._spelt(one)) for fill in node.slots[slot] for one in fill.values
                )

    def _has_fills(self, node: Node) -> bool:
        return not node.slots.keys() <= self._label_slots or any(
            map(self._has_fills, (one for each in node.children.values() for one in each))
        )

    def _rebuilt(self, node: Node, rewrite: Callable[[str, Fill], Fill] | None) -> Node:
        """Without its labels, and with its references rewritten or else left out."""
        slots: dict[str, Fills] = {}
        for slot, fills in node.slots.items():
            if slot in self._targets and rewrite:
                slots[slot] = self._in_order(slot, [rewrite(slot, one) for one in fills])
            elif slot not in self._targets and slot not in self._label_slots:
                slots[slot] = fills
        children: dict[str, Sequence[Node]] = {}
        for name, siblings in node.children.items():
            rebuilt = (self._rebuilt(one, rewrite) for one in siblings)
            if kept := [one for one in rebuilt if one.slots or one.children]:
                children[name] = kept
        entry = None if _Target(node.type, None) in self._all else node.entry
        return replace(node, slots=slots, children=children or NO_CHILDREN, entry=entry)

    def _in_order(self, slot: str, fills: list[Fill]) -> Fills:
        return tuple(fills if slot in self._ordered else sorted(fills, key=lambda one: one.forms))


def _labels(node: Node, target: _Target) -> Sequence[str]:
    if target.label_slot:
        return [value for fill in node.slots.get(target.label_slot, ()) for value in fill.values]
    if node.entry:
        return node.entry.values
    found = _POSITION.search(node.label)
    return [found[1] if found else "0"]
