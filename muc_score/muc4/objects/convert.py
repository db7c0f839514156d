"""From flat templates to nested objects, and back."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from muc_score.core.forms import Forms
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill, Fills
from muc_score.core.types import Slot
from muc_score.muc4.objects.gathering import Gatherer, Recorder, Referent
from muc_score.muc4.objects.model import PART_CLASSES, PART_FIELDS, Incident, Part, Repair, Story
from muc_score.muc4.templates.slots import ID_SLOTS, INCIDENT, SLOTS
from muc_score.muc4.templates.template import NO_INCIDENT, Template
from muc_score.muc4.templates.values import NULL_TAG
from muc_score.muc4.templates.vocabularies import PREMODIFIERS, VOCABULARIES

# What is true of a referent is true of each group that it is split into.
_SHARED_FIELDS = frozenset({"name", "description", "individual", "organization", "type", "nation"})


def convert_message(
    templates: list[Template], premodifiers: frozenset[str] = PREMODIFIERS
) -> Story:
    """Convert the templates of one message."""
    first = templates[0]
    repairs: list[Repair] = []

    def record(kind: str, fill: Fill, action: str) -> None:
        repairs.append(Repair(kind, first.message_id, fill.line, action))

    incidents = [
        _incident(template, premodifiers, record) for template in templates if template.is_incident
    ]
    repairs.sort(key=lambda repair: repair.line)
    return Story(first.message_id, incidents, tuple(repairs), first.line)


def _incident(template: Template, premodifiers: frozenset[str], record: Recorder) -> Incident:
    """Return the incident that one template describes."""
    incident_slots: dict[str, Fills] = {}
    gatherers: dict[str, Gatherer] = {}
    for slot in SLOTS.values():
        fills = template.slots.get(slot.id)
        if not fills:
            continue
        if slot.kind == "set":
            fills = _one_value_each(slot, fills, record)
        if not slot.refers_to:
            for fill in fills:
                if fill.tag_forms and fill.values:
                    record("filling-rule", fill, f"{slot.id} takes no tag, so {fill} lost its tag")
        if slot.owner == INCIDENT:
            incident_slots[slot.id] = _without_tags(fills)
            continue
        if slot.owner not in gatherers:
            gatherers[slot.owner] = Gatherer(premodifiers, record)
        for fill in fills:
            gatherers[slot.owner].add(slot, fill)

    parts = {
        PART_FIELDS[kind]: [
            part for referent in gatherer.referents for part in _parts(kind, referent, record)
        ]
        for kind, gatherer in gatherers.items()
    }
    return Incident.from_slots(incident_slots, id=template.id, optional=template.optional, **parts)


def _without_tags(fills: Sequence[Fill]) -> Fills:
    if len(fills) == 1 and not fills[0].tags:
        return tuple(fills)
    return tuple([fill.untagged() for fill in fills if fill.values])


def _one_value_each(slot: Slot, fills: Fills, record: Recorder) -> Fills:
    """Return a set slot's fills, with any that runs several values together split up."""
    separate: list[Fill] = []
    for fill in fills:
        values = _run_together(slot.id, fill.forms[0]) if len(fill.forms) == 1 else ()
        if len(values) > 1:
            record("multiple-set-fills", fill, f"{fill} split into {', '.join(values)}")
            separate += [replace(fill, values=(value,), forms=(value,)) for value in values]
        else:
            separate.append(fill)
    return tuple(separate)


@lru_cache(CACHE_SIZE)
def _run_together(slot: str, form: str) -> tuple[str, ...]:
    """Return the set values that a text consists of, longest first; none if anything is left
    over.
    """
    longest_first = sorted(VOCABULARIES.get(slot, ()), key=len, reverse=True)
    rest = form.replace(" - ", "-").replace(" , ", " ") + " "
    values = []
    while rest:
        value = next((value for value in longest_first if rest.startswith(f"{value} ")), None)
        if value is None:
            return ()
        values.append(value)
        rest = rest[len(value) + 1 :]
    return tuple(values)


