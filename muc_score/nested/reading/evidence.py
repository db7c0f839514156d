"""What a record's values show about it: whether one is its text, and whether names are ids."""

import re
from collections.abc import Iterator
from typing import Any

from muc_score.core.data import have_one_shape
from muc_score.formats.completions import holds_json
from muc_score.values.kinds import written

_LIKE_AN_ID = re.compile(r"\d|\.\w{2,4}\Z")
# Chinese, Japanese and Thai have no spaces, so there any character may end a word.
_UNSPACED = ("\u0e00", "\u0e7f"), ("\u3001", "\u9fff")


def as_text(value: Any) -> str:
    """A text, its tokens or its sentences, with single spaces."""
    return " ".join(" ".join(_leaves(value)).split())


def _leaves(value: Any) -> Iterator[str]:
    if type(value) in (dict, list):
        for inner in value.values() if type(value) is dict else value:
            yield from _leaves(inner)
    elif value is not None and value != "":
        yield written(value)


def is_text(value: Any) -> bool:
    """A string, tokens, sentences of tokens, or the turns of a prompt."""
    if type(value) is not list:
        return type(value) is str
    return all(is_text(one) or (type(one) is dict and "role" in one) for one in value)


def quotes_any(text: Any, others: list[Any]) -> bool | None:
    """Whether a text has one of some other fields' values as whole words, if they have any."""
    values = [" ".join(one.casefold().split()) for one in _leaves(others)]
    folded = as_text(text).casefold()
    return any(_stands_in(one, folded) for one in values) if values else None


def _stands_in(words: str, text: str) -> bool:
    start = text.find(words)
    while start >= 0:
        end = start + len(words)
        if not any(map(_is_in_a_word, text[max(start - 1, 0) : start] + text[end : end + 1])):
            return True
        start = text.find(words, start + 1)
    return False


def _is_in_a_word(character: str) -> bool:
    return character.isalnum() and not any(low <= character <= high for low, high in _UNSPACED)


def is_mapping_of_ids(value: dict[str, Any]) -> bool:
    """Whether its values are answers of one shape, or its names are like ids."""
    contents = [content for content in value.values() if content is not None]
    if not all(type(one) in (dict, list) or holds_json(one) for one in contents):
        return False
    if contents and all(map(_LIKE_AN_ID.search, value)):
        return True
    if all(type(content) is list for content in contents):
        if not all(type(item) is dict for content in contents for item in content):
            return False
        contents = [{name: None for item in content for name in item} for content in contents]
    objects = [one for one in contents if one]
    return len(value) > 1 and all(type(one) is dict for one in objects) and have_one_shape(objects)
