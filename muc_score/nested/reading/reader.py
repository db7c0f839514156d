"""Reading the gold on its own, and then each prediction in the light of it."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any, NamedTuple, Protocol

from attrs import frozen

from muc_score.core.data import is_blank
from muc_score.core.errors import InputError, Note, listed, question
from muc_score.core.nodes import Message
from muc_score.formats.answers import WHOLE, Answer, Answers, Options, ParsedFile, value_at
from muc_score.formats.json_file import field_key
from muc_score.formats.sources import Input, json_files_of
from muc_score.formats.words import LIKELY_SIDES, among, side_of, stem_of
from muc_score.nested.planning.declaration import Declaration
from muc_score.nested.planning.plan import BARE
from muc_score.nested.planning.root_shape import RootShape
from muc_score.nested.planning.spellings import every_spelling, spellings_by_name
from muc_score.nested.reading.evidence import as_text
from muc_score.nested.reading.gold_layout import gold_layout
from muc_score.nested.reading.layout import NO_ID, NO_TEXT, Expected, Layout
from muc_score.nested.reading.pairing import by_id, by_number, check_lengths, have_ids, named
from muc_score.nested.reading.prediction_layout import prediction_layout
from muc_score.nested.reading.splitting import NestedFormat

BY_POSITION = "by position"


class GoldAnswers(NamedTuple):
    """The gold as plain data, before it is planned.

    ``aside`` are the fields that hold its id and texts, and ``wrapper`` is the one that holds its
    answers. ``id_advice`` says what to do if the ids were taken from the wrong field.
    """

    read: Answers
    by_id: dict[str, Answer]
    aside: Collection[str] = ()
    wrapper: str = WHOLE
    texts: dict[str, str] | None = None
    id_advice: str = ""


class PredictedAnswers(NamedTuple):
    """A prediction as plain data, by the ids of the gold's documents.

    ``paired_by`` says how it was paired with the gold, such as "by id". It is empty for one
    document's answer that was given on its own.
    """

    read: Answers
    by_id: dict[str, Answer]
    paired_by: str


class PredictionReader(Protocol):
    """Reads predictions for one gold."""

    def read(
        self, source: Input, options: Options, shape: RootShape, key: ParsedFile[Message]
    ) -> PredictedAnswers:
        """Return a prediction's answers by the ids of the gold's documents."""

    def is_the_key(self, source: Input, read: Answers, fields: Collection[str]) -> bool:
        """Whether a prediction is the very part of the very source that the gold was read from."""


def read_gold(
    source: Input, options: Options, declaration: Declaration | None
) -> tuple[GoldAnswers, "RecordReader"]:
    """Return the gold's answers, and the reader of predictions that follows from its layout.

    Records without ids are numbered from 1.
    """
    read, layout = _read(source, NestedFormat(options, _expected_of(declaration), gold_layout))
    has_ids, chosen = have_ids(read, layout.id_field), options.id_field
    lacks_chosen_id = chosen not in (None, "", layout.id_field) and not layout.has_names
    if lacks_chosen_id and not has_ids:
        raise read.answers[0].record.error(f"it has no field '{chosen}', which --id-field names")
    id_advice = ""
    if layout.id_field and not chosen and not layout.part.is_wrapped:
        id_advice = f". If '{layout.id_field}' is a value to extract, give {NO_ID}"
    if has_ids:
        answers = by_id(read, id_advice)
    else:
        answers = named(read.answers, [str(number + 1) for number in range(len(read.answers))])
    texts = _texts(layout, answers)
    reader = RecordReader(
        layout, source.identity, source.content_hash, bool(declaration), has_ids, lacks_chosen_id
    )
    return GoldAnswers(read, answers, layout.aside, layout.part.field, texts, id_advice), reader


def _expected_of(declaration: Declaration | None) -> Expected:
    """Return what a schema, if there is one, says about the gold's file."""
    if declaration is None:
        return Expected()
    element = declaration.element()
    names = every_spelling(element.names, spellings_by_name(declaration.spellings))
    if not declaration.is_list:
        return Expected(fields=names, is_declared=True, is_one_object=not names)
    has_rows = element.is_tuple or element.is_list
    return Expected(is_declared=True, item_fields=names, has_rows=has_rows)


