"""Turning type hints into JSON Schema, so that one reader serves every way to declare a schema.

Pydantic describes its own models, and msgspec single values. The structure round them is walked
here, because msgspec would refuse a union of classes and drop ``Scored``.
"""

import dataclasses
import types
import typing
from collections.abc import Callable, Collection, Mapping, Set
from enum import Enum
from typing import Annotated, Any, ForwardRef, Literal, get_args, get_origin, get_type_hints

import attrs
import msgspec

from muc_score.core.errors import InputError
from muc_score.formats.python_data import refuse_pydantic_1, spellings_in
from muc_score.nested.planning.declaration import SPELLINGS_SETTING, JsonSchema
from muc_score.nested.planning.scored import KEYWORD, Scored
from muc_score.scoring.signature import digest

# What the type variables of a generic class or alias stand for.
_Bindings = Mapping[Any, JsonSchema]

# These say how a field may be used, and nothing about its values. They are known by name, since
# typing_extensions has its own copies.
_QUALIFIERS = ("Required", "NotRequired", "ReadOnly", "Final")


def json_schema_of(hint: Any) -> JsonSchema:
    """Return the JSON Schema of a class or other type hint, with its ``Scored`` settings."""
    walker = _HintWalker()
    try:
        schema = {"allOf": [walker.schema(hint, {})], "$defs": walker.definitions}
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{hint!r} can't be read as a schema: {error}") from error
    return schema | ({KEYWORD: {SPELLINGS_SETTING: walker.spellings}} if walker.spellings else {})


class _HintWalker:
    """Describes hints, and collects a definition of each class and alias that it meets."""

    def __init__(self) -> None:
        self.definitions: dict[str, JsonSchema] = {}
        self.spellings: list[list[str]] = []

    def schema(self, hint: Any, bindings: _Bindings) -> JsonSchema:
        """Return the schema of any hint."""
        hint = _without_qualifiers(hint)
        if isinstance(hint, typing.TypeVar):
            return bindings.get(hint, {})
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            settings = [
                {KEYWORD: note.settings()} for note in arguments if isinstance(note, Scored)
            ]
            return {"allOf": [*settings, self.schema(arguments[0], bindings)]}
        if origin in (typing.Union, types.UnionType):
            return {"anyOf": [self.schema(member, bindings) for member in arguments]}
        if _is_alias(origin or hint):
            return self._alias(hint, bindings)
        if _is_record_class(origin or hint):
            return self._record_class(hint, bindings)
        if isinstance(origin, type) and issubclass(origin, Collection) and arguments:
            return self._collection(origin, arguments, bindings)
        return _value_schema(hint)

    def _collection(
        self, origin: type, arguments: tuple[Any, ...], bindings: _Bindings
    ) -> JsonSchema:
        if origin is tuple and arguments[-1] is not Ellipsis:
            positions = [self.schema(argument, bindings) for argument in arguments]
            return {"type": "array", "prefixItems": positions}
        if issubclass(origin, Mapping):
            return {"type": "object", "additionalProperties": self.schema(arguments[-1], bindings)}
        items = self.schema(arguments[0], bindings)
        return {"type": "array", "items": items, "uniqueItems": issubclass(origin, Set)}

    def _alias(self, hint: Any, outer: _Bindings) -> JsonSchema:
        """Describe an alias such as ``Many[int]``, where ``type Many[T] = list[T]``."""
        alias = get_origin(hint) or hint
        given = [self.schema(argument, outer) for argument in get_args(hint)]
        bindings = dict(zip(alias.__type_params__, given, strict=False))
        return self._reference(alias, bindings, lambda name: self.schema(alias.__value__, bindings))

    def _record_class(self, hint: Any, outer: _Bindings) -> JsonSchema:
        cls = get_origin(hint) or hint
        bindings = self._class_bindings(hint, outer)
        return self._reference(cls, bindings, lambda name: self._fields(cls, name, bindings))

    def _reference(
        self, defined: Any, bindings: _Bindings, describe: Callable[[str], JsonSchema]
    ) -> JsonSchema:
        """Return a ``$ref`` to a class or alias. ``describe`` is called the first time only."""
        name = f"{defined.__name__}{id(defined)}-{digest(list(bindings.values()))}"
        if name not in self.definitions:
            # The place is taken first, since the definition may refer to itself.
            self.definitions[name] = {}
            self.definitions[name] = describe(name)
        return {"$ref": f"#/$defs/{name}"}

    def _class_bindings(self, hint: Any, outer: _Bindings) -> _Bindings:
        """Return the bindings of a class such as ``Box[int]``, and those of its generic bases."""
        cls = get_origin(hint) or hint
        given = [self.schema(argument, outer) for argument in get_args(hint)]
        arguments = dict(zip(getattr(cls, "__parameters__", ()), given, strict=False))
        inherited: dict[Any, JsonSchema] = {}
        for base in vars(cls).get("__orig_bases__", ()):
            if _has_fields(get_origin(base)):
                inherited |= self._class_bindings(base, arguments)
        return inherited | arguments

    def _fields(self, cls: Any, name: str, bindings: _Bindings) -> JsonSchema:
        """Describe a class with fields, whose definition is called ``name``."""
        self.spellings += spellings_in(cls)
        if hasattr(cls, "model_json_schema"):
            from muc_score.nested.planning.pydantic_models import model_schema

            return model_schema(cls, ref_template=f"#/$defs/{name}/$defs/{{model}}")
        hints = _field_hints(cls)
        fields = {field: self.schema(hint, bindings) for field, hint in hints.items()}
        if issubclass(cls, tuple):
            return {"type": "array", "prefixItems": list(fields.values())}
        return {"type": "object", "properties": fields, "required": _required_fields(cls, hints)}


