"""The gate and referee for a user's schema."""

from collections.abc import Collection, Iterator, Sequence

from attrs import frozen

from muc_score.engine.assignment import Assignment
from muc_score.engine.protocols import Link, Needs, by_token, every_link
from muc_score.schema.node import Fill, Fills, Forms, Node
from muc_score.schema.types import Schema
from muc_score.schema.verdict import DIFFERENT, EQUAL, Grade, Verdict
from muc_score.scoring.judges import Verdicts


@frozen
class NestedCondition:
    """A condition for any schema. Objects in lists need a fill in common, and perhaps their IDs."""

    name: str
    needs_ids: bool
    free_floating: bool = False


NESTED_CONDITIONS = {
    "id": NestedCondition("id", needs_ids=True),
    "any": NestedCondition("any", needs_ids=False),
    "free": NestedCondition("free", needs_ids=True, free_floating=True),
}


class KindReferee:
    """Grades a pair of fills by the slot's kind, and then asks the judge."""

    def __init__(self, schema: Schema, verdicts: Verdicts) -> None:
        self._schema = schema
        self._verdicts = verdicts
        plain = schema.kinds.keys() - schema.graded_slots
        self.plain_slots: Collection[str] = plain if verdicts.is_literal else ()

    def verdict(self, slot: str, key: Fill, response: Fill, holder: Node | None) -> Verdict:
        """Any alternative of the key will do, but a response is only as good as its worst."""
        if key.forms == response.forms:
            return EQUAL
        if len(key.forms) == 1 == len(response.forms) and slot in self.plain_slots:
            return DIFFERENT
        given = zip(response.values, response.forms, strict=True)
        return min([self._best(slot, key, *each) for each in given], key=_grade)

    def links(self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterator[Link]:
        if not self._verdicts.is_literal:
            yield from every_link(
                keys, responses, lambda key, fill: self.verdict(slot, key, fill, None).grade
            )
            return
        rows, columns = by_token(keys, _forms), by_token(responses, _forms)
        for form in rows.keys() & columns.keys():
            yield rows[form], columns[form], Grade.CORRECT
        kind = self._schema.kinds[slot]
        for wanted, given in () if slot in self.plain_slots else kind.near([*rows], [*columns]):
            if grade := kind.compare(wanted[0], given[0]).grade:
                in_key = [row for form in wanted for row in rows[form]]
                yield in_key, [column for form in given for column in columns[form]], grade

    def spare_copies(self, slot: str, keys: Fills, responses: Fills, holder: Node) -> tuple[()]:
        return ()

    def _best(self, slot: str, key: Fill, value: str, form: str) -> Verdict:
        if form in key.forms:
            return EQUAL
        kind = self._schema.kinds[slot]
        best = max([kind.compare(wanted, form) for wanted in key.forms], key=_grade)
        return self._verdicts.raised(best, self._schema.slots[slot], key.values, value)


class IdGate:
    """Admits two objects if each ID slot that the key's fills earns credit."""

    needs_credit = True

    def __init__(self, schema: Schema, referee: KindReferee, needs_ids: bool) -> None:
        self._schema = schema
        self._verdict = referee.verdict
        self._needs_ids = needs_ids

    def admitted(self, keys: Sequence[Node], responses: Sequence[Node]) -> Assignment:
        id_slots = self._id_slots(keys[0])
        return [
            (row, column)
            for row, key in enumerate(keys)
            for column, response in enumerate(responses)
            if not id_slots or not self._wrong_id(id_slots, key, response)
        ]

    def refusal(self, key: Node, response: Node) -> str | None:
        slot = self._wrong_id(self._id_slots(key), key, response)
        return slot and f"their IDs in {self._schema.slots[slot].field} don't match"

    def needs(self, key: Node) -> Needs:
        ids = ((slot, key.slots.get(slot, ())) for slot in self._id_slots(key))
        return [frozenset([slot]) for slot, fills in ids if not all(one.optional for one in fills)]

    def _id_slots(self, key: Node) -> tuple[str, ...]:
        return self._schema.types[key.type].id_slots if self._needs_ids else ()

    def _wrong_id(self, id_slots: Sequence[str], key: Node, response: Node) -> str | None:
        for slot in id_slots:
            wanted, given = key.slots.get(slot, ()), response.slots.get(slot, ())
            if not given and all(fill.optional for fill in wanted):
                continue
            verdicts = (self._verdict(slot, one, other, key) for one in wanted for other in given)
            if wanted and not any(map(_grade, verdicts)):
                return slot
        return None


def _grade(verdict: Verdict) -> Grade:
    return verdict.grade


def _forms(fill: Fill) -> Forms:
    return fill.forms
