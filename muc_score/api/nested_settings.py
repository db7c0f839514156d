"""The settings for a user's schema: arguments first, then ``[tool.muc-score]``."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any

from attrs import frozen

from muc_score.analysis.method import JUDGES
from muc_score.api.arguments import Arguments
from muc_score.engine.judge import Judge
from muc_score.engine.judges import choose_judge
from muc_score.engine.rules import NESTED_CONDITIONS, NestedCondition
from muc_score.errors import InputError, at, unknown
from muc_score.formats.answers import Layout
from muc_score.formats.code import anchored, is_reference, load_reference
from muc_score.formats.config import Config
from muc_score.formats.files import read_text
from muc_score.formats.json_file import json_values
from muc_score.formats.prose import json_in
from muc_score.nested.declaration import Declaration, root_declaration
from muc_score.nested.plan import Branch
from muc_score.nested.planner import Overrides
from muc_score.nested.scored import Scored


@frozen
class NestedSettings:
    declaration: Declaration | None
    schema_name: str
    choices: Overrides
    condition: NestedCondition
    judge: Judge
    key_layout: Layout
    response_layout: Layout

    def check_paths(self, chosen: set[str], root: Branch) -> None:
        """Settings for a field that doesn't exist would silently do nothing."""
        paths = [field.path for part in root.walk() for field in part.fields.values()]
        for path, scored in self.choices.fields.items():
            if path not in chosen and not scored.ignore:
                raise InputError(unknown("field", path, paths))


def nested_settings(given: Arguments, file: Config) -> NestedSettings:
    for name, what in (("history", "review and histories"), ("premodifiers", "premodifiers")):
        if getattr(given, name) is not None:
            raise InputError(f"{what} are for MUC-4 only, and this key has a schema of its own")
    if given.slots is not None:
        raise InputError("--slots is for MUC-4 only; to leave a field out, give --ignore PATH")
    declaration, name = _declaration(given.schema, file)
    fields = {}
    for path, table in {**file.table.get("fields", {}), **(given.fields or {})}.items():
        with (
            file.blame(path) if path not in (given.fields or {}) else nullcontext(),
            at(about=path),
        ):
            fields[_without_indexes(path)] = Scored.from_table(table)
    ignore = file.setting("ignore", given.ignore, (), _paths)
    return NestedSettings(
        declaration,
        name,
        Overrides(file.setting("exact", given.exact, False, bool), fields, ignore),
        file.setting("condition", given.condition, "id", _condition),
        choose_judge(given.judge, file, JUDGES),
        *given.layouts(file),
    )


def _declaration(schema: Any, file: Config) -> tuple[Declaration | None, str]:
    """The declared schema, if there is one, and its name for messages."""
    folder = ""
    if schema is None:
        file.refuse_unasked_code("schema")
        schema, folder = file.table.get("schema"), os.path.dirname(file.name)
    if schema is None or schema == "infer":
        return None, ""
    name = os.fspath(schema) if isinstance(schema, str | os.PathLike) else "the schema"
    with at(name):
        if isinstance(schema, str) and is_reference(schema) and not os.path.exists(schema):
            schema = load_reference(anchored(schema, folder), "schema")
        elif isinstance(schema, str | os.PathLike):
            values = json_values(json_in(read_text(os.path.join(folder, name)))[0])
            if len(values) > 1:
                raise InputError("not a JSON Schema: it has several records", line=values[1].line)
            return root_declaration(values[0].decoded(values[0].value)), name
        if not isinstance(schema, Mapping):
            from muc_score.nested.hints import json_schema_of

            schema = json_schema_of(schema)
        return root_declaration(dict(schema)), name


def _paths(given: str | Iterable[str]) -> frozenset[str]:
    return frozenset(map(_without_indexes, [given] if isinstance(given, str) else given))


def _without_indexes(path: str) -> str:
    return re.sub(r"\[[\d*]*\]", "", path).removeprefix("record.")


def _condition(given: Any) -> NestedCondition:
    name = str(getattr(given, "name", given))
    if name not in NESTED_CONDITIONS:
        raise InputError(
            f"for a schema other than MUC-4, {unknown('condition', name, NESTED_CONDITIONS)}"
        )
    return NESTED_CONDITIONS[name]
