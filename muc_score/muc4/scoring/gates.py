"""Applying a condition: may this pair of templates, incidents or objects align?"""

from collections.abc import Iterator

from muc_score.muc4.scoring.condition import CONDITIONS, Condition, checks
from muc_score.muc4.scoring.nodes import Unit
from muc_score.muc4.scoring.referee import Referee
from muc_score.muc4.templates.slots import (
    DESCRIPTION,
    ID_SLOTS,
    PERPETRATOR,
    SLOTS_OF,
    TYPE,
    TYPE_SLOT,
)
from muc_score.muc4.templates.values import Fill, Forms
from muc_score.muc4.templates.words import CACHE_SIZE, content_words

TYPES_DIFFER = "their incident types don't match"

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

    def __init__(self, condition: Condition, referee: Referee, type_is_scored: bool) -> None:
        self.condition = condition
        self.referee = referee
        self.verdict = referee.in_objects
        self._premodifiers = referee.premodifiers
        self._type_is_scored = type_is_scored
        self._recent_words: dict[tuple[Unit, tuple[str, ...]], frozenset[str]] = {}
        self._incident_checks = checks(condition.incidents)
        self._object_checks = checks(condition.objects)
        self._tested = [
            slot
            for kind, kind_checks in self._incident_checks.items()
            for check in kind_checks
            for slot in _tested_slots(kind, check)
        ]

    def incidents_may_align(self, key: Unit, response: Unit) -> bool:
        if self.condition.same_type and not self.incident_types_match(key, response):
            return False
        return self._lack_evidence(key, response) or self._share_evidence(key, response)

    def refusal(self, key: Unit, response: Unit) -> str | None:
        """Why two incidents may not align, or None if they may."""
        if self.incidents_may_align(key, response):
            return None
        if self.condition.same_type and not self.incident_types_match(key, response):
            return TYPES_DIFFER
        return f"no pair of their objects matches on {' or '.join(self.condition.incidents)}"

    def objects_may_align(self, key: Unit, response: Unit) -> bool:
        if self._passes(self._object_checks.get(key.kind, []), key, response):
            return True
        return not any(slot in key.given or slot in response.given for slot in ID_SLOTS[key.kind])

    def incident_types_match(self, key: Unit, response: Unit) -> bool:
        if TYPE not in response.given:
            return TYPE not in key.given or not self._type_is_scored
        return self._types_match(TYPE, key, response)

    def ids_match(self, key: Unit, response: Unit) -> bool:
        for slots in _ID_GROUPS[key.kind]:  # noqa: SIM110 (a generator costs more than the test)
            if self._ids_match(slots, key, response):
                return True
        return False

    def _share_evidence(self, key: Unit, response: Unit) -> bool:
        return any(
            self._passes(kind_checks, key_part, response_part)
            for kind, kind_checks in self._incident_checks.items()
            for key_part in key.given_parts.get(kind, ())
            for response_part in response.given_parts.get(kind, ())
        )

    def _lack_evidence(self, key: Unit, response: Unit) -> bool:
        """Whether neither side has a required fill that the condition could test."""
        for holder in self._holders(response):
            if not holder.given.keys().isdisjoint(self._tested):
                return False
        return all(
            fill.optional
            for holder in self._holders(key)
            if holder is key or not holder.optional
            for slot in self._tested
            for fill in holder.slots.get(slot, ())
        )

    def _holders(self, incident: Unit) -> Iterator[Unit]:
        for parts in incident.given_parts.values():
            yield from parts

    def _passes(self, kind_checks: list[str], key: Unit, response: Unit) -> bool:
        for check in kind_checks:
            if check == "id":
                passed = self.ids_match(key, response)
            elif check == "type":
                passed = self._types_match(TYPE_SLOT[key.kind], key, response)
            else:
                passed = any(self._earns_credit(slot, key, response) for slot in response.given)
            if passed:
                return True
        return False

    def _types_match(self, slot: str, key: Unit, response: Unit) -> bool:
        """Every type that the response gives must earn credit, so hedging doesn't help."""
        if slot not in key.given or slot not in response.given:
            return False
        for given in response.given[slot]:
            for wanted in key.given[slot]:
                if self.verdict(slot, wanted, given, key).grade:
                    break
            else:
                return False
        return True

    def _earns_credit(self, slot: str, key: Unit, response: Unit) -> bool:
        for wanted in key.given.get(slot, ()):
            for given in response.given.get(slot, ()):
                if self.verdict(slot, wanted, given, key).grade:
                    return True
        return False

    def _ids_match(self, slots: tuple[str, ...], key: Unit, response: Unit) -> bool:
        for slot in slots:
            if slot not in response.given:
                continue
            key_words = self._key_words(slots, key)
            for fill in response.given[slot]:
                for name in _names_in(slot, fill):
                    if self._shares_words(name, key_words):
                        return True
            if self._earns_credit(slot, key, response):
                return True
        return False

    def _shares_words(self, name: Forms, key_words: frozenset[str]) -> bool:
        """At least half the words of each alternative, so that stuffing a string doesn't help."""
        for form in name:
            words = content_words(form, self._premodifiers)
            if words.isdisjoint(key_words) or 2 * len(words & key_words) < len(words):
                return False
        return True

    def _key_words(self, slots: tuple[str, ...], key: Unit) -> frozenset[str]:
        words = self._recent_words.get((key, slots))
        if words is None:
            if len(self._recent_words) > CACHE_SIZE // 8:
                self._recent_words.clear()
            words = self._recent_words[key, slots] = frozenset(
                word
                for slot in slots
                for fill in key.given.get(slot, ())
                for name in _names_in(slot, fill)
                for form in name
                for word in content_words(form, self._premodifiers)
            )
        return words


class TemplateGate(ObjectGate):
    """The ``muc4`` condition, applied to flat templates one slot at a time."""

    def __init__(self, referee: Referee, type_is_scored: bool) -> None:
        super().__init__(CONDITIONS["muc4"], referee, type_is_scored)
        self.verdict = referee.in_templates

    def _share_evidence(self, key: Unit, response: Unit) -> bool:
        for slot in self._tested:
            if slot not in key.given or slot not in response.given:
                continue
            if slot in TYPE_SLOT.values():
                if self._earns_credit(slot, key, response):
                    return True
            elif self._ids_match((slot,), key, response):
                return True
        return False

    def _holders(self, incident: Unit) -> Iterator[Unit]:
        yield incident


def _names_in(slot: str, fill: Fill) -> tuple[Forms, ...]:
    """The tag of a description, which only flat templates have, is an ID too."""
    return (fill.forms, fill.tag_forms) if slot == DESCRIPTION and fill.tag_forms else (fill.forms,)
