"""What a JSON Schema says about one place in a record. No reference is ever fetched."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from muc_score.core.data import as_list
from muc_score.core.errors import InputError, at, excerpt, unknown
from muc_score.formats.json_file import converted
from muc_score.nested.planning.scored import AS_DECLARED, KEYWORD, Scored

JsonSchema = dict[str, Any]

# At the root, this makes a schema count the fields that it lacks, as an inferred one does.
OPEN_SETTING = "score_extra_fields"
# At the root, this lists the names of each field that has several.
SPELLINGS_SETTING = "aliases"
# At the root, this says that nothing is to be inferred from the key.
COMPLETE_SETTING = "complete"
_ROOT_SETTINGS = (OPEN_SETTING, SPELLINGS_SETTING, COMPLETE_SETTING)

_SHAPES: dict[str, tuple[type, ...]] = {
    "properties": (dict,),
    "patternProperties": (dict,),
    "items": (dict, list, bool),
    "additionalProperties": (dict, bool),
    "type": (str, list),
    "$ref": (str,),
    **dict.fromkeys(("anyOf", "oneOf", "allOf", "prefixItems", "enum"), (list,)),
}
_TYPE_OF = {str: "string", int: "integer", float: "number", bool: "boolean"}
_SINGLE_TYPES = frozenset(_TYPE_OF.values())
_FORMATS = {"date": "date", "date-time": "date-time", "decimal": "number"}
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "null")


class _Document:
    """A whole schema, in which a ``$ref`` may name any ``$id`` or ``$anchor``."""

    def __init__(self, root: Any) -> None:
        self._named: dict[str, Any] = {"": root}
        self._bases: dict[int, str] = {}
        waiting = [(root, "")]
        while waiting:
            value, base = waiting.pop()
            if id(value) in self._bases:
                continue
            if isinstance(value, dict):
                if isinstance(value.get("$id"), str):
                    self._named[uri := urljoin(base, value["$id"]).rstrip("#")] = value
                    base = urldefrag(uri).url
                if isinstance(value.get("$anchor"), str):
                    self._named[f"{base}#{value['$anchor']}"] = value
            self._bases[id(value)] = base
            inner = (
                value.values()
                if isinstance(value, dict)
                else value
                if isinstance(value, list)
                else ()
            )
            waiting += [(member, base) for member in inner if isinstance(member, dict | list)]

    def referent(self, schema: JsonSchema) -> Any:
        """Return the subschema that a ``$ref`` points at."""
        reference, base = schema["$ref"], self._bases.get(id(schema), "")
        address, _, pointer = reference.partition("#")
        address = urljoin(base, address) if address else base
        if address not in self._named:
            cause = f"the $ref {excerpt(reference)} is outside the schema, and is never fetched"
            raise InputError(cause)
        try:
            if pointer[:1] not in ("", "/"):
                return self._named[f"{address}#{pointer}"]
            found = self._named[address]
            for step in unquote(pointer).split("/")[1:]:
                step = step.replace("~1", "/").replace("~0", "~")
                found = found[int(step) if isinstance(found, list) else step]
        except (LookupError, TypeError, ValueError):
            raise InputError(f"the $ref {excerpt(reference)} points at nothing") from None
        return found


class Declaration:
    """All the subschemas that describe a place. A union has the fields of all its members.

    ``above`` holds the subschemas on the way here, which shows where a schema is recursive.
    The subschemas ``are_options`` if they come from several members of a union.
    """

    def __init__(
        self,
        document: _Document,
        schemas: Iterable[Any],
        above: frozenset[int] = frozenset(),
        are_options: bool = False,
    ) -> None:
        self._are_options = are_options
        self._document = document
        self._above = above
        self._schemas = list(self._flattened(schemas))

    def _flattened(self, schemas: Iterable[Any]) -> Iterator[JsonSchema]:
        """Yield some subschemas, and all that they refer to or are made of, once each."""
        waiting, seen = list(schemas), set()
        while waiting:
            schema = waiting.pop(0)
            if isinstance(schema, bool) or id(schema) in seen:
                continue
            _check(schema)
            seen.add(id(schema))
            yield schema
            if "$ref" in schema:
                waiting.append(self._document.referent(schema))
            for keyword in ("allOf", "anyOf", "oneOf"):
                waiting += schema.get(keyword, ())

    def _below(self, schemas: list[Any]) -> "Declaration":
        above = self._above | set(map(id, self._schemas))
        return Declaration(self._document, schemas, above, len(schemas) > 1 and self.is_union)

    def _values(self, keyword: str) -> list[Any]:
        return [schema[keyword] for schema in self._schemas if keyword in schema]

    @cached_property
    def types(self) -> set[str]:
        return {
            name.lower()
            for declared_type in self._values("type")
            for name in (declared_type if isinstance(declared_type, list) else [declared_type])
        }

    @property
    def is_recursive(self) -> bool:
        return any(id(schema) in self._above for schema in self._schemas)

    @cached_property
    def _positions(self) -> list[list[Any]]:
        return [
            item
            for item in self._values("prefixItems") + self._values("items")
            if isinstance(item, list)
        ]

    @property
    def is_tuple(self) -> bool:
        return bool(self._positions)

    @property
    def is_list(self) -> bool:
        return ("array" in self.types or bool(self._values("items"))) and not self.is_tuple

    def element(self) -> "Declaration":
        """Return the declaration of one value here.

        A lone value equals a list of one, so the list's own description counts too.
        """
        if not self.is_list:
            return self
        element = self._below(self._values("items"))
        element._schemas += [
            {name: value for name, value in schema.items() if name not in (KEYWORD, "$ref")}
            for schema in self._schemas
            if "items" not in schema and "array" not in str(schema.get("type")).lower()
        ]
        return element

    @cached_property
    def names(self) -> list[str]:
        """The declared fields of an object, or the positions of a tuple."""
        positions = map(str, range(max(map(len, self._positions), default=0)))
        return [
            *dict.fromkeys(
                name for properties in self._values("properties") for name in properties
            ),
            *positions,
        ]

    def field(self, name: str) -> "Declaration | None":
        """Return the declaration of a field or of a tuple's position, or None if there is none."""
        schemas = [
            properties[name] for properties in self._values("properties") if name in properties
        ]
        if name.isdecimal():
            schemas += [
                position[int(name)] for position in self._positions if int(name) < len(position)
            ]
            schemas += self._values("items") if self.is_list else []
        return self._below(schemas) if schemas else self.entries

    def requires(self, name: str) -> bool:
        """Whether a field is required. In a union it never is, since another member may lack it."""
        listed = (required for required in self._values("required") if isinstance(required, list))
        return not self.is_union and any(name in names for names in listed)

    @property
    def allows_null(self) -> bool:
        listed = [choice for choices in self._values("enum") for choice in choices] + self._values(
            "const"
        )
        return "null" in self.types or None in listed or any(self._values("nullable"))

    @cached_property
    def entries(self) -> "Declaration | None":
        """The declaration of the fields that have no declared name, if that says anything."""
        patterned = [
            member for patterns in self._values("patternProperties") for member in patterns.values()
        ]
        schemas = [
            member
            for member in self._values("additionalProperties") + patterned
            if isinstance(member, dict) and member
        ]
        return self._below(schemas) if schemas else None

    @property
    def is_object(self) -> bool:
        return bool("object" in self.types or self.names or self.entries or self.is_list)

    @property
    def choices(self) -> list[Any]:
        listed = [value for choices in self._values("enum") for value in choices] + self._values(
            "const"
        )
        return [value for value in listed if isinstance(value, str | int | float)]

    @cached_property
    def _value_types(self) -> list[tuple[str, bool]]:
        """Each type of single value that is allowed, and whether its values are listed."""
        found = []
        for schema in self._schemas:
            listed = [*schema.get("enum", ()), *as_list(schema.get("const"))]
            single_types = {name.lower() for name in as_list(schema.get("type"))} & _SINGLE_TYPES
            if str(schema.get("format")) in _FORMATS:
                single_types = single_types - {"string"} | {_FORMATS[schema["format"]]}
            single_types = {
                _TYPE_OF[type(choice)] for choice in listed if type(choice) in _TYPE_OF
            } or single_types
            found += [(name, bool(listed)) for name in single_types]
        return found

    @property
    def value_types(self) -> set[str]:
        """The types of single value that are allowed: JSON Schema's, or ``date`` or
        ``date-time``.
        """
        types = {name for name, _ in self._value_types}
        if not self.is_union and types & {"date", "date-time"}:
            types.discard("string")
        return types - {"integer"} if "number" in types else types

    @property
    def is_closed(self) -> bool:
        """Whether all its values are listed."""
        return bool(self.choices) and (
            not self.is_union or all(value_type for _, value_type in self._value_types)
        )

    @property
    def is_union(self) -> bool:
        unions = self._values("anyOf") + self._values("oneOf")
        sizes = (sum(member != {"type": "null"} for member in members) for members in unions)
        return self._are_options or any(size > 1 for size in sizes)

    @property
    def kind(self) -> str:
        types = self.value_types
        if self.is_closed and "string" in types:
            return "choice"
        if types & {"date", "date-time"}:
            return "date"
        if types & {"number", "integer"}:
            return "number"
        return "boolean" if types == {"boolean"} else "auto"

    @property
    def description(self) -> str:
        return next(
            (
                description
                for description in self._values("description")
                if isinstance(description, str)
            ),
            "",
        )

    def _root_setting(self, name: str) -> Any:
        tables = (setting for setting in self._values(KEYWORD) if isinstance(setting, dict))
        return next((table[name] for table in tables if name in table), None)

    @property
    def is_open(self) -> bool:
        return bool(self._root_setting(OPEN_SETTING))

    @property
    def is_complete(self) -> bool:
        return bool(self._root_setting(COMPLETE_SETTING))

    @property
    def is_set(self) -> bool:
        return any(self._values("uniqueItems"))

    @property
    def spellings(self) -> list[list[str]]:
        groups = self._root_setting(SPELLINGS_SETTING) or []
        checked: list[list[str]] = converted(
            groups, list[list[str]], f"{KEYWORD}: {SPELLINGS_SETTING}"
        )
        return checked

    @cached_property
    def scored(self) -> Scored:
        """The declared settings. Those nearest to the field win over those of what it refers to."""
        scored = AS_DECLARED
        for table in reversed(self._values(KEYWORD)):
            with at(about=KEYWORD):
                if isinstance(table, dict):
                    table = {
                        name: value for name, value in table.items() if name not in _ROOT_SETTINGS
                    }
                scored = scored.overridden_by(Scored.from_table(table))
        return scored


