"""Finding the answer in what a language model wrote. Nothing is repaired."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from muc_score.core import limits
from muc_score.formats.json_file import decode_json, without_nan
from muc_score.formats.words import ASIDES, CORRECTIONS, words_of

CUT_OFF = "it is cut off"
MALFORMED = "its JSON is malformed"

# What opens a thought, and the pattern of what closes it.
THOUGHTS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<reasoning>": "</reasoning>",
    "[THINK]": r"\[/THINK\]",
    "<seed:think>": "</seed:think>",
    "<|channel>thought": r"<channel\|>",
    # gpt-oss, and what is left of its marks once special tokens are skipped.
    "<|channel|>analysis": r"<\|channel\|>(?:final|commentary).{0,99}?<\|message\|>|assistantfinal",
}
START_OF_THOUGHT = re.compile("|".join(map(re.escape, THOUGHTS)), re.IGNORECASE)
END_OF_THOUGHT = re.compile("|".join(THOUGHTS.values()), re.IGNORECASE)
_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w+-]*+[^\S\n]*+\n)?(.*?)\s*+```", re.DOTALL)
_TAGGED_ANSWER = re.compile(r"<answer>(.*)</answer>", re.DOTALL | re.IGNORECASE)
_OPENS_JSON = re.compile(r'\{\s*+"|\[\s*+[{"]')
_BRACKET = re.compile(r"[\[{]")
# Prose has brackets too, so in a sentence only these open data.
_OPENS_OBJECTS = re.compile(r'(?:\[\s*+){0,9}(?:\{\s*+(?:"|\Z)|\Z)')
_OPENS_LIST = re.compile(r'(?:\[\s*+){1,9}"')
_OPENS_BADLY = re.compile(r"""(?:\[\s*+)?\{\s*+(?:['\u201c]|\w++\s*+:|/[/*])""")
_FENCE_BEFORE = re.compile(r"```\w*\Z")
_END_OF_LINE = re.compile(r"[^\S\n]*+(?:\n|```|<[|/]|\Z)")
_END_OF_REPLY = re.compile(r"[\s.`*]*+(?:<[^<>]*+>\s*+)*+\Z")
_BETWEEN_LINES = re.compile(r"[^\S\n]*+,?[^\S\n]*+\n\s*+")
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+(?:"|\\?\Z)|[][{}]', re.DOTALL)
# Each bracket that only might open data can cost a pass over the text.
_MOST_FALSE_STARTS = 50
_LONGEST_LABEL = 100


class UnreadableError(ValueError):
    """A reply that holds no answer. The message says why, as a clause."""

    def __init__(self, reason: str, text: str = "") -> None:
        super().__init__(reason)
        self.text = text


class AnswerShape(Protocol):
    """What a whole answer looks like."""

    @property
    def own_paths(self) -> Collection[str]:
        """The dotted paths that are the key's, and so mean nothing else."""

    @property
    def is_plain(self) -> bool:
        """Whether an answer is one plain value."""

    @property
    def is_list(self) -> bool: ...

    def fits(self, value: Any) -> bool: ...

    def joined(self, parts: list[Any]) -> Any:
        """Return one answer with all that several values hold."""


class ModelOutput(NamedTuple):
    """A model's text, and the arguments of its tool calls as text or data."""

    text: str
    calls: Sequence[Any] = ()

    @property
    def whole(self) -> str:
        return "\n".join([self.text, *map(str, self.calls)]).strip()


class Found(NamedTuple):
    """A value in a text. It is broken if it has a ``fault``."""

    value: Any
    fault: str = ""
    repeats_a_field: bool = False
    start: int = 0
    end: int = 0
    is_in_sentence: bool = False


def holds_json(value: Any) -> bool:
    if type(value) is not str:
        return False
    return bool(_OPENS_JSON.search(value)) or (
        value.lstrip().startswith(("[", "{")) and not parsed(value).fault
    )


def answer_in(output: ModelOutput, shape: AnswerShape) -> Found:
    """Return the answer in a model's output.

    That is all the calls that fit the shape or else, outside the model's thoughts, the last value
    that does.
    """
    whole = parsed(output.text)
    if not output.calls and not whole.fault and shape.fits(whole.value):
        return whole
    text = without_thoughts(output.text)
    calls = [parsed(call) if type(call) is str else Found(call) for call in output.calls]
    calls += map(_arguments, _CALL.findall(text))
    for call in calls:
        if call.fault:
            raise UnreadableError(call.fault)
    if fitting := [call for call in calls if shape.fits(call.value)]:
        return _joined(fitting, shape)
    if shape.is_plain and not calls and '{"' not in "".join(text.split()):
        return _plain_value(text)
    fault = "its call has none of the fields" if calls else ""
    return _last_answer(_CALL.sub(" ", text), shape, fault)


def where_broken(text: str, reason: str) -> int | None:
    """Return the offset at which an unreadable text stops being JSON, if it does."""
    if CUT_OFF in reason:
        return len(text)
    broken = [value for value in _values_in(text, takes_lists=True) if value.fault]
    try:
        if broken:
            json.JSONDecoder().raw_decode(text, broken[-1].start)
    except json.JSONDecodeError as error:
        return len(text) if broken[-1].fault == CUT_OFF else error.pos
    except (ValueError, RecursionError):
        pass
    return None


def parsed(written: str) -> Found:
    """Return the value that some text is as JSON, or the fault that keeps it from being one."""
    try:
        data = without_nan(written).encode()
        try:
            found = Found(decode_json(data))
        except ValueError:
            found = Found(decode_json(data, allow_repeats=True), repeats_a_field=True)
    except ValueError as error:
        return Found(None, CUT_OFF if str(error).startswith("EOF") else MALFORMED)
    if type(found.value) is str:
        # JSON inside a JSON string has been encoded twice.
        inner = parsed(found.value)
        return inner if type(inner.value) in (dict, list) else found
    is_shallow = written.count("[") + written.count("{") <= limits.NESTING.most
    is_within = is_shallow or _is_within(found.value, limits.NESTING.most)
    return found if is_within else Found(None, "its JSON is nested too deeply")


def _is_within(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_within(item, levels - 1) for item in inner)


def without_thoughts(text: str) -> str:
    """Return a completion without the model's thoughts. It is unreadable if it ends inside one."""
    kept: list[str] = []
    position = 0
    while True:
        end = END_OF_THOUGHT.search(text, position)
        start = START_OF_THOUGHT.search(text, position, end.end() if end else len(text))
        if start:
            kept.append(text[position : start.start()])
        elif end:
            # A chat template opened this thought in the prompt.
            kept.clear()
        if end is None:
            if start and not "".join(kept).strip():
                raise UnreadableError(f"{CUT_OFF} inside a thought")
            return " ".join(kept if start else [*kept, text[position:]])
        position = end.end()


def _arguments(call: str) -> Found:
    found = parsed(call)
    if type(found.value) is not dict:
        return found
    arguments = found.value.get("arguments", found.value.get("parameters", found.value))
    return parsed(arguments) if type(arguments) is str else found._replace(value=arguments)


def _plain_value(text: str) -> Found:
    """Return the one plain value that a text is, without any tags, fence or quotes round it."""
    tagged = _TAGGED_ANSWER.fullmatch(text.strip())
    text = tagged[1] if tagged else text
    fenced = _FENCED.fullmatch(text.strip())
    text = (fenced[1] if fenced else text).strip()
    quoted = parsed(text)
    return quoted if type(quoted.value) is str or text == "null" else Found(text)


def _joined(parts: list[Found], shape: AnswerShape) -> Found:
    if len(parts) == 1:
        return parts[0]
    repeats = any(part.repeats_a_field for part in parts)
    return Found(shape.joined([part.value for part in parts]), repeats_a_field=repeats)


def _last_answer(text: str, shape: AnswerShape, fault: str) -> Found:
    """Return the last value in a text that has the answer's shape and is not just a remark.

    Objects on consecutive lines are the items of one list. ``fault`` is the reason to give if the
    text has no answer and no fault of its own.
    """
    parts: list[Found] = []
    for found in _values_in(text, takes_lists=shape.fits(["a"]) or shape.fits([["a"]])):
        if found.fault:
            parts, fault = [], found.fault
        elif not shape.fits(found.value):
            fault = fault or "its JSON has none of the fields"
        elif parts and _is_next_item(text, parts[-1], found, shape):
            parts.append(found)
        elif not (parts and _is_remark(text, parts[-1], found, shape)):
            parts = [found]
    if not parts:
        raise UnreadableError(fault or "it has no JSON")
    return _joined(parts, shape)


def _is_next_item(text: str, earlier: Found, found: Found, shape: AnswerShape) -> bool:
    """Whether two objects stand on consecutive lines, where a list of them is due."""
    are_objects = type(found.value) is type(earlier.value) is dict
    return bool(
        are_objects and shape.is_list and _BETWEEN_LINES.fullmatch(text, earlier.end, found.start)
    )


def _is_remark(text: str, answer: Found, found: Found, shape: AnswerShape) -> bool:
    """Whether a value after an answer is only an aside, such as ``Sources: ["a.pdf"]``.

    The words that lead up to it decide, unless it has fields of its own.
    """
    if found.is_in_sentence and type(found.value) is list and type(answer.value) is dict:
        return True
    if _names_fields(found.value):
        return False
    lead = text[max(answer.end, found.start - _LONGEST_LABEL) : found.start].rstrip()
    label = set(words_of(_FENCE_BEFORE.sub("", lead).rstrip().rpartition("\n")[2]))
    own_words = {word for path in shape.own_paths for word in words_of(path)}
    if not label or not label.isdisjoint(own_words):
        return False
    if not label.isdisjoint(ASIDES):
        return True
    return _names_fields(answer.value) and label.isdisjoint(CORRECTIONS)


def _names_fields(value: Any) -> bool:
    """Whether it is an object with a field, or a list that holds one."""
    items = value if type(value) is list else [value]
    return any(type(item) is dict and item for item in items)


def _values_in(text: str, takes_lists: bool) -> Iterator[Found]:
    """Yield each value in a text that is meant as data, whether it is whole or broken.

    Some brackets surely open data, such as ``{"``. Any other, such as the one in ``[1, 2]``, opens
    data only if its value stands apart from the prose.
    """
    position = false_starts = 0
    while bracket := _BRACKET.search(text, position):
        start, position = bracket.span()
        lead = _lead_at(text, start)
        is_sure = _surely_opens_data(text, start, lead, takes_lists)
        if not (is_sure or (lead.stands_out and false_starts < _MOST_FALSE_STARTS)):
            continue
        end = _end_of_value(text, start)
        found = parsed(text[start:end])
        is_apart = _stands_apart(text, end, lead)
        may_be_broken = lead.is_fenced or (lead.is_first and found.fault == CUT_OFF)
        if is_sure or (is_apart and (not found.fault or may_be_broken)):
            position = end
            yield found._replace(start=start, end=end, is_in_sentence=not is_apart)
        else:
            false_starts += 1


class _Lead(NamedTuple):
    """What comes before a bracket."""

    is_first: bool
    starts_line: bool
    is_fenced: bool
    follows_colon: bool

    @property
    def stands_out(self) -> bool:
        return self.starts_line or self.is_fenced or self.follows_colon


def _lead_at(text: str, start: int) -> _Lead:
    before = text[max(0, start - 99) : start]
    words = before.rstrip()
    return _Lead(
        is_first=not words,
        starts_line=not words or "\n" in before[len(words) :],
        is_fenced=bool(_FENCE_BEFORE.search(words)),
        follows_colon=words.rstrip("*` ").endswith(":"),
    )


def _surely_opens_data(text: str, start: int, lead: _Lead, takes_lists: bool) -> bool:
    return bool(
        _OPENS_OBJECTS.match(text, start)
        or (takes_lists and _OPENS_LIST.match(text, start))
        or (lead.stands_out and _OPENS_BADLY.match(text, start))
    )


def _stands_apart(text: str, end: int, lead: _Lead) -> bool:
    """Whether a value has its lines to itself, or ends the reply after a colon."""
    if lead.starts_line or lead.is_fenced:
        return bool(_END_OF_LINE.match(text, end))
    return lead.follows_colon and bool(_END_OF_REPLY.match(text, end))


def _end_of_value(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        mark = text[token.start()]
        depth += (mark in "[{") - (mark in "]}")
        if not depth:
            return token.end()
    return len(text)
