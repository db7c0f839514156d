"""The schema in use, as JSON Schema."""

from typing import Any

from muc_score.api.arguments import Arguments
from muc_score.api.choice import open_key
from muc_score.api.nested_key import NestedKey
from muc_score.api.nested_settings import nested_settings
from muc_score.errors import InputError, Note, at
from muc_score.formats.config import read_config
from muc_score.nested.declaration import JsonSchema
from muc_score.nested.export import editable_schema, strict_schema
from muc_score.nested.planner import Planner


def json_schema(key: Any = None, *, strict: bool = False, **settings: Any) -> JsonSchema:
    """The schema that a key would be scored by: MUC-4's, a declared one, or the one inferred.

    Args:
        key: As for ``Scorer``. It may be left out if ``schema`` is given, or for MUC-4.
        strict: Give a schema of one answer, for the constrained decoding of a language model.
        settings: Those of ``Scorer``.
    """
    return described_schema(key, strict, settings)[0]


def described_schema(
    key: Any, strict: bool, settings: dict[str, Any]
) -> tuple[JsonSchema, list[Note]]:
    file = read_config(settings.pop("config", None))
    given = Arguments(**settings)
    root, notes = None, list(file.notes)
    if key is not None:
        if isinstance(opened := open_key(key, given, file), NestedKey):
            root = opened.root
            notes += opened.notes
    elif (file.table.get("schema") if given.schema is None else given.schema) not in (None, "muc4"):
        nested = nested_settings(given, file)
        if nested.declaration is None:
            raise InputError("a schema is inferred from a key; give one with -k")
        with at(nested.schema_name):
            root = Planner(nested.choices).root(nested.declaration, [], None)
    if root is not None:
        return strict_schema(root) if strict else editable_schema(root), notes
    from muc_score.muc4.prompt import shipped_schema

    return shipped_schema(strict), notes
