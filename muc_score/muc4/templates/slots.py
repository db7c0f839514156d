"""The 23 scored slots of a MUC-4 template, and where each goes in the objects."""

from muc_score.core.types import Slot
from muc_score.muc4.templates.vocabularies import VOCABULARY_SIZES

INCIDENT = "incident"
INSTRUMENT = "instrument"
PERPETRATOR = "perpetrator"
PHYSICAL_TARGET = "physical_target"
HUMAN_TARGET = "human_target"
PART_KINDS = (INSTRUMENT, PERPETRATOR, PHYSICAL_TARGET, HUMAN_TARGET)
OBJECT_KINDS = (INCIDENT, *PART_KINDS)

TYPE = "inc-type"
INSTRUMENT_ID = "inc-instr-id"
INDIVIDUAL = "perp-ind-id"
ORGANIZATION = "perp-org-id"
CONFIDENCE = "perp-org-conf"
TARGET_ID = "phys-tgt-id"
NAME = "hum-tgt-name"
DESCRIPTION = "hum-tgt-desc"
_GROUP = (ORGANIZATION,)
_THING = (TARGET_ID,)
_PERSON = (NAME, DESCRIPTION)

_TABLE: list[tuple[str, str, str, str, str, tuple[str, ...]]] = [
    ("inc-date", "INCIDENT: DATE", "date", INCIDENT, "date", ()),
    ("inc-loc", "INCIDENT: LOCATION", "location", INCIDENT, "location", ()),
    (TYPE, "INCIDENT: TYPE", "set", INCIDENT, "type", ()),
    ("inc-stage", "INCIDENT: STAGE OF EXECUTION", "set", INCIDENT, "stage", ()),
    (INSTRUMENT_ID, "INCIDENT: INSTRUMENT ID", "string", INSTRUMENT, "name", ()),
    ("inc-instr-type", "INCIDENT: INSTRUMENT TYPE", "set", INSTRUMENT, "type", (INSTRUMENT_ID,)),
    ("perp-inc-cat", "PERP: INCIDENT CATEGORY", "set", INCIDENT, "category", ()),
    (INDIVIDUAL, "PERP: INDIVIDUAL ID", "string", PERPETRATOR, "individual", ()),
    (ORGANIZATION, "PERP: ORGANIZATION ID", "string", PERPETRATOR, "organization", (INDIVIDUAL,)),
    (CONFIDENCE, "PERP: ORGANIZATION CONFIDENCE", "set", PERPETRATOR, "confidence", _GROUP),
    (TARGET_ID, "PHYS TGT: ID", "string", PHYSICAL_TARGET, "name", ()),
    ("phys-tgt-type", "PHYS TGT: TYPE", "set", PHYSICAL_TARGET, "type", _THING),
    ("phys-tgt-num", "PHYS TGT: NUMBER", "number", PHYSICAL_TARGET, "number", _THING),
    ("phys-tgt-nation", "PHYS TGT: FOREIGN NATION", "set", PHYSICAL_TARGET, "nation", _THING),
    ("phys-tgt-effect", "PHYS TGT: EFFECT OF INCIDENT", "set", PHYSICAL_TARGET, "effect", _THING),
    ("phys-tgt-total-num", "PHYS TGT: TOTAL NUMBER", "number", INCIDENT, "physical_total", ()),
    (NAME, "HUM TGT: NAME", "string", HUMAN_TARGET, "name", ()),
    (DESCRIPTION, "HUM TGT: DESCRIPTION", "string", HUMAN_TARGET, "description", (NAME,)),
    ("hum-tgt-type", "HUM TGT: TYPE", "set", HUMAN_TARGET, "type", _PERSON),
    ("hum-tgt-num", "HUM TGT: NUMBER", "number", HUMAN_TARGET, "number", _PERSON),
    ("hum-tgt-nation", "HUM TGT: FOREIGN NATION", "set", HUMAN_TARGET, "nation", _PERSON),
    ("hum-tgt-effect", "HUM TGT: EFFECT OF INCIDENT", "set", HUMAN_TARGET, "effect", _PERSON),
    ("hum-tgt-total-num", "HUM TGT: TOTAL NUMBER", "number", INCIDENT, "human_total", ()),
]

# Slots 0 and 1 hold the message and template ids, and are not scored.
SLOTS = {
    row[0]: Slot(number, *row, VOCABULARY_SIZES.get(row[0], 0))
    for number, row in enumerate(_TABLE, start=2)
}
LABELS = ("MESSAGE: ID", "MESSAGE: TEMPLATE", *(slot.label for slot in SLOTS.values()))

SLOTS_OF = {
    kind: tuple(slot for slot in SLOTS.values() if slot.owner == kind) for kind in OBJECT_KINDS
}
ID_SLOTS = {
    kind: tuple(slot.id for slot in slots if slot.kind == "string")
    for kind, slots in SLOTS_OF.items()
}
TYPE_SLOT = {slot.owner: slot.id for slot in SLOTS.values() if slot.field == "type"}
