"""The gate for a user's schema: which two objects of a list may be matched at all.

Without a gate, any two objects could pair and collect credit for values that agree by chance.
"""

from collections.abc import Collection, Mapping, Sequence

from attrs import frozen

from muc_score.core.errors import listed
from muc_score.core.nodes import Fill, Node
from muc_score.core.types import Schema
from muc_score.engine.assignment import Assignment
from muc_score.engine.protocols import Needs
from muc_score.nested.scoring.referee import KindReferee

# All the fills of an object and of those inside it, by slot.
_Pooled = Mapping[str, Sequence[Fill]]

# Up to this many pairs of fills, trying each is quicker than asking the referee for its links.
_FEW_PAIRS = 64


@frozen
class NestedCondition:
    """A condition for any schema. Objects in lists must share a value, and perhaps their IDs."""

    name: str
    needs_ids: bool
    free_floating: bool = False


NESTED_CONDITIONS = {
    "id": NestedCondition("id", needs_ids=True),
    "any": NestedCondition("any", needs_ids=False),
    "free": NestedCondition("free", needs_ids=True, free_floating=True),
}


class IdGate:
    """Admits two objects if each ID that the gold's has earns credit.

    If the gold's object has no ID, some value outside the common slots must earn credit. If it has
    no such value either, or without ``needs_ids``, any value will do.
    """

    needs_credit = True

    def __init__(self, schema: Schema, referee: KindReferee, needs_ids: bool) -> None:
        self._schema = schema
        self._referee = referee
        self._uncommon = frozenset(schema.slots.keys() - schema.common_slots)
        self._gated_types = _types_with_ids_or_common_slots(schema) if needs_ids else set()

    def admitted(self, keys: Sequence[Node], responses: Sequence[Node]) -> Assignment:
        """Return the positions of the pairs of objects that may be matched."""
        columns = range(len(responses))
        if keys[0].type not in self._gated_types:
            return [(row, column) for row in range(len(keys)) for column in columns]
        given = [response.pooled() for response in responses]
        pairs: Assignment = []
        for row, key in enumerate(keys):
            wanted, allowed = key.pooled(), list(columns)
            for slots in self._needs(key.type, wanted):
                allowed = [
                    column for column in allowed if self._earns_credit(slots, wanted, given[column])
                ]
            pairs += [
                (row, column)
                for column in allowed
                if not self._has_wrong_id(key.type, wanted, given[column])
            ]
        return pairs

    def needs(self, key: Node) -> Needs:
        return self._needs(key.type, key.pooled()) if key.type in self._gated_types else ()

    def refusal(self, key: Node, response: Node) -> str | None:
        """Return why two objects may not be matched, or None if they may."""
        if self.admitted([key], [response]):
            return None
        wanted, given = key.pooled(), response.pooled()
        for slot in self._schema.types[key.type].id_slots:
            if slot in wanted and not self._earns_credit([slot], wanted, given):
                return f"their IDs in {self._schema.slots[slot].field} don't match"
        shared = [
            self._schema.slots[slot].field
            for slot in wanted
            if self._earns_credit([slot], wanted, given)
        ]
        if not shared:
            return "they have no value in common"
        return (
            f"they share only common values, in {listed(shared, 3)} "
            "(if such a slot names its object, give it id=True)"
        )

    def _needs(self, type_name: str, wanted: _Pooled) -> Needs:
        """Return the sets of slots in each of which a partner of a gold object must earn credit."""
        ids = [slot for slot in self._schema.types[type_name].id_slots if slot in wanted]
        if ids:
            return [frozenset([slot]) for slot in ids if _is_required(wanted[slot])]
        is_identified = any(_is_required(wanted[slot]) for slot in wanted if slot in self._uncommon)
        return [self._uncommon] if is_identified else ()

    def _has_wrong_id(self, type_name: str, wanted: _Pooled, given: _Pooled) -> bool:
        """Whether both objects have an ID, and it differs. Even an optional ID may not be wrong."""
        ids = self._schema.types[type_name].id_slots
        return any(
            slot in wanted and slot in given and not self._earns_credit([slot], wanted, given)
            for slot in ids
        )

    def _earns_credit(self, slots: Collection[str], wanted: _Pooled, given: _Pooled) -> bool:
        """Whether any pair of two objects' fills earns credit, in any of some slots."""
        verdict = self._referee.verdict
        for slot, keys in wanted.items():
            if slot not in slots or slot not in given:
                continue
            fills = given[slot]
            if len(keys) * len(fills) > _FEW_PAIRS:
                if self._any_link_earns_credit(slot, keys, fills):
                    return True
                continue
            for key in keys:
                for fill in fills:
                    if verdict(slot, key, fill, None).grade:
                        return True
        return False

    def _any_link_earns_credit(
        self, slot: str, keys: Sequence[Fill], fills: Sequence[Fill]
    ) -> bool:
        return any(
            self._referee.verdict(slot, keys[row], fills[column], None).grade
            for rows, columns, _ in self._referee.links(slot, keys, fills)
            for row in rows
            for column in columns
        )


def _types_with_ids_or_common_slots(schema: Schema) -> set[str]:
    """Return the types for which the gate has anything to check, at any depth inside them."""
    types = {name for name, object_type in schema.types.items() if object_type.id_slots}
    for slot in schema.common_slots:
        name: str | None = schema.slots[slot].owner
        while name is not None:
            types.add(name)
            name = schema.types[name].parent
    return types


def _is_required(fills: Sequence[Fill]) -> bool:
    return not fills[0].optional or not all(fill.optional for fill in fills)
