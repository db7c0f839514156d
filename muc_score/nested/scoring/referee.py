"""The gate and referee for a user's schema."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol

from attrs import frozen

from muc_score.core.errors import listed
from muc_score.core.forms import HEDGED, Forms
from muc_score.core.nodes import Fill, Fills, Node
from muc_score.core.types import Schema
from muc_score.core.verdicts import DIFFERENT, EQUAL, Grade, Verdict
from muc_score.engine.assignment import Assignment
from muc_score.engine.protocols import Link, Needs, by_token, every_link
from muc_score.scoring.judges import Verdicts
from muc_score.values.kinds import WITHIN_TOLERANCE


class SlotLeniency(Protocol):
    """What a user has decided about one slot's near misses. ``review/leniency.py`` provides it."""

    def passes_over(self, key: Fill, response: Fill) -> bool:
        """Whether it is certain that no ruling and no group is about this pair."""

    def ruled(self, key: str, response: str) -> Verdict | None:
        """Return the verdict of a ruling on this very pair, if there is one."""

    def accepted(self, key: str, response: str) -> Verdict | None:
        """Return the verdict of an accepted group that takes this pair, if there is one."""

    def links(self, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterator[Link]:
        """Yield every pair that a ruling or a group might credit."""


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


_Pooled = Mapping[str, Sequence[Fill]]

_FEW_PAIRS = 64
_HEDGED = Verdict(Grade.INCORRECT, "hedged")


class KindReferee:
    """Grades a pair of fills by the slot's kind, its rulings and accepted groups, and the judge."""

    shares_fills = True

    def __init__(
        self, schema: Schema, verdicts: Verdicts, lenient: Mapping[str, SlotLeniency]
    ) -> None:
        self._lenient = lenient
        self._schema = schema
        self._verdicts = verdicts
        references = {slot.id for slot in schema.slots.values() if slot.refers_to}
        self._ungraded = schema.kinds.keys() - schema.graded_slots if verdicts.is_literal else set()
        self.plain_slots: Collection[str] = (self._ungraded - lenient.keys()) | references

    def verdict(self, slot: str, key: Fill, response: Fill, key_node: Node | None) -> Verdict:
        """Any alternative of the key will do, but a response is only as good as its worst."""
        if key.forms == response.forms:
            return EQUAL
        if response.forms[0][0] == HEDGED:
            return _HEDGED
        if slot in self.plain_slots:
            is_right = response.forms[0] in key.forms and set(response.forms) <= set(key.forms)
            return EQUAL if is_right else DIFFERENT
        if slot in self._ungraded and self._lenient[slot].passes_over(key, response):
            return DIFFERENT
        if len(response.forms) == 1:
            return self._best(slot, key, response.values[0], response.forms[0])
        given = zip(response.values, response.forms, strict=True)
        return min([self._best(slot, key, *each) for each in given], key=_grade)

    def links(self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterator[Link]:
        if not self._verdicts.is_literal and slot not in self.plain_slots:
            yield from every_link(
                keys, responses, lambda key, fill: self.verdict(slot, key, fill, None).grade
            )
            return
        rows, columns = by_token(keys, _forms), by_token(responses, _forms)
        for form in rows.keys() & columns.keys():
            yield rows[form], columns[form], Grade.CORRECT
        if slot in self._lenient:
            yield from self._lenient[slot].links(keys, responses)
        kind = self._schema.kinds[slot]
        for wanted, given in (
            kind.near([*rows], [*columns]) if slot in self._schema.graded_slots else ()
        ):
            if grade := kind.compare(wanted[0], given[0]).grade:
                in_key = [row for form in wanted for row in rows[form]]
                yield in_key, [column for form in given for column in columns[form]], grade

    def spare_copies(self, slot: str, keys: Fills, responses: Fills, key_node: Node) -> tuple[()]:
        return ()

    def _best(self, slot: str, key: Fill, value: str, form: str) -> Verdict:
        if form in key.forms:
            return EQUAL
        best, unruled = DIFFERENT, []
        for wanted, its_form in zip(key.values, key.forms, strict=True):
            verdict = self._unjudged(slot, wanted, its_form, value, form)
            best = verdict if verdict.grade > best.grade or best is DIFFERENT else best
            if not verdict.judged:
                unruled.append(wanted)
        return self._verdicts.raised(best, self._schema.slots[slot], unruled, value)

    def _unjudged(self, slot: str, key: str, key_form: str, value: str, form: str) -> Verdict:
        verdict = DIFFERENT
        if slot in self._schema.graded_slots:
            verdict = self._schema.kinds[slot].compare(key_form, form)
        leniency = self._lenient.get(slot)
        if leniency is None or (verdict.grade is Grade.CORRECT and verdict is not WITHIN_TOLERANCE):
            return verdict
        if ruled := leniency.ruled(key, value):
            return ruled
        accepted = leniency.accepted(key, value)
        return accepted if accepted and accepted.grade > verdict.grade else verdict


class IdGate:
    """Admits two objects if each ID that the key's has earns credit, or else some uncommon fill."""

    needs_credit = True

    def __init__(self, schema: Schema, referee: KindReferee, needs_ids: bool) -> None:
        self._schema = schema
        self._referee = referee
        self._uncommon = frozenset(schema.slots.keys() - schema.common_slots)
        self._gated = {name for name, one in schema.types.items() if one.id_slots and needs_ids}
        for slot in schema.common_slots if needs_ids else ():
            name: str | None = schema.slots[slot].owner
            while name is not None:
                self._gated.add(name)
                name = schema.types[name].parent

    def admitted(self, keys: Sequence[Node], responses: Sequence[Node]) -> Assignment:
        columns = range(len(responses))
        if keys[0].type not in self._gated:
            return [(row, column) for row in range(len(keys)) for column in columns]
        given = [response.pooled() for response in responses]
        pairs: Assignment = []
        for row, key in enumerate(keys):
            wanted, allowed = key.pooled(), list(columns)
            for slots in self._needs(key.type, wanted):
                allowed = [at for at in allowed if self._earns_credit(slots, wanted, given[at])]
            pairs += [
                (row, at)
                for at in allowed
                if not self._wrong_optional_id(key.type, wanted, given[at])
            ]
        return pairs

    def needs(self, key: Node) -> Needs:
        return self._needs(key.type, key.pooled()) if key.type in self._gated else ()

    def refusal(self, key: Node, response: Node) -> str | None:
        if self.admitted([key], [response]):
            return None
        wanted, given = key.pooled(), response.pooled()
        for slot in self._schema.types[key.type].id_slots:
            if slot in wanted and not self._earns_credit([slot], wanted, given):
                return f"their IDs in {self._schema.slots[slot].field} don't match"
        shared = [
            self._schema.slots[one].field
            for one in wanted
            if self._earns_credit([one], wanted, given)
        ]
        if not shared:
            return "they have no value in common"
        return (
            f"they share only common values, in {listed(shared, 3)} "
            "(if such a slot names its object, give it id=True)"
        )

    def _needs(self, name: str, wanted: _Pooled) -> Needs:
        ids = [slot for slot in self._schema.types[name].id_slots if slot in wanted]
        if ids:
            return [frozenset([slot]) for slot in ids if _is_required(wanted[slot])]
        is_identified = any(_is_required(wanted[slot]) for slot in wanted if slot in self._uncommon)
        return [self._uncommon] if is_identified else ()

    def _wrong_optional_id(self, name: str, wanted: _Pooled, given: _Pooled) -> bool:
        """An optional ID may be left out, but not be wrong."""
        ids = self._schema.types[name].id_slots
        return any(
            slot in wanted and slot in given and not self._earns_credit([slot], wanted, given)
            for slot in ids
        )

    def _earns_credit(self, slots: Collection[str], wanted: _Pooled, given: _Pooled) -> bool:
        verdict = self._referee.verdict
        for slot, keys in wanted.items():
            if slot not in slots or slot not in given:
                continue
            fills = given[slot]
            if len(keys) * len(fills) > _FEW_PAIRS:
                links = self._referee.links(slot, keys, fills)
                pairs = (
                    (keys[row], fills[at])
                    for rows, columns, _ in links
                    for row in rows
                    for at in columns
                )
                if any(verdict(slot, *pair, None).grade for pair in pairs):
                    return True
                continue
            for key in keys:
                for fill in fills:
                    if verdict(slot, key, fill, None).grade:
                        return True
        return False


def _is_required(fills: Sequence[Fill]) -> bool:
    return not fills[0].optional or not all(fill.optional for fill in fills)


def _grade(verdict: Verdict) -> Grade:
    return verdict.grade


def _forms(fill: Fill) -> Forms:
    return fill.forms
