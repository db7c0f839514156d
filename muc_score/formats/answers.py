"""The one reader: from any source to answers, whoever wrote them and however."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from attrs import Factory, define, frozen
from msgspec import Struct

from muc_score.core.errors import InputError, Note, excerpt, unknown
from muc_score.formats.columns import conventions_of
from muc_score.formats.completions import AnswerShape, ModelOutput, UnreadableError, answer_in
from muc_score.formats.dotted_paths import child_at, follow
from muc_score.formats.json_file import Record, json_values
from muc_score.formats.prose import json_in
from muc_score.formats.python_data import ById, Converter, encodable, transposed_notes
from muc_score.formats.replies import ENVELOPE_FIELDS, Envelope, envelope_of, output_in
from muc_score.formats.sources import Input, is_table
from muc_score.formats.words import IDS, Side, among
from muc_score.values.conventions import Convention

WHOLE = "."
ABSENT = object()

Content = TypeVar("Content")


@frozen
class Options:
    """Where a user says that the ids, answers and texts are, and how much to forgive.

    None leaves one to be worked out, and an empty one says that there is none. Without a ``side``,
    a record that has both gives its predictions, and nothing is forgiven.
    """

    side: Side | None = None
    id_field: str | None = None
    field: str | None = None
    text_fields: Sequence[str] | None = None
    strict: bool = False
    for_training: bool = False

    @property
    def is_lenient(self) -> bool:
        """Whether faults are scored, as a model's are. A fault in the gold is always an error."""
        return self.side == "response" and not self.strict

    @property
    def option(self) -> str:
        return f"--{self.side or 'response'}-field"


class Answer(Struct, gc=False):
    """One message of a key or response. An unreadable one has no content, but says why."""

    id: str | None
    content: Any
    record: Record
    field: str = WHOLE
    is_completion: bool = False
    unreadable: str = ""


class AnswerLocator(Protocol):
    """Knows where the records of one file keep their ids and answers."""

    @property
    def shape(self) -> AnswerShape:
        """What an answer looks like in a string or a model's reply."""

    def locate(self, answer: Answer) -> None:
        """Set the id, field and content of an answer from its record, which is no reply."""


class RecordFormat(Protocol):
    """What a task knows about its files before it has seen one."""

    @property
    def keep(self) -> tuple[type, ...]:
        """The types that stay as they are in memory."""

    @property
    def shape(self) -> AnswerShape:
        """What an answer looks like, as far as is known without any records."""

    def split(self, values: list[Record]) -> list[Record]:
        """Return the records among the values at the top of a file, or in one value in memory."""

    def survey(self, records: list[Record], index: str | None) -> AnswerLocator:
        """Look at all the records, and return their layout. A table's ``index`` named them."""


class Unreadable(NamedTuple):
    """An answer that is scored as empty, and what was ``written`` in its place."""

    answer: Answer
    note: Note
    written: str = ""

    @property
    def id(self) -> str | None:
        """The id of the answer's document. A broken line may have none."""
        return self.answer.id


@define
class ParsedFile(Generic[Content]):
    """A key or response that has been read. Each mapping is by ``message_key``, but ``texts``.

    ``ids`` are as written. ``records`` say where each message stands, and a key's have its value.
    ``id_advice`` says what to do if the ids were taken from the wrong place.
    """

    name: str
    contents: dict[str, Content] = Factory(dict)
    ids: dict[str, str] = Factory(dict)
    records: dict[str, Record] = Factory(dict)
    notes: list[Note] = Factory(list)
    unreadable: list[Unreadable] = Factory(list)
    texts: dict[str, str] = Factory(dict)
    id_advice: str = ""
    is_the_key: bool = False

    def place(self, name: str) -> tuple[str, int]:
        record = self.records.get(name)
        return (record.file, record.line) if record else (self.name, 0)


