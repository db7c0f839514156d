"""Giving each fill that lost credit exactly one class of error."""

from collections.abc import Iterable, Iterator

from muc_score.engine.matches import FillMatch, Match, Outcome
from muc_score.engine.message import MessageResult
from muc_score.muc4.scoring.nodes import Unit
from muc_score.muc4.templates.slots import HUMAN_TARGET, INCIDENT, PHYSICAL_TARGET, SLOTS, TYPE
from muc_score.muc4.templates.values import Fill
from muc_score.muc4.templates.words import content_words

ERROR_CLASSES = {
    "missed-incident": "the response has nothing like this incident",
    "spurious-incident": "the key has nothing like this incident",
    "wrong-incident-type": "the incident was found, but given another type",
    "split-incident": "one incident of the key is spread over several",
    "merged-incident": "several incidents of the key are reported as one",
    "wrong-incident": "the object was found, but put in another incident",
    "wrong-role": "the string was found, but put in another slot",
    "duplicate": "the response had already given this",
    "partial-string": "the string is partly right",
    "wrong-value": "the value is wrong, or only partly right",
    "missed-object": "an aligned incident lacks this object",
    "spurious-object": "an aligned incident has this object in excess",
    "missed-fill": "an aligned object or incident lacks this fill",
    "spurious-fill": "an aligned object or incident has this fill in excess",
}

_NO_LOSS = (Outcome.CORRECT, Outcome.OPTIONAL)
_TARGETS = (PHYSICAL_TARGET, HUMAN_TARGET)

# An incident: whether it is the key's, and its id.
Place = tuple[bool, str]


def _unit(match: Match) -> Unit:
    unit = match.key or match.response
    assert unit is not None
    return unit


def _place(match: Match) -> Place:
    return match.key is not None, _unit(match).template_id


def _parts(incident: Unit, kinds: Iterable[str] | None = None) -> list[Unit]:
    return [part for kind in kinds or incident.parts for part in incident.parts.get(kind, ())]