def _read(source: Input, file_format: NestedFormat) -> tuple[Answers, Layout]:
    read = Answers(json_files_of(source), file_format.options, file_format)
    if not read.answers:
        raise InputError("there are no records in it", source.name, 1)
    assert isinstance(read.layout, Layout)
    read.notes += (Note(cause, source.name) for cause in _layout_notes(read.layout))
    return read, read.layout


def _layout_notes(layout: Layout) -> Iterator[str]:
    """Yield a sentence for each field that is not scored as it stands."""
    side, part = layout.options.side, layout.part
    if side == "key" or not part.is_wrapped:
        for name in part.texts:
            yield f"'{name}' is the message's text, which is shown and not scored"
    if part.is_split:
        beside = f", and no part of it: {listed(part.beside)}" if part.beside else ""
        yield f"the {side} is in '{part.field}'{beside}"
    for name, stem in part.replaced.items():
        if stem:
            yield f"'{name}' is scored as '{stem}'"
        else:
            yield f"'{name}' is left out, as a copy of the gold"


def _texts(layout: Layout, answers: dict[str, Answer]) -> dict[str, str]:
    if not layout.part.texts:
        return {}
    texts = ((name, layout.text_of(answer.record)) for name, answer in answers.items())
    return {name: text for name, text in texts if text}


