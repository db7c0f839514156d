"""Deciding whether a predicted reference is right, by rewriting the forms on both sides.

A model makes up its own labels, so a reference is judged by the object that it names. Take::

    gold:       {"hosts": [{"id": "h0", "name": "ZnO"}], "links": [{"host": "h0"}]}
    prediction: {"hosts": [{"id": "a", "name": "Si"}, {"id": "b", "name": "ZnO"}],
                 "links": [{"host": "b"}, {"host": "a"}]}

1. Each side's hosts are ranked by their content, without their labels. In the prediction, Si is
   ``("hosts", 0)`` and ZnO is ``("hosts", 1)``. Objects with the same content share a rank.
2. The hosts are aligned on their own. The gold's ZnO pairs with the prediction's.
3. A predicted reference gets the form of the ranks that it names: ``b`` becomes
   ``R[('hosts', 1)]`` and ``a`` becomes ``R[('hosts', 0)]``.
4. A reference in the gold gets, as its alternatives, each predicted form that names only its
   object's partners. So ``h0`` becomes ``R[('hosts', 1)]``. If there is none, it gets a form that
   no prediction has.

The engine then compares forms as it does for any value, and finds ``b`` right and ``a`` wrong.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrs import frozen
from msgspec.structs import replace

from muc_score.core.forms import HEDGED, REFERENCE, UNMET_REFERENCE
from muc_score.core.nodes import Fill, Node
from muc_score.core.types import Schema
from muc_score.engine.alignment import Aligner
from muc_score.nested.scoring.references import References, Target

# A type of object, and the rank of an object's content among those on its side.
_Rank = tuple[str, int]


class _Referent(NamedTuple):
    """An object that a label names: its rank, and the value by which a reader would know it."""

    rank: _Rank
    caption: str


@frozen
class Resolver:
    """Rewrites the two trees of any document, before the engine aligns them."""

    references: References

    def __call__(self, key: Node, response: Node, aligner: Aligner) -> tuple[Node, Node]:
        resolution = _Resolution(self.references, key, response, aligner)
        return (
            self.references.rebuilt(key, resolution.gold_fill),
            self.references.rebuilt(response, resolution.predicted_fill),
        )


class _Side:
    """One side's objects that can be named. This is step 1.

    ``ranks`` has, for each type, the rank of each object without its labels and references.
    """

    def __init__(self, references: References, tree: Node, schema: Schema) -> None:
        self._references = references
        bare = {node: references.rebuilt(node, None) for node in references.referents(tree)}
        contents = {node: repr(node.content(schema)) for node in bare.values()}
        numbers = {content: number for number, content in enumerate(sorted({*contents.values()}))}
        self.ranks: dict[str, dict[Node, _Rank]] = defaultdict(dict)
        for node, content in contents.items():
            self.ranks[node.type][node] = node.type, numbers[content]
        self._by_label: dict[tuple[Target, str], list[_Referent]] = defaultdict(list)
        for target, label, node in references.labelled(tree):
            referent = _Referent(self.ranks[node.type][bare[node]], bare[node].caption(schema))
            self._by_label[target, label].append(referent)

    def named(self, slot: str, label: str) -> list[_Referent]:
        """Return the objects that a reference names. There should be one, but may be any number."""
        targets = self._references.targets[slot]
        return [found for target in targets for found in self._by_label.get((target, label), ())]

    def rewritten(
        self, slot: str, fill: Fill, forms_of: Callable[[list[str]], Sequence[str]]
    ) -> Fill:
        """Return a reference with new forms, and with values such as ``h0 (ZnO)`` for reports."""
        labels = list(map(self._references.spelt, fill.values))
        forms = [HEDGED] * len(labels) if fill.forms[0][0] == HEDGED else forms_of(labels)
        values = []
        for value, label in zip(fill.values, labels, strict=True):
            captions = [found.caption for found in self.named(slot, label) if found.caption]
            values.append(f"{value} ({'; '.join(captions)})" if captions else value)
        return replace(fill, values=tuple(values), forms=tuple(forms))


class _Resolution:
    """The references of one document."""

    def __init__(self, references: References, key: Node, response: Node, aligner: Aligner) -> None:
        self._gold = _Side(references, key, aligner.schema)
        self._predicted = _Side(references, response, aligner.schema)
        self._partners = _partners(self._gold, self._predicted, aligner)
        # A reference in the gold that names no object, or several, can only be compared as text.
        self._as_text = {
            (slot, label)
            for slot, label in references.in_tree(key)
            if len(self._gold.named(slot, label)) != 1
        }
        # For a slot and a predicted object: each form that names it, with all that the form names.
        self._forms_naming: dict[tuple[str, _Rank], dict[str, set[_Rank]]] = defaultdict(dict)
        for slot, label in set(references.in_tree(response)):
            ranks = {found.rank for found in self._predicted.named(slot, label)}
            for rank in ranks:
                self._forms_naming[slot, rank][self._predicted_form(slot, label)] = ranks

    def predicted_fill(self, slot: str, fill: Fill) -> Fill:
        """Rewrite a predicted reference. This is step 3."""
        return self._predicted.rewritten(
            slot, fill, lambda labels: [self._predicted_form(slot, label) for label in labels]
        )

    def gold_fill(self, slot: str, fill: Fill) -> Fill:
        """Rewrite a reference in the gold. This is step 4."""

        def forms_of(labels: list[str]) -> list[str]:
            return sorted({form for label in labels for form in self._right_forms(slot, label)})

        return self._gold.rewritten(slot, fill, forms_of)

    def _predicted_form(self, slot: str, label: str) -> str:
        """Return a form that is free of the label if possible, so that no tie depends on that."""
        ranks = sorted({found.rank for found in self._predicted.named(slot, label)})
        return f"{REFERENCE}{ranks}{label if (slot, label) in self._as_text else ''}"

    def _right_forms(self, slot: str, label: str) -> list[str]:
        """Return the predicted forms that are right for a reference in the gold."""
        if (slot, label) in self._as_text:
            return [self._predicted_form(slot, label)]
        (referent,) = self._gold.named(slot, label)
        partners = self._partners[referent.rank]
        right = [
            form
            for partner in partners
            for form, named in self._forms_naming[slot, partner].items()
            if named <= partners
        ]
        return right or [f"{UNMET_REFERENCE}{referent.rank}"]


def _partners(gold: _Side, predicted: _Side, aligner: Aligner) -> dict[_Rank, set[_Rank]]:
    """Return the predicted objects that each of the gold's is aligned with. This is step 2."""
    partners: dict[_Rank, set[_Rank]] = defaultdict(set)
    for name in gold.ranks.keys() & predicted.ranks.keys():
        wanted, given = gold.ranks[name], predicted.ranks[name]
        for match in aligner.align(list(wanted), list(given)):
            if match.key and match.response:
                partners[wanted[match.key]].add(given[match.response])
    return partners
