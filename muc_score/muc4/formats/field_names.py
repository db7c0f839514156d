"""The names that JSON may give to MUC-4's slots, objects and roles."""

from collections.abc import Iterable
from functools import lru_cache

from muc_score.formats.json_file import field_key
from muc_score.muc4.objects.model import PART_FIELDS
from muc_score.muc4.objects.roles import MUC_ROLES
from muc_score.muc4.templates.slots import INCIDENT, SLOTS, SLOTS_OF, TYPE

TYPE_FIELDS = ("incidenttype", "type", "eventtype", "templatetype", field_key(TYPE))

# A slot goes by its id or its label: hum-tgt-desc, or hum_tgt_description.
SLOT_NAMED = {field_key(name): slot.id for slot in SLOTS.values() for name in (slot.id, slot.label)}
OBJECT_FIELDS = frozenset(
    field_key(name)
    for name in (*(slot.field for slot in SLOTS_OF[INCIDENT]), *PART_FIELDS.values())
) - {"type"}
ROLE_FIELDS = frozenset(map(field_key, MUC_ROLES))

_ROLE_IN_SLOT = {slot: field_key(role) for role, slot in MUC_ROLES.items()}


def role_key(name: str) -> str:
    """Return what the spellings ``Victim``, ``victim`` and ``hum_tgt_name`` share."""
    key = field_key(name)
    return _ROLE_IN_SLOT.get(SLOT_NAMED.get(key, ""), key)


def is_standard_field(name: str) -> bool:
    """Whether it is the type or one of the five roles."""
    return role_key(name) in ROLE_FIELDS or field_key(name) in TYPE_FIELDS


@lru_cache(1024)
def is_known_field(name: str) -> bool:
    """Whether an incident or template of any shape may have it."""
    return is_standard_field(name) or field_key(name) in (*SLOT_NAMED, *OBJECT_FIELDS)


def misspelt(name: str, unseen: Iterable[str]) -> bool:
    """Whether an unknown field is nearly one that a file never has, and so is the user's slip."""
    from difflib import get_close_matches

    return bool(get_close_matches(field_key(name)[:100], list(unseen), cutoff=0.8))