@frozen
class RecordReader:
    """The ``PredictionReader`` for a gold of ordinary records.

    Attributes:
        gold: The gold's layout.
        gold_source: The ``identity`` of the source that the gold was read from.
        gold_content: That source's ``content_hash``.
        is_declared: Whether the user gave a schema.
        gold_has_ids: False if the gold's records were only numbered.
        gold_lacks_chosen_id: Whether ``--id-field`` names a field that the prediction must have.
    """

    gold: Layout
    gold_source: object
    gold_content: int | None
    is_declared: bool
    gold_has_ids: bool
    gold_lacks_chosen_id: bool

    def read(
        self, source: Input, options: Options, shape: RootShape, key: ParsedFile[Message]
    ) -> PredictedAnswers:
        layout_of = partial(prediction_layout, self.gold)
        file_format = NestedFormat(options, self._expected(shape, key), layout_of)
        has_copy_of_gold = False
        if source.message_id is None:
            read, layout = _read(source, file_format)
            prediction = self._paired(read, layout, key, source.is_folder)
            has_copy_of_gold = layout.part.is_split and source.identity != self.gold_source
        else:
            read = Answers(source, options, file_format)
            prediction = PredictedAnswers(read, {source.message_id: read.answers[0]}, "")
        for name, answer in prediction.by_id.items():
            if name in key.ids:
                self._take_out_id_and_texts(answer, shape, key, options)
                if has_copy_of_gold:
                    self._check_copy_of_gold(answer, key)
        return prediction

    def _expected(self, shape: RootShape, key: ParsedFile[Message]) -> Expected:
        """Return what the gold says about the layout of a prediction."""
        bare, is_one_message = shape.root.fields.get(BARE), self.gold.is_one_message
        return Expected(
            fields=() if bare else shape.own_fields,
            is_declared=self.is_declared,
            item_fields=shape.own_fields if is_one_message and shape.is_list else None,
            has_rows=bool(bare and bare.branch and bare.branch.is_positional),
            is_one_object=is_one_message and not self.gold_has_ids,
            shape=shape,
            gold_ids=key.ids if self.gold_has_ids else (),
        )

    def _paired(
        self, read: Answers, layout: Layout, key: ParsedFile[Message], is_folder: bool
    ) -> PredictedAnswers:
        """Pair the answers with the gold's by id if both have ids, or by number or position."""
        chosen, id_field = read.options.id_field, layout.id_field or read.vendors_id_field
        if self.gold_lacks_chosen_id and id_field != chosen:
            cause = f"neither side has the field '{chosen}', which --id-field names"
            raise InputError(cause, read.name)
        has_ids = have_ids(read, id_field)
        if has_ids and self.gold_has_ids:
            return PredictedAnswers(read, by_id(read, key.id_advice), f"by {id_field or 'name'}")
        check_lengths(read, len(key.ids))
        if has_ids and (numbered := by_number(read)):
            return PredictedAnswers(read, named(numbered, key.ids), "by number")
        is_unordered = is_folder or id_field == "custom_id" or read.vendors_id_field
        if is_unordered and len(read.answers) > 1 and chosen != "":
            cause = "its answers may be in any order, and the key has no ids to pair them by"
            advice = "Give the key ids, or number the answers from 0 or 1"
            raise InputError(question(f"{cause}. {advice}", {"keep their order": NO_ID}), read.name)
        return PredictedAnswers(read, named(read.answers, key.ids), BY_POSITION)

    def _take_out_id_and_texts(
        self, answer: Answer, shape: RootShape, key: ParsedFile[Message], options: Options
    ) -> None:
        """Remove an answer's copies of its id and text, and ask about any that differs."""
        if type(answer.content) is not dict:
            return
        for name in self.gold.aside:
            if name not in answer.content or name in shape.own_fields:
                continue
            if self._is_copy(answer, name, key, options):
                answer.content = dict(answer.content)
                del answer.content[name]
            elif not (self.gold.part.is_wrapped or options.for_training):
                raise _contradiction(answer, name, is_id=name == self.gold.id_field)

    def _is_copy(
        self, answer: Answer, name: str, key: ParsedFile[Message], options: Options
    ) -> bool:
        """Whether an answer's field is the gold's id or text, by an option or by its value."""
        if name == self.gold.id_field:
            is_chosen, golds = bool(options.id_field), answer.id
        else:
            is_chosen = bool(options.text_fields) or self.is_declared
            golds = value_at(key.records[answer.id or ""], name)
        given = answer.content[name]
        return is_chosen or is_blank(given) or _letters(given) == _letters(golds)

    def _check_copy_of_gold(self, answer: Answer, key: ParsedFile[Message]) -> None:
        """Ask if two files that each hold both sides disagree about the gold."""
        field = self.gold.part.field
        copy = value_at(answer.record, field) if self.gold.part.is_split else None
        if copy is not None and copy != value_at(key.records[answer.id or ""], field):
            cause = f"{answer.id}: '{field}' was taken for the gold, but the response has another"
            option = f"--key-field {field} --response-field {answer.field}"
            readings = {
                f"score only '{answer.field}'": option,
                "score whole records": "--key-field .",
            }
            raise answer.record.error(question(cause, readings))

    def is_the_key(self, source: Input, read: Answers, fields: Collection[str]) -> bool:
        field = self.gold.part.field
        is_same_source = source.identity == self.gold_source
        is_copy = self.gold_content is not None and source.content_hash == self.gold_content
        if not (is_same_source or is_copy) or read.answers[0].field != field:
            return False
        is_whole_by_default = field == WHOLE and not self.gold.options.field
        if is_whole_by_default and (sides := _two_sides_among(fields)):
            gold, predicted = sides
            option = f"--key-field {gold} --response-field {predicted}"
            readings = {
                f"score '{predicted}' against '{gold}'": option,
                "score it against itself": "--key-field .",
            }
            cause = (
                "it is given as both key and response"
                if is_same_source
                else "it is a copy of the key"
            )
            raise InputError(question(cause, readings), read.name)
        return is_same_source


def _two_sides_among(fields: Collection[str]) -> tuple[str, str] | None:
    """Return two fields that look like a gold and its prediction, such as ner and pred_ner."""
    for name in fields:
        if side_of(name) == "response" and stem_of(name) in map(field_key, fields):
            return among(fields, [stem_of(name)])[0], name
    gold = among(fields, [*LIKELY_SIDES["key"], "human"])
    predicted = among(fields, [*LIKELY_SIDES["response"], "generated"])
    if among(fields, ["human"]):
        predicted += among(fields, ["model", "llm"])
    return (gold[0], predicted[0]) if gold and predicted and gold[0] != predicted[0] else None


def _contradiction(answer: Answer, name: str, *, is_id: bool) -> InputError:
    """Return the question for an answer that has another value for its id or text."""
    what, score_it = ("id", NO_ID) if is_id else ("text", NO_TEXT)
    cause = f"{answer.id}: '{name}' was taken for the {what}, but the response has another"
    readings = {"score it": score_it, "set it aside": f"--{what}-field {name}"}
    return answer.record.error(question(cause, readings))


def _letters(value: Any) -> str:
    """Return a text without case or spaces, since a copy may be spaced or tokenised otherwise."""
    return "".join(as_text(value).casefold().split())
