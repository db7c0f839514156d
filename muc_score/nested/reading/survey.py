"""Looking at all the records of a file at once, and the rules of layout that both sides share.

A field's name may suggest that it is an id, a text or a wrapper, but only its values or an option
settle that. If they don't, the run stops and tells the user which option to add.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from muc_score.core.errors import InputError, excerpt, listed, question
from muc_score.formats.answers import ABSENT, WHOLE, Options, at_path, reply_in
from muc_score.formats.completions import UnreadableError, holds_json
from muc_score.formats.json_file import Record, field_key
from muc_score.formats.words import (
    IDS,
    LIKELY_SIDES,
    TEXTS,
    UNIQUE_IDS,
    among,
    is_wrapper,
    side_of,
)
from muc_score.nested.reading.evidence import is_text, quotes_any
from muc_score.nested.reading.layout import NO_TEXT, Expected, Part


class Survey:
    """The records of one file, and what they have in them.

    Attributes:
        index: The name of the table's index that gave the records their names, if one did.
        objects: The records that are objects, without any that is a vendor's reply.
        names: The names of their fields, in the order in which they first appear.
        unclaimed: Those that are no field of an answer, and so may mean something to the reader.
    """

    def __init__(
        self, records: list[Record], index: str | None, options: Options, expected: Expected
    ) -> None:
        self.records = records
        self.index = index
        self.options = options
        self.expected = expected
        own_paths = expected.shape.own_paths
        self.objects = [
            record
            for record in records
            if record.is_object and not reply_in(record, options, own_paths)
        ]
        all_names = chain.from_iterable(record.value for record in self.objects)
        self.names: list[str] = list(dict.fromkeys(all_names))
        self.unclaimed = [name for name in self.names if name not in expected.fields]

    @property
    def has_names(self) -> bool:
        """Whether each record is named by its file, its key in a mapping, or a table's index."""
        return bool(self.records) and all(record.name is not None for record in self.records)

    @property
    def is_one_message(self) -> bool:
        """Whether the whole file is one record."""
        return len(self.records) == 1 and not (self.has_names or self.records[0].is_member)

    def values(self, path: str) -> list[Any]:
        """Return what each object has at a path, with None where it has nothing."""
        found = []
        for record in self.objects:
            try:
                found.append(at_path(record, record.value, path))
            except UnreadableError:
                found.append(ABSENT)
        return [None if value is ABSENT else value for value in found]

    def contents(self, part: Part) -> list[Any]:
        """Return what each record has in the part that holds its answer."""
        if part.field == WHOLE:
            return [record.value for record in self.records]
        return self.values(part.field)

    def holds_answer(self, name: str) -> bool:
        """Whether a field has an object, a list or a string of JSON in any record."""
        return any(type(value) in (dict, list) or holds_json(value) for value in self.values(name))

    def ask(self, cause: str, readings: Mapping[str, str]) -> InputError:
        """Return the error that stops a run, and offers an option for each way to read the file."""
        return self.objects[0].error(question(cause, readings))


def chosen_id(survey: Survey) -> str | None:
    """Return the field that ``--id-field`` names, if this file has it."""
    given = survey.options.id_field
    is_here = given and (given in survey.names or given.partition(".")[0] in survey.names)
    return given if is_here else None


def id_in_named_records(survey: Survey, names: Collection[str]) -> str | None:
    """Return the id field of records that already have names, as the files of a folder do.

    There a plain ``id`` may be anything's, such as the invoice's. So it is the id only if it
    repeats the record's name.
    """
    usual = among(names, IDS)
    specific = [] if survey.index else [name for name in usual if field_key(name) != "id"]
    candidates = (name for name in (survey.index or "", *usual) if name in names)
    repeating = (name for name in candidates if _repeats_names(survey, name))
    return next(chain(specific, repeating), None)


def _repeats_names(survey: Survey, name: str) -> bool:
    return all(str(record.value.get(name, record.name)) == record.name for record in survey.objects)


def possible_ids(survey: Survey, names: Collection[str]) -> list[str]:
    """Return the fields that may be the id, likeliest first. One like ``uid`` must be unique."""
    unique = [name for name in among(names, UNIQUE_IDS) if _are_unique(survey.values(name))]
    return [*among(names, IDS), *unique]


def _are_unique(ids: list[Any]) -> bool:
    return {*map(type, ids)} <= {str, int} and len({*ids} - {""}) == len(ids)


def possible_texts(survey: Survey, unclaimed: Collection[str]) -> list[str]:
    """Return the fields that ``--text-field`` names, or else those that look like a text."""
    if survey.options.text_fields is not None:
        return [name for name in survey.options.text_fields if name in survey.names]
    return [name for name in among(unclaimed, TEXTS) if _are_texts(survey.values(name))]


