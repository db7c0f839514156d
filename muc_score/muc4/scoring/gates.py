"""Applying a condition: may this pair of templates, incidents or objects align?"""

from collections.abc import Iterator, Sequence

from muc_score.core.forms import Forms
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill
from muc_score.engine.assignment import Assignment
from muc_score.muc4.condition import CONDITIONS, Condition, checks
from muc_score.muc4.scoring.nodes import Muc4Node
from muc_score.muc4.scoring.referee import Muc4Referee
from muc_score.muc4.templates.slots import (
    DESCRIPTION,
    ID_SLOTS,
    PART_KINDS,
    PERPETRATOR,
    SLOTS_OF,
    TYPE,
    TYPE_SLOT,
)
from muc_score.muc4.templates.words import content_words

TYPES_DIFFER = "their incident types don't match"

_IN_WORDS = {"id": "name", "type": "type", "any": "value in any slot"}

# A person's name and description count together; individuals and organizations don't.
_ID_GROUPS = {
    kind: [(slot,) for slot in slots] if kind == PERPETRATOR else [slots]
    for kind, slots in ID_SLOTS.items()
}


def _tested_slots(kind: str, check: str) -> tuple[str, ...]:
    if check == "any":
        return tuple(slot.id for slot in SLOTS_OF[kind])
    return ID_SLOTS[kind] if check == "id" else (TYPE_SLOT[kind],)


