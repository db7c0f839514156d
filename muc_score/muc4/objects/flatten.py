"""From nested objects back to flat templates."""

from collections import Counter

from muc_score.muc4.objects.model import Incident, Part, Story
from muc_score.muc4.templates.slots import ID_SLOTS, SLOTS
from muc_score.muc4.templates.template import NO_INCIDENT, Template
from muc_score.muc4.templates.values import NULL_TAG
from muc_score.schema.node import Fill, Forms


def flatten_story(story: Story) -> list[Template]:
    """A template for each incident, or the one template that says there is none."""
    return [
        Template(story.message_id, template_id, _slots(incident), incident.optional, story.line)
        for template_id, incident in story.numbered()
    ] or [Template(story.message_id, NO_INCIDENT, line=story.line)]


def _slots(incident: Incident) -> dict[str, tuple[Fill, ...]]:
    flat = {slot: list(fills) for slot, fills in incident.slots.items()}
    namesakes: Counter[tuple[str, Forms]] = Counter()
    written: Counter[tuple[str, Forms]] = Counter()
    for part in incident.parts:
        own = part.slots
        all_optional = _needs_marks(part)
        for slot, fills in own.items():
            refers_to = SLOTS[slot].refers_to
            referent = next((own[to][0] for to in refers_to if to in own), None)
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
        for forms in {own[slot][0].forms for slot in ID_SLOTS[part.kind] if slot in own}:
            namesakes[part.kind, forms] += 1
    return {slot: tuple(flat[slot]) for slot in SLOTS if slot in flat}


def _needs_marks(part: Part) -> bool:
    """A flat file can only say that an object is optional by marking its fills."""
    return part.optional and not part.implied_by(part.slots).optional
