"""The schemas of object files, made from the slots. ``make schemas`` writes the shipped files."""

from importlib.resources import files
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from muc_score.core.types import Slot
from muc_score.formats.files import write_file
from muc_score.formats.stored import json_lines
from muc_score.muc4.formats.object_data import FORMAT_VERSION
from muc_score.muc4.objects.model import PART_FIELDS
from muc_score.muc4.templates.slots import INCIDENT, SLOTS_OF, TYPE
from muc_score.muc4.templates.vocabularies import VOCABULARIES
from muc_score.nested.planning.declaration import JsonSchema
from muc_score.nested.planning.export import list_of
from muc_score.nested.planning.strict_export import closed_object

_TITLE = f"muc-score object file, format version {FORMAT_VERSION}"
_BY_KIND = {
    "date": 'A day such as 1989-11-16 or 16 NOV 89, a range "A - B", or "- B" for on or before.',
    "location": "COUNTRY, or COUNTRY: PLACE (KIND), such as PERU: LIMA (CITY).",
    "number": 'A count, a range such as "6-8" or "6-", "~20", or "PLURAL".',
    "string": "A phrase from the text.",
    "set": "A country, given only if it is not the one where the incident took place.",
}


def _description(slot: Slot) -> str:
    return (
        f"One of: {', '.join(VOCABULARIES[slot.id])}."
        if slot.id in VOCABULARIES
        else _BY_KIND[slot.kind]
    )


def _parts_of(kind: str) -> dict[str, str]:
    return PART_FIELDS if kind == INCIDENT else {}


def strict_object_schema() -> JsonSchema:
    """One message's answer, for constrained decoding. A blank slot is an empty list."""

    def values(slot: Slot) -> JsonSchema:
        if slot.id not in VOCABULARIES:
            return list_of({"type": "string"}, _description(slot))
        choice = {"type": "string", "enum": list(VOCABULARIES[slot.id])}
        return choice if slot.id in (TYPE, "inc-stage") else list_of(choice)

    def holder(kind: str) -> JsonSchema:
        inner = {name: list_of(holder(part)) for part, name in _parts_of(kind).items()}
        return closed_object({slot.field: values(slot) for slot in SLOTS_OF[kind]} | inner)

    return closed_object({"incidents": list_of(holder(INCIDENT))})


def object_file_schema() -> JsonSchema:
    """A whole JSON file, or one story. It takes any value, since a wrong one is still scored."""

    def ref(name: str) -> JsonSchema:
        return {"$ref": f"#/$defs/{name}"}

    def closed(properties: JsonSchema, *required: str) -> JsonSchema:
        listed = {"required": list(required)} if required else {}
        return {"type": "object", "additionalProperties": False, **listed, "properties": properties}

    def some(kind: str) -> JsonSchema:
        return {"type": ["array", "null"], "items": ref(kind)}

    def holder(kind: str) -> JsonSchema:
        fields = {
            slot.field: ref("slot") | {"description": _description(slot)} for slot in SLOTS_OF[kind]
        }
        if kind == INCIDENT:
            fields["id"] = {"type": ["string", "integer", "null"]}
        fields |= {name: some(part) for part, name in _parts_of(kind).items()}
        return closed(fields | {"optional": ref("optional")})

    version = {"format_version": {"const": FORMAT_VERSION}}
    story = version | {"message_id": {"type": ["string", "integer"]}, "incidents": some(INCIDENT)}
    file = {"$schema": {"type": "string"}, **version, "stories": list_of(ref("story"))}
    alternatives = {
        "alternatives": list_of(ref("value")) | {"minItems": 1},
        "optional": ref("optional"),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": _TITLE,
        "description": "A whole JSON file, or one story, which is one line of a JSON Lines file.",
        "oneOf": [closed(file, "stories"), ref("story")],
        "$defs": {
            "story": closed(story, "message_id", "incidents"),
            **{kind: holder(kind) for kind in SLOTS_OF},
            "slot": {"anyOf": [{"type": "null"}, ref("fill"), list_of(ref("fill"))]},
            "fill": {"anyOf": [ref("value"), closed(alternatives, "alternatives")]},
            "value": {"type": ["string", "number"]},
            "optional": {"type": ["boolean", "null"], "description": "Only meaningful in a key."},
        },
    }


def object_file_grammar() -> str:
    """The same for XML, in RELAX NG."""
    namespace = "http://relaxng.org/ns/structure/1.0"
    rng = ElementMaker(namespace=namespace, nsmap={None: namespace})

    def holder(kind: str) -> Any:
        slots = [rng.element(rng.ref(name="fill"), name=slot.field) for slot in SLOTS_OF[kind]]
        content = rng.zeroOrMore(
            rng.choice(*slots, *(rng.ref(name=part) for part in _parts_of(kind)))
        )
        has_id = [rng.optional(rng.attribute(name="id"))] if kind == INCIDENT else []
        return rng.define(
            rng.element(*has_id, rng.ref(name="optional"), content, name=kind), name=kind
        )

    story = rng.element(
        rng.attribute(name="message_id"), rng.zeroOrMore(rng.ref(name=INCIDENT)), name="story"
    )
    version = rng.optional(rng.attribute(rng.value(str(FORMAT_VERSION)), name="format_version"))
    values = rng.choice(rng.text(), rng.oneOrMore(rng.element(rng.text(), name="alternative")))
    flag = rng.optional(rng.attribute(rng.data(type="boolean"), name="optional"))
    grammar = rng.grammar(
        rng.start(rng.element(version, rng.zeroOrMore(story), name="stories")),
        *map(holder, SLOTS_OF),
        rng.define(rng.ref(name="optional"), values, name="fill"),
        rng.define(flag, name="optional"),
        datatypeLibrary="http://www.w3.org/2001/XMLSchema-datatypes",
    )
    body = etree.tostring(grammar, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {_TITLE} -->\n{body}'


def shipped_files() -> dict[str, str]:
    """By their names in ``muc_score/schemas``."""
    return {
        "objects.schema.json": json_lines(object_file_schema(), depth=4) + "\n",
        "answer.schema.json": json_lines(strict_object_schema(), depth=6) + "\n",
        "objects.rng": object_file_grammar(),
    }


if __name__ == "__main__":
    for name, content in shipped_files().items():
        write_file(str(files("muc_score") / "schemas" / name), content)
