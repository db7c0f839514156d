"""What the model said, out of the envelope that an API, a batch file or a chat log puts it in."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from attrs import frozen

from muc_score.core.errors import excerpt
from muc_score.formats.completions import ModelOutput, UnreadableError, holds_json
from muc_score.formats.dotted_paths import child_at, follow
from muc_score.formats.stop_reasons import REFUSED, fault_of_stop


@frozen(kw_only=True)
class Envelope:
    """Where one kind of reply keeps things. Each entry has dotted paths, apart by spaces.

    A step ``*`` is every item of a list that is part of the answer, and a step ``[x]`` every item
    whose type is ``x``. Only a call to one of the user's own tools can hold an answer.

    A value is this envelope if it has every path of ``marks``; ``a|b`` is either, ``path=x`` must
    have that value, and ``path=*`` any. ``inner`` is the reply inside it. With ``has_own_id``, its
    ``id`` is the vendor's.
    """

    marks: str
    id: str = ""
    has_own_id: bool = False
    inner: str = ""
    text: str = ""
    calls: str = ""
    stop: str = ""
    refusal: str = ""
    error: str = ""


ENVELOPES = {
    "OpenAI batch": Envelope(
        marks="response.status_code|response.body.choices|response.body.output",
        has_own_id=True,
        inner="response.body",
        error="error response.body.error",
    ),
    "Anthropic batch": Envelope(
        marks="custom_id result.type=succeeded|result.type=errored|result.type=canceled"
        "|result.type=expired",
        inner="result.message",
        error="result.error",
        stop="result.type",
    ),
    "Bedrock batch": Envelope(
        marks="modelInput modelOutput|error", id="recordId", inner="modelOutput", error="error"
    ),
    "Vertex batch": Envelope(
        marks="request.contents|request.messages response|status",
        id="key",
        inner="response",
        error="status",
    ),
    "Gemini batch": Envelope(
        marks="key response.candidates|response.promptFeedback", id="key", inner="response"
    ),
    "Gemini batch, failed": Envelope(
        marks="key error.code|status.code", id="key", error="error status"
    ),
    "A batch, failed": Envelope(marks="custom_id error=*", has_own_id=True, error="error"),
    "OpenAI chat completion": Envelope(
        marks="choices.0.message.role|choices.0.message.content|choices.0.finish_reason"
        "|object=chat.completion",
        has_own_id=True,
        inner="choices.0.message",
        text="choices.0.text",
        stop="choices.0.finish_reason",
    ),
    "OpenAI response": Envelope(
        marks="object=response output",
        has_own_id=True,
        text="output.*.content.*.text",
        calls="output.[function_call].arguments",
        stop="incomplete_details.reason status",
        refusal="output.*.content.*.refusal",
        error="error",
    ),
    "Anthropic message": Envelope(
        marks="type=message role=assistant content",
        has_own_id=True,
        text="content.*.text",
        calls="content.[tool_use].input",
        stop="stop_reason",
    ),
    "Gemini and Vertex": Envelope(
        marks="candidates.0.content.parts|candidates.0.finishReason|promptFeedback.blockReason",
        text="candidates.0.content.parts.*.text",
        calls="candidates.0.content.parts.*.functionCall.args",
        stop="candidates.0.finishReason",
        refusal="promptFeedback.blockReason",
    ),
    "Bedrock Converse": Envelope(
        marks="output.message.role=assistant", inner="output.message", stop="stopReason"
    ),
    "Bedrock, other models": Envelope(
        marks="generation_token_count|results.0.outputText|outputs.0.stop_reason",
        text="generation results.0.outputText outputs.0.text",
        stop="stop_reason results.0.completionReason outputs.0.stop_reason",
    ),
    "Ollama": Envelope(
        marks="model done message.role|response",
        inner="message",
        text="response",
        stop="done_reason",
    ),
    "LangChain, stored": Envelope(
        marks="lc|type=ai kwargs.content|data.content", has_own_id=True, inner="kwargs data"
    ),
    "LangChain, structured": Envelope(marks="raw.type=ai parsed", inner="raw"),
    "LangChain": Envelope(
        marks="type=ai|type=AIMessageChunk content",
        has_own_id=True,
        text="content content.*.text",
        calls="tool_calls.*.args invalid_tool_calls.*.args",
        stop="response_metadata.finishReason response_metadata.stopReason "
        "response_metadata.done_reason response_metadata.status",
        refusal="additional_kwargs.refusal",
    ),
    "A turn of a chat": Envelope(
        marks="role=assistant content|tool_calls",
        text="content content.*.text",
        calls="tool_calls.*.function.arguments function_call.arguments "
        "content.[tool_use].input content.*.toolUse.input",
        stop="stop_reason",
        refusal="refusal content.*.refusal",
    ),
    "A chat": Envelope(
        marks="messages.*.role=assistant|messages.*.type=ai|messages.*.kwargs.type=ai",
        inner="messages",
    ),
}
_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_ROLES_IN_LANGCHAIN = {
    "ai": "assistant",
    "AIMessageChunk": "assistant",
    "human": "user",
    **{role: role for role in ("system", "tool", "function")},
}
_THOUGHT_TYPES = ("reasoning", "thinking")


class _Mark(NamedTuple):
    """A path that a kind of reply has, and the value that it must have there, if any."""

    path: str
    value: str


@cache
def _snake_case(step: str) -> str:
    """Return a name in camel case, as in Google's JSON, in the way its Python types spell it."""
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in step)


