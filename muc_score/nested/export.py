"""A plan as JSON Schema: one to edit and pass back, or a strict one for constrained decoding."""

from muc_score.nested.declaration import (
    OPEN_SETTING,
    SPELLINGS_SETTING,
    JsonSchema,
    root_declaration,
)
from muc_score.nested.plan import BARE, Branch, Field, Leaf
from muc_score.nested.scored import KEYWORD
from muc_score.schema.kinds import written

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def editable_schema(root: Branch) -> JsonSchema:
    """Passed back as it is, it gives the same scores."""
    schema = _Editable().object(root)
    if root.is_open:
        schema[KEYWORD] = schema.get(KEYWORD, {}) | {OPEN_SETTING: True}
    if spellings := root.declaration and root.declaration.spellings:
        schema[KEYWORD] = schema.get(KEYWORD, {}) | {SPELLINGS_SETTING: spellings}
    return {"$schema": _DRAFT} | schema


def strict_schema(root: Branch) -> JsonSchema:
    """Every field is required and none is a union: a blank is an empty list."""
    schema = _Strict().object(root)
    return schema if schema["type"] == "object" else closed_object({"items": schema})


def closed_object(properties: dict[str, JsonSchema]) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(item: JsonSchema, description: str = "") -> JsonSchema:
    return {"type": "array", "items": item} | ({"description": description} if description else {})


class _Editable:
    def object(self, branch: Branch) -> JsonSchema:
        if branch.fields.keys() == {BARE}:
            return self._field(branch.fields[BARE])
        fields = {name: self._field(one) for name, one in branch.fields.items() if name != BARE}
        if branch.is_positional and all(name.isdecimal() for name in fields):
            return {"type": "array", "prefixItems": list(fields.values())}
        return {"type": "object", "properties": fields}

    def _field(self, field: Field) -> JsonSchema:
        shapes = [_value(field.leaf)] if field.leaf else []
        if field.branch and field.is_map:
            shapes.append({"type": "object", "additionalProperties": self.object(field.branch)})
        elif field.branch:
            shapes.append(self.object(field.branch))
        schema = shapes[0] if len(shapes) == 1 else {"anyOf": shapes} if shapes else {}
        schema = list_of(schema) if field.is_list else schema
        settings = field.scored.settings()
        declared = (
            root_declaration({"items": _value(field.leaf)}).element().kind if field.leaf else ""
        )
        if field.leaf and field.leaf.kind.name != field.scored.kind_name(declared):
            settings = {name: value for name, value in settings.items() if type(value) is bool}
            settings["kind"] = field.leaf.kind.name
        return schema | _described(field) | ({KEYWORD: settings} if settings else {})


class _Strict:
    def object(self, branch: Branch) -> JsonSchema:
        if branch.fields.keys() == {BARE}:
            return self._field(branch.fields[BARE], is_required=False)
        return closed_object(
            {
                name: self._field(
                    field, bool(branch.declaration and branch.declaration.requires(name))
                )
                for name, field in branch.fields.items()
                if name != BARE and (field.leaf or field.branch)
            }
        )

    def _field(self, field: Field, is_required: bool) -> JsonSchema:
        is_list = field.is_list
        if field.branch and field.is_map:
            schema = closed_object({"key": {"type": "string"}, "value": self.object(field.branch)})
            is_list = True
        elif field.branch:
            schema = self.object(field.branch)
        else:
            schema = _value(field.leaf) if field.leaf else {"type": "string"}
            is_list |= not is_required or "null" in (
                field.declaration.types if field.declaration else ()
            )
        return (list_of(schema) if is_list else schema) | _described(field)


def _value(leaf: Leaf) -> JsonSchema:
    """Text can hold any value, so it stands for a mixture of types."""
    (name,) = leaf.types if len(leaf.types) == 1 else ["string"]
    if leaf.declaration and leaf.declaration.is_closed and name != "boolean":
        choices = leaf.declaration.choices
        spelt = map(written, choices) if name == "string" else choices
        return {"type": name, "enum": list(dict.fromkeys(spelt))}
    return {"type": "string", "format": name} if name.startswith("date") else {"type": name}


def _described(field: Field) -> JsonSchema:
    description = field.declaration and field.declaration.description
    return {"description": description} if description else {}
