"""Working out the layout of a prediction, in the light of the gold's fields and layout."""

from collections.abc import Sequence

from attrs import evolve

from muc_score.formats.answers import WHOLE
from muc_score.formats.json_file import field_key
from muc_score.formats.words import ORDINARY, among, is_wrapper, side_of, stem_of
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


def prediction_layout(gold: Layout, survey: Survey) -> Layout:
    """Return where a prediction's records keep their ids, answers and texts.

    Raises:
        InputError: The file can be read in several ways. The message has an option for each.
    """
    unclaimed = _unclaimed(survey, gold)
    id_field = _id_field(survey, unclaimed, gold)
    part = _part(survey, unclaimed, id_field, gold) if survey.objects else Part()
    contents = survey.contents(part)
    has_strings = any(type(content) is str and content for content in contents)
    has_replies = len(survey.objects) < sum(record.is_object for record in survey.records)
    return Layout(
        options=survey.options,
        shape=survey.expected.shape,
        part=part,
        id_field=id_field,
        has_names=survey.has_names,
        is_one_message=survey.is_one_message,
        has_answers=any(content is not None for content in contents),
        holds_completions=has_strings or has_replies,
        has_error_field="error" not in survey.expected.fields,
    )


def _unclaimed(survey: Survey, gold: Layout) -> list[str]:
    """Return the fields that may mean something to the reader, as they are no part of an answer.

    The gold's wrapper, id and texts may have namesakes inside the wrapper, as in
    ``{"id": 1, "data": {"id": "INV-7"}}``. Beside a wrapper, those names are the outer ones.
    """
    if gold.part.field == WHOLE:
        return survey.unclaimed
    released = set(survey.unclaimed)
    fits = survey.expected.shape.fits
    if any(
        type(value) is dict and value and fits(value) for value in survey.values(gold.part.field)
    ):
        released.add(gold.part.field)
    if any(map(is_wrapper, released)):
        released.update(gold.aside)
    return [name for name in survey.names if name in released]


def _id_field(survey: Survey, unclaimed: list[str], gold: Layout) -> str | None:
    """Return the id field. Of several candidates, it is the first with any of the gold's ids."""
    if survey.options.id_field == "":
        return None
    if chosen := chosen_id(survey):
        return chosen
    if survey.has_names:
        return id_in_named_records(survey, unclaimed)
    candidates = possible_ids(survey, unclaimed)
    if gold.id_field and gold.id_field in unclaimed:
        candidates = list(dict.fromkeys([gold.id_field, *candidates]))
    if len(candidates) > 1:
        candidates.sort(key=lambda name: not _has_gold_ids(survey, name))
    return next(iter(candidates), None)


def _has_gold_ids(survey: Survey, name: str) -> bool:
    return any(str(value) in survey.expected.gold_ids for value in survey.values(name))


def _part(survey: Survey, unclaimed: list[str], id_field: str | None, gold: Layout) -> Part:
    """Return the part of each predicted record that is its answer, and the fields that are its
    texts.
    """
    options = survey.options
    copies = [name for name in gold.part.texts if name in unclaimed]
    found = dict.fromkeys([*possible_texts(survey, unclaimed), *copies])
    texts = [name for name in found if name != options.field]
    errors = {"error"}.difference(survey.expected.fields)
    names = names_left(survey, unclaimed, {id_field, *texts, *errors})
    if not names and (completions := among(texts, ["text"])):
        # A record that has nothing but an id and a "text" has the model's completion there.
        others = [name for name in texts if name not in completions]
        return part_at(survey, completions[0], completions, others)
    if options.field:
        part = part_at(survey, options.field, names, texts)
    else:
        part = _inferred_part(survey, names, unclaimed, texts, gold)
    if options.text_fields is None and not part.is_wrapped:
        # A copy of the gold's text stays in the answer until the reader has compared the two.
        new_texts = [name for name in texts if name not in gold.part.texts]
        return evolve(part, texts=proven_texts(survey, new_texts, id_field))
    return part


def _inferred_part(
    survey: Survey, names: list[str], unclaimed: list[str], texts: list[str], gold: Layout
) -> Part:
    """Return the part that holds the answer, where no option names one."""
    replaced = _replaced_fields(survey, names)
    unclaimed = [name for name in names if name in unclaimed and name not in replaced]
    side = field_of_this_side(survey, names, unclaimed, gold.part.field)
    field = side or _golds_field(survey, names, gold) or _wrapper(survey, names, unclaimed, gold)
    return evolve(part_at(survey, field, names, texts), is_split=bool(side), replaced=replaced)


def _replaced_fields(survey: Survey, names: Sequence[str]) -> dict[str, str]:
    """Return the gold's name for each field such as ``pred_ner``, and "" for any ``gold_ner``."""
    golds = {field_key(name): name for name in survey.expected.fields}
    others = [name for name in names if name not in survey.expected.fields]
    predictions = {
        name: golds[stem_of(name)]
        for name in others
        if side_of(name) == "response" and stem_of(name) in golds
    }
    stems = set(map(stem_of, predictions))
    copies = [name for name in others if side_of(name) == "key" and stem_of(name) in stems]
    return predictions | dict.fromkeys(copies, "")


def _golds_field(survey: Survey, names: Sequence[str], gold: Layout) -> str | None:
    """Return the gold's own wrapper, if the records have it and nothing new that might rival it."""
    field = gold.part.field
    if field == WHOLE or field not in names:
        return None
    others = [name for name in names if name != field]
    has_rival = any(is_wrapper(name) and survey.holds_answer(name) for name in others)
    return field if set(others) <= set(gold.part.beside) and not has_rival else None


def _wrapper(survey: Survey, names: Sequence[str], unclaimed: Sequence[str], gold: Layout) -> str:
    """Return the field such as ``output`` that holds the whole answer, or else ``WHOLE``."""
    golds = gold.part.field
    wrappers = [name for name in unclaimed if is_wrapper(name) or name == golds]
    if len(names) == 1 and wrappers:
        return wrappers[0]
    doubtful = [
        name
        for name in wrappers
        if survey.holds_answer(name) and (name == golds or not among([name], ORDINARY))
    ]
    if not doubtful:
        return WHOLE
    likeliest = [name for name in doubtful if name != golds and side_of(name) != "key"] or doubtful
    offered = [name for name in likeliest[:2] if side_of(name) != "key"]
    raise ask_which_part(survey, names, likeliest, offered)