def _parts(kind: str, referent: Referent, record: Recorder) -> list[Part]:
    """Return one object for each time that the referent is listed or counted."""
    counted = [fills for slot, fills in referent.fills.items() if SLOTS[slot].kind == "number"]
    listed = max([referent.fills.get(referent.slot, []), *counted], key=len)
    groups = [referent.fills]
    if len(listed) > 1:
        record("repeated-fill", listed[1], f"{referent} became {len(listed)} objects")
        groups = _dealt(referent, len(listed), record)
    parts = []
    for group in groups:
        fills = {slot: kept for slot, dealt in group.items() if (kept := _without_tags(dealt))}
        if fills:
            parts.append(PART_CLASSES[kind].implied_by(fills))
    return parts


def _dealt(referent: Referent, count: int, record: Recorder) -> list[dict[str, list[Fill]]]:
    """Return a referent's fills dealt out to ``count`` objects."""
    groups: list[dict[str, list[Fill]]] = [{} for _ in range(count)]
    for slot, fills in referent.fills.items():
        field = SLOTS[slot].field
        if slot == referent.slot or (len(fills) == 1 and field in _SHARED_FIELDS):
            fills = fills + fills[-1:] * (count - len(fills))
        if field == "effect":
            _record_scope(referent, fills, count, record)
        for position, fill in enumerate(fills):
            groups[min(position, count - 1)].setdefault(slot, []).append(fill)
    return groups


def _record_scope(referent: Referent, effects: list[Fill], count: int, record: Recorder) -> None:
    blanks = [effect for effect in effects if not effect.values]
    for blank in blanks:
        record("blank-effect", blank, f"a blank holds its place among the effects on {referent}")
    if not blanks and len(effects) < count:
        action = (
            f"too few effects for {count} of {referent}: dealt in order, so their scope is a guess"
        )
        record("blank-effect", effects[0], action)


def flatten_story(story: Story) -> list[Template]:
    """Return a template for each incident, or the one template that says there is none."""
    return [
        Template(story.message_id, template_id, _slots(incident), incident.optional, story.line)
        for template_id, incident in story.numbered()
    ] or [Template(story.message_id, NO_INCIDENT, line=story.line)]


def _slots(incident: Incident) -> dict[str, tuple[Fill, ...]]:
    """Return an incident's fills as flat slots, with tags that say which object each belongs to."""
    flat = {slot: list(fills) for slot, fills in incident.slots.items()}
    namesakes: Counter[tuple[str, Forms]] = Counter()
    written: Counter[tuple[str, Forms]] = Counter()
    for part in incident.parts:
        part_slots = part.slots
        all_optional = _needs_marks(part)
        for slot, fills in part_slots.items():
            refers_to = SLOTS[slot].refers_to
            referent = next((part_slots[to][0] for to in refers_to if to in part_slots), None)
            tags, forms = (referent.values, referent.forms) if referent else ((), ())
            if refers_to and not referent and SLOTS[slot].kind != "string":
                tags = NULL_TAG
            listed = flat.setdefault(slot, [])
            if referent:
                # Blanks keep each fill with the right one of several objects of the same name.
                gap = max(0, namesakes[part.kind, forms] - written[slot, forms])
                listed += [Fill((), (), tags, forms)] * gap
                written[slot, forms] += gap + len(fills)
            listed += [
                Fill(fill.values, fill.forms, tags, forms, fill.optional or all_optional, fill.line)
                for fill in fills
            ]
        for forms in {
            part_slots[slot][0].forms for slot in ID_SLOTS[part.kind] if slot in part_slots
        }:
            namesakes[part.kind, forms] += 1
    return {slot: tuple(flat[slot]) for slot in SLOTS if slot in flat}


def _needs_marks(part: Part) -> bool:
    """Whether an optional object's fills must be marked optional when it is flattened.

    A flat file can only say that an object is optional by marking its fills.
    """
    return part.optional and not part.implied_by(part.slots).optional
