"""MUC-4 as a schema: a story holds incidents, and an incident holds four kinds of object."""

from muc_score.core.types import ObjectType, Schema
from muc_score.muc4.condition import CONDITIONS
from muc_score.muc4.templates.slots import ID_SLOTS, INCIDENT, SLOTS, SLOTS_OF
from muc_score.muc4.templates.template import message_key

STORY = "story"
TEMPLATE = "template"

_SLOT_IDS = {kind: tuple(slot.id for slot in slots) for kind, slots in SLOTS_OF.items()}
_TYPES = [
    ObjectType(kind, STORY if kind == INCIDENT else INCIDENT, slots, ID_SLOTS[kind])
    for kind, slots in _SLOT_IDS.items()
]

MUC4 = Schema(
    {object_type.name: object_type for object_type in (ObjectType(STORY), *_TYPES)},
    SLOTS,
    CONDITIONS,
    rows=_SLOT_IDS,
    message_key=message_key,
    empty="having no incident",
    labels_are_paths=False,
)

# The flat scoring of 1992. Its rows go by the slots' ids, as in the official reports.
FLAT_MUC4 = Schema(
    {STORY: ObjectType(STORY), TEMPLATE: ObjectType(TEMPLATE, STORY, tuple(SLOTS))},
    SLOTS,
    rows={
        f"{group}-total": tuple(slot for slot in SLOTS if slot.startswith(group))
        for group in ("inc", "perp", "phys-tgt", "hum-tgt")
    },
)
