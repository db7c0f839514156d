"""The one reader: from any source to answers, whoever wrote them and however."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from attrs import Factory, define, frozen
from msgspec import Struct

from muc_score.errors import InputError, Note, excerpt, unknown
from muc_score.formats.completions import UnreadableError, answer_in
from muc_score.formats.json_file import Record, field_key, json_values
from muc_score.formats.prose import json_in
from muc_score.formats.python_data import as_data
from muc_score.formats.replies import ENVELOPE_FIELDS, has_vendors_id, is_reply, said_in
from muc_score.formats.sources import Input
from muc_score.formats.words import Side

ID_FIELDS = ("custom_id", "message_id", "docid", "doc_id", "id")
WHOLE = "."

_ABSENT = object()

Content = TypeVar("Content")


@frozen
class Options:
    """Where a user says that the ids and the answers are, and how much to forgive.

    Without a ``side``, a record that has both gives its predictions, and nothing is forgiven.
    """

    side: Side | None = None
    id_field: str | None = None
    field: str | None = None
    strict: bool = False
    forgives_slips: bool = False

    @property
    def is_lenient(self) -> bool:
        """A fault in a key is always an error. One in a response is the model's, and is scored."""
        return self.side == "response" and not self.strict

    @property
    def option(self) -> str:
        return f"--{self.side or 'response'}-field"


class Layout(Protocol):
    """Where a source keeps its records and answers. ``keep`` has the types to leave as they are."""

    @property
    def keep(self) -> tuple[type, ...]: ...

    def split(self, values: list[Record]) -> list[Record]:
        """The records among the values at the top of a file, or in the one value in memory."""

    def survey(self, records: list[Record]) -> None:
        """Look at all the records before any is read."""

    def content_field(self, record: Record, fields: Mapping[str, Any], id_field: str | None) -> str:
        """The field that holds the answer, or ``WHOLE``."""

    def decoded(self, record: Record, content: Any) -> Any: ...

    def is_answer(self, value: Any) -> bool:
        """Whether a value has the shape of a whole answer."""


class Answer(Struct, gc=False):
    """One message of a key or response. An unreadable one has no content, but says why."""

    id: str | None
    content: Any
    record: Record
    field: str = WHOLE
    is_completion: bool = False
    unreadable: str = ""
    text: str | None = None


class Unreadable(NamedTuple):
    """An answer that is scored as empty. A broken line may not even have an id."""

    id: str | None
    note: Note


@define
class Sheet(Generic[Content]):
    """A key or response that has been read. Each mapping is by ``message_key``, but ``texts``.

    ``ids`` are as written. ``records`` say where each message stands, and a key's have its value.
    """

    name: str
    contents: dict[str, Content] = Factory(dict)
    ids: dict[str, str] = Factory(dict)
    records: dict[str, Record] = Factory(dict)
    notes: list[Note] = Factory(list)
    unreadable: list[Unreadable] = Factory(list)
    texts: dict[str, str] = Factory(dict)


