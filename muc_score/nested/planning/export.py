"""A plan as JSON Schema: one to edit and pass back, or a strict one for constrained decoding."""

from collections.abc import Iterator
from typing import Any

from muc_score.core.errors import InputError
from muc_score.nested.planning.declaration import (
    COMPLETE_SETTING,
    OPEN_SETTING,
    SPELLINGS_SETTING,
    JsonSchema,
    root_declaration,
)
from muc_score.nested.planning.plan import BARE, MIXED, Branch, Field, Leaf
from muc_score.nested.planning.scored import KEYWORD
from muc_score.values.kinds import written

_DRAFT = "https://json-schema.org/draft/2020-12/schema"
# OpenAI's limits on a strict schema, which are the narrowest of the vendors'.
_MOST = {"levels of objects": 10, "fields": 5000, "values of enums": 1000, "characters": 120_000}


def editable_schema(root: Branch) -> JsonSchema:
    """It says all that was inferred, so passed back as it is, it gives the same scores."""
    schema = _editable_object(root)
    settings: dict[str, Any] = {COMPLETE_SETTING: True} | (
        {OPEN_SETTING: True} if root.is_open else {}
    )
    if spellings := root.declaration and root.declaration.spellings:
        settings[SPELLINGS_SETTING] = spellings
    return {"$schema": _DRAFT} | schema | {KEYWORD: schema.get(KEYWORD, {}) | settings}


def _editable_object(branch: Branch) -> JsonSchema:
    if branch.fields.keys() == {BARE}:
        return _editable_field(branch.fields[BARE])
    fields = {name: _editable_field(one) for name, one in branch.fields.items() if name != BARE}
    if branch.is_positional and all(name.isdecimal() for name in fields):
        return {"type": "array", "prefixItems": list(fields.values())}
    schema: JsonSchema = {"type": "object", "properties": fields}
    return (
        {"anyOf": [schema, _editable_field(branch.fields[BARE])]}
        if BARE in branch.fields
        else schema
    )


def _editable_field(field: Field) -> JsonSchema:
    shapes = [_value(field.leaf)] if field.leaf else []
    if field.branch and field.is_map:
        shapes.append({"type": "object", "additionalProperties": _editable_object(field.branch)})
    elif field.branch:
        shapes.append(_editable_object(field.branch))
    schema = shapes[0] if len(shapes) == 1 else {"anyOf": shapes} if shapes else {}
    schema = list_of(schema) if field.is_list else schema
    settings = field.scored.settings() | (_slot_settings(field.leaf) if field.leaf else {})
    if shapes and field.is_single == field.is_list:
        settings["single"] = field.is_single
    return schema | _described(field) | ({KEYWORD: settings} if settings else {})


def _slot_settings(leaf: Leaf) -> dict[str, Any]:
    """Those that the type alone would not give."""
    settings = leaf.scored.settings()
    declared = root_declaration({"items": _value(leaf)}).element()
    if leaf.kind.name != leaf.scored.kind_name(declared.kind):
        settings = leaf.scored.only(["id", "accept"]).settings() | {"kind": leaf.kind.name}
    if leaf.is_common or declared.is_closed or leaf.kind.name in ("choice", "boolean"):
        settings["common"] = leaf.is_common
    if leaf.refers_to:
        settings["refers_to"] = (
            leaf.refers_to[0] if len(leaf.refers_to) == 1 else list(leaf.refers_to)
        )
    return settings


def strict_schema(root: Branch) -> JsonSchema:
    """Every field is required and none is a union: a blank is an empty list."""
    schema = _strict_object(root)
    if BARE in root.fields:
        inner = root.fields[BARE].branch
        name = "list" if inner and "items" in inner.fields else "items"
        schema = closed_object({name if root.fields[BARE].is_list or inner else "answer": schema})
    elif root.declaration and root.declaration.description:
        schema["description"] = root.declaration.description
    totals = dict.fromkeys(_MOST, 0)
    for path, what, size in _sizes(schema, "", 1):
        totals[what] = size if what == "levels of objects" else totals[what] + size
        if totals[what] > _MOST[what]:
            raise _inexpressible(path, f"more than {_MOST[what]:,} {what}")
    return schema


