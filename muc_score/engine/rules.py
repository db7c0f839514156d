"""The gate and referee for a schema that brings none of its own."""

from collections.abc import Collection, Iterator, Sequence

from attrs import frozen

from muc_score.engine.assignment import Assignment
from muc_score.engine.judge import Judge, LiteralJudge
from muc_score.engine.protocols import Link, by_token, every_link
from muc_score.limits import CACHE_SIZE
from muc_score.schema.node import Fill, Fills, Forms, Node
from muc_score.schema.types import Schema
from muc_score.schema.verdict import DIFFERENT, EQUAL, Grade, Verdict


@frozen
class NestedCondition:
    """A condition for any schema. Objects in lists need a fill in common, and perhaps their IDs."""

    name: str
    needs_ids: bool
    free_floating: bool = False


NESTED_CONDITIONS = {
    one.name: one
    for one in (
        NestedCondition("id", True),
        NestedCondition("any", False),
        NestedCondition("free", True, True),
    )
}


class KindReferee:
    """Grades a pair of fills by the slot's kind, and then asks the judge."""

    def __init__(self, schema: Schema, judge: Judge) -> None:
        self._schema = schema
        self._judge = None if type(judge) is LiteralJudge else judge
        self._known: dict[tuple[str, str, str], Verdict | None] = {}
        self.plain_slots: Collection[str] = {
            slot for slot, kind in schema.kinds.items() if not kind.is_graded and not self._judge
        }

    def verdict(self, slot: str, key: Fill, response: Fill, holder: Node | None) -> Verdict:
        """Any alternative of the key will do, but a response is only as good as its worst."""
        if key.forms == response.forms:
            return EQUAL
        if len(key.forms) == 1 == len(response.forms) and slot in self.plain_slots:
            return DIFFERENT
        given = zip(response.values, response.forms, strict=True)
        return min([self._best(slot, key, *each) for each in given], key=_grade)

    def links(self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterator[Link]:
        if self._judge is not None:
            yield from every_link(
                keys, responses, lambda key, fill: self.verdict(slot, key, fill, None).grade
            )
            return
        rows, columns = by_token(keys, _forms), by_token(responses, _forms)
        for form in rows.keys() & columns.keys():
            yield rows[form], columns[form], Grade.CORRECT
        kind = self._schema.kinds[slot]
        for wanted, given in kind.near(list(rows), list(columns)) if kind.is_graded else ():
            if wanted != given and (grade := kind.compare(wanted, given).grade):
                yield rows[wanted], columns[given], grade

    def spare_copies(self, slot: str, keys: Fills, responses: Fills, holder: Node) -> tuple[()]:
        return ()

    def _best(self, slot: str, key: Fill, value: str, form: str) -> Verdict:
        if form in key.forms:
            return EQUAL
        kind = self._schema.kinds[slot]
        best = max([kind.compare(wanted, form) for wanted in key.forms], key=_grade)
        for wanted in key.values:
            if self._judge is None or best.grade == Grade.CORRECT:
                break
            proposed = self._ask(self._judge, slot, wanted, value)
            if proposed and proposed.grade > best.grade:
                best = Verdict(Grade(proposed.grade), proposed.rule, judged=True)
        return best

    def _ask(self, judge: Judge, slot: str, key: str, response: str) -> Verdict | None:
        question = slot, key, response
        if question not in self._known:
            if len(self._known) > 8 * CACHE_SIZE:
                self._known.clear()
            self._known[question] = judge.compare(self._schema.slots[slot], key, response)
        return self._known[question]


class IdGate:
    """Admits two objects if each ID slot that the key's fills earns credit."""

    needs_credit = True

    def __init__(self, schema: Schema, referee: KindReferee, needs_ids: bool) -> None:
        self._schema = schema
        self._verdict = referee.verdict
        self._needs_ids = needs_ids

    def admitted(self, keys: Sequence[Node], responses: Sequence[Node]) -> Assignment:
        id_slots = self.id_slots(keys[0])
        return [
            (row, column)
            for row, key in enumerate(keys)
            for column, response in enumerate(responses)
            if not id_slots or not self._wrong_id(id_slots, key, response)
        ]

    def refusal(self, key: Node, response: Node) -> str | None:
        slot = self._wrong_id(self.id_slots(key), key, response)
        return slot and f"their IDs in {self._schema.slots[slot].field} don't match"

    def id_slots(self, key: Node) -> tuple[str, ...]:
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
