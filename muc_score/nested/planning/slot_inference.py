"""Inferring what part each slot plays, once the gold's answers have been built into trees.

The rules in ``shapes.py`` run while the plan is drawn up, on raw values. The rules that are run
from here need the values in the form in which they are compared, so they come afterwards.
"""

from collections.abc import Collection, Iterable

from muc_score.core.nodes import Node
from muc_score.nested.planning.common_slots import declared_common, infer_common
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import Branch, leaves_of
from muc_score.nested.planning.reference_slots import infer_references, may_be_label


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
        taken = {path for decision in decisions for path in (decision.path, *decision.targets)}
        if values := [leaf for leaf in self._possibly_common if leaf.id not in taken]:
            decisions += infer_common(values, trees)
        return decisions

    def apply(self, decisions: Iterable[Decision]) -> None:
        """Write some decisions into the plan, along with the common slots that are declared."""
        for decision in decisions:
            leaf = self._leaves[decision.path]
            if decision.conclusion is Conclusion.COMMON:
                leaf.is_common = True
            elif decision.conclusion is Conclusion.REFERENCE:
                leaf.refers_to = decision.targets
                for target in decision.targets:
                    self._leaves[target].is_label = True
        for leaf in self._leaves.values():
            if not (leaf.refers_to or leaf.is_label) and declared_common(leaf, self._is_exact):
                leaf.is_common = True
