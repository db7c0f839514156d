"""Role-filler files whose roles are not MUC-4's, such as SciREX, as a schema of their own.

A template is an object, an entity is a fill, and the entity's mentions are its alternatives.
"""

from typing import Any, cast

from attrs import evolve

from muc_score.api.arguments import Arguments
from muc_score.api.nested_key import NestedKey
from muc_score.api.nested_settings import nested_settings
from muc_score.formats.answers import Answer, AnswerReader, Layout
from muc_score.formats.config import Config
from muc_score.formats.json_file import Record
from muc_score.formats.nested import Expected, NestedAnswers, NestedDialect
from muc_score.muc4.formats.json_answers import read_json_answer, read_json_answers
from muc_score.muc4.formats.role_files import RoleFile, role_file
from muc_score.muc4.formats.sniffing import load_muc4
from muc_score.muc4.objects.roles import RoleTemplate
from muc_score.nested.declaration import OPEN_SETTING
from muc_score.nested.scored import KEYWORD
from muc_score.schema.data import ALTERNATIVES

_TYPE = "incident_type"


class RoleKey(NestedKey):
    def __init__(self, gold: RoleFile, given: Arguments, file: Config) -> None:
        self._roles, self._ids = gold.roles, gold.ids
        self._is_typed = any(one.type for each in gold.documents.values() for one in each)
        typed = {_TYPE: {"type": "string", KEYWORD: {"id": True}}} if self._is_typed else {}
        roles = {role: {"type": "array", "items": {"type": "string"}} for role in gold.roles}
        schema = {"items": {"properties": typed | roles}, KEYWORD: {OPEN_SETTING: True}}
        super().__init__(gold, nested_settings(evolve(given, schema=schema), file))

    def _read(self, source: Any, layout: Layout, expected: Expected) -> NestedAnswers:
        file = source
        if not isinstance(file, RoleFile):
            file = role_file(read_json_answers(load_muc4(source), layout, self._roles), self._roles)
        answers = [
            Answer(
                self._ids.get(name, file.ids[name]),
                self._as_objects(templates),
                cast(Record, file.places[name]),
            )
            for name, templates in file.documents.items()
        ]
        reader = AnswerReader(layout, NestedDialect(layout, expected), file.notes, file.unreadable)
        reader.id_field = layout.id_field or "docid"
        return NestedAnswers(file.name, answers, reader)

    def _plain(self, message_id: str, content: Any) -> Any:
        read = read_json_answer(message_id, content, Layout("response"), self._roles)
        file = role_file(read, self._roles)
        return None if file.unreadable else self._as_objects(*file.documents.values())

    def _as_objects(self, templates: list[RoleTemplate]) -> list[dict[str, Any]]:
        return [
            ({_TYPE: label} if self._is_typed else {})
            | {role: [{ALTERNATIVES: list(one)} for one in each] for role, each in roles.items()}
            for label, roles in templates
        ]
