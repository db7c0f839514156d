"""The referee for a user's schema: whether a predicted value is right for a value of the gold."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Protocol

from muc_score.core.forms import HEDGED, POSITION, Forms
from muc_score.core.nodes import Fill, Fills, Node
from muc_score.core.types import Schema
from muc_score.core.verdicts import DIFFERENT, EQUAL, Grade, Verdict
from muc_score.engine.protocols import Link, by_token, every_link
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
        """Yield every pair of fills that might earn credit, without trying all pairs if that is
        possible.
        """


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
        """Grade a pair. Any alternative of the gold will do, but a prediction earns its worst."""
        if key.forms == response.forms:
            return EQUAL
        if response.forms[0][0] == HEDGED:
            return _HEDGED
        if slot in self.plain_slots:
            is_right = response.forms[0] in key.forms and set(response.forms) <= set(key.forms)
            return EQUAL if is_right else DIFFERENT
        if _are_at_other_positions(key.forms[0], response.forms[0]):
            return DIFFERENT
        if slot in self._ungraded and self._lenient[slot].passes_over(key, response):
            return DIFFERENT
        if len(response.forms) == 1:
            return self._best(slot, key, response.values[0], response.forms[0])
        given = zip(response.values, response.forms, strict=True)
        return min([self._best(slot, key, value, form) for value, form in given], key=_grade)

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
        if slot not in self._schema.graded_slots:
            return
        kind = self._schema.kinds[slot]
        for wanted, given in kind.near([*rows], [*columns]):
            if grade := kind.compare(wanted[0], given[0]).grade:
                in_key = [row for form in wanted for row in rows[form]]
                yield in_key, [column for form in given for column in columns[form]], grade

    def spare_copies(self, slot: str, keys: Fills, responses: Fills, key_node: Node) -> tuple[()]:
        return ()

    def _best(self, slot: str, key: Fill, value: str, form: str) -> Verdict:
        """Return the best verdict on one predicted value against any of the gold's alternatives."""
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
        """Grade two values by the slot's kind, then any ruling, then the accepted groups."""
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


def _grade(verdict: Verdict) -> Grade:
    return verdict.grade


def _forms(fill: Fill) -> Forms:
    return fill.forms


def _are_at_other_positions(key: str, response: str) -> bool:
    return key[0] == POSITION and key.partition(":")[0] != response.partition(":")[0]
