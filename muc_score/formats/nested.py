"""Where the records of a user's own schema keep their ids, their answers and their texts."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from attrs import frozen

from muc_score.errors import InputError, Note, excerpt
from muc_score.formats.answers import WHOLE, Answer, AnswerReader, Layout, usual_id_field
from muc_score.formats.completions import UnreadableError
from muc_score.formats.json_file import Record
from muc_score.formats.records import records_of
from muc_score.formats.replies import is_reply
from muc_score.formats.sources import Input, has_json_suffix, load
from muc_score.formats.words import TEXT_FIELDS, is_wrapper, side_of
from muc_score.schema.data import have_one_shape

_JSON_MARKS = frozenset("{[")


@frozen
class Expected:
    """What the schema or the key says about a file that is yet to be read.

    ``fields`` are the root's own. With ``is_one_list``, a list of its objects is one message.
    """

    fields: Collection[str] = ()
    is_answer: Callable[[Any], bool] = lambda value: isinstance(value, dict | list)
    is_one_list: bool = False
    is_one_message: bool = False
    ids: Collection[str] = ()


class NestedAnswers(NamedTuple):
    """``texts`` are by the position of their answer. ``is_whole`` if the input is one message."""

    name: str
    answers: list[Answer]
    reader: AnswerReader
    texts: Mapping[int, str] = {}
    is_whole: bool = False


def load_json(source: Any) -> Input:
    return load(source, has_json_suffix)


def read_nested_answers(source: Any, layout: Layout, expected: Expected) -> NestedAnswers:
    loaded = load_json(source)
    dialect = NestedDialect(layout, expected)
    records, notes = records_of(loaded, layout, dialect.split)
    if not records:
        raise InputError("there are no records in it", loaded.name, 1)
    dialect.survey(records)
    reader = AnswerReader(layout, dialect, notes)
    answers = reader.answers(records, loaded.name)
    texts: dict[int, str] = {}
    for name in dialect.text_fields:
        for position, answer in enumerate(answers):
            if answer.record.is_object and type(text := answer.record.value.get(name)) is str:
                texts.setdefault(position, text)
            if answer.field == WHOLE and type(answer.content) is dict and not answer.is_completion:
                answer.content.pop(name, None)
        if layout.side == "key":
            notes.append(
                Note(f"'{name}' is the message's text, which is shown and not scored", loaded.name)
            )
    return NestedAnswers(
        loaded.name, answers, reader, texts, dialect.is_whole and len(records) == 1
    )


class NestedDialect:
    """One field holds the answer in every record of a file, so ``survey`` looks at them all."""

    def __init__(self, layout: Layout, expected: Expected) -> None:
        self._layout = layout
        self._expected = expected
        self._field = WHOLE
        self._holds_completions = False
        self.is_answer = expected.is_answer
        self.text_fields: list[str] = []
        self.is_whole = False

    def split(self, values: list[Record]) -> list[Record]:
        if len(values) == 1 and not values[0].fault:
            (lone,) = values
            content = lone.decoded(lone.value)
            if self._holds_records(content, is_named=lone.name is not None):
                values = lone.members()
            else:
                lone.value, self.is_whole = content, True
        for record in values:
            if not record.fault:
                record.value = record.decoded(record.value)
        return values

    def _holds_records(self, value: Any, is_named: bool) -> bool:
        expected = self._expected
        if is_named or type(value) not in (list, dict):
            return False
        if is_reply(value):
            # A list with no turn but the assistant's is a list of replies, and no chat.
            return type(value) is list and all(turn["role"] == "assistant" for turn in value)
        if type(value) is list:
            first = value[0] if value and type(value[0]) is dict else {}
            is_wrapped = any(is_wrapper(name) and name not in expected.fields for name in first)
            return is_wrapped or not (expected.is_one_list and expected.is_answer(value))
        if any(name in expected.ids for name in value):
            return True
        if (
            expected.is_one_message
            or self._id_field(value)
            or any(name in expected.fields or is_wrapper(name) for name in value)
        ):
            return False
        return _is_mapping_of_ids(value)

    def _id_field(self, fields: Collection[str]) -> str | None:
        given = (self._layout.id_field or "").partition(".")[0]
        return given if given in fields else usual_id_field(tuple(fields))

    def survey(self, records: list[Record]) -> None:
        """Choose the field that holds the answers, and those that hold the texts."""
        is_key = self._layout.side == "key"
        objects = [one for one in records if one.is_object and (is_key or not is_reply(one.value))]
        layouts = dict.fromkeys(tuple(record.value) for record in objects)
        ids = {self._id_field(names) for names in layouts}
        names = [
            name for name in dict.fromkeys(n for names in layouts for n in names) if name not in ids
        ]

        def values(name: str) -> list[Any]:
            return [record.value.get(name) for record in objects]

        unclaimed = [name for name in names if name not in self._expected.fields]
        self.text_fields = [
            name
            for name in unclaimed
            if name in TEXT_FIELDS
            and name != self._layout.field
            and all(
                value is None or type(value) is str or _is_prompt(value) for value in values(name)
            )
        ]
        if self._layout.field:
            self._field = self._layout.field
        elif objects:
            holders = [
                name
                for name in unclaimed
                if (is_wrapper(name) or side_of(name)) and any(map(_may_hold_answer, values(name)))
            ]
            others = [
                name
                for name in names
                if name not in self.text_fields and (is_key or name != "error")
            ]
            self._field = self._chosen(objects[0], holders, others)
        self._holds_completions = self._field != WHOLE and any(
            type(one) is str and one for one in values(self._field)
        )

    def _chosen(self, first: Record, holders: list[str], names: list[str]) -> str:
        side = self._layout.side
        if {"key", "response"} <= set(map(side_of, holders)):
            holders = names = [name for name in holders if side_of(name) == side]
        elif not names and side == "response" and self.text_fields == ["text"]:
            return self.text_fields.pop()
        elif (
            len(names) == 1
            and side == "response"
            and is_wrapper(names[0])
            and names[0] not in self._expected.fields
        ):
            return names[0]
        else:
            holders = [name for name in holders if is_wrapper(name)]
        if not holders or any(name in self._expected.fields for name in names):
            return WHOLE
        if names == holders[:1]:
            return holders[0]
        option = self._layout.option
        beside = ", ".join(excerpt(name) for name in names[:6] if name != holders[0])
        raise first.error(
            f"'{holders[0]}' may hold the whole {side}, but stands beside {beside}. "
            f"To score only it, give {option} {holders[0]}; to score the whole record, {option} ."
        )

    def content_field(self, record: Record, fields: Mapping[str, Any], id_field: str | None) -> str:
        is_absent = self._field != WHOLE and fields.get(self._field) is None
        has_failed = fields.get("error") or self._holds_completions
        if is_absent and has_failed and self._layout.side != "key":
            raise UnreadableError(f"it has no '{self._field}'")
        return self._field

    def decoded(self, record: Record, content: Any) -> Any:
        return content


def _is_prompt(value: Any) -> bool:
    return type(value) is list and all(type(turn) is dict and "role" in turn for turn in value)


def _may_hold_answer(value: Any) -> bool:
    return type(value) in (dict, list) or (type(value) is str and not _JSON_MARKS.isdisjoint(value))


def _is_mapping_of_ids(value: dict[str, Any]) -> bool:
    """Whether the values are all objects of one shape, or all lists of such."""
    contents = [content for content in value.values() if content is not None]
    if len(value) == 1 and not any(character.isdigit() for character in next(iter(value))):
        return False
    if all(type(content) is list for content in contents):
        if not all(type(item) is dict for content in contents for item in content):
            return False
        contents = [{name: None for item in content for name in item} for content in contents]
    return all(type(one) is dict for one in contents) and have_one_shape(
        [one for one in contents if one]
    )
