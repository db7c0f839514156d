"""Working out the layout of the gold, which is read first and on its own."""

from collections.abc import Sequence

from attrs import evolve

from muc_score.formats.answers import WHOLE, AnyData
from muc_score.formats.completions import AnswerShape, holds_json
from muc_score.formats.replies import envelope_of, role_of
from muc_score.formats.words import BESIDE_CHATS, ORDINARY, among, is_wrapper
from muc_score.nested.reading.layout import Layout, Part
from muc_score.nested.reading.survey import (
    Survey,
    ask_which_part,
    chosen_id,
    field_of_this_side,
    id_in_named_records,
    names_left,
    part_at,
    possible_ids,
    possible_texts,
    proven_texts,
)


def gold_layout(survey: Survey) -> Layout:
    """Return where the gold's records keep their ids, answers and texts.

    Raises:
        InputError: The file can be read in several ways. The message has an option for each.
    """
    id_field = _id_field(survey)
    part = _part(survey, id_field) if survey.objects else Part()
    contents = survey.contents(part)
    strings = [content for content in contents if type(content) is str]
    return Layout(
        options=survey.options,
        shape=_shape(survey, strings),
        part=part,
        id_field=id_field,
        has_names=survey.has_names,
        is_one_message=survey.is_one_message,
        has_answers=any(content is not None for content in contents),
    )


def _id_field(survey: Survey) -> str | None:
    if survey.options.id_field == "":
        return None
    if chosen := chosen_id(survey):
        return chosen
    if survey.has_names:
        return id_in_named_records(survey, survey.names)
    return next(iter(possible_ids(survey, survey.names)), None)


def _shape(survey: Survey, strings: list[str]) -> AnswerShape:
    """Return how to take an answer that is a string: as a plain value, unless some hold JSON."""
    if survey.expected.is_declared or any(map(holds_json, strings)):
        return survey.expected.shape
    return AnyData(is_plain=True)


def _part(survey: Survey, id_field: str | None) -> Part:
    """Return the part of each record that is its answer, and the fields that are its texts."""
    options = survey.options
    texts = dict.fromkeys(possible_texts(survey, survey.unclaimed))
    texts.pop(options.field or "", None)
    names = names_left(survey, survey.unclaimed, {id_field, *texts})
    field, is_split = (options.field, False) if options.field else _answer_field(survey, names)
    part = evolve(part_at(survey, field, names, list(texts)), is_split=is_split)
    if options.text_fields is None and not part.is_wrapped:
        return evolve(part, texts=proven_texts(survey, part.texts, id_field))
    return part


def _answer_field(survey: Survey, names: Sequence[str]) -> tuple[str, bool]:
    """Return which of some fields holds the answer, and whether a prediction stands beside it."""
    unclaimed = [name for name in names if name in survey.unclaimed]
    _refuse_only_chats(survey, names, unclaimed)
    if side := field_of_this_side(survey, names, unclaimed):
        return side, True
    return _wrapper(survey, names, unclaimed), False


def _refuse_only_chats(survey: Survey, names: Sequence[str], unclaimed: Sequence[str]) -> None:
    """Ask about a file for fine-tuning, whose gold is most likely what the assistant said."""
    chats = [name for name in unclaimed if _holds_chats(survey, name)]
    if chats and len(chats) + len(among(names, BESIDE_CHATS)) == len(names):
        option = survey.options.option
        readings = {
            "score what the assistant said": f"{option} {chats[0]}.-1.content",
            "score them whole": f"{option} .",
        }
        raise survey.ask("it holds only chats", readings)


def _holds_chats(survey: Survey, name: str) -> bool:
    return all(
        type(turns) is list and envelope_of(turns) and role_of(turns[-1]) == "assistant"
        for turns in survey.values(name)
    )


def _wrapper(survey: Survey, names: Sequence[str], unclaimed: Sequence[str]) -> str:
    """Return the field such as ``output`` that holds the whole answer, or else ``WHOLE``.

    One that holds only plain values keeps its name, and so is a field of the answer.
    """
    wrappers = [name for name in unclaimed if is_wrapper(name) and survey.holds_answer(name)]
    if len(names) == 1 and wrappers:
        return wrappers[0]
    if doubtful := [name for name in wrappers if not among([name], ORDINARY)]:
        raise ask_which_part(survey, names, doubtful, offered=doubtful[:2])
    return WHOLE
