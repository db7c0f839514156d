"""A plan as a JSON Schema that a user can edit and pass back."""

from typing import Any

from muc_score.nested.planning.declaration import (
    COMPLETE_SETTING,
    OPEN_SETTING,
    SPELLINGS_SETTING,
    JsonSchema,
    root_declaration,
)
from muc_score.nested.planning.plan import BARE, Branch, Field, Leaf
from muc_score.nested.planning.scored import KEYWORD
from muc_score.values.kinds import written

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def editable_schema(root: Branch) -> JsonSchema:
    """Return a schema that says all that was inferred. Passed back, it gives the same scores."""
    schema = _object_schema(root)
    settings: dict[str, Any] = {COMPLETE_SETTING: True}
    if root.is_open:
        settings[OPEN_SETTING] = True
    if spellings := root.declaration and root.declaration.spellings:
        settings[SPELLINGS_SETTING] = spellings
    return {"$schema": _DRAFT} | schema | {KEYWORD: schema.get(KEYWORD, {}) | settings}


def _object_schema(branch: Branch) -> JsonSchema:
    """Return the JSON Schema of one type of object."""
    if branch.fields.keys() == {BARE}:
        return _field_schema(branch.fields[BARE])
    fields = {name: _field_schema(field) for name, field in branch.fields.items() if name != BARE}
    if branch.is_positional and all(name.isdecimal() for name in fields):
        return {"type": "array", "prefixItems": list(fields.values())}
    schema: JsonSchema = {"type": "object", "properties": fields}
    if BARE in branch.fields:
        return {"anyOf": [schema, _field_schema(branch.fields[BARE])]}
    return schema


def _field_schema(field: Field) -> JsonSchema:
    """Return the JSON Schema of one field, with every setting that was inferred for it."""
    options = [value_schema(field.leaf)] if field.leaf else []
    if field.branch and field.shape.is_map:
        options.append({"type": "object", "additionalProperties": _object_schema(field.branch)})
    elif field.branch:
        options.append(_object_schema(field.branch))
    schema = {"anyOf": options} if len(options) > 1 else next(iter(options), {})
    schema = list_of(schema) if field.shape.is_list else schema
    settings = field.scored.settings() | (_slot_settings(field.leaf) if field.leaf else {})
    # A declared field is single unless it is a list, so only the exceptions need saying.
    if options and field.is_single == field.shape.is_list:
        settings["single"] = field.is_single
    return schema | description_of(field) | ({KEYWORD: settings} if settings else {})


def _slot_settings(leaf: Leaf) -> dict[str, Any]:
    """Return the settings of a slot that its type alone would not give."""
    settings = leaf.scored.settings()
    declared = root_declaration({"items": value_schema(leaf)}).element()
    if leaf.kind.name != leaf.scored.kind_name(declared.kind):
        settings = leaf.scored.only(["id", "accept"]).settings() | {"kind": leaf.kind.name}
    if leaf.is_common or declared.is_closed or leaf.kind.name in ("choice", "boolean"):
        settings["common"] = leaf.is_common
    if leaf.is_label:
        settings["label"] = True
    if targets := leaf.refers_to:
        settings["refers_to"] = targets[0] if len(targets) == 1 else list(targets)
    return settings


def list_of(item: JsonSchema, description: str = "") -> JsonSchema:
    """Return the schema of a list of some item."""
    return {"type": "array", "items": item} | ({"description": description} if description else {})


def value_schema(leaf: Leaf) -> JsonSchema:
    """Return the schema of one value of a slot. Text stands for a mixture of types."""
    (name,) = leaf.types if len(leaf.types) == 1 else ["string"]
    if leaf.declaration and leaf.declaration.is_closed and name != "boolean":
        choices = leaf.declaration.choices
        spelt = map(written, choices) if name == "string" else choices
        return {"type": name, "enum": list(dict.fromkeys(spelt))}
    return {"type": "string", "format": name} if name.startswith("date") else {"type": name}


def description_of(field: Field) -> JsonSchema:
    """Return the keyword ``description`` of a field, if its declaration has one."""
    declared = field.declaration
    description = declared and (declared.description or declared.element().description)
    return {"description": description} if description else {}
