"""The key: which task it is for, and which of its messages a response is scored on."""

import re
from typing import Any

from attrs import evolve

from muc_score.api.result import Result
from muc_score.errors import InputError
from muc_score.formats.json_file import Record, field_key, json_values
from muc_score.formats.prose import has_json, json_in
from muc_score.formats.python_data import as_data
from muc_score.formats.sources import Input
from muc_score.muc4.formats.sniffing import is_json, load_muc4, syntax_of
from muc_score.schema.node import Fill
from muc_score.scoring.coverage import Coverage, coverage
from muc_score.scoring.settings import Settings
from muc_score.scoring.task import Task

_MUC4_FIELD = re.compile("incidents|stories|.*templates|.*extracts")
# Finding none of these in a file saves parsing it twice.
_TRACES = ("ncident", "NCIDENT", "tories", "TORIES", "emplates", "EMPLATES", "xtracts", "XTRACTS")
_RECORDS_TO_LOOK_AT = 500


class Key:
    """An answer key under any schema, prepared once for any number of responses."""

    def __init__(self, source: Any, settings: Settings) -> None:
        self.task = _task_for(load_muc4(source), with_schema_read(settings))
        self.notes = [*settings.notes, *self.task.key.notes]
        self._shared_only = settings.shared_only

    def known(self, message_id: Any) -> str:
        name = str(as_data(message_id))
        if self.task.schema.message_key(name) not in self.task.key.ids:
            raise InputError(f"the message {name} is not in the key", self.task.key.name)
        return name

    def score(self, source: Any) -> Result:
        task, response = self.task.read(source)
        lone_id = source.message_id if isinstance(source, Input) else None
        if lone_id is None:
            covered = coverage(task.key, response, task.schema, self._shared_only)
            covered = covered._replace(notes=[*self.notes, *response.notes, *covered.notes])
        elif response.unreadable:
            raise InputError(response.unreadable[0].note.cause)
        else:
            covered = Coverage(list(response.ids), frozenset(), [], response.notes)
        messages = [task.aligned(name, response) for name in covered.names]
        return Result(lone_id or response.name, task, messages, covered)


def _task_for(source: Input, settings: Settings) -> Task:
    """Each task's modules are imported only if it is chosen."""
    if not (settings.schema == "muc4" or (settings.schema is None and _is_muc4(source))):
        from muc_score.nested.task import NestedTask

        return NestedTask(source, settings)
    from muc_score.muc4.formats.reading import as_document, as_document_or_roles
    from muc_score.muc4.objects.document import Document
    from muc_score.muc4.scoring.task import Muc4Task

    if settings.schema is not None or not all(is_json(text, source) for text in source.texts):
        return Muc4Task(as_document(source, settings.key_options), settings)
    try:
        key = as_document_or_roles(source, settings.key_options)
    except InputError as error:
        cause = f"{error.cause.removesuffix('.')}. If this is no MUC-4 key, give --schema infer"
        raise InputError(cause, error.file, error.line) from None
    if isinstance(key, Document):
        return Muc4Task(key, settings)
    from muc_score.api.roles import RoleTask

    return RoleTask(source, key, settings)


def with_schema_read(settings: Settings) -> Settings:
    """What the command ``schema`` prints for MUC-4 stands for MUC-4 when it is passed back."""
    if settings.schema in (None, "muc4", "infer"):
        return settings
    from muc_score.muc4.prompt import shipped_schema
    from muc_score.nested.settings import given_schema

    given = given_schema(settings)
    is_ours = given.document in (shipped_schema(is_strict=False), shipped_schema(is_strict=True))
    return evolve(settings, schema="muc4" if is_ours else given)


def _is_muc4(loaded: Input) -> bool:
    if not loaded.texts:
        data = loaded.data
        sample = data[:_RECORDS_TO_LOOK_AT] if isinstance(data, list | tuple) else [data]
        if not sample or any(type(one).__module__.startswith("muc_score.") for one in sample):
            return True
        return _has_muc4_field(Record(as_data(sample, keep=(Fill,))))
    if any(syntax_of(text) in ("flat", "xml") for text in loaded.texts):
        return True
    for text in loaded.texts:
        if has_json(text) and any(trace in text.content for trace in _TRACES):
            values = json_values(json_in(text)[0])
            if any(map(_has_muc4_field, values[:_RECORDS_TO_LOOK_AT])):
                return True
    # A file that is neither gets the fuller complaint.
    return not any(map(has_json, loaded.texts))


def _has_muc4_field(record: Record, depth: int = 0) -> bool:
    """In a record or a mapping of ids to records. A template's type may be one object deeper."""
    if depth > 3 or not (record.is_object or record.is_list):
        return False
    members = record.members()[:_RECORDS_TO_LOOK_AT]
    for member in members if record.is_object else ():
        name = field_key(member.name or "")
        if name == "incidenttype" or (depth < 3 and _MUC4_FIELD.fullmatch(name)):
            return True
    return any(_has_muc4_field(member, depth + 1) for member in members)
