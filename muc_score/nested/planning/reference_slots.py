"""The rule that finds *references*: slots whose values name other objects of their document.

In ``{"hosts": [{"id": "h0", ...}], "links": [{"host": "h0"}]}``, ``hosts.id`` is a *label* and
``links.host`` is a reference to it. A model makes up its own labels, so they can't be compared as
values.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from muc_score.core.nodes import Node
from muc_score.formats.words import LABELS, REFERRING, words_of
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import Leaf
from muc_score.values.spelling import plain_lower_case

# A number, perhaps after a prefix: 0, e1, "Entity 2".
_COUNTER = re.compile(r"(\D{0,30}?)(\d{1,9})")
_SHARE_RESOLVED = 0.95

# One document's values: for each slot, how often it has each.
_Values = dict[str, Counter[str]]


def may_be_label(leaf: Leaf) -> bool:
    """Whether a slot belongs to the items of a list, and has a name such as ``id``."""
    return leaf.owner.list_item is leaf.owner and words_of(leaf.field)[-1:] in LABELS


def infer_references(
    leaves: Sequence[Leaf], possible_labels: Sequence[Leaf], trees: Iterable[Node]
) -> Iterator[Decision]:
    """Yield a decision for each of some slots whose values are labels of the same document."""
    documents = list(map(_values_by_slot, trees))
    labels = [leaf for leaf in possible_labels if _holds_counters(leaf.id, documents)]
    if not labels:
        return
    # A field called just "id" names its own object, while "parent_id" may name another.
    own_ids = [label for label in labels if len(words_of(label.field)) == 1]
    for leaf in leaves:
        others = [label for label in labels if label is not leaf]
        if leaf not in own_ids and (decision := _as_reference(leaf, others, documents)):
            # A slot that turns out to be a reference is no label.
            labels = others
            yield decision


def _as_reference(leaf: Leaf, labels: list[Leaf], documents: list[_Values]) -> Decision | None:
    """Return the decision that a slot refers to some of the ``labels``, if it does."""
    values = [
        (value, document)
        for document in documents
        for value in document.get(leaf.id, Counter()).elements()
    ]
    if not values:
        return None
    are_bare_numbers = all(value.isdecimal() for value, _ in values)
    namesakes = [label for label in labels if _is_named_after(leaf, label)]
    if are_bare_numbers and not namesakes and REFERRING.isdisjoint(words_of(leaf.field)):
        # Small numbers are among a document's labels by chance, so the name must point too.
        return None
    hits = {
        label.id: sum(value in document.get(label.id, ()) for value, document in values)
        for label in namesakes or labels
    }
    targets = _targets(hits, _SHARE_RESOLVED * len(values), may_be_several=not are_bare_numbers)
    if not targets:
        return None
    evidence = f"nearly all {len(values)} of the gold's are among those of {' or '.join(targets)}"
    return Decision(leaf.id, Conclusion.REFERENCE, evidence, targets)


def _targets(hits: dict[str, int], enough: float, may_be_several: bool) -> tuple[str, ...]:
    """Return the one label that has enough of a slot's values, or else all that have some."""
    best = max(hits, key=hits.__getitem__, default=None)
    if best and hits[best] >= enough:
        return (best,)
    if may_be_several and sum(hits.values()) >= enough:
        return tuple(label for label, count in hits.items() if count)
    return ()


def _values_by_slot(tree: Node) -> _Values:
    return {
        slot: Counter(plain_lower_case(fill.values[0]) for fill in fills)
        for slot, fills in tree.pooled().items()
    }


def _holds_counters(slot: str, documents: list[_Values]) -> bool:
    """Whether a slot's values are counters in most of the documents that have any."""
    verdicts = [_are_counters(document[slot]) for document in documents if slot in document]
    return 2 * sum(verdicts) > len(verdicts)


def _are_counters(labels: Counter[str]) -> bool:
    """Whether each label is used once and ends in a number, and the lowest of those is 0 or 1."""
    numbers = [int(found[2]) for found in map(_COUNTER.fullmatch, labels) if found]
    return len(numbers) == labels.total() and min(numbers) < 2


def _is_named_after(leaf: Leaf, label: Leaf) -> bool:
    """Whether a field such as ``host`` is named after the label's list, such as ``hosts``."""
    plural = "".join(words_of(label.owner.path.rpartition(".")[2]))
    return any(
        len(word) > 2 and plural.startswith(word.removesuffix("y")) for word in words_of(leaf.field)
    )
