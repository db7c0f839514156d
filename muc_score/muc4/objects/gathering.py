"""Following the tags of one template, to gather the fills about each thing."""

from collections.abc import Callable

from muc_score.muc4.objects.referents import Referent, nearest_referent
from muc_score.muc4.templates.notation import format_fill
from muc_score.muc4.templates.slots import CONFIDENCE, INDIVIDUAL, ORGANIZATION
from muc_score.schema.node import Fill, Forms
from muc_score.schema.types import Slot

# Records a repair: its kind, the fill that needed it, and what was done.
Recorder = Callable[[str, Fill, str], None]


class Gatherer:
    """Gathers the fills of one kind of object. They must be added in the order of their slots."""

    def __init__(self, premodifiers: frozenset[str], record: Recorder) -> None:
        self.referents: list[Referent] = []
        self._by_name: dict[tuple[str, Forms], Referent] = {}
        self._anonymous: list[Referent] = []
        self._premodifiers = premodifiers
        self._record = record

    def add(self, slot: Slot, fill: Fill) -> None:
        if slot.kind == "string" and not (fill.tag_forms and slot.refers_to):
            if not fill.values:
                return
            home = self._referent(slot.id, fill.forms)
        elif fill.tag_forms:
            home = self._tagged_home(slot, fill)
        elif fill.values:
            home = self._untagged_home(slot, fill)
        else:
            return
        home.add(slot.id, fill)
        if slot.id == ORGANIZATION:
            # A confidence finds its organization even where that has joined an individual.
            self._by_name.setdefault((slot.id, fill.forms), home)

    def _referent(self, slot: str, forms: Forms) -> Referent:
        referent = self._by_name.get((slot, forms))
        if referent is None:
            referent = self._by_name[slot, forms] = Referent(slot, forms)
            self.referents.append(referent)
        return referent

    def _named_in(self, *slots: str) -> list[Referent]:
        named = (referent for (slot, _), referent in self._by_name.items() if slot in slots)
        return list(dict.fromkeys(named))

    def _tagged_home(self, slot: Slot, fill: Fill) -> Referent:
        for referred in slot.refers_to:
            if exact := self._by_name.get((referred, fill.tag_forms)):
                return exact
        nearest = self._nearest(fill, *slot.refers_to)
        if slot.id == CONFIDENCE:
            individual = self._by_name.get((INDIVIDUAL, fill.tag_forms))
            if not nearest and not individual and (near := self._nearest(fill, INDIVIDUAL)):
                individual = near[0]
            if individual and not nearest:
                return self._rehoused_confidence(fill, individual)
        home, evidence = nearest or (self._referent("", fill.tag_forms), "")
        outcome = f"joined {home} by {evidence}" if evidence else f"names no ID, so went to {home}"
        self._repair("inconsistent-reference", slot.id, fill, outcome)
        return home

    def _nearest(self, fill: Fill, *slots: str) -> tuple[Referent, str] | None:
        return nearest_referent(fill.tag_forms, self._named_in(*slots), self._premodifiers)

    def _untagged_home(self, slot: Slot, fill: Fill) -> Referent:
        if slot.id == CONFIDENCE:
            return self._rehoused_confidence(fill, None)
        if fill.tags:
            return self._anonymous_lacking(slot.id)
        named = [referent for referent in self.referents if referent not in self._anonymous]
        is_alone = len(named) == 1 and named[0].times_listed <= 1
        home = named[0] if is_alone else self._anonymous_lacking(slot.id)
        self._repair("inconsistent-reference", slot.id, fill, f"has no tag, and went to {home}")
        return home

    def _rehoused_confidence(self, fill: Fill, individual: Referent | None) -> Referent:
        organizations = self._named_in(ORGANIZATION)
        if len(organizations) == 1:
            home = organizations[0]
        else:
            home = individual or self._anonymous_lacking(CONFIDENCE)
        self._repair("filling-rule", CONFIDENCE, fill, f"names no organization, and went to {home}")
        return home

    def _anonymous_lacking(self, slot: str) -> Referent:
        for referent in self._anonymous:
            if slot not in referent.fills:
                return referent
        referent = Referent("", ())
        self._anonymous.append(referent)
        self.referents.append(referent)
        return referent

    def _repair(self, kind: str, slot: str, fill: Fill, outcome: str) -> None:
        if fill.values:
            self._record(kind, fill, f"{format_fill(slot, fill)} {outcome}")