class Answers:
    """The answers in a source, with notes on it. A task reports what it finds in them here.

    ``layout`` is None for one document's answer that was given on its own, which has no record.
    If the source is a table, ``columns`` has what its cells show about numbers and dates.
    """

    def __init__(self, source: Input, options: Options, file_format: RecordFormat) -> None:
        self.name = source.name
        self.options = options
        self._shape = file_format.shape
        self.layout: AnswerLocator | None = None
        self.notes = list(source.notes)
        self.unreadable: list[Unreadable] = []
        self.vendors_id_field: str | None = None
        self.converter = Converter(file_format.keep)
        self.columns: dict[str, Convention] = {}
        self.has_a_row_for_each_id = False
        if source.message_id is not None:
            self.answers = [self._lone(source.message_id, self.converter.data(source.data))]
            return
        data = None if source.texts else self.converter.records(source.data)
        self.notes += transposed_notes(self.converter, self.name)
        if isinstance(data, ById):
            records = [Record(row, name=name) for name, row in data.items()]
        elif source.texts:
            records = self._records(source, file_format)
        else:
            records = file_format.split([Record(data)])
        self.layout = file_format.survey(records, data.index if isinstance(data, ById) else None)
        self._shape = self.layout.shape
        self.answers = [self._answer(record, self.layout) for record in records]
        self._report_broken_cells(source)
        if records and len(self.unreadable) == len(records):
            first = self.unreadable[0].note
            cause = f"no answer in it is readable; {first.cause}"
            raise InputError(cause, first.file or self.name, first.line)

    def _report_broken_cells(self, source: Input) -> None:
        """Refuse a spreadsheet's broken cell in the gold, and note one in a prediction.

        A table may hold both sides, so only the columns that hold this side's answers count.
        """
        if not source.broken_cells:
            return
        answer = self.answers[0]
        beside = set() if answer.field == WHOLE else set(answer.record.fields())
        beside -= {answer.field, answer.field.partition(".")[0]}
        for column, error in source.broken_cells:
            if column.partition(".")[0] in beside:
                continue
            if not self.options.is_lenient:
                raise error
            self.notes.append(Note(f"{error.cause}; it is a wrong value", error.file, error.line))

    def _records(self, source: Input, file_format: RecordFormat) -> list[Record]:
        """Return the records of all the source's files."""
        records = []
        for text in source.texts:
            stem, suffix = os.path.splitext(os.path.basename(text.name))
            is_named = source.is_folder and suffix.lower() not in (".jsonl", ".ndjson")
            try:
                data, skipped = json_in(text)
                values = json_values(data, self.options.is_lenient)
            except InputError as error:
                if not (is_named and self.options.is_lenient):
                    raise
                values, skipped = [Record(b"", text.name, 1, fault=error.cause)], []
            if is_table(text.name) and not source.is_folder:
                values = self._from_rows(values)
            elif is_named and len(values) == 1:
                values[0].name = encodable(stem)
            records += file_format.split(values)
            self.notes += skipped
        return records

    def _from_rows(self, rows: list[Record]) -> list[Record]:
        from muc_score.formats.rows import records_of, spellings_of

        options = self.options
        is_gold = options.side == "key" and options.field in (None, WHOLE)
        records = records_of(rows, options.id_field, options.text_fields, is_gold)
        self.converter.spellings += spellings_of(rows[0])
        self.columns |= conventions_of(rows)
        self.has_a_row_for_each_id = len(records) == len(rows)
        return records

    def _lone(self, message_id: str, content: Any) -> Answer:
        """Return one document's answer that was given on its own.

        It is an error if it can't be read.
        """
        if content is None or (type(content) is list and None in content):
            raise InputError(f"{message_id}: None is no answer; give [] or {{}} for an empty one")
        answer = Answer(message_id, content, Record(content, name=message_id))
        try:
            self._read_content(answer, self.options.field)
        except UnreadableError as error:
            raise InputError(f"{message_id}: the answer is unreadable: {error}") from None
        return answer

    def _answer(self, record: Record, layout: AnswerLocator) -> Answer:
        """Return the answer in a record, marked as unreadable if it can't be found."""
        answer = Answer(record.name, None, record)
        try:
            if record.fault:
                answer.id = _id_in_broken_line(record, self.options) or record.name
                raise UnreadableError(record.fault, bytes(record.value).decode(errors="replace"))
            if envelope := reply_in(record, self.options, self._shape.own_paths):
                self._locate_in_reply(answer, envelope)
            else:
                layout.locate(answer)
                self._read_content(answer)
        except UnreadableError as error:
            self._give_up(answer, str(error), error.text)
        return answer

    def _locate_in_reply(self, answer: Answer, envelope: Envelope) -> None:
        """Set an answer's id and content from a record that is an API's reply."""
        record, field = answer.record, self.options.field
        reply = answer.content = record.decoded(record.value)
        paths = [self.options.id_field or "", envelope.id, *among(reply, IDS)]
        for path in paths:
            is_vendors = path == "id" and envelope.has_own_id and not self.options.id_field
            if path and not is_vendors and (found := at_path(record, reply, path)) is not ABSENT:
                answer.id, self.vendors_id_field = id_in(record, found, path), path
                break
        if field and field.partition(".")[0] in reply:
            answer.content, field = part_of(record, reply, field), None
        self._read_content(answer, field)

    def _read_content(self, answer: Answer, inner_field: str | None = None) -> None:
        """Replace an answer that is a completion, or a reply, by the data in it."""
        content, shape = answer.content, self._shape
        is_key = self.options.side == "key"
        if inner_field and inner_field != WHOLE:
            shape = _Inside(inner_field, shape)
        if type(content) is str and not (is_key and shape.is_plain):
            output = ModelOutput(content)
        elif not is_key and (envelope := envelope_of(content, shape.own_paths)):
            output = output_in(content, envelope)
        else:
            answer.content = shape.inner(content) if isinstance(shape, _Inside) else content
            return
        try:
            found = answer_in(output, shape)
        except UnreadableError as error:
            error.text = output.whole
            raise
        answer.content = shape.inner(found.value) if isinstance(shape, _Inside) else found.value
        answer.is_completion = True
        if found.repeats_a_field:
            self.forgive(answer, "its JSON gives a field twice", "the last is used")

    def _give_up(self, answer: Answer, reason: str, written: str = "") -> None:
        """Score an answer as empty, or refuse it if nothing is forgiven."""
        about = f"{answer.id}: " if answer.id else ""
        error = answer.record.error(f"{about}the answer is unreadable: {reason}")
        if not self.options.is_lenient:
            raise error from None
        answer.content, answer.unreadable = None, reason
        self.unreadable.append(
            Unreadable(answer, Note(error.cause, error.file, error.line), written)
        )

    def refuse(self, answer: Answer, error: InputError) -> None:
        """Raise an error for content past a limit or, if a model wrote it, mark the answer
        unreadable.
        """
        if not answer.is_completion:
            raise answer.record.error(f"{answer.id}: {error.cause}" if answer.id else error.cause)
        self._give_up(answer, error.cause)

    def forgive(self, answer: Answer, fault: str, remedy: str) -> None:
        error = answer.record.error(f"{answer.id}: {fault}" if answer.id else fault)
        if not self.options.is_lenient:
            raise error
        self.notes.append(Note(f"{error.cause}; {remedy}", error.file, error.line))