def closed_object(properties: dict[str, JsonSchema]) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(item: JsonSchema, description: str = "") -> JsonSchema:
    return {"type": "array", "items": item} | ({"description": description} if description else {})


def _strict_object(branch: Branch) -> JsonSchema:
    declared = branch.declaration
    cell = declared.element() if declared and declared.is_list and not declared.is_tuple else None
    if (
        cell
        and cell.allows_null
        and not cell.is_object
        and (branch.is_group or branch.is_positional)
    ):
        # A blank must keep its place in a row, and only text has one.
        return list_of({"type": "string"})
    if branch.fields.keys() == {BARE}:
        return _strict_field(branch.fields[BARE], is_required=False)
    if not branch.fields or BARE in branch.fields or (declared and declared.entries):
        raise _inexpressible(branch.path, "an object that may have any fields")
    if branch.is_positional and declared and declared.is_list:
        # Its length is only the key's habit.
        return list_of(_strict_field(branch.fields["0"], is_required=True))
    return closed_object(
        {
            name: _strict_field(field, bool(declared and declared.requires(name)))
            for name, field in branch.fields.items()
            if not field.is_ignored
        }
    )


def _strict_field(field: Field, is_required: bool) -> JsonSchema:
    declared = field.declaration
    element = declared and declared.element()
    if element and element.is_object and (element.is_recursive or not field.branch):
        cause = "recursion" if element.is_recursive else f"more than {_MOST['fields']:,} fields"
        raise _inexpressible(field.path, cause)
    if field.leaf and element and not field.leaf.types and not field.branch:
        raise _inexpressible(field.path, "a value of any type")
    shapes = [_value(field.leaf)] if field.leaf else []
    if field.branch and field.is_map:
        shapes.append(
            closed_object({"key": {"type": "string"}, "value": _strict_object(field.branch)})
        )
    elif field.branch:
        shapes.append(_strict_object(field.branch))
    if len(shapes) > 1:
        schema = closed_object(dict(zip(MIXED, map(list_of, shapes), strict=True)))
    else:
        is_blank_allowed = not is_required or bool(declared and declared.allows_null)
        is_array = field.is_tuple and shapes[0]["type"] == "array"
        schema = (
            list_of(shapes[0])
            if (field.is_list or field.is_map or is_blank_allowed) and not is_array
            else shapes[0]
        )
    return schema | _described(field)


def _sizes(schema: JsonSchema, path: str, level: int) -> Iterator[tuple[str, str, int]]:
    yield path, "values of enums", len(schema.get("enum", ()))
    yield (
        path,
        "characters",
        sum(len(str(one)) for one in (*schema.get("enum", ()), *schema.get("properties", ()))),
    )
    if "items" in schema:
        yield from _sizes(schema["items"], path, level)
    if "properties" in schema:
        yield path, "levels of objects", level
        yield path, "fields", len(schema["properties"])
        for name, inner in schema["properties"].items():
            yield from _sizes(inner, f"{path}.{name}".removeprefix("."), level + 1)


def _inexpressible(path: str, what: str) -> InputError:
    advice = "Change the schema there, or give --ignore"
    return InputError(f"at {path or 'the root'}: a strict schema can't express {what}. {advice}")


def _value(leaf: Leaf) -> JsonSchema:
    """Text can hold any value, so it stands for a mixture of types."""
    (name,) = leaf.types if len(leaf.types) == 1 else ["string"]
    if leaf.declaration and leaf.declaration.is_closed and name != "boolean":
        choices = leaf.declaration.choices
        spelt = map(written, choices) if name == "string" else choices
        return {"type": name, "enum": list(dict.fromkeys(spelt))}
    return {"type": "string", "format": name} if name.startswith("date") else {"type": name}


def _described(field: Field) -> JsonSchema:
    declared = field.declaration
    description = declared and (declared.description or declared.element().description)
    return {"description": description} if description else {}