class Answers:
    """The answers in a source, with notes on it. A task reports what it finds in them here."""

    def __init__(self, source: Input, options: Options, layout: Layout) -> None:
        self.name = source.name
        self.options = options
        self.layout = layout
        self.notes = list(source.notes)
        self.unreadable: list[Unreadable] = []
        self.id_field: str | None = None
        if source.message_id is not None:
            self.answers = [self._lone(source.message_id, as_data(source.data, layout.keep))]
            return
        records = self._records(source)
        layout.survey(records)
        self.answers = list(map(self._answer, records))
        if records and len(self.unreadable) == len(records):
            first = self.unreadable[0].note
            cause = f"no answer in it is readable; {first.cause}"
            raise InputError(cause, first.file or self.name, first.line)

    def _records(self, source: Input) -> list[Record]:
        if not source.texts:
            return self.layout.split([Record(as_data(source.data, self.layout.keep))])
        records = []
        for text in source.texts:
            stem, suffix = os.path.splitext(os.path.basename(text.name))
            is_named = source.is_folder and suffix.lower() == ".json"
            try:
                data, skipped = json_in(text)
                values = json_values(data, self.options.is_lenient)
            except InputError as error:
                if not (is_named and self.options.is_lenient):
                    raise
                values, skipped = [Record(b"", text.name, 1, fault=error.cause)], []
            if is_named and len(values) == 1:
                values[0].name = stem
            records += self.layout.split(values)
            self.notes += skipped
        return records

    def _lone(self, message_id: str, content: Any) -> Answer:
        """Nothing stands in for a lone answer that can't be read."""
        if content is None or (type(content) is list and None in content):
            raise InputError(f"{message_id}: None is no answer; give [] or {{}} for an empty one")
        answer = Answer(message_id, None, Record(content, name=message_id))
        try:
            self._read_content(answer, content)
        except UnreadableError as error:
            raise InputError(f"{message_id}: the answer is unreadable: {error}") from None
        return answer

    def _answer(self, record: Record) -> Answer:
        answer = Answer(record.name, None, record)
        try:
            if record.fault:
                answer.id = _id_in_broken_line(record, self.options) or record.name
                raise UnreadableError(record.fault)
            content = self._in_object(answer) if record.is_object else record.value
            self._read_content(answer, self.layout.decoded(record, content))
        except UnreadableError as error:
            self._give_up(answer, str(error))
        return answer

    def _read_content(self, answer: Answer, content: Any) -> None:
        """A string is a completion, and so is what a reply has in it."""
        if type(content) is not str and (self.options.side == "key" or not is_reply(content)):
            answer.content = content
            return
        found = answer_in(
            content if type(content) is str else said_in(content), self.layout.is_answer
        )
        answer.content, answer.is_completion = found.value, True
        if found.repeats_a_field:
            self.forgive(answer, "its JSON gives a field twice", "the last is used")

    def _give_up(self, answer: Answer, reason: str) -> None:
        """Score an answer as empty, or refuse it if nothing is forgiven."""
        about = f"{answer.id}: " if answer.id else ""
        error = answer.record.error(f"{about}the answer is unreadable: {reason}")
        if not self.options.is_lenient:
            raise error from None
        answer.content, answer.unreadable = None, reason
        self.unreadable.append(Unreadable(answer.id, Note(error.cause, error.file, error.line)))

    def refuse(self, answer: Answer, error: InputError) -> None:
        """Content past a limit stops the run, unless it is what a model wrote."""
        if not answer.is_completion:
            raise answer.record.error(f"{answer.id}: {error.cause}" if answer.id else error.cause)
        self._give_up(answer, error.cause)

    def forgive(self, answer: Answer, fault: str, remedy: str) -> None:
        error = answer.record.error(f"{answer.id}: {fault}" if answer.id else fault)
        if not self.options.is_lenient:
            raise error
        self.notes.append(Note(f"{error.cause}; {remedy}", error.file, error.line))

    def _in_object(self, answer: Answer) -> Any:
        record, options = answer.record, self.options
        fields = record.fields()
        id_field = (
            options.id_field
            if options.id_field and self._has_given_id(fields)
            else usual_id_field(tuple(fields))
        )
        reply = None
        if options.side != "key" and not ENVELOPE_FIELDS.isdisjoint(fields):
            whole = record.decoded(record.value)
            if is_reply(whole):
                reply = whole
                id_field = None if id_field == "id" and has_vendors_id(whole) else id_field
        if id_field is not None:
            found = self._id(record, _at_path(record, fields, id_field), id_field)
            # In a named record, a plain "id" may be anything's, such as the invoice's.
            if record.name is None or id_field != "id" or found == record.name:
                answer.id, self.id_field = found, id_field
            else:
                id_field = None
        if reply is not None and not options.field:
            return reply
        answer.field = options.field or self.layout.content_field(record, fields, id_field)
        if answer.field == WHOLE:
            return {name: record.decoded(one) for name, one in fields.items() if name != id_field}
        content = _at_path(record, fields, answer.field)
        if content is _ABSENT and options.field:
            raise UnreadableError(unknown("field", answer.field, fields))
        return None if content is _ABSENT else content

    def _has_given_id(self, fields: Mapping[str, Any]) -> bool:
        """A response may call its ids something else than the key does, as a batch file must."""
        name = self.options.id_field or ""
        return name in fields or name.partition(".")[0] in fields

    def _id(self, record: Record, value: Any, field: str) -> str | None:
        value = None if value is _ABSENT else record.decoded(value)
        if type(value) is float and value.is_integer():
            value = int(value)
        if value is not None and type(value) not in (str, int):
            raise record.error(
                f"the id in '{field}' must be text or a whole number, not {excerpt(str(value))}"
            )
        return None if value in (None, "") else str(value)


@lru_cache(256)
def usual_id_field(names: tuple[str, ...]) -> str | None:
    by_key = {field_key(name): name for name in reversed(names)}
    return next((by_key[key] for key in map(field_key, ID_FIELDS) if key in by_key), None)


def _at_path(record: Record, fields: Mapping[str, Any], path: str) -> Any:
    """Follow a dotted path through objects, lists, and strings that hold JSON."""
    if path in fields:
        return fields[path]
    value: Any = fields
    for step in path.split("."):
        value = record.decoded(value)
        if type(value) is str:
            value = answer_in(value, lambda found: isinstance(found, dict | list)).value
        if type(value) is list and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, Mapping) and step in value:
            value = value[step]
        else:
            return _ABSENT
    return value


def value_at(record: Record, path: str) -> Any:
    """A field of a record, or None."""
    value = _at_path(record, record.fields(), path) if record.is_object else _ABSENT
    return None if value is _ABSENT else record.decoded(value)


def _id_in_broken_line(record: Record, options: Options) -> str | None:
    """An id that stands before any nested value, where a cut is least likely to have reached."""
    head = re.split(r":\s*[\[{]", bytes(record.value).decode(errors="replace"), maxsplit=1)[0]
    for name in filter(None, (options.id_field, *ID_FIELDS)):
        if found := re.search(rf'"{re.escape(name)}"\s*:\s*(?:"([^"\\]+)"|(\d+)\s*,)', head):
            return found[1] or found[2]
    return None
