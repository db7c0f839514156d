"""What a record's values show about it: whether one is its text, and whether its names are ids."""

import re
from collections.abc import Iterator
from typing import Any

from muc_score.core.data import have_one_shape
from muc_score.formats.completions import holds_json
from muc_score.values.kinds import Unquoted, written
from muc_score.values.passages import Passages

# A name with a digit, or a file's name.
_LIKE_AN_ID = re.compile(r"\d|\.\w{2,4}\Z")


def as_text(value: Any) -> str:
    """Return a text, its tokens or its sentences as one string with single spaces."""
    return " ".join(" ".join(_single_values(value)).split())


def _single_values(value: Any) -> Iterator[str]:
    """Yield every value inside some data that isn't blank, as text."""
    if type(value) in (dict, list):
        for inner in value.values() if type(value) is dict else value:
            yield from _single_values(inner)
    elif value is not None and value != "":
        yield value if type(value) is str else Unquoted(written(value))


def is_text(value: Any) -> bool:
    """Whether it is a string, a list of tokens or of sentences, or the turns of a prompt."""
    if type(value) is not list:
        return type(value) is str
    return all(is_text(item) or (type(item) is dict and "role" in item) for item in value)


def quotes_any(text: Any, other_fields: list[Any]) -> bool | None:
    """Whether a text has any value of the record's other fields. It is None if those are blank."""
    values = list(_single_values(other_fields))
    return any(map(Passages(as_text(text)).has_value, values)) if values else None


def is_mapping_of_ids(lone_object: dict[str, Any]) -> bool:
    """Whether an object maps ids to answers, as ``{"doc1": {...}, "doc2": {...}}`` does.

    All its values must be answers. Then either its names look like ids, or the answers are alike.
    """
    answers = [answer for answer in lone_object.values() if answer is not None]
    if not all(type(answer) in (dict, list) or holds_json(answer) for answer in answers):
        return False
    if answers and all(map(_LIKE_AN_ID.search, lone_object)):
        return True
    return len(lone_object) > 1 and _are_alike(answers)


def _are_alike(answers: list[Any]) -> bool:
    """Whether some answers are all objects, or all lists of objects, with a field in common."""
    if all(type(answer) is list for answer in answers):
        if not all(type(item) is dict for answer in answers for item in answer):
            return False
        answers = [{name: None for item in answer for name in item} for answer in answers]
    filled = [answer for answer in answers if answer]
    return all(type(answer) is dict for answer in filled) and have_one_shape(filled)
