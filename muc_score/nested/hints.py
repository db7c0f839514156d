"""Type hints as JSON Schema, so that one adapter serves every way to declare a schema."""

import dataclasses
import types
import typing
from collections.abc import Collection, Mapping, Set
from typing import Annotated, Any, ForwardRef, get_args, get_origin, get_type_hints

import msgspec

from muc_score.errors import InputError
from muc_score.formats.python_data import refuse_pydantic_1, spellings_in
from muc_score.nested.declaration import SPELLINGS_SETTING, JsonSchema
from muc_score.nested.scored import KEYWORD, Scored
from muc_score.scoring.signature import digest

_SPELLINGS = "spellings"

# What the type variables of a generic class stand for.
_Bindings = Mapping[Any, JsonSchema]


def json_schema_of(hint: Any) -> JsonSchema:
    """Pydantic describes its models and msgspec single values. Only the structure is walked here.

    msgspec would refuse a union of classes, and drop ``Scored``.
    """
    definitions: dict[str, JsonSchema] = {}
    try:
        schema = {"allOf": [_schema(hint, definitions, {})], "$defs": definitions}
        spellings = [names for one in definitions.values() for names in one.pop(_SPELLINGS, ())]
        return schema | ({KEYWORD: {SPELLINGS_SETTING: spellings}} if spellings else {})
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{hint!r} can't be read as a schema: {error}") from error


def _schema(hint: Any, definitions: dict[str, JsonSchema], bindings: _Bindings) -> JsonSchema:
    if isinstance(hint, typing.TypeVar):
        return bindings.get(hint, {})
    hint = getattr(hint, "__value__", hint)
    origin, arguments = get_origin(hint), get_args(hint)

    def inner(one: Any) -> JsonSchema:
        return _schema(one, definitions, bindings)

    if origin is Annotated:
        settings = [{KEYWORD: one.settings()} for one in arguments if isinstance(one, Scored)]
        return {"allOf": [*settings, inner(arguments[0])]}
    if origin in (typing.Union, types.UnionType, typing.Required, typing.NotRequired):
        return {"anyOf": list(map(inner, arguments))}
    if origin is tuple and arguments and arguments[-1] is not Ellipsis:
        return {"type": "array", "prefixItems": list(map(inner, arguments))}
    if isinstance(origin, type) and issubclass(origin, Mapping) and arguments:
        return {"type": "object", "additionalProperties": inner(arguments[-1])}
    if isinstance(origin, type) and issubclass(origin, Collection) and arguments:
        return {
            "type": "array",
            "items": inner(arguments[0]),
            "uniqueItems": issubclass(origin, Set),
        }
    cls = origin or hint
    if isinstance(cls, type):
        refuse_pydantic_1(cls)
    if not (isinstance(cls, type) and (hasattr(cls, "model_json_schema") or _has_fields(cls))):
        return _value_schema(hint)
    bound = _bindings_of(hint, definitions, bindings)
    name = f"{cls.__name__}{id(cls)}-{digest(list(bound.values()))}"
    if name not in definitions:
        # The place is taken first, since the class may refer to itself.
        definitions[name] = {}
        definitions[name] = _class_schema(cls, name, definitions, bound) | {
            _SPELLINGS: spellings_in(cls)
        }
    return {"$ref": f"#/$defs/{name}"}


def _bindings_of(hint: Any, definitions: dict[str, JsonSchema], outer: _Bindings) -> _Bindings:
    """Those of a class such as ``Box[int]``, and of the generic classes that it derives from."""
    cls = get_origin(hint) or hint
    given = [_schema(one, definitions, outer) for one in get_args(hint)]
    own = dict(zip(getattr(cls, "__parameters__", ()), given, strict=False))
    bases = (one for one in vars(cls).get("__orig_bases__", ()) if _has_fields(get_origin(one)))
    return {
        name: one for base in bases for name, one in _bindings_of(base, definitions, own).items()
    } | own


def _has_fields(cls: Any) -> bool:
    marks = ("__attrs_attrs__", "__struct_fields__", "__required_keys__", "_fields")
    return dataclasses.is_dataclass(cls) or any(hasattr(cls, mark) for mark in marks)


def _class_schema(
    cls: Any, name: str, definitions: dict[str, JsonSchema], bindings: _Bindings
) -> JsonSchema:
    if hasattr(cls, "model_json_schema"):
        schema: JsonSchema = cls.model_json_schema(ref_template=f"#/$defs/{name}/$defs/{{model}}")
        return schema
    hints = get_type_hints(cls, localns={cls.__name__: cls}, include_extras=True)
    untyped = {field.name: field.type or Any for field in getattr(cls, "__attrs_attrs__", ())}
    fields = {
        field: _schema(hint, definitions, bindings)
        for field, hint in (untyped | hints).items()
        if get_origin(hint) is not typing.ClassVar
    }
    if issubclass(cls, tuple):
        return {"type": "array", "prefixItems": list(fields.values())}
    return {"type": "object", "properties": fields}


def _value_schema(hint: Any) -> JsonSchema:
    if isinstance(hint, ForwardRef):
        return {}
    (schema,), named = msgspec.json.schema_components(
        [hint], schema_hook=lambda cls: {"title": cls.__name__}
    )
    # An enum comes back as a reference.
    return next(iter(named.values()), schema)
