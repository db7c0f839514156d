"""A plan as a strict JSON Schema, which a language model's decoding can be constrained by.

The vendors' strict modes have no optional fields, unions, maps or tuples. So a field that may be
blank becomes a list, a map a list of keys and values, and a tuple an object.
"""

from collections.abc import Iterator

from muc_score.core.errors import InputError
from muc_score.nested.planning.declaration import Declaration, JsonSchema
from muc_score.nested.planning.export import description_of, list_of, value_schema
from muc_score.nested.planning.plan import BARE, MIXED, Branch, Field, Shape

# OpenAI's limits on a strict schema, which are the narrowest of the vendors'.
_MOST = {"levels of objects": 10, "fields": 5000, "values of enums": 1000, "characters": 120_000}


def strict_schema(root: Branch) -> JsonSchema:
    """Return the strict schema of one answer.

    Raises:
        InputError: The plan has something that a strict schema can't express, or is too large.
    """
    schema = _object_schema(root)
    if bare := root.fields.get(BARE):
        schema = closed_object({_name_of_wrapper(bare): schema})
    elif root.declaration and root.declaration.description:
        schema["description"] = root.declaration.description
    _refuse_too_large(schema)
    return schema


def _name_of_wrapper(bare: Field) -> str:
    """Return a name for the field that holds an answer which is no object."""
    if bare.branch is None:
        return "items" if bare.shape.is_list else "answer"
    return "list" if "items" in bare.branch.fields else "items"


def closed_object(properties: dict[str, JsonSchema]) -> JsonSchema:
    """Return the schema of an object that has all of some fields, and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _object_schema(branch: Branch) -> JsonSchema:
    """Return the strict schema of one type of object."""
    declared = branch.declaration
    if branch.is_inner_list and _may_have_blank_cells(declared):
        # A blank must keep its place in a row, and only text has one.
        return list_of({"type": "string"})
    if branch.fields.keys() == {BARE}:
        return _field_schema(branch.fields[BARE], is_required=False)
    if not branch.fields or BARE in branch.fields or (declared and declared.entries):
        raise _inexpressible(branch.path, "an object that may have any fields")
    if branch.is_positional and declared and declared.is_list:
        # Its length is only the gold's habit.
        return list_of(_field_schema(branch.fields["0"], is_required=True))
    return closed_object(
        {
            name: _field_schema(field, bool(declared and declared.requires(name)))
            for name, field in branch.fields.items()
            if not field.is_ignored
        }
    )


def _may_have_blank_cells(row: Declaration | None) -> bool:
    """Whether an inner list is declared to hold single values, of which some may be null."""
    if row is None or not row.is_list:
        return False
    cell = row.element()
    return cell.allows_null and not cell.is_object


def _field_schema(field: Field, is_required: bool) -> JsonSchema:
    """Return the strict schema of one field."""
    _refuse_inexpressible(field)
    options = [value_schema(field.leaf)] if field.leaf else []
    if field.branch and field.shape.is_map:
        entry = {"key": {"type": "string"}, "value": _object_schema(field.branch)}
        options.append(closed_object(entry))
    elif field.branch:
        options.append(_object_schema(field.branch))
    if len(options) > 1:
        schema = closed_object(dict(zip(MIXED, map(list_of, options), strict=True)))
    else:
        schema = list_of(options[0]) if _needs_list(field, options[0], is_required) else options[0]
    return schema | description_of(field)


def _needs_list(field: Field, item: JsonSchema, is_required: bool) -> bool:
    """Whether a field is written as a list of ``item``, as it holds several or may be blank."""
    if field.shape is Shape.TUPLE and item["type"] == "array":
        return False
    may_be_blank = not is_required or bool(field.declaration and field.declaration.allows_null)
    return field.shape.is_list or field.shape.is_map or may_be_blank


def _refuse_inexpressible(field: Field) -> None:
    """Raise an error for a field that no strict schema can describe, such as a recursive one."""
    element = field.declaration and field.declaration.element()
    if element is None:
        return
    if element.is_object and element.is_recursive:
        raise _inexpressible(field.path, "recursion")
    if element.is_object and not field.branch:
        raise _inexpressible(field.path, f"more than {_MOST['fields']:,} fields")
    if field.leaf and not field.leaf.types and not field.branch:
        raise _inexpressible(field.path, "a value of any type")


def _refuse_too_large(schema: JsonSchema) -> None:
    totals = dict.fromkeys(_MOST, 0)
    for path, what, size in _sizes(schema, "", 1):
        totals[what] = size if what == "levels of objects" else totals[what] + size
        if totals[what] > _MOST[what]:
            raise _inexpressible(path, f"more than {_MOST[what]:,} {what}")


def _sizes(schema: JsonSchema, path: str, level: int) -> Iterator[tuple[str, str, int]]:
    """Yield each path of a schema with what it adds to each limit."""
    choices, properties = schema.get("enum", ()), schema.get("properties", {})
    yield path, "values of enums", len(choices)
    yield path, "characters", sum(len(str(name)) for name in (*choices, *properties))
    if "items" in schema:
        yield from _sizes(schema["items"], path, level)
    if "properties" in schema:
        yield path, "levels of objects", level
        yield path, "fields", len(properties)
        for name, inner in properties.items():
            yield from _sizes(inner, f"{path}.{name}".removeprefix("."), level + 1)


def _inexpressible(path: str, what: str) -> InputError:
    advice = "Change the schema there, or give --ignore"
    return InputError(f"at {path or 'the root'}: a strict schema can't express {what}. {advice}")
