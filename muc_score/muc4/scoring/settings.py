"""The settings that are MUC-4's own, and signs that a response won't score as its author hopes."""

from collections.abc import Iterator

from muc_score.core.errors import InputError, Note, unknown
from muc_score.muc4.condition import CONDITIONS, Condition
from muc_score.muc4.objects.document import Content, Document
from muc_score.muc4.objects.model import Incident
from muc_score.muc4.templates.slots import SLOTS, TYPE
from muc_score.muc4.templates.template import Template
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.muc4.templates.words import form_of
from muc_score.scoring.settings import Settings

_CONDITION_FIELDS = {
    "incidents": (list,),
    "objects": (list,),
    "same_type": (bool,),
    "free_floating": (bool,),
}


def chosen_condition(settings: Settings) -> Condition:
    """Return the condition that the settings name, which may be one that their file defines."""
    conditions = dict(CONDITIONS)
    for name, rules in (settings.conditions or {}).items():
        rules = settings.file.checked(name, rules, _CONDITION_FIELDS)
        with settings.file.blame(name):
            if name in (*CONDITIONS, "all"):
                raise InputError(f"the condition '{name}' is built in; choose another name")
            conditions[name] = Condition(name, **rules)
    # Under muc4 an answer can earn credit without naming anything in the text.
    given = settings.condition or ("target" if settings.for_training else "muc4")
    if not isinstance(given, Condition) and given not in conditions:
        with settings.blame("condition"):
            raise InputError(unknown("condition", given, conditions))
    return given if isinstance(given, Condition) else conditions[given]


def chosen_premodifiers(settings: Settings) -> frozenset[str]:
    given = PREMODIFIERS if settings.premodifiers is None else settings.premodifiers
    return frozenset(map(form_of, given.split() if isinstance(given, str) else given))


def chosen_slots(settings: Settings) -> frozenset[str] | None:
    """Return the ids of the slots to score, or None if all are scored."""
    given = SLOTS if settings.slots is None else settings.slots
    by_name = {name: slot.id for slot in SLOTS.values() for name in (slot.id, str(slot.number))}
    names = [str(name).lower() for name in ([given] if isinstance(given, str) else given)]
    with settings.blame("slots"):
        for name in names:
            if name not in by_name:
                raise InputError(unknown("slot", name, SLOTS))
        if not names:
            raise InputError("the list of slots to score is empty")
    chosen = frozenset(by_name[name] for name in names)
    return None if len(chosen) == len(SLOTS) else chosen


def suspicions(key: Document, response: Document, needs_types: bool) -> Iterator[Note]:
    """Yield a note if the two files seem swapped, or if an incident has no type."""
    if not _has_optional_marks(key) and _has_optional_marks(response):
        cause = "it has optional fills and the key has none; are key and response swapped?"
        yield Note(cause, response.name)
    untyped = [content for content, incident in _incidents(response) if TYPE not in incident.slots]
    if untyped and needs_types and any(TYPE in incident.slots for _, incident in _incidents(key)):
        first = untyped[0]
        cause = f"{len(untyped)} incident(s) have no type, so can't align with one that has"
        file = response.file_of(first.message_id)
        yield Note(f"{cause}; the first is in the message at line {first.line}", file)


def _incidents(document: Document) -> Iterator[tuple[Content, Template | Incident]]:
    for content in document.messages.values():
        for incident in content.incidents():
            yield content, incident


def _has_optional_marks(document: Document) -> bool:
    for _, incident in _incidents(document):
        for filled in [incident] if isinstance(incident, Template) else [incident, *incident.parts]:
            if filled.optional or any(f.optional for fills in filled.slots.values() for f in fills):
                return True
    return False