def _without_qualifiers(hint: Any) -> Any:
    """Return the type inside any ``NewType``, ``Final``, ``ReadOnly`` and the like."""
    if isinstance(hint, typing.NewType):
        return _without_qualifiers(hint.__supertype__)
    if _qualifier_of(hint):
        return _without_qualifiers(get_args(hint)[0]) if get_args(hint) else Any
    return hint


def _qualifier_of(hint: Any) -> str | None:
    name = getattr(get_origin(hint) or hint, "_name", None)
    return name if not isinstance(hint, type) and name in _QUALIFIERS else None


def _is_alias(hint: Any) -> bool:
    return type(hint).__name__ == "TypeAliasType"


def _is_record_class(cls: Any) -> bool:
    """Whether it is a class whose instances are objects with declared fields."""
    if not isinstance(cls, type):
        return False
    refuse_pydantic_1(cls)
    return hasattr(cls, "model_json_schema") or _has_fields(cls)


def _has_fields(cls: Any) -> bool:
    marks = ("__attrs_attrs__", "__struct_fields__", "__required_keys__", "_fields")
    return dataclasses.is_dataclass(cls) or any(hasattr(cls, mark) for mark in marks)


def _field_hints(cls: Any) -> dict[str, Any]:
    """Return the hint of each field, without class variables and other annotations."""
    hints = get_type_hints(cls, localns={cls.__name__: cls}, include_extras=True)
    if dataclasses.is_dataclass(cls):
        return {field.name: hints[field.name] for field in dataclasses.fields(cls)}
    if attrs.has(cls):
        return {field.name: hints.get(field.name, field.type or Any) for field in attrs.fields(cls)}
    return {name: hint for name, hint in hints.items() if get_origin(hint) is not typing.ClassVar}


def _required_fields(cls: Any, hints: Mapping[str, Any]) -> list[str]:
    """Return the names of the fields that have no default."""
    if dataclasses.is_dataclass(cls):
        return [
            field.name
            for field in dataclasses.fields(cls)
            if field.default is field.default_factory is dataclasses.MISSING
        ]
    if attrs.has(cls):
        return [field.name for field in attrs.fields(cls) if field.default is attrs.NOTHING]
    if hasattr(cls, "__struct_fields__"):
        return [field.name for field in msgspec.structs.fields(cls) if field.required]
    # A TypedDict can't see NotRequired in an annotation that is a string.
    return [
        name
        for name, hint in hints.items()
        if name in cls.__required_keys__ and _qualifier_of(hint) != "NotRequired"
    ]


def _value_schema(hint: Any) -> JsonSchema:
    """Return the schema of a single value, such as a number, a date or a choice."""
    if isinstance(hint, ForwardRef | str):
        return {}
    if get_origin(hint) is Literal:
        choices = get_args(hint)
        return {
            "enum": [choice.value if isinstance(choice, Enum) else choice for choice in choices]
        }
    (schema,), named = msgspec.json.schema_components(
        [hint], schema_hook=lambda cls: {"title": cls.__name__}
    )
    # An enum comes back as a reference.
    return next(iter(named.values()), schema)
