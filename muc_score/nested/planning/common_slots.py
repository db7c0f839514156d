"""The rules that find *common* slots, whose values don't show that two objects belong together.

Nearly every item on a receipt has the quantity 1, so two items that share only that are not the
same item.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from muc_score.core.forms import Forms
from muc_score.core.nodes import Node
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import Leaf

_FEWEST_VALUES = 20
_SHARE_AGREEING = 0.1


def declared_common(leaf: Leaf, is_exact: bool) -> bool | None:
    """Return whether a setting or the schema makes a slot common, or None if neither says."""
    if leaf.scored.common is not None:
        return leaf.scored.common
    has_listed_values = bool(leaf.declaration and leaf.declaration.is_closed and not is_exact)
    return True if leaf.kind.name in ("choice", "boolean") or has_listed_values else None


def infer_common(leaves: Collection[Leaf], trees: Iterable[Node]) -> Iterator[Decision]:
    """Yield a decision for each of some slots that the gold's ``trees`` show to be common."""
    flags = [leaf.id for leaf in leaves if leaf.types == {"boolean"}]
    for slot in flags:
        yield Decision(slot, Conclusion.COMMON, "they are all true or false")
    others = [leaf.id for leaf in leaves if leaf.id not in flags]
    for slot, share in often_agreeing(others, trees).items():
        evidence = f"two of the gold's, picked at random, are equal {share:.0%} of the time"
        yield Decision(slot, Conclusion.COMMON, evidence)


def often_agreeing(slots: Collection[str], trees: Iterable[Node]) -> dict[str, float]:
    """Return the slots with many values that often agree, each with the share of pairs that do."""
    shares = {}
    for slot, forms in _forms_by_slot(slots, trees).items():
        if len(forms) >= _FEWEST_VALUES:
            agreeing = sum([count * (count - 1) for count in Counter(forms).values() if count > 1])
            pairs = len(forms) * (len(forms) - 1)
            if agreeing >= _SHARE_AGREEING * pairs:
                shares[slot] = agreeing / pairs
    return shares


def _forms_by_slot(slots: Collection[str], trees: Iterable[Node]) -> dict[str, list[Forms]]:
    """Return the forms of every fill that some trees have in each of some slots."""
    forms: dict[str, list[Forms]] = {slot: [] for slot in slots}
    waiting = list(trees)
    for node in waiting:
        for slot, fills in node.slots.items():
            if slot in forms:
                for fill in fills:
                    forms[slot].append(fill.forms)
        for children in node.children.values():
            waiting += children
    return forms