class ObjectGate:
    """A condition, applied to incidents and the objects in them."""

    needs_credit = False

    def __init__(self, condition: Condition, referee: Muc4Referee, type_is_scored: bool) -> None:
        self.condition = condition
        self.verdict = referee.verdict
        self._premodifiers = referee.premodifiers
        self._type_is_scored = type_is_scored
        self._recent_words: dict[tuple[Muc4Node, tuple[str, ...]], frozenset[str]] = {}
        self._incident_checks = checks(condition.incidents)
        self._object_checks = checks(condition.objects)
        self._tested = [
            slot
            for kind, kind_checks in self._incident_checks.items()
            for check in kind_checks
            for slot in _tested_slots(kind, check)
        ]

    def admitted(self, keys: Sequence[Muc4Node], responses: Sequence[Muc4Node]) -> Assignment:
        is_part = keys[0].type in PART_KINDS
        may_align = self.objects_may_align if is_part else self.incidents_may_align
        return [
            (row, column)
            for row, key in enumerate(keys)
            for column, response in enumerate(responses)
            if may_align(key, response)
        ]

    def needs(self, key: Muc4Node) -> tuple[()]:
        return ()

    def incidents_may_align(self, key: Muc4Node, response: Muc4Node) -> bool:
        if self.condition.same_type and not self.incident_types_match(key, response):
            return False
        return self._lack_evidence(key, response) or self._share_evidence(key, response)

    def refusal(self, key: Muc4Node, response: Muc4Node) -> str | None:
        """Return why two objects may not align, or None if they may."""
        if self.admitted([key], [response]):
            return None
        if key.type in PART_KINDS:
            tests = (_IN_WORDS[check] for check in self._object_checks.get(key.type, ()))
            return (
                f"they don't match in {' or '.join(tests) or 'anything that the condition tests'}"
            )
        if self.condition.same_type and not self.incident_types_match(key, response):
            return TYPES_DIFFER
        tests = (
            f"{kind.replace('_', ' ')} with the same "
            + " or ".join(_IN_WORDS[check] for check in checks)
            for kind, checks in self._incident_checks.items()
        )
        return f"they have no {', and no '.join(tests)}"

    def objects_may_align(self, key: Muc4Node, response: Muc4Node) -> bool:
        if self._passes(self._object_checks.get(key.type, []), key, response):
            return True
        return not any(
            slot in key.all_slots or slot in response.all_slots for slot in ID_SLOTS[key.type]
        )

    def incident_types_match(self, key: Muc4Node, response: Muc4Node) -> bool:
        if TYPE not in response.all_slots:
            return TYPE not in key.all_slots or not self._type_is_scored
        return self._types_match(TYPE, key, response)

    def ids_match(self, key: Muc4Node, response: Muc4Node) -> bool:
        for slots in _ID_GROUPS[key.type]:  # noqa: SIM110 (a generator costs more than the test)
            if self._ids_match(slots, key, response):
                return True
        return False

    def _share_evidence(self, key: Muc4Node, response: Muc4Node) -> bool:
        """Whether two templates match in the type or the ID of a perpetrator or target."""
        return any(
            self._passes(kind_checks, key_part, response_part)
            for kind, kind_checks in self._incident_checks.items()
            for key_part in key.all_children.get(kind, ())
            for response_part in response.all_children.get(kind, ())
        )

    def _lack_evidence(self, key: Muc4Node, response: Muc4Node) -> bool:
        """Whether neither side has a required fill that the condition could test."""
        for node in self._tested_nodes(response):
            if not node.all_slots.keys().isdisjoint(self._tested):
                return False
        return all(
            fill.optional
            for node in self._tested_nodes(key)
            if node is key or not node.optional
            for slot in self._tested
            for fill in node.slots.get(slot, ())
        )

    def _tested_nodes(self, incident: Muc4Node) -> Iterator[Muc4Node]:
        for parts in incident.all_children.values():
            yield from parts

    def _passes(self, kind_checks: list[str], key: Muc4Node, response: Muc4Node) -> bool:
        """Whether two objects pass any of some checks."""
        for check in kind_checks:
            if check == "id":
                passed = self.ids_match(key, response)
            elif check == "type":
                passed = self._types_match(TYPE_SLOT[key.type], key, response)
            else:
                passed = any(self._earns_credit(slot, key, response) for slot in response.all_slots)
            if passed:
                return True
        return False

    def _types_match(self, slot: str, key: Muc4Node, response: Muc4Node) -> bool:
        """Whether every type that the response gives earns credit, so that hedging doesn't help."""
        if slot not in key.all_slots or slot not in response.all_slots:
            return False
        for given in response.all_slots[slot]:
            for wanted in key.all_slots[slot]:
                if self.verdict(slot, wanted, given, key).grade:
                    break
            else:
                return False
        return True

    def _earns_credit(self, slot: str, key: Muc4Node, response: Muc4Node) -> bool:
        for wanted in key.all_slots.get(slot, ()):
            for given in response.all_slots.get(slot, ()):
                if self.verdict(slot, wanted, given, key).grade:
                    return True
        return False

    def _ids_match(self, slots: tuple[str, ...], key: Muc4Node, response: Muc4Node) -> bool:
        """Whether some ID of the response earns credit, or shares enough words with the key's."""
        for slot in slots:
            if slot not in response.all_slots:
                continue
            key_words = self._key_words(slots, key)
            for fill in response.all_slots[slot]:
                for name in _names_in(slot, fill):
                    if self._shares_words(name, key_words):
                        return True
            if self._earns_credit(slot, key, response):
                return True
        return False

    def _shares_words(self, name: Forms, key_words: frozenset[str]) -> bool:
        """Whether half the words of each alternative are the key's, so that stuffing doesn't
        help.
        """
        for form in name:
            words = content_words(form, self._premodifiers)
            if words.isdisjoint(key_words) or 2 * len(words & key_words) < len(words):
                return False
        return True

    def _key_words(self, slots: tuple[str, ...], key: Muc4Node) -> frozenset[str]:
        """Return the content words of a key object's IDs."""
        words = self._recent_words.get((key, slots))
        if words is None:
            if len(self._recent_words) > CACHE_SIZE // 8:
                self._recent_words.clear()
            words = self._recent_words[key, slots] = frozenset(
                word
                for slot in slots
                for fill in key.all_slots.get(slot, ())
                for name in _names_in(slot, fill)
                for form in name
                for word in content_words(form, self._premodifiers)
            )
        return words


class TemplateGate(ObjectGate):
    """The ``muc4`` condition, applied to flat templates one slot at a time."""

    def __init__(self, referee: Muc4Referee, type_is_scored: bool) -> None:
        super().__init__(CONDITIONS["muc4"], referee, type_is_scored)

    def _share_evidence(self, key: Muc4Node, response: Muc4Node) -> bool:
        for slot in self._tested:
            if slot not in key.all_slots or slot not in response.all_slots:
                continue
            if slot in TYPE_SLOT.values():
                if self._earns_credit(slot, key, response):
                    return True
            elif self._ids_match((slot,), key, response):
                return True
        return False

    def _tested_nodes(self, incident: Muc4Node) -> Iterator[Muc4Node]:
        yield incident


def _names_in(slot: str, fill: Fill) -> tuple[Forms, ...]:
    """Return a fill's IDs: its values and, for a description in a flat template, its tag."""
    return (fill.forms, fill.tag_forms) if slot == DESCRIPTION and fill.tag_forms else (fill.forms,)
