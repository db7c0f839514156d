"""Giving each fill that lost credit exactly one class of error."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import cast

from muc_score.core.nodes import Fill
from muc_score.engine.fills import FillMatch, Outcome
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.muc4.scoring.gates import ObjectGate
from muc_score.muc4.scoring.nodes import Muc4Node
from muc_score.muc4.templates.slots import HUMAN_TARGET, INCIDENT, PHYSICAL_TARGET, SLOTS, TYPE
from muc_score.muc4.templates.words import content_words

INCIDENT_CLASSES = {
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

_TARGETS = (PHYSICAL_TARGET, HUMAN_TARGET)

# An incident: whether it is the key's, and its id.
Place = tuple[bool, str]


def _node(match: Match) -> Muc4Node:
    return cast(Muc4Node, match.node)


def _sides(match: Match) -> tuple[Muc4Node | None, Muc4Node | None]:
    return cast(Muc4Node | None, match.key), cast(Muc4Node | None, match.response)


def _place(match: Match) -> Place:
    return match.key is not None, _node(match).label


def _parts(incident: Muc4Node, kinds: Iterable[str] | None = None) -> list[Muc4Node]:
    parts = cast(Mapping[str, Sequence[Muc4Node]], incident.children)
    return [part for kind in kinds or parts for part in parts.get(kind, ())]


class IncidentClassifier:
    """Classifies the losses of one message. The larger cause comes first."""

    def __init__(
        self, message: MessageResult, gate: ObjectGate, premodifiers: frozenset[str]
    ) -> None:
        self._gate = gate
        self._premodifiers = premodifiers
        # The story itself has no fills.
        self._matches = message.scored[1:]
        incidents = message.root.children
        self._aligned = [(key, given) for key, given in map(_sides, incidents) if key and given]
        self._partners: dict[Place, Muc4Node] = {}
        for key, response in self._aligned:
            self._partners[True, key.label] = response
            self._partners[False, response.label] = key
        self._loose = [m for m in self._matches if m.type != INCIDENT and not m.is_aligned]
        unaligned = [match for match in incidents if not match.is_aligned]
        self._causes = {_place(match): self._cause(match, unaligned) for match in unaligned}

    def losses(self) -> Iterator[tuple[FillMatch, str]]:
        for match in self._matches:
            lost = [fill for fill in match.fills if fill.is_loss]
            if lost:
                common = None if match.is_aligned else self._unaligned_class(match)
                for fill in lost:
                    yield fill, common or self._fill_class(match, fill)

    def _cause(self, incident: Match, unaligned: list[Match]) -> str | None:
        """Return why an incident is unaligned, if the other side has it in some form."""
        is_key, node = incident.key is not None, _node(incident)
        for other in unaligned:
            wanted, given = _sides(other)
            key, response = (node, given) if is_key else (wanted, node)
            if key and response and self._differ_in_type_alone(key, response):
                return "wrong-incident-type"
        for key, response in self._aligned:
            pair = (node, response) if is_key else (key, node)
            if not self._gate.incident_types_match(*pair):
                continue
            place = (False, response.label) if is_key else (True, key.label)
            left_over = [_node(match) for match in self._loose if _place(match) == place]
            if self._any_same(_parts(node, _TARGETS), left_over, is_key):
                return "merged-incident" if is_key else "split-incident"
        return "duplicate" if not is_key and self._repeats(node) else None

    def _differ_in_type_alone(self, key: Muc4Node, response: Muc4Node) -> bool:
        if self._gate.incident_types_match(key, response):
            return False
        # One organization is behind many incidents, so it is evidence only where no target is.
        kinds = _TARGETS if _parts(key, _TARGETS) and _parts(response, _TARGETS) else None
        wanted, given = _parts(key, kinds), _parts(response, kinds)
        return self._any_same(wanted, given, True) or not (wanted or given)

    def _repeats(self, incident: Muc4Node) -> bool:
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

    def _any_same(self, nodes: list[Muc4Node], others: list[Muc4Node], own_is_key: bool) -> bool:
        keys, responses = (nodes, others) if own_is_key else (others, nodes)
        return any(
            key.type == response.type and self._gate.ids_match(key, response)
            for key in keys
            for response in responses
        )

    def _unaligned_class(self, match: Match) -> str:
        """Return the class of error for the fills of an object that has no partner."""
        place, node = _place(match), _node(match)
        is_key = match.key is not None
        side = "missed" if is_key else "spurious"
        partner = self._partners.get(place)
        if cause := self._causes.get(place):
            return cause
        if match.type == INCIDENT:
            return f"{side}-incident"
        for twin in self._loose:
            elsewhere = _place(twin)
            if elsewhere[0] == is_key or (partner and partner.label == elsewhere[1]):
                continue
            is_anchored = partner or elsewhere in self._partners
            if is_anchored and self._any_same([node], [_node(twin)], is_key):
                cause = self._causes.get(elsewhere)
                return cause if cause in ("merged-incident", "split-incident") else "wrong-incident"
        if partner is None:
            return f"{side}-incident"
        if not is_key and self._any_same([node], _parts(partner), False):
            return "duplicate"
        fills = [(slot, fill) for slot, fills in node.slots.items() for fill in fills]
        if any(self._stands_in_other_slot(slot, fill, partner) for slot, fill in fills):
            return "wrong-role"
        return f"{side}-object"

    def _fill_class(self, match: Match, lost: FillMatch) -> str:
        """Return the class of error for a lost fill of two aligned objects."""
        slot = lost.slot
        if lost.outcome is Outcome.SPURIOUS and lost.response:
            paired = (f.response for f in match.fills if f.slot == slot and f.key and f.response)
            if any(fill.forms == lost.response.forms for fill in paired):
                return "duplicate"
        if slot == TYPE:
            return "wrong-incident-type"
        if lost.outcome is Outcome.PARTIAL:
            return "partial-string" if SLOTS[slot].kind == "string" else "wrong-value"
        for is_key, node, fill in (
            (True, match.key, lost.key),
            (False, match.response, lost.response),
        ):
            partner = self._partners.get((is_key, node.label)) if node else None
            if fill and partner and self._stands_in_other_slot(slot, fill, partner):
                return "wrong-role"
        if lost.outcome is Outcome.INCORRECT:
            return "wrong-value"
        return "missed-fill" if lost.key else "spurious-fill"

    def _stands_in_other_slot(self, slot: str, fill: Fill, incident: Muc4Node) -> bool:
        """Whether the other side has a string in another slot, and not in this one as well."""
        if SLOTS[slot].kind != "string":
            return False
        phrases = self._phrases(fill)
        found_in = {
            other
            for parts in incident.all_children.values()
            for part in parts
            for other, fills in part.all_slots.items()
            if SLOTS[other].kind == "string"
            and any(not phrases.isdisjoint(self._phrases(candidate)) for candidate in fills)
        }
        return bool(found_in) and slot not in found_in

    def _phrases(self, fill: Fill) -> set[frozenset[str]]:
        return {content_words(form, self._premodifiers) for form in fill.forms} - {frozenset()}


def _forms(node: Muc4Node) -> object:
    forms_by_slot = {slot: [fill.forms for fill in fills] for slot, fills in node.slots.items()}
    return forms_by_slot, [_forms(part) for part in _parts(node)]