class Classifier:
    """Classifies the losses of one message. The larger cause comes first."""

    def __init__(self, message: MessageResult) -> None:
        self._gate = message.aligner.gate
        self._premodifiers = message.pair.key.side.premodifiers
        self._matches = message.scored
        self._aligned = [(m.key, m.response) for m in message.incidents if m.key and m.response]
        self._partners: dict[Place, Unit] = {}
        for key, response in self._aligned:
            self._partners[True, key.template_id] = response
            self._partners[False, response.template_id] = key
        self._loose = [m for m in self._matches if m.kind != INCIDENT and not m.is_aligned]
        unaligned = [match for match in message.incidents if not match.is_aligned]
        self._causes = {_place(match): self._cause(match, unaligned) for match in unaligned}

    def losses(self) -> Iterator[tuple[FillMatch, str]]:
        for match in self._matches:
            lost = [fill for fill in match.fills if fill.outcome not in _NO_LOSS]
            if lost:
                common = None if match.is_aligned else self._unaligned_class(match)
                for fill in lost:
                    yield fill, common or self._fill_class(match, fill)

    def _cause(self, incident: Match, unaligned: list[Match]) -> str | None:
        """Why an incident is unaligned, if the other side has it in some form."""
        is_key, unit = incident.key is not None, _unit(incident)
        for other in unaligned:
            key, response = (unit, other.response) if is_key else (other.key, unit)
            if key and response and self._differ_in_type_alone(key, response):
                return "wrong-incident-type"
        for key, response in self._aligned:
            pair = (unit, response) if is_key else (key, unit)
            if not self._gate.incident_types_match(*pair):
                continue
            place = (False, response.template_id) if is_key else (True, key.template_id)
            left_over = [_unit(match) for match in self._loose if _place(match) == place]
            if self._any_same(_parts(unit, _TARGETS), left_over, is_key):
                return "merged-incident" if is_key else "split-incident"
        return "duplicate" if not is_key and self._repeats(unit) else None

    def _differ_in_type_alone(self, key: Unit, response: Unit) -> bool:
        if self._gate.incident_types_match(key, response):
            return False
        # One organization is behind many incidents, so it is evidence only where no target is.
        kinds = _TARGETS if _parts(key, _TARGETS) and _parts(response, _TARGETS) else None
        wanted, given = _parts(key, kinds), _parts(response, kinds)
        return self._any_same(wanted, given, True) or not (wanted or given)

    def _repeats(self, incident: Unit) -> bool:
        """Whether an incident says nothing that one aligned incident of the key doesn't cover."""
        named = _parts(incident, _TARGETS) or _parts(incident)
        for key, response in self._aligned:
            if _forms(incident) == _forms(response):
                return True
            if named and self._gate.incident_types_match(key, incident):
                wanted = _parts(key)
                if all(self._any_same([part], wanted, False) for part in named):
                    return True
        return False

    def _any_same(self, own: list[Unit], others: list[Unit], own_is_key: bool) -> bool:
        keys, responses = (own, others) if own_is_key else (others, own)
        return any(
            key.kind == response.kind and self._gate.ids_match(key, response)
            for key in keys
            for response in responses
        )

    def _unaligned_class(self, match: Match) -> str:
        place, unit = _place(match), _unit(match)
        is_key = match.key is not None
        side = "missed" if is_key else "spurious"
        partner = self._partners.get(place)
        if cause := self._causes.get(place):
            return cause
        if match.kind == INCIDENT:
            return f"{side}-incident"
        for twin in self._loose:
            elsewhere = _place(twin)
            if elsewhere[0] == is_key or (partner and partner.template_id == elsewhere[1]):
                continue
            is_anchored = partner or elsewhere in self._partners
            if is_anchored and self._any_same([unit], [_unit(twin)], is_key):
                cause = self._causes.get(elsewhere)
                return cause if cause in ("merged-incident", "split-incident") else "wrong-incident"
        if partner is None:
            return f"{side}-incident"
        if not is_key and self._any_same([unit], _parts(partner), False):
            return "duplicate"
        fills = [(slot, fill) for slot, fills in unit.slots.items() for fill in fills]
        if any(self._stands_in_other_slot(slot, fill, partner) for slot, fill in fills):
            return "wrong-role"
        return f"{side}-object"

    def _fill_class(self, match: Match, lost: FillMatch) -> str:
        slot = lost.slot
        if lost.outcome is Outcome.SPURIOUS and lost.response:
            paired = (f.response for f in match.fills if f.slot == slot and f.key and f.response)
            if any(fill.forms == lost.response.forms for fill in paired):
                return "duplicate"
        if slot == TYPE:
            return "wrong-incident-type"
        if lost.outcome is Outcome.PARTIAL:
            return "partial-string" if SLOTS[slot].kind == "string" else "wrong-value"
        for is_key, unit, fill in (
            (True, match.key, lost.key),
            (False, match.response, lost.response),
        ):
            partner = unit and self._partners.get((is_key, unit.template_id))
            if fill and partner and self._stands_in_other_slot(slot, fill, partner):
                return "wrong-role"
        if lost.outcome is Outcome.INCORRECT:
            return "wrong-value"
        return "missed-fill" if lost.key else "spurious-fill"

    def _stands_in_other_slot(self, slot: str, fill: Fill, incident: Unit) -> bool:
        """Whether the other side has a string in another slot, and not in this one as well."""
        if SLOTS[slot].kind != "string":
            return False
        phrases = self._phrases(fill)
        found_in = {
            other
            for parts in incident.given_parts.values()
            for part in parts
            for other, fills in part.given.items()
            if SLOTS[other].kind == "string"
            and any(not phrases.isdisjoint(self._phrases(candidate)) for candidate in fills)
        }
        return bool(found_in) and slot not in found_in

    def _phrases(self, fill: Fill) -> set[frozenset[str]]:
        return {content_words(form, self._premodifiers) for form in fill.forms} - {frozenset()}


def _forms(unit: Unit) -> object:
    own = {slot: [fill.forms for fill in fills] for slot, fills in unit.slots.items()}
    return own, [_forms(part) for part in _parts(unit)]
