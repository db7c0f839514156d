"""Inferring what part each slot plays, once the gold's answers have been built into trees.

The rules in ``shapes.py`` run while the plan is drawn up, on raw values. The rules that are run
from here need the values in the form in which they are compared, so they come afterwards.
"""

from collections.abc import Collection, Iterable

from muc_score.core.nodes import Node
from muc_score.nested.planning.common_slots import declared_common, infer_common
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import Branch, Leaf, leaves_of
from muc_score.nested.planning.reference_slots import (
    infer_labels,
    infer_positions,
    infer_references,
    may_be_label,
    may_be_position,
)


class SlotInference:
    """The questions about slots that a plan's schema and settings leave open.

    ``decisions`` changes nothing, so it can be asked about other gold too. That is how ``Metric``
    finds out whether a plan that it has already made fits the next pair.
    """

    def __init__(self, root: Branch, *, is_exact: bool) -> None:
        self._leaves = {leaf.id: leaf for leaf in leaves_of(root)}
        self._is_exact = is_exact
        is_complete = root.declaration is not None and root.declaration.is_complete
        undecided = [] if is_complete else [leaf for leaf in leaves_of(root) if not leaf.refers_to]
        self._possible_labels = list(filter(may_be_label, undecided))
        self._possible_references = [leaf for leaf in undecided if leaf.scored.refers_to != ()]
        self._possible_positions = list(filter(may_be_position, self._possible_references))
        self._possible_counters = list(filter(_may_be_counter, self._possible_labels))
        self._declared_common = {
            leaf.id for leaf in self._leaves.values() if declared_common(leaf, is_exact)
        }
        self._branches = {branch.path: branch for branch in root.walk()}
        self._possibly_common = [
            leaf
            for leaf in undecided
            if leaf.owner.is_in_list
            and not (leaf.is_label or is_exact)
            and declared_common(leaf, is_exact) is None
        ]

    def decisions(self, trees: Collection[Node]) -> list[Decision]:
        """Return what some gold shows about the open questions."""
        decisions: list[Decision] = []
        if self._possible_labels:
            decisions += infer_references(self._possible_references, self._possible_labels, trees)
        taken = _paths_in(decisions)
        positions = [leaf for leaf in self._possible_positions if leaf.id not in taken]
        decisions += infer_positions(positions, trees)
        taken = _paths_in(decisions)
        values = [leaf for leaf in self._possibly_common if leaf.id not in taken]
        common = list(infer_common(values, trees)) if values else []
        counters = [leaf for leaf in self._possible_counters if leaf.id not in taken]
        labels = list(infer_labels(counters, _paths_in(common) | self._declared_common, trees))
        taken = _paths_in(labels)
        return [*decisions, *labels, *(found for found in common if found.path not in taken)]

    def apply(self, decisions: Iterable[Decision]) -> None:
        """Write some decisions into the plan, along with the common slots that are declared."""
        for decision in decisions:
            leaf = self._leaves[decision.path]
            if decision.conclusion is Conclusion.COMMON:
                leaf.is_common = True
            elif decision.conclusion is Conclusion.LABEL:
                leaf.is_label = True
            elif decision.conclusion is Conclusion.REFERENCE:
                self._point(leaf, decision.targets)
        for leaf in self._leaves.values():
            leaf.is_label |= bool(leaf.scored.label)
            if not (leaf.refers_to or leaf.is_label) and leaf.id in self._declared_common:
                leaf.is_common = True

    def _point(self, leaf: Leaf, targets: tuple[str, ...]) -> None:
        """Make a slot a reference to some labels, or to the positions in a list."""
        leaf.refers_to = targets
        for target in targets:
            if target in self._leaves:
                self._leaves[target].is_label = True
            else:
                self._branches[target].is_referred_to = True


def _may_be_counter(leaf: Leaf) -> bool:
    """Whether a slot is called just ``id``, and no setting says what it is."""
    return leaf.field.lower() == "id" and leaf.scored.label is None and not leaf.scored.id


def _paths_in(decisions: Iterable[Decision]) -> set[str]:
    return {path for decision in decisions for path in (decision.path, *decision.targets)}
