"""Where the records of a user's own schema keep their ids, their answers and their texts."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from attrs import frozen

from muc_score.errors import InputError, Note, excerpt
from muc_score.formats.answers import WHOLE, Answer, Answers, Options, usual_id_field
from muc_score.formats.completions import UnreadableError
from muc_score.formats.json_file import Record
from muc_score.formats.replies import is_reply
from muc_score.formats.sources import Input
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


def read_nested(source: Input, options: Options, expected: Expected) -> tuple[Answers, bool]:
    """The answers, and whether the source is one message. All guessing starts here."""
    layout = NestedLayout(options, expected)
    read = Answers(source, options, layout)
    if not read.answers:
        raise InputError("there are no records in it", source.name, 1)
    for name in layout.text_fields:
        for answer in read.answers:
            if answer.record.is_object and type(text := answer.record.value.get(name)) is str:
                answer.text = answer.text or text
            if answer.field == WHOLE and type(answer.content) is dict and not answer.is_completion:
                answer.content.pop(name, None)
        if options.side == "key":
            cause = f"'{name}' is the message's text, which is shown and not scored"
            read.notes.append(Note(cause, source.name))
    return read, layout.is_whole and len(read.answers) == 1


class NestedLayout:
    """One field holds the answer in every record of a file, so ``survey`` looks at them all."""

    keep = ()

    def __init__(self, options: Options, expected: Expected) -> None:
        self._layout = options
        self._expected = expected
        self._field = WHOLE
        self._holds_completions = False
        self.is_answer = expected.is_answer
        self.text_fields: list[str] = []
        self.is_whole = False

    def split(self, values: list[Record]) -> list[Record]:
        if len(values) == 1 and not values[0].fault:
            (lone,) = values
            if self._holds_records(lone.decoded(lone.value), is_named=lone.name is not None):
                values = lone.members()
            else:
                self.is_whole = True
        for record in values:
            record.open()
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


def have_ids(read: Answers) -> bool:
    readable = [answer for answer in read.answers if not answer.unreadable]
    lacking = [answer for answer in readable if answer.id is None]
    if lacking and len(lacking) < len(readable):
        raise lacking[0].record.error(f"it has no '{read.id_field or 'id'}', as other records do")
    given = read.options.id_field
    if given and read.options.side == "key" and read.id_field != given:
        raise read.answers[0].record.error(f"it has no field '{given}', which --id-field names")
    return not lacking


def by_id(read: Answers) -> dict[str, Answer]:
    """Answers without ids are numbered from 1."""
    if not have_ids(read):
        return _named(read.answers, [str(number) for number in range(1, len(read.answers) + 1)])
    answers: dict[str, Answer] = {}
    for answer in read.answers:
        if answer.id is None:
            continue
        if answer.id in answers:
            raise answer.record.error(f"repeated message id {answer.id}")
        answers[answer.id] = answer
    return answers


def paired_with(
    ids: Collection[str], key_has_ids: bool, read: Answers
) -> tuple[dict[str, Answer], str]:
    """A response's answers by the ids of the key's messages, and how they were paired."""
    if have_ids(read) and key_has_ids:
        return by_id(read), f"by {read.id_field or 'name'}"
    if len(read.answers) != len(ids):
        raise InputError(
            f"it has {len(read.answers)} record(s) and the key {len(ids)}, so they can't be "
            "paired by position. Give both sides ids, or name theirs with --id-field",
            read.name,
        )
    is_batch = read.id_field == "custom_id" or read.answers[0].record.name is not None
    return _named(_by_number(read) if is_batch else read.answers, ids), "by position"


def _by_number(read: Answers) -> list[Answer]:
    """The lines of a batch come in any order, so only their ids can give their positions."""
    numbered = {}
    for answer in read.answers:
        if digits := re.findall(r"\d{1,9}", answer.id or ""):
            numbered[int(digits[-1])] = answer
    first = min(numbered, default=0)
    if len(read.answers) > 1 and (
        first > 1 or sorted(numbered) != list(range(first, first + len(read.answers)))
    ):
        cause = "its answers may be in any order, and the key has no ids to pair them by"
        raise InputError(f"{cause}. Give the key ids, or number the answers from 0 or 1", read.name)
    return [numbered[number] for number in sorted(numbered)] or read.answers


def _named(answers: list[Answer], ids: Collection[str]) -> dict[str, Answer]:
    for answer, name in zip(answers, ids, strict=True):
        answer.id = name
    return dict(zip(ids, answers, strict=True))
