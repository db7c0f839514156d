"""The reduced task of today's papers: typed templates whose roles hold entities."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from muc_score.muc4.objects.model import PART_CLASSES, PART_FIELDS, Incident, Part, Story
from muc_score.muc4.templates import slots
from muc_score.muc4.templates.template import Template
from muc_score.muc4.templates.values import make_fill

# An entity is the mentions of one thing.
Entity = tuple[str, ...]
Roles = Mapping[str, list[Entity]]

MUC_ROLES = {
    "PerpInd": slots.INDIVIDUAL,
    "PerpOrg": slots.ORGANIZATION,
    "Target": slots.TARGET_ID,
    "Victim": slots.NAME,
    "Weapon": slots.INSTRUMENT_ID,
}


class RoleTemplate(NamedTuple):
    """A template's ``type``, in lower case and perhaps compound, and its roles that aren't
    empty.
    """

    type: str
    roles: Roles


def type_labels(incident_type: str) -> list[str]:
    """Return the labels of a type such as ``attack / bombing``."""
    return [label.strip() for label in incident_type.split("/")]


def reduce_template(template: Template, slot_of_role: Mapping[str, str]) -> RoleTemplate:
    """Keep the type and the five roles. Each fill is an entity, optional or not."""
    types = [value for fill in template.slots.get(slots.TYPE, ()) for value in fill.values]
    roles = {
        role: entities
        for role, slot in slot_of_role.items()
        if (entities := [_mentions(f.values) for f in template.slots.get(slot, ()) if f.values])
    }
    return RoleTemplate(" / ".join(types).lower(), roles)


def _mentions(values: Iterable[str]) -> Entity:
    return tuple(value.lower() for value in values)


def expand_templates(message_id: str, templates: Iterable[RoleTemplate], line: int) -> Story:
    """Make an object of each entity, with the entity's mentions as alternatives."""
    incidents = []
    for template in templates:
        parts: dict[str, list[Part]] = {}
        for role, entities in template.roles.items():
            slot = slots.SLOTS[MUC_ROLES[role]]
            parts.setdefault(PART_FIELDS[slot.owner], []).extend(
                PART_CLASSES[slot.owner].from_slots({slot.id: (fill,)})
                for entity in entities
                if (fill := make_fill(slot.id, entity, line=line)).values
            )
        label = make_fill(slots.TYPE, type_labels(template.type), line=line)
        incidents.append(
            Incident.from_slots({slots.TYPE: (label,) if label.values else ()}, **parts)
        )
    return Story(message_id, incidents, line=line)
