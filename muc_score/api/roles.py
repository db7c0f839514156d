"""Role-filler files whose roles are not MUC-4's, such as SciREX: its formats, but their schema.

A template is an object, an entity is a fill, and the entity's mentions are its alternatives.
"""

from collections.abc import Collection

from attrs import evolve

from muc_score.core.data import ALTERNATIVES
from muc_score.core.nodes import Message
from muc_score.formats.answers import Answer, Answers, Options, ParsedFile
from muc_score.formats.sources import Input
from muc_score.muc4.formats.json_answers import read_json_answers
from muc_score.muc4.formats.role_files import RoleFile, role_file
from muc_score.nested.planning.declaration import OPEN_SETTING, Declaration
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.scored import KEYWORD
from muc_score.nested.reading.reader import Reader
from muc_score.nested.task import NestedTask
from muc_score.scoring.settings import Settings

_TYPE = "incident_type"


class RoleTask(NestedTask):
    def __init__(self, source: Input, read: Answers, gold: RoleFile, settings: Settings) -> None:
        self._role_reader = reader = _RoleReader(source, read, gold)
        typed = {_TYPE: {"type": "string", KEYWORD: {"id": True}}} if reader.is_typed else {}
        roles = {role: {"type": "array", "items": {"type": "string"}} for role in gold.roles}
        schema = {"items": {"properties": typed | roles}, KEYWORD: {OPEN_SETTING: True}}
        super().__init__(source, evolve(settings, schema=schema))

    def settled_schema(self) -> tuple[None, str]:
        """Under a schema, the file would not be read as role fillers."""
        return None, ""

    def _key_reader(
        self, source: Input, options: Options, declaration: Declaration | None
    ) -> Reader:
        return self._role_reader


class _RoleReader(Reader):
    def __init__(self, source: Input, read: Answers, gold: RoleFile) -> None:
        super().__init__(Input(source.name), read.options, None)
        self._roles, self._ids = gold.roles, gold.ids
        self.is_typed = any(one.type for each in gold.contents.values() for one in each)
        self._key = [(read, self._as_objects(read, gold))]

    def key(self) -> tuple[Answers, dict[str, Answer]]:
        return self._key.pop()

    def response(
        self, source: Input, options: Options, shape: RootShape, key: ParsedFile[Message]
    ) -> tuple[Answers, dict[str, Answer], str]:
        read = read_json_answers(source, options, self._roles)
        paired_by = f"by {options.id_field or 'docid'}" if source.message_id is None else ""
        return read, self._as_objects(read, role_file(read, self._roles)), paired_by

    def is_the_key(self, source: Input, read: Answers, fields: Collection[str]) -> bool:
        return False

    def _as_objects(self, read: Answers, file: RoleFile) -> dict[str, Answer]:
        answers = {}
        for name, templates in file.contents.items():
            objects = [
                ({_TYPE: label} if self.is_typed else {})
                | {role: [{ALTERNATIVES: list(one)} for one in roles[role]] for role in roles}
                for label, roles in templates
            ]
            message_id = self._ids.get(name, file.ids[name])
            answers[message_id] = Answer(message_id, objects, file.records[name])
        read.answers = list(answers.values())
        return answers
