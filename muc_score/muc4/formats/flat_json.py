"""Flat templates in JSON: a field for each slot, named as its label or id in snake case."""

from typing import Any

from msgspec.structs import replace

from muc_score.muc4 import sizes
from muc_score.muc4.formats.field_names import SLOT_NAMED
from muc_score.muc4.formats.object_data import StoryBuilder, as_list
from muc_score.muc4.templates.notation import parse_fill
from muc_score.muc4.templates.slots import SLOTS, TYPE
from muc_score.muc4.templates.template import NO_INCIDENT, Template
from muc_score.muc4.templates.values import BLANKS
from muc_score.schema.fill import Fill
from muc_score.schema.types import Slot

_FIELDS = {**SLOT_NAMED, "messageid": "message_id", "messagetemplate": "id", "id": "id"}


def flat_templates(message_id: str, items: list[Any], builder: StoryBuilder) -> list[Template]:
    sizes.TEMPLATES.check(len(items))
    templates = []
    for number, item in enumerate(items, start=1):
        path = f"templates[{number - 1}]"
        fields = builder.fields(item, _FIELDS, "template", path, odd_field=TYPE)
        slots = {}
        for slot in SLOTS.values():
            listed = as_list(fields.get(slot.id))
            sizes.FILLS.check(len(listed))
            fills = [_fill(slot, value, builder, path) for value in listed]
            if given := tuple([fill for fill in fills if fill.values or fill.tag_forms]):
                slots[slot.id] = given
        written = str(fields.get("id") or number).upper()
        name = written.partition(" ")[0] if slots else NO_INCIDENT
        name = str(number) if slots and name in BLANKS else name
        templates.append(Template(message_id, name, slots, "OPTIONAL" in written, builder.line))
    return templates or [Template(message_id, NO_INCIDENT, line=builder.line)]


def _fill(slot: Slot, value: Any, builder: StoryBuilder, path: str) -> Fill:
    """A string is in the notation of flat files, unless it is a phrase without any quotes."""
    if type(value) is not str or (slot.kind == "string" and '"' not in value):
        return builder.fill(slot, value, path)
    fill, problems = parse_fill(slot.id, value)
    builder.report(problems, path)
    return replace(fill, line=builder.line)
