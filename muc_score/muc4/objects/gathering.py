"""Following the tags of one template, to gather the fills about each thing."""

from collections.abc import Callable, Iterable

from attrs import Factory, define

from muc_score.core.forms import Forms
from muc_score.core.nodes import Fill
from muc_score.core.types import Slot
from muc_score.muc4.templates.notation import format_fill
from muc_score.muc4.templates.slots import CONFIDENCE, DESCRIPTION, INDIVIDUAL, NAME, ORGANIZATION
from muc_score.muc4.templates.words import content_words, without_premodifiers

# Records a repair: its kind, the fill that needed it, and what was done.
Recorder = Callable[[str, Fill, str], None]


@define(eq=False)
class Referent:
    """A thing, and the fills about it in file order. Without an ID, ``slot`` is empty."""

    slot: str
    forms: Forms
    fills: dict[str, list[Fill]] = Factory(dict)

    def add(self, slot: str, fill: Fill) -> None:
        """Give a fill to the referent that it is about."""
        self.fills.setdefault(slot, []).append(fill)

    @property
    def times_listed(self) -> int:
        return len(self.fills.get(self.slot, ()))

    @property
    def descriptions(self) -> list[str]:
        described = self.fills.get(DESCRIPTION, ()) if self.slot == NAME else ()
        return [form for fill in described for form in fill.forms]

    def __str__(self) -> str:
        return f'"{self.fills[self.slot][0].values[0]}"' if self.slot else "an object without an ID"


def nearest_referent(
    tag: Forms, candidates: list[Referent], premodifiers: frozenset[str]
) -> tuple[Referent, str] | None:
    """Find what an inexact tag means, and by what evidence. Never guess between two."""

    def stripped(forms: Iterable[str]) -> set[str]:
        return {without_premodifiers(form, premodifiers) for form in forms}

    def words(forms: Iterable[str]) -> set[str]:
        return {word for form in forms for word in content_words(form, premodifiers)}

    tag_phrases, tag_words = stripped(tag), words(tag)
    for evidence, fits in (
        ("a shared alternative", lambda candidate: tag_phrases & stripped(candidate.forms)),
        ("its description", lambda candidate: tag_phrases & stripped(candidate.descriptions)),
        ("a shared word", lambda candidate: tag_words & words(candidate.forms)),
    ):
        fitting = list(filter(fits, candidates))
        if len(fitting) == 1:
            return fitting[0], evidence
    return None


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
        """Return the referent that a fill's tag names, or else the nearest, with a repair."""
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
        """Return the referent for a fill that should have a tag and has none."""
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