def _marks_of(envelope: Envelope) -> list[list[_Mark]]:
    """Return each mark that a reply must have, as a list of its alternatives."""
    return [
        [_Mark(*alternative.partition("=")[::2]) for alternative in mark.split("|")]
        for mark in envelope.marks.split()
    ]


def _opening_fields(alternatives: list[_Mark]) -> frozenset[str]:
    names = [mark.path.partition(".")[0] for mark in alternatives]
    return frozenset([*names, *map(_snake_case, names)])


_MARKS = {envelope: _marks_of(envelope) for envelope in ENVELOPES.values()}
_OPENERS = {envelope: _opening_fields(marks[0]) for envelope, marks in _MARKS.items()}
# An object with none of these is no reply, which saves looking closer.
ENVELOPE_FIELDS = frozenset().union(*_OPENERS.values())


def envelope_of(value: Any, own_paths: Collection[str] = ()) -> Envelope | None:
    """Return the kind of reply that a value is, or None if it is no reply.

    The marks of a reply mean nothing if they are all among the gold's ``own_paths``.
    """
    if type(value) is list:
        return ENVELOPES["A chat"] if _is_chat_round_an_answer(value, own_paths) else None
    if type(value) is not dict or ENVELOPE_FIELDS.isdisjoint(value):
        return None
    for envelope, marks in _MARKS.items():
        if not _OPENERS[envelope].isdisjoint(value):
            paths = [_marking_path(value, alternatives) for alternatives in marks]
            if all(paths) and not all(_is_own(path, own_paths) for path in paths):
                is_chat = envelope.inner != "messages" or _is_chat(value["messages"])
                return envelope if is_chat else None
    return None


def _is_chat_round_an_answer(turns: list[Any], own_paths: Collection[str]) -> bool:
    """Whether a list is a chat with a model, and not itself an answer that is a list of turns."""
    if not _is_chat(turns):
        return False
    speaker = "role" if "role" in turns[-1] else "type"
    has_golds_fields = speaker in own_paths and "content" in own_paths
    return not has_golds_fields or holds_json(turns[-1].get("content"))


def _is_own(path: str, own_paths: Collection[str]) -> bool:
    return path in own_paths or _snake_case(path) in own_paths or path == "custom_id"


