"""References in a tree: which slots hold them, and which objects their labels name.

``resolution.py`` uses this to decide whether a predicted reference is right.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from muc_score.core.errors import InputError, unknown
from muc_score.core.nodes import NO_CHILDREN, Fill, Fills, Node
from muc_score.core.types import Arrangement
from muc_score.nested.planning.plan import Branch, fields_of, leaves_of
from muc_score.values.spelling import plain_lower_case

_POSITION = re.compile(r"\[(\d+)\]\Z")


class Target(NamedTuple):
    """The objects of one type that references may name.

    They are named by the value in ``label_slot`` or, without one, by their position or key.
    """

    type: str
    label_slot: str | None


def targets_by_slot(root: Branch) -> dict[str, tuple[Target, ...]]:
    """Return what each slot of references may name.

    Raises:
        InputError: A setting ``refers_to`` has a path that the plan lacks.
    """
    known = {
        field.path: Target(field.branch.name, None) for field in fields_of(root) if field.branch
    }
    known |= {leaf.id: Target(leaf.owner.name, leaf.id) for leaf in leaves_of(root)}
    # The fields of a root list's items go by their own names too.
    known |= {path.removeprefix("item."): known[path] for path in known if path.startswith("item.")}
    targets = {}
    for leaf in leaves_of(root):
        for path in leaf.refers_to:
            if path not in known:
                raise InputError(f"{leaf.id}: refers_to: {unknown('field', path, known)}")
        if leaf.refers_to:
            targets[leaf.id] = tuple(known[path] for path in leaf.refers_to)
    return targets


def mark_referents(root: Branch) -> None:
    """Mark in a plan the labels, lists and maps that its references point to."""
    targets = {target for targets in targets_by_slot(root).values() for target in targets}
    if not targets:
        return
    for leaf in leaves_of(root):
        leaf.is_label = Target(leaf.owner.name, leaf.id) in targets
    for branch in root.walk():
        branch.is_referred_to = Target(branch.name, None) in targets
        if branch.is_referred_to and branch.arrangement is Arrangement.MAP:
            # Its keys are labels, so its entries pair by content.
            branch.arrangement = Arrangement.LIST


class References:
    """The references and labels of a plan. It is false if the plan has neither.

    Attributes:
        targets: For each slot of references, what they may name.
        spelt: Gives a label the form in which it is compared.
    """

    def __init__(self, root: Branch, *, is_exact: bool) -> None:
        self.targets = targets_by_slot(root)
        self.spelt: Callable[[str], str] = str if is_exact else plain_lower_case
        self._ordered_slots = {field.path for field in fields_of(root) if field.scored.ordered}
        self._all_targets = dict.fromkeys(
            target for targets in self.targets.values() for target in targets
        )
        self._label_slots = {leaf.id for leaf in leaves_of(root) if leaf.is_label}

    def __bool__(self) -> bool:
        return bool(self.targets or self._label_slots)

    def faults(self, tree: Node) -> Iterator[tuple[str, int]]:
        """Yield each reference that names no object or several, with how many it names."""
        labels = Counter((target, label) for target, label, _ in self.labelled(tree))
        for slot, label in self.in_tree(tree):
            count = sum(labels[target, label] for target in self.targets[slot])
            if count != 1:
                yield f"{slot} {label}", count

    def in_tree(self, tree: Node) -> Iterator[tuple[str, str]]:
        """Yield the slot and the label of each reference in a tree."""
        for node in tree.walk():
            for slot in node.slots.keys() & self.targets.keys():
                for fill in node.slots[slot]:
                    yield from ((slot, self.spelt(value)) for value in fill.values)

    def referents(self, tree: Node) -> list[Node]:
        """Return the objects that can be named. One that has nothing but a label is no object."""
        types = {target.type for target in self._all_targets}
        return [node for node in tree.walk() if node.type in types and self._has_fills(node)]

    def labelled(self, tree: Node) -> Iterator[tuple[Target, str, Node]]:
        """Yield each object that can be named, once for each of its labels."""
        for node in self.referents(tree):
            for target in self._all_targets:
                if node.type == target.type:
                    yield from (
                        (target, self.spelt(label), node) for label in _labels(node, target)
                    )

    def _has_fills(self, node: Node) -> bool:
        if not node.slots.keys() <= self._label_slots:
            return True
        return any(self._has_fills(child) for nodes in node.children.values() for child in nodes)

    def rebuilt(self, node: Node, rewrite: Callable[[str, Fill], Fill] | None) -> Node:
        """Return a tree without its labels, and with its references rewritten or else left out."""
        slots: dict[str, Fills] = {}
        for slot, fills in node.slots.items():
            if slot in self.targets and rewrite:
                slots[slot] = self._in_order(slot, [rewrite(slot, fill) for fill in fills])
            elif slot not in self.targets and slot not in self._label_slots:
                slots[slot] = fills
        children: dict[str, Sequence[Node]] = {}
        for name, siblings in node.children.items():
            rebuilt = (self.rebuilt(child, rewrite) for child in siblings)
            if kept := [child for child in rebuilt if child.slots or child.children]:
                children[name] = kept
        entry = None if Target(node.type, None) in self._all_targets else node.entry
        return replace(node, slots=slots, children=children or NO_CHILDREN, entry=entry)

    def _in_order(self, slot: str, fills: list[Fill]) -> Fills:
        if slot not in self._ordered_slots:
            fills.sort(key=lambda fill: fill.forms)
        return tuple(fills)


def _labels(node: Node, target: Target) -> Sequence[str]:
    """Return what an object is called: its label's values, its key in a map, or its position."""
    if target.label_slot:
        return [value for fill in node.slots.get(target.label_slot, ()) for value in fill.values]
    if node.entry:
        return node.entry.values
    position = _POSITION.search(node.label)
    return [position[1] if position else "0"]
