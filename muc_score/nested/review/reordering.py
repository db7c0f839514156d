"""Finding the lists of plain values that lose credit only for their order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from muc_score.core.forms import NUMBER, POSITION
from muc_score.core.nodes import Fill, Node
from muc_score.engine.matches import Match, walk
from muc_score.engine.message import MessageResult
from muc_score.nested.planning.plan import Branch, Field, Shape, fields_of


class Reordered(NamedTuple):
    """One list in which ``misplaced`` more values would be right in any order."""

    field: Field
    wanted: list[Fill]
    given: list[Fill]
    misplaced: int

    @property
    def is_only_the_order(self) -> bool:
        return _forms(self.wanted) == _forms(self.given)


def ordered_fields(root: Branch) -> list[Field]:
    """Return the lists of plain values whose order counts, unless a schema makes them tuples."""
    return [
        field
        for field in fields_of(root)
        if (field.leaf and (field.scored.ordered or field.scored.by_position))
        or (field.shape is Shape.TUPLE and not (field.declaration and field.declaration.is_tuple))
    ]


def reordered(message: MessageResult, fields: Iterable[Field]) -> Iterator[Reordered]:
    """Yield each list of a document's matched objects that would earn more in any order."""
    for field in fields:
        for match in message.scored:
            if not (match.key and match.response):
                continue
            wanted, given = _items(match.key, field), _items(match.response, field)
            shared = (_forms(wanted) & _forms(given)).total()
            if shared and (count := shared - _right_now(match, field)) > 0:
                yield Reordered(field, wanted, given, count)


def _items(node: Node, field: Field) -> list[Fill]:
    """Return the values that an object has in a list or a tuple."""
    if field.shape is Shape.TUPLE and field.branch:
        tuples = node.children.get(field.branch.name, ())
        return [fill for row in tuples for fills in row.slots.values() for fill in fills]
    return list(node.slots.get(field.leaf.id, ())) if field.leaf else []


def _right_now(match: Match, field: Field) -> int:
    """Return how many of a list's values earn credit as it is."""
    if field.shape is Shape.TUPLE and field.branch:
        rows = walk([child for child in match.children if child.type == field.branch.name])
        return sum(not fill.is_loss for row in rows for fill in row.fills)
    slot = field.leaf and field.leaf.id
    return sum(not fill.is_loss for fill in match.fills if fill.slot == slot)


def _forms(fills: list[Fill]) -> Counter[str]:
    forms = (fill.forms[0] for fill in fills)
    return Counter(
        form.partition(":")[2] if form[0] == POSITION else form.removeprefix(NUMBER)
        for form in forms
    )
