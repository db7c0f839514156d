"""The rules that find *common* slots, whose values don't show that two objects belong together.

Nearly every item on a receipt has the quantity 1, so two items that share only that are not the
same item.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from string import digits

from muc_score.core.forms import NUMBER
from muc_score.core.nodes import Fill, Node
from muc_score.formats.words import among, words_of
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import Leaf

_FEWEST_VALUES = 20
_SHARE_AGREEING = 0.1
_SHARE_OCCURRING_ONCE = 0.25
_SMALL_FORMS = frozenset(
    ["yes", "no", "true", "false", *digits, *(NUMBER + digit for digit in digits)]
)
_CLASS_NAMES = frozenset("type kind class category role status unit units currency".split())
# Beside one of these, a label is a class. On its own it may be the object's name.
_LABELLED = ("text", "name", "word", "value")


def declared_common(leaf: Leaf, is_exact: bool) -> bool | None:
    """Return whether a setting or the schema makes a slot common, or None if neither says."""
    if leaf.scored.common is not None:
        return leaf.scored.common
    has_listed_values = bool(leaf.declaration and leaf.declaration.is_closed and not is_exact)
    return True if leaf.kind.name in ("choice", "boolean") or has_listed_values else None


def infer_common(leaves: Collection[Leaf], trees: Iterable[Node]) -> Iterator[Decision]:
    """Yield a decision for each of some slots that the gold's ``trees`` show to be common.

    Each rule returns its evidence, or "" if it doesn't hold. The first that holds is recorded.
    """
    fills_by_slot = _fills_by_slot([leaf.id for leaf in leaves], trees)
    for leaf in leaves:
        fills = fills_by_slot[leaf.id]
        evidence = _are_small(leaf, fills) or _are_classes(leaf, fills) or _often_agree(fills)
        if evidence:
            yield Decision(leaf.id, Conclusion.COMMON, evidence)


def _are_small(leaf: Leaf, fills: list[Fill]) -> str:
    """Return evidence if most values are flags or single digits, which agree by chance."""
    if leaf.types == {"boolean"}:
        return "they are all true or false"
    small = sum([fill.forms[0] in _SMALL_FORMS for fill in fills])
    return "most are yes, no, or a whole number under 10" if 2 * small > len(fills) else ""


def _are_classes(leaf: Leaf, fills: list[Fill]) -> str:
    """Return evidence if a field with a name such as ``type`` holds single words."""
    last_word = words_of(leaf.field)[-1:]
    is_label = last_word == ("label",) and among(leaf.owner.fields, _LABELLED)
    if not fills or not (is_label or _CLASS_NAMES.intersection(last_word)):
        return ""
    are_words = all(" " not in fill.values[0].strip() for fill in fills)
    return "they are single words, in a field that is named for a class" if are_words else ""


def _often_agree(fills: list[Fill]) -> str:
    """Return evidence if there are many values, but they are a few that keep coming back.

    One frequent name among many rare ones, such as the user's own company, is not enough.
    """
    if len(fills) < _FEWEST_VALUES:
        return ""
    counts = list(Counter([fill.forms for fill in fills]).values())
    share = sum([count * (count - 1) for count in counts]) / (len(fills) * (len(fills) - 1))
    if share < _SHARE_AGREEING or counts.count(1) > _SHARE_OCCURRING_ONCE * len(fills):
        return ""
    return f"two of the gold's, picked at random, are equal {share:.0%} of the time"


def often_agreeing(slots: Collection[str], trees: Iterable[Node]) -> list[str]:
    """Return the slots whose many values are a few that keep coming back."""
    return [slot for slot, fills in _fills_by_slot(slots, trees).items() if _often_agree(fills)]


def _fills_by_slot(slots: Collection[str], trees: Iterable[Node]) -> dict[str, list[Fill]]:
    """Return every fill that some trees have in each of some slots."""
    found: dict[str, list[Fill]] = {slot: [] for slot in slots}
    waiting = list(trees)
    for node in waiting:
        for slot, fills in node.slots.items():
            if slot in found:
                found[slot] += fills
        for children in node.children.values():
            waiting += children
    return found
