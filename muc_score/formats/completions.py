"""Finding the answer in the text that a language model wrote. Nothing is repaired."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from muc_score import limits
from muc_score.formats.json_file import decode_json, without_nan
from muc_score.schema.data import is_blank

_THOUGHT = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_END_OF_THOUGHT = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
# A bracket that means to open data, even badly. Those of {prose} and [1] don't.
_OPENING = re.compile(
    r"""\{ \s*+ (?: ["'}\u201c] | \w++ \s*+ : | /[/*] | \Z )
      | \[ \s*+ (?: [][{"'] | /[/*] | \Z | (?: null | -?\d[\d.]*+ ) \s*+ , )""",
    re.VERBOSE,
)
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+(?:"|\\?\Z)|[][{}]', re.DOTALL)
_BROKEN = object()


class UnreadableError(ValueError):
    """A reply that holds no answer. The message says why, as a clause."""


class Found(NamedTuple):
    value: Any
    repeats_a_field: bool


def answer_in(completion: str, is_answer: Callable[[Any], bool]) -> Found:
    """The last whole JSON value of the right shape. An empty one never displaces a full one."""
    whole = _value_of(completion)
    values = [(completion, whole)] if whole is not _BROKEN else _values_in(completion)
    best: tuple[str, Any] | None = None
    fault = "it has no JSON"
    for written, value in values:
        if value is _BROKEN:
            fault = "its JSON is cut off or broken"
        elif is_answer(value):
            fault = ""
            if best is None or not is_blank(value) or is_blank(best[1]):
                best = written, value
        elif fault == "it has no JSON":
            fault = "its JSON has none of the fields"
    if best is None or fault:
        raise UnreadableError(fault)
    return Found(best[1], _value_of(best[0], allow_repeats=False) is _BROKEN)


def _values_in(completion: str) -> Iterator[tuple[str, Any]]:
    """Each value outside the model's thoughts. A broken one runs to its last bracket or the end."""
    # A chat template may have opened the first thought in the prompt.
    text = _END_OF_THOUGHT.split(_THOUGHT.sub(" ", completion))[-1]
    position = 0
    while opening := _OPENING.search(text, position):
        depth, position = 0, len(text)
        for token in _STRING_OR_BRACKET.finditer(text, opening.start()):
            mark = text[token.start()]
            depth += (mark in "[{") - (mark in "]}")
            if not depth:
                position = token.end()
                break
        written = text[opening.start() : position]
        yield written, _value_of(written)


def _value_of(written: str, allow_repeats: bool = True) -> Any:
    try:
        value = decode_json(without_nan(written).encode(), allow_repeats)
    except ValueError:
        return _BROKEN
    if isinstance(value, str):
        # JSON inside a JSON string has been encoded twice.
        return _value_of(value, allow_repeats)
    is_shallow = written.count("[") + written.count("{") <= limits.NESTING.most
    return value if is_shallow or _is_within(value, limits.NESTING.most) else _BROKEN


def _is_within(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_within(one, levels - 1) for one in inner)