def _are_texts(values: list[Any]) -> bool:
    given = [value for value in values if value is not None]
    return bool(given) and all(map(is_text, given))


def names_left(survey: Survey, unclaimed: Collection[str], aside: Collection[Any]) -> list[str]:
    """Return the fields that may be part of the answer: all but the ids and those set ``aside``."""
    ids = among(unclaimed, ["custom_id"] if survey.options.id_field == "" else [*IDS, *UNIQUE_IDS])
    return [name for name in survey.names if name not in aside and name not in ids]


def part_at(survey: Survey, field: str, names: Sequence[str], texts: Sequence[str]) -> Part:
    """Return the part for an answer at ``field``, where ``names`` were the candidates."""
    if field != WHOLE:
        beside = tuple(name for name in names if name != field.partition(".")[0])
        return Part(field=field, texts=tuple(texts), beside=beside, is_wrapped=True)
    is_lone_wrapper = len(names) == 1 and is_wrapper(names[0]) and not survey.options.field
    return Part(texts=tuple(texts), is_wrapped=is_lone_wrapper)


def proven_texts(survey: Survey, texts: Sequence[str], id_field: str | None) -> tuple[str, ...]:
    """Return some possible texts that stand among an answer's own fields, if they really are texts.

    Under a schema, an undeclared one is. Otherwise it must hold one of the record's other values
    in most documents, and if it doesn't, the run asks.
    """
    others = [name for name in survey.names if name != id_field and name not in texts]
    if not others:
        return ()
    for name in texts:
        if not survey.expected.is_declared and not _quotes_other_fields(survey, name, others):
            readings = {"set it aside as the text": f"--text-field {name}", "score it": NO_TEXT}
            raise survey.ask(f"'{name}' may be the message's text, or a value to extract", readings)
    return tuple(texts)


def _quotes_other_fields(survey: Survey, name: str, others: list[str]) -> bool:
    if survey.options.for_training:
        # A guess could be found wrong only by a prediction, and a reward can't ask by then.
        return False
    records = (record.value for record in survey.objects)
    signs = [quotes_any(fields.get(name), list(map(fields.get, others))) for fields in records]
    return signs.count(True) > signs.count(False)


def field_of_this_side(
    survey: Survey, names: Sequence[str], unclaimed: Sequence[str], gold_field: str = WHOLE
) -> str | None:
    """Return this side's field if the records hold both sides, as in ``gold`` and ``pred``.

    ``gold_field`` is where the gold's own file has its answers.
    """
    gold, predicted, is_sure = _sides(survey, names, unclaimed, gold_field)
    if not gold or not predicted:
        return None
    is_gold, option = survey.options.side == "key", survey.options.option
    field = gold[0] if is_gold else predicted[0]
    if len(gold) == 1 == len(predicted) and (is_sure or len(names) == 2):
        return field
    both = f"{option} {field} --response-field {predicted[0]}" if is_gold else f"{option} {field}"
    readings = {
        f"score '{predicted[0]}' against '{gold[0]}'": both,
        "score the whole record": f"{option} .",
    }
    raise survey.ask(f"its records may hold both sides, in {listed(gold + predicted)}", readings)


def _sides(
    survey: Survey, names: Sequence[str], unclaimed: Sequence[str], gold_field: str
) -> tuple[list[str], list[str], bool]:
    """Return the fields that look like the gold and like a prediction, and whether that is sure.

    A name such as ``label`` or ``output`` is one side only beside a name that claims the other.
    """
    gold = [name for name in unclaimed if side_of(name) == "key"]
    predicted = [name for name in unclaimed if side_of(name) == "response"]
    if not all(map(is_wrapper, gold + predicted)):
        return gold, predicted, False
    if predicted and not gold:
        # A gold of plain values keeps the name of its field, so that name is not unclaimed.
        candidates = names if survey.expected.shape.is_plain else unclaimed
        return among(candidates, [*LIKELY_SIDES["key"], gold_field]), predicted, False
    if gold and not predicted:
        return gold, among(unclaimed, LIKELY_SIDES["response"]), False
    return gold, predicted, True


def ask_which_part(
    survey: Survey, names: Sequence[str], wrappers: Sequence[str], offered: Sequence[str]
) -> InputError:
    """Return the question for records in which a wrapper stands beside other fields."""
    option = survey.options.option
    readings = {f"score only '{name}'": f"{option} {name}" for name in offered}
    beside = ", ".join(excerpt(name) for name in names[:6] if name != wrappers[0])
    cause = f"'{wrappers[0]}' may hold the whole {survey.options.side}, but stands beside {beside}"
    return survey.ask(cause, readings | {"score the whole record": f"{option} ."})