def _check(schema: Any) -> None:
    """Refuse a subschema whose keywords have the wrong shape, or that names an unknown type."""
    if not isinstance(schema, dict):
        raise InputError(f"not a JSON Schema: expected an object, not {excerpt(str(schema))}")
    for keyword in schema.keys() & _SHAPES.keys():
        if not isinstance(schema[keyword], _SHAPES[keyword]):
            raise InputError(
                f"not a JSON Schema: '{keyword}' can't be {excerpt(str(schema[keyword]))}"
            )
    declared = schema.get("type", [])
    for name in declared if isinstance(declared, list) else [declared]:
        if str(name).lower() not in _TYPES:
            raise InputError(f"not a JSON Schema: {unknown('type', str(name), _TYPES)}")


def root_declaration(document: Any) -> Declaration:
    """Return the declaration of a whole answer.

    A request for structured output, or a tool's definition, may wrap the schema.
    """
    for wrapper in (
        "json_schema",
        "function",
        "schema",
        "parameters",
        "input_schema",
        "schema_definition",
    ):
        if (
            isinstance(document, dict)
            and isinstance(document.get(wrapper), dict)
            and "properties" not in document
        ):
            document = document[wrapper]
    root = Declaration(_Document(document), [document])
    if not (root.names or root.is_list or root.entries):
        raise InputError("not a JSON Schema of records: it declares no 'properties' or 'items'")
    return root
