"""A file's *layout*: where its records keep their ids, answers and texts.

``gold_layout.py`` and ``prediction_layout.py`` work a layout out. This module has the result, and
how one record is taken apart by it.
"""

from collections.abc import Collection, Mapping
from typing import Any

from attrs import Factory, frozen

from muc_score.core.data import is_blank
from muc_score.core.errors import excerpt
from muc_score.formats.answers import (
    ABSENT,
    ANY_DATA,
    WHOLE,
    Answer,
    Options,
    at_path,
    id_in,
    part_of,
)
from muc_score.formats.completions import AnswerShape, UnreadableError
from muc_score.formats.json_file import Record
from muc_score.nested.reading.evidence import as_text

# The options that say that no field is the id, and that none is a text.
NO_ID, NO_TEXT = '--id-field ""', '--text-field ""'


@frozen(kw_only=True)
class Expected:
    """What the schema, or the gold, says about a file that is yet to be read.

    Attributes:
        fields: The fields of an answer. The reader gives these names no other meaning.
        is_declared: Whether the user gave a schema.
        item_fields: If a whole file may be one answer that is a list, the fields of its items.
        has_rows: Whether such a list holds lists.
        is_one_object: Whether an object that is a whole file is one answer, and no map of ids.
        shape: What an answer looks like in a model's reply.
        gold_ids: The ids of the gold's documents, if its records have ids.
    """

    fields: Collection[str] = ()
    is_declared: bool = False
    item_fields: Collection[str] | None = None
    has_rows: bool = False
    is_one_object: bool = False
    shape: AnswerShape = ANY_DATA
    gold_ids: Collection[str] = ()


@frozen(kw_only=True)
class Part:
    """Which part of a record is its answer.

    Attributes:
        field: The path of the answer, or ``WHOLE`` for all of the record but its id and texts.
        texts: The fields that hold the document's text.
        beside: The other fields that are no part of the answer.
        is_wrapped: Whether the answer has a field to itself, such as ``output``.
        is_split: Whether the records hold both sides, and ``field`` is this side's.
        replaced: Maps a prediction such as ``pred_ner`` to the field that it stands for, and a
            copy of the gold such as ``gold_ner`` to "".
    """

    field: str = WHOLE
    texts: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    is_wrapped: bool = False
    is_split: bool = False
    replaced: Mapping[str, str] = Factory(dict)


@frozen(kw_only=True)
class Layout:
    """Where the records of one file keep things.

    Attributes:
        shape: What an answer looks like in a string or a model's reply.
        id_field: The field that holds the id, if any does.
        has_names: Whether each record is named from outside, by its file or its key in a mapping.
        is_one_message: Whether the whole file is one document's answer.
        has_answers: Whether any record has a value in the part's field.
        holds_completions: Whether the answers are a model's text, so that None is a failure.
        has_error_field: Whether a field called ``error`` reports a failed request.
    """

    options: Options
    shape: AnswerShape
    part: Part = Factory(Part)
    id_field: str | None = None
    has_names: bool = False
    is_one_message: bool = False
    has_answers: bool = False
    holds_completions: bool = False
    has_error_field: bool = False

    def locate(self, answer: Answer) -> None:
        """Set an answer's id, field and content from its record.

        Raises:
            UnreadableError: The record is a failed request, or lacks its completion.
        """
        record = answer.record
        fields = answer.content = record.value
        if fields is None and self.holds_completions:
            raise UnreadableError("it is None")
        if type(fields) is not dict:
            return
        if self.id_field:
            found = id_in(record, at_path(record, fields, self.id_field), self.id_field)
            answer.id = found or answer.id
        answer.field = self.part.field
        answer.content = self._content(record, fields)
        if self.has_error_field and fields.get("error"):
            self._refuse_failed_request(answer.content, fields["error"])
        if answer.content is None and self.holds_completions and not self.shape.is_plain:
            raise UnreadableError(f"it has no '{self.part.field}'")

    def _content(self, record: Record, fields: dict[str, Any]) -> Any:
        """Return the part of a record that is its answer. It is None if the record lacks that."""
        field = self.part.field
        if field == WHOLE:
            return self._whole_record(fields)
        if self.options.field and not self.has_answers:
            # The user has named a field that may be in no record, and this says so if it is absent.
            return part_of(record, fields, field)
        found = at_path(record, fields, field) if self.options.field else fields.get(field)
        return None if found is ABSENT else found

    def _whole_record(self, fields: dict[str, Any]) -> dict[str, Any]:
        content = dict(fields)
        for name in self.aside:
            content.pop(name, None)
        for name, stem in self.part.replaced.items():
            value = content.pop(name, None)
            if stem:
                content[stem] = value
        return content

    def _refuse_failed_request(self, content: Any, error: Any) -> None:
        """Give up on a record that has an error and no answer."""
        rest = {**content, "error": None} if self.part.field == WHOLE else content
        if is_blank(rest):
            raise UnreadableError(f"the request failed with {excerpt(str(error))}")

    @property
    def aside(self) -> tuple[str, ...]:
        """The fields that are the id and the texts, and so are not scored."""
        return (self.id_field, *self.part.texts) if self.id_field else self.part.texts

    def text_of(self, record: Record) -> str | None:
        """Return the document's text from a record, if it has one."""
        texts = map(record.value.get, self.part.texts) if record.is_object else ()
        return next((text if type(text) is str else as_text(text) for text in texts if text), None)