def role_of(turn: Any) -> str | None:
    """Return who speaks in a turn of a chat, in OpenAI's words, or None if it is no turn."""
    if type(turn) is not dict:
        return None
    if "role" in turn:
        return turn["role"] if turn["role"] in _ROLES else None
    kinds = _found(turn, "kwargs.type type")
    return _ROLES_IN_LANGCHAIN.get(str(kinds[0])) if kinds else None


def _is_chat(turns: list[Any]) -> bool:
    """Whether the list is a chat transcript. A role field alone doesn't make it one."""
    return all(map(role_of, turns)) and any(
        role_of(turn) == "assistant"
        and (
            "content" in turn or "tool_calls" in turn or _found(turn, "kwargs.content data.content")
        )
        for turn in turns
    )


def _marking_path(reply: Mapping[str, Any], alternatives: list[_Mark]) -> str:
    """Return the path of the first mark that a reply has, without its positions, or else ""."""
    for path, wanted in alternatives:
        found = follow(reply, path, _take_step)
        if any(not wanted or value == wanted or (wanted == "*" and value) for value in found):
            return ".".join(step for step in path.split(".") if step not in ("0", "*"))
    return ""


def _take_step(value: Any, step: str) -> list[Any]:
    """Return what one step of an ``Envelope``'s path leads to."""
    if type(value) is list and step[0] in "*[":
        parts = _parts_of_answer(value)
        return [part for part in parts if step == "*" or part.get("type") == step[1:-1]]
    return child_at(value, step) or child_at(value, _snake_case(step))


def _parts_of_answer(items: list[Any]) -> Iterator[dict[str, Any]]:
    """Yield the blocks of a reply, without thoughts, commentary or the vendor's own tool calls."""
    for item in items:
        if type(item) is not dict or item.get("thought") or item.get("type") in _THOUGHT_TYPES:
            continue
        if item.get("phase") == "commentary" or "server_tool_use" in _found(item, "toolUse.type"):
            continue
        # Bedrock moves any text that cites a source into a block of its own.
        yield from _found(item, "citationsContent.content.*") or [item]


def _found(reply: Any, paths: str) -> list[Any]:
    """Return the values that a reply has at any of some paths, without those that are null."""
    found = (value for path in paths.split() for value in follow(reply, path, _take_step))
    return [value for value in found if value is not None]


def output_in(reply: Any, envelope: Envelope | None) -> ModelOutput:
    """Return the text and the tool calls of the last turn."""
    if type(reply) is list and envelope:
        reply = [turn for turn in reply if role_of(turn) == "assistant"][-1]
        envelope = envelope_of(reply)
    if envelope is None:
        raise UnreadableError("the request failed, or its reply is in no known shape")
    for error in filter(None, _found(reply, envelope.error)):
        while type(error) is dict and (inner := error.get("error") or error.get("message")):
            error = inner
        raise UnreadableError(f"the request failed with {excerpt(str(error))}")
    if refusal := next(filter(None, _found(reply, envelope.refusal)), None):
        raise UnreadableError(REFUSED, str(refusal))
    for stop in map(str, _found(reply, envelope.stop)):
        if fault := fault_of_stop(stop):
            error = UnreadableError(fault)
            with suppress(UnreadableError):
                error.text = _content_of(reply, envelope).whole
            raise error
    return _content_of(reply, envelope)


def _content_of(reply: Any, envelope: Envelope) -> ModelOutput:
    """Return the text and the tool calls that a reply holds."""
    texts = [text for text in _found(reply, envelope.text) if type(text) is str]
    if texts or not envelope.inner:
        return ModelOutput("".join(texts), _found(reply, envelope.calls))
    inner = next(iter(_found(reply, envelope.inner)), None)
    if (
        type(inner) is dict
        and envelope_of(inner) is None
        and ("content" in inner or "tool_calls" in inner)
    ):
        inner = inner | {"role": "assistant"}
    return output_in(inner, envelope_of(inner))
