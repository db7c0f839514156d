"""Role-filler files whose roles are not MUC-4's, such as SciREX: its formats, but their schema.

A template is an object, an entity is a fill, and the entity's mentions are its alternatives.
"""

from attrs import evolve

from muc_score.formats.answers import Answer, Answers, Options
from muc_score.formats.sources import Input
from muc_score.muc4.formats.json_answers import read_json_answers
from muc_score.muc4.formats.role_files import RoleFile, role_file
from muc_score.nested.declaration import OPEN_SETTING
from muc_score.nested.layout import Expected
from muc_score.nested.scored import KEYWORD
from muc_score.nested.task import NestedTask
from muc_score.schema.data import ALTERNATIVES
from muc_score.scoring.settings import Settings

_TYPE = "incident_type"


class RoleTask(NestedTask):
    def __init__(self, source: Input, read: Answers, settings: Settings) -> None:
        gold = role_file(read, None)
        self._unread_key: tuple[Answers, RoleFile] | None = read, gold
        self._roles, self._ids = gold.roles, gold.ids
        self._is_typed = any(one.type for each in gold.contents.values() for one in each)
        typed = {_TYPE: {"type": "string", KEYWORD: {"id": True}}} if self._is_typed else {}
        roles = {role: {"type": "array", "items": {"type": "string"}} for role in gold.roles}
        schema = {"items": {"properties": typed | roles}, KEYWORD: {OPEN_SETTING: True}}
        super().__init__(source, evolve(settings, schema=schema))

    def _answers(self, source: Input, options: Options, expected: Expected) -> tuple[Answers, bool]:
        if self._unread_key:
            (read, file), self._unread_key = self._unread_key, None
        else:
            read = read_json_answers(source, options, self._roles)
            file = role_file(read, self._roles)
        read.id_field, read.answers = options.id_field or "docid", []
        for name, templates in file.contents.items():
            objects = [
                ({_TYPE: label} if self._is_typed else {})
                | {role: [{ALTERNATIVES: list(one)} for one in roles[role]] for role in roles}
                for label, roles in templates
            ]
            message_id = self._ids.get(name, file.ids[name])
            read.answers.append(Answer(message_id, objects, file.records[name]))
        return read, False
