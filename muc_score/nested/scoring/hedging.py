"""Hedging: giving several different answers where one is due, in the hope that one is right.

Such answers get a form that no value of the gold has, so that none of them earns credit.
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from muc_score.core.forms import HEDGED, Forms
from muc_score.core.nodes import Fill, Node
from muc_score.core.types import Arrangement
from muc_score.core.verdicts import Grade
from muc_score.nested.planning.plan import Field, Leaf


class DueAnswers:
    """Says where a document's gold has only one answer, so that a prediction may have no more."""

    def __init__(self, key: Node) -> None:
        self._names_with_several = {
            name
            for node in key.walk()
            for name, members in (*node.slots.items(), *node.children.items())
            if len(members) > 1
        }

    def is_one_due(self, field: Field) -> bool:
        """Whether a field that is meant to be single really has no more than one in this gold."""
        if field.shape.is_map:
            return bool(field.branch and field.branch.arrangement is Arrangement.MAP)
        names = [field.leaf and field.leaf.id, field.branch and field.branch.name]
        return self._names_with_several.isdisjoint(names)


def checked_fills(fills: Sequence[Fill], leaf: Leaf) -> Sequence[Fill]:
    """Return several fills as they are if they all say the same, and otherwise as hedged."""
    first, *others = (fill.forms for fill in fills)
    are_alike = all(
        forms == first or leaf.kind.compare(first[0], forms[0]).grade == Grade.CORRECT
        for forms in others
    )
    return fills if are_alike else list(map(_hedged_fill, fills))


def checked_objects(nodes: list[Node]) -> list[Node]:
    """Return several objects, as hedged if they differ. In a map, that goes for each key's own."""
    versions: dict[str, set[object]] = defaultdict(set)
    for node in nodes:
        versions[node.entry_form].add(values_in(node))
    return [_hedged_object(node) if len(versions[node.entry_form]) > 1 else node for node in nodes]


def values_in(node: Node) -> frozenset[tuple[str, Forms]]:
    return frozenset((slot, fill.forms) for slot, fills in node.pooled().items() for fill in fills)


def _hedged_fill(fill: Fill) -> Fill:
    return replace(fill, forms=tuple([HEDGED + form for form in fill.forms]))


def _hedged_object(node: Node) -> Node:
    slots = {slot: tuple(map(_hedged_fill, fills)) for slot, fills in node.slots.items()}
    children = {name: list(map(_hedged_object, nodes)) for name, nodes in node.children.items()}
    return replace(node, slots=slots, children=children)
