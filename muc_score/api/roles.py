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
from muc_score.nested.planning.declaration import OPEN_SETTING, JsonSchema
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.scored import KEYWORD
from muc_score.nested.reading.reader import GoldAnswers, PredictedAnswers
from muc_score.nested.task import NestedTask, checked_gold, nested_settings
from muc_score.scoring.settings import Settings

_TYPE = "incident_type"


class RoleTask(NestedTask):
    """The nested task, with a schema that is made from the gold's roles."""

    def __init__(self, read: Answers, gold: RoleFile, settings: Settings) -> None:
        reader = _RoleReader(gold)
        chosen = nested_settings(evolve(settings, schema=_schema_of(gold.roles, reader.is_typed)))
        answers = GoldAnswers(read, reader.as_objects(read, gold))
        super().__init__(checked_gold(answers, chosen), reader, chosen)

    def settled_schema(self) -> tuple[None, str]:
        """Return no schema, since under one the file would not be read as role fillers."""
        return None, ""


def _schema_of(roles: Collection[str], is_typed: bool) -> JsonSchema:
    typed = {_TYPE: {"type": "string", KEYWORD: {"id": True}}} if is_typed else {}
    lists = {role: {"type": "array", "items": {"type": "string"}} for role in roles}
    return {"items": {"properties": typed | lists}, KEYWORD: {OPEN_SETTING: True}}


class _RoleReader:
    """The ``PredictionReader`` for role-filler files."""

    def __init__(self, gold: RoleFile) -> None:
        self._roles, self._ids = gold.roles, gold.ids
        self.is_typed = any(
            template.type for templates in gold.contents.values() for template in templates
        )

    def read(
        self, source: Input, options: Options, shape: RootShape, key: ParsedFile[Message]
    ) -> PredictedAnswers:
        read = read_json_answers(source, options, self._roles)
        paired_by = f"by {options.id_field or 'docid'}" if source.message_id is None else ""
        return PredictedAnswers(
            read, self.as_objects(read, role_file(read, self._roles)), paired_by
        )

    def is_the_key(self, source: Input, read: Answers, fields: Collection[str]) -> bool:
        return False

    def as_objects(self, read: Answers, file: RoleFile) -> dict[str, Answer]:
        """Replace the answers that were read by lists of objects, and return those by id."""
        answers = {}
        for name, templates in file.contents.items():
            objects = [
                ({_TYPE: label} if self.is_typed else {})
                | {role: [{ALTERNATIVES: list(entity)} for entity in roles[role]] for role in roles}
                for label, roles in templates
            ]
            message_id = self._ids.get(name, file.ids[name])
            answers[message_id] = Answer(message_id, objects, file.records[name])
        read.answers = list(answers.values())
        return answers
