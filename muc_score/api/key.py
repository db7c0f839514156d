"""The key: which task it is for, and which of its messages a response is scored on."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from muc_score.api.result import Result
from muc_score.core.errors import InputError, listed, question
from muc_score.formats.answers import WHOLE
from muc_score.formats.python_data import as_data
from muc_score.formats.sources import Input, as_response
from muc_score.muc4.formats.recognising import may_be_muc4
from muc_score.muc4.formats.sniffing import is_json, load_muc4
from muc_score.scoring.coverage import Coverage, coverage
from muc_score.scoring.settings import Settings
from muc_score.scoring.task import Task


class Key:
    """An answer key under any schema, prepared once for any number of responses."""

    def __init__(self, source: Any, settings: Settings) -> None:
        self.task = _task_for(load_muc4(source), with_schema_read(settings))
        self.notes = [*settings.notes, *self.task.key.notes]
        self.id_field = settings.id_field
        self._shared_only = settings.shared_only

    def known(self, message_id: Any) -> str:
        name = str(as_data(message_id))
        if self.task.schema.message_key(name) not in self.task.key.ids:
            raise InputError(f"the message {name} is not in the key", self.task.key.name)
        return name

    def score_many(self, sources: Sequence[Any]) -> list[Result]:
        if len(sources) > 1:
            self.task.check_fits_several()
        return list(map(self.score, sources))

    def score(self, source: Any) -> Result:
        """Return the result of one prediction, on the messages that it is to be scored on."""
        task, response = self.task.read(as_response(source))
        lone_id = source.message_id if isinstance(source, Input) else None
        if lone_id is None:
            covered = coverage(task.key, response, task.schema, self._shared_only)
            covered = covered._replace(notes=[*self.notes, *response.notes, *covered.notes])
        elif response.unreadable:
            raise InputError(response.unreadable[0].note.cause)
        else:
            covered = Coverage(list(response.ids), frozenset(), [], response.notes)
        messages = [task.aligned(name, response) for name in covered.names]
        return Result(
            lone_id or response.name,
            task,
            messages,
            covered._replace(is_the_key=response.is_the_key),
        )


def _task_for(source: Input, settings: Settings) -> Task:
    """Return MUC-4's task or the nested one.

    Each one's modules are imported only if it is chosen.
    """
    if not (
        settings.schema == "muc4"
        or (settings.schema is None and may_be_muc4(source, settings.key_field))
    ):
        from muc_score.nested.task import nested_task

        return nested_task(source, settings)
    from muc_score.muc4.formats.reading import as_document, has_own_objects
    from muc_score.muc4.scoring.task import Muc4Task

    is_json_data = all(is_json(text, source) for text in source.texts) and not has_own_objects(
        source
    )
    if settings.schema is None and is_json_data:
        return _json_task(source, settings)
    return Muc4Task(as_document(source, settings.key_options), settings)


def _json_task(source: Input, settings: Settings) -> Task:
    """Return the task for JSON that looks like MUC-4 or role fillers.

    A key in JSON is MUC-4's, or a role-filler file, only if all of it reads as one.
    """
    from muc_score.muc4.formats.json_answers import read_json_answers
    from muc_score.muc4.formats.json_documents import has_other_roles, json_document, unexplained
    from muc_score.muc4.formats.role_files import role_file
    from muc_score.muc4.scoring.task import Muc4Task

    try:
        read = read_json_answers(source, settings.key_options)
        gold = role_file(read, None) if has_other_roles(read) else None
        document = None if gold else json_document(read)
    except InputError as error:
        cause = f"{error.cause.removesuffix('.')}. If this is no MUC-4 key, give --schema infer"
        raise InputError(cause, error.file, error.line) from None
    named = {
        f"'{settings.id_field}'",
        f"'{settings.grouped_by}'",
        *(f"'{text_field}'" for text_field in settings.key_options.text_fields or ()),
    }
    if odd := [
        name for name in unexplained(read, gold.roles if gold else None) if name not in named
    ]:
        field = read.answers[0].field
        readings = {"score it by its own fields": "--schema infer"}
        if not gold:
            readings["read it as MUC-4"] = "--schema muc4"
        elif field != WHOLE and not settings.key_field:
            readings["score only its role fillers"] = f"--key-field {field}"
        cause = f"it looks like MUC-4 or role fillers, but has {listed(odd)}"
        raise read.answers[0].record.error(question(cause, readings))
    if document is not None:
        return Muc4Task(document, settings)
    from muc_score.api.roles import RoleTask

    assert gold is not None
    return RoleTask(read, gold, settings)


def with_schema_read(settings: Settings) -> Settings:
    """Return the settings with their schema read.

    What the command ``schema`` prints for MUC-4 stands for MUC-4 when it is passed back.
    """
    if settings.schema in (None, "muc4", "infer"):
        return settings
    from muc_score.muc4.prompt import shipped_schema
    from muc_score.nested.planning.settings import given_schema

    given = given_schema(settings)
    is_ours = given.document in (shipped_schema(is_strict=False), shipped_schema(is_strict=True))
    return evolve(settings, schema="muc4" if is_ours else given)
