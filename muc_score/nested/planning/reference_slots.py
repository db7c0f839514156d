"""The rules that find *references*: slots whose values name other objects of their document.

In ``{"hosts": [{"id": "h0", ...}], "links": [{"host": "h0"}]}``, ``hosts.id`` is a *label* and
``links.host`` is a reference to it. A model makes up its own labels, so they can't be compared as
values.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from muc_score.core.nodes import Fills, Node
from muc_score.formats.words import LABELS, REFERRING, words_of
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import Branch, Leaf, leaves_of
from muc_score.values.spelling import plain_lower_case

# A number, perhaps after a prefix: 0, e1, "Entity 2".
_COUNTER = re.compile(r"(\D{0,30}?)(\d{1,9})")
_SHARE_RESOLVED = 0.95
_COUNTING = frozenset(["count", "total", "n"])
_ENDS_OF_A_RELATION = ("head", "tail", "source", "target", "subject", "object")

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
    if are_bare_numbers and not _name_points(leaf, labels):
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
    plural = _list_of(label)
    return any(
        len(word) > 2 and plural.startswith(word.removesuffix("y")) for word in words_of(leaf.field)
    )


def _name_points(leaf: Leaf, labels: list[Leaf]) -> bool:
    """Whether a field has a referring word or is the singular of a label's list, and is no
    count.
    """
    words = words_of(leaf.field)
    if not _COUNTING.isdisjoint(words):
        return False
    name = "".join(words)
    plurals = {f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies"}
    return not REFERRING.isdisjoint(words) or any(_list_of(label) in plurals for label in labels)


def _list_of(label: Leaf) -> str:
    """Return the name of a label's list, in lower case and without its marks."""
    return "".join(words_of(label.owner.path.rpartition(".")[2]))


def may_be_position(leaf: Leaf) -> bool:
    """Whether a slot has a name such as ``head``, and belongs to the items of a list."""
    return leaf.owner.is_in_list and leaf.field.lower() in _ENDS_OF_A_RELATION


def infer_positions(leaves: Iterable[Leaf], trees: Collection[Node]) -> Iterator[Decision]:
    """Yield a decision for each slot whose numbers are positions in the one other list."""
    for leaf in leaves:
        target = _other_list(leaf)
        if target and _are_positions(leaf.id, target.name, trees):
            evidence = f"they are always positions in {target.path}, whose objects have no ids"
            yield Decision(leaf.id, Conclusion.REFERENCE, evidence, (target.path,))


def _other_list(leaf: Leaf) -> Branch | None:
    """Return the document's one list of objects beside the slot's own, if those have no ids."""
    lists = [
        branch
        for branch in leaf.owner.root.walk()
        if branch.list_item is branch
        and not (branch.parent and branch.parent.is_in_list)
        and leaf.owner not in branch.walk()
    ]
    if len(lists) != 1 or lists[0].is_inner_list:
        return None
    has_ids = any(field.leaf and may_be_label(field.leaf) for field in lists[0].fields.values())
    return None if has_ids else lists[0]


def _are_positions(slot: str, type_name: str, trees: Collection[Node]) -> bool:
    """Whether a slot has values, and each counts from 0 to an object of some type."""
    verdicts = []
    for tree in trees:
        positions = set(map(str, range(sum(node.type == type_name for node in tree.walk()))))
        verdicts += [fill.values[0] in positions for fill in tree.pooled().get(slot, ())]
    return bool(verdicts) and all(verdicts)


def infer_labels(
    leaves: Iterable[Leaf], not_naming: Collection[str], trees: Collection[Node]
) -> Iterator[Decision]:
    """Yield a decision for each ``id`` that only counts its objects, though nothing points to it.

    The object must have something else to be known by. The slots in ``not_naming`` can't be that.
    """
    for leaf in leaves:
        others = {other.id for other in leaves_of(leaf.owner)} - {leaf.id, *not_naming}
        documents = [fills for tree in trees if (fills := tree.pooled().get(leaf.id))]
        if others and 2 * sum(map(_count_their_objects, documents)) > len(documents):
            yield Decision(leaf.id, Conclusion.LABEL, "they count its objects from 0 or 1")


def _count_their_objects(fills: Fills) -> bool:
    """Whether one document's values are different counters, of which none is past their number."""
    matches = [_COUNTER.fullmatch(fill.values[0]) for fill in fills]
    numbers = [int(found[2]) for found in matches if found]
    are_distinct = len(numbers) == len(fills) == len({fill.forms for fill in fills})
    return are_distinct and min(numbers) < 2 and max(numbers) <= len(fills)
