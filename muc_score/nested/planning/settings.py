"""Reading, from the settings of a run, those that are for a user's own schema."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any, NamedTuple

from muc_score.core.errors import InputError, at
from muc_score.formats.code import is_reference, load_reference
from muc_score.formats.files import read_text
from muc_score.formats.json_file import json_values
from muc_score.formats.prose import json_in
from muc_score.nested.planning.declaration import Declaration, root_declaration
from muc_score.nested.planning.overrides import Overrides, blank_key
from muc_score.nested.planning.paths import without_indexes
from muc_score.nested.planning.scored import AS_DECLARED, Scored
from muc_score.scoring.settings import Settings
from muc_score.values.conventions import of_locale
from muc_score.values.groups import checked


class GivenSchema(NamedTuple):
    """A declared schema as JSON Schema, and its name for messages."""

    document: Any
    name: str = "the schema"


def given_schema(settings: Settings) -> GivenSchema:
    """Return the settings' schema as JSON Schema, whether it is a file, a class or a mapping."""
    schema = settings.located("schema")
    if isinstance(schema, GivenSchema):
        return schema
    name = os.fspath(settings.schema) if isinstance(schema, str | os.PathLike) else "the schema"
    with at(name):
        if isinstance(schema, str) and is_reference(schema) and not os.path.exists(schema):
            schema = load_reference(schema, "schema")
        elif isinstance(schema, str | os.PathLike):
            values = json_values(json_in(read_text(schema))[0])
            if len(values) > 1:
                raise InputError("not a JSON Schema: it has several records", line=values[1].line)
            return GivenSchema(values[0].decoded(values[0].value), name)
        if isinstance(schema, Mapping):
            return GivenSchema(dict(schema), name)
        from muc_score.nested.planning.type_hints import json_schema_of

        return GivenSchema(json_schema_of(schema), name)


class DeclaredSchema(NamedTuple):
    """A schema that has been read: as JSON Schema, as a ``Declaration``, and its name for messages.

    All three are empty if the schema is to be inferred.
    """

    document: Any = None
    declaration: Declaration | None = None
    name: str = ""

    @property
    def spellings(self) -> list[list[str]]:
        """The groups of names that stand for one field."""
        return self.declaration.spellings if self.declaration else []


def declared_schema(settings: Settings) -> DeclaredSchema:
    """Read the schema that the settings name, if they name one."""
    if settings.schema in (None, "infer"):
        return DeclaredSchema()
    document, name = given_schema(settings)
    with at(name):
        return DeclaredSchema(document, root_declaration(document), name)


def chosen_overrides(settings: Settings) -> Overrides:
    """Return the settings that say how fields are scored. Those for MUC-4 are refused."""
    if "premodifiers" in settings.arguments:
        raise InputError("premodifiers are for MUC-4 only, and this key has a schema of its own")
    if "slots" in settings.arguments:
        raise InputError("--slots is for MUC-4 only; to leave a field out, give --ignore PATH")
    given = (settings.fields or {}) if "fields" in settings.arguments else {}
    fields: dict[str, Scored] = {}
    for tables in (settings.file.table.get("fields", {}), given):
        for path, table in tables.items():
            with nullcontext() if tables is given else settings.file.blame(path), at(about=path):
                earlier = fields.get(without_indexes(path), AS_DECLARED)
                fields[without_indexes(path)] = earlier.overridden_by(Scored.from_table(table))
    with settings.blame("accept"):
        accept = checked(name for names in _listed(settings.accept) for name in names.split(","))
    with settings.blame("locale"):
        convention = of_locale(settings.locale) if settings.locale else None
    blanks = (
        [settings.blank] if isinstance(settings.blank, int | float) else _listed(settings.blank)
    )
    return Overrides(
        bool(settings.exact),
        fields,
        frozenset(map(without_indexes, _listed(settings.ignore))),
        accept,
        blanks=frozenset(map(blank_key, blanks)),
        locale=(settings.locale or "").lower().replace("_", "-"),
        convention=convention,
    )


def _listed(given: str | Iterable[str] | None) -> Iterable[str]:
    return [given] if isinstance(given, str) else given or ()