@frozen
class AnyData:
    """The shape of an answer while nothing more is known."""

    own_paths: Collection[str] = ()
    is_plain: bool = False
    is_list: bool = False

    def fits(self, value: Any) -> bool:
        return type(value) in (dict, list)

    def joined(self, parts: list[Any]) -> Any:
        return parts


ANY_DATA = AnyData()


class _Inside:
    """An answer that may stand at a path inside what the model wrote."""

    def __init__(self, path: str, shape: AnswerShape) -> None:
        self._path, self._shape = path, shape
        self.own_paths, self.is_plain, self.is_list = (
            shape.own_paths,
            shape.is_plain,
            shape.is_list,
        )

    def inner(self, value: Any) -> Any:
        found = at_path(Record(value), value, self._path) if type(value) is dict else ABSENT
        return value if found is ABSENT else found

    def fits(self, value: Any) -> bool:
        inner = self.inner(value)
        return (self.is_plain and inner is not value) or self._shape.fits(inner)

    def joined(self, parts: list[Any]) -> Any:
        return self._shape.joined(list(map(self.inner, parts)))


def reply_in(record: Record, options: Options, own_paths: Collection[str]) -> Envelope | None:
    """Return the envelope that a record is. A key is never one."""
    if options.side == "key" or not record.is_object or ENVELOPE_FIELDS.isdisjoint(record.fields()):
        return None
    return envelope_of(record.decoded(record.value), own_paths)


def at_path(record: Record, fields: Mapping[str, Any], path: str) -> Any:
    """Return the value at a dotted path, or ``ABSENT``. The path may lead into a string of JSON."""
    if path in fields:
        return fields[path]

    def take_step(value: Any, step: str) -> list[Any]:
        value = record.decoded(value)
        if type(value) is str:
            value = answer_in(ModelOutput(value), ANY_DATA).value
        return child_at(value, step)

    return next(iter(follow(fields, path, take_step)), ABSENT)


def part_of(record: Record, fields: Mapping[str, Any], path: str) -> Any:
    """Return the part of a record that the user has chosen."""
    content = fields if path == WHOLE else at_path(record, fields, path)
    if content is ABSENT:
        raise UnreadableError(unknown("field", path, fields))
    return content


def value_at(record: Record, path: str) -> Any:
    """Return a field of a record, or None."""
    value = at_path(record, record.fields(), path) if record.is_object else ABSENT
    return None if value is ABSENT else record.decoded(value)


def id_in(record: Record, value: Any, field: str) -> str | None:
    value = None if value is ABSENT else record.decoded(value)
    if type(value) is float and value.is_integer():
        value = int(value)
    if value is not None and type(value) not in (str, int):
        cause = f"the id in '{field}' must be text or a whole number, not {excerpt(str(value))}"
        raise record.error(f"{cause}. To choose another field, give --id-field")
    return None if value in (None, "") else str(value)


def _id_in_broken_line(record: Record, options: Options) -> str | None:
    """Return the id of a broken line, if it stands before any nested value."""
    head = re.split(r":\s*[\[{]", bytes(record.value).decode(errors="replace"), maxsplit=1)[0]
    for name in filter(None, (options.id_field, *IDS, "recordId", "key")):
        if found := re.search(rf'"{re.escape(name)}"\s*:\s*(?:"([^"\\]+)"|(\d+)\s*,)', head):
            return found[1] or found[2]
    return None
