"""What the model said, out of the envelope that an API or a chat log puts it in."""

import json
from collections.abc import Mapping
from typing import Any

from muc_score.errors import excerpt
from muc_score.formats.completions import UnreadableError

# An object with none of these is no reply, which saves looking closer.
ENVELOPE_FIELDS = frozenset(
    {"choices", "response", "result", "role", "messages", "object", "error"}
)

_ROLES = ("system", "developer", "user", "assistant", "tool")
_BATCH_RESULTS = ("succeeded", "errored", "canceled", "expired")


def is_reply(value: Any) -> bool:
    """A reply of OpenAI or Anthropic, a line of their batch results, or a chat."""
    if type(value) is list:
        is_chat = all(type(one) is dict and one.get("role") in _ROLES for one in value)
        return is_chat and any(one["role"] == "assistant" for one in value)
    if type(value) is not dict or ENVELOPE_FIELDS.isdisjoint(value):
        return False
    return (
        _is_batch_line(value)
        or _is_api_object(value)
        or (value.get("role") == "assistant" and ("content" in value or "tool_calls" in value))
        or (type(value.get("messages")) is list and is_reply(value["messages"]))
    )


def has_vendors_id(value: Mapping[str, Any]) -> bool:
    """Whether its ``id`` is the API's own, and so names no message."""
    return _is_api_object(value) or value.get("type") == "message"


def _is_batch_line(value: Mapping[str, Any]) -> bool:
    response = _object(value.get("response"))
    return (
        "status_code" in response
        or ("custom_id" in value and "body" in response)
        or ("custom_id" in value and bool(value.get("error")) and not value.get("response"))
        or ("custom_id" in value and _object(value.get("result")).get("type") in _BATCH_RESULTS)
    )


def _is_api_object(value: Mapping[str, Any]) -> bool:
    if value.get("object") in ("chat.completion", "text_completion", "response"):
        return True
    first = next(iter(_objects(value.get("choices"))), {})
    return "finish_reason" in first or not {"role", "content"}.isdisjoint(
        _object(first.get("message"))
    )


def said_in(reply: Any) -> str:
    """The completion in a reply. If the model called a tool, it is the call's arguments."""
    if type(reply) is list:
        return _said_in_message([one for one in reply if one["role"] == "assistant"][-1])
    if _is_batch_line(reply):
        return _said_in_batch_line(reply)
    if choices := _objects(reply.get("choices")):
        return _said_in_message(
            _object(choices[0].get("message")) or {"content": choices[0].get("text")}
        )
    if reply.get("error"):
        raise _failure(reply["error"])
    if "output" in reply:
        items = _objects(reply["output"])
        calls = [item.get("arguments") for item in items if item.get("type") == "function_call"]
        parts = [
            p
            for item in items
            if item.get("type") == "message"
            for p in _objects(item.get("content"))
        ]
        return _joined(calls) if calls else _said_in_message({"content": parts})
    return (
        said_in(reply["messages"]) if is_reply(reply.get("messages")) else _said_in_message(reply)
    )


def _said_in_batch_line(line: Mapping[str, Any]) -> str:
    response, result = _object(line.get("response")), _object(line.get("result"))
    body = _object(response.get("body")) or _object(result.get("message"))
    if line.get("error") or str(response.get("status_code", 200)) != "200" or not body:
        raise _failure(
            line.get("error")
            or body.get("error")
            or result.get("error")
            or result.get("type")
            or response.get("status_code")
        )
    return said_in(body)


def _said_in_message(message: Mapping[str, Any]) -> str:
    content = message.get("content")
    blocks = _objects(content)
    is_refusal = message.get("refusal") or message.get("stop_reason") == "refusal"
    if is_refusal or any(block.get("type") == "refusal" for block in blocks):
        raise UnreadableError("the model refused")
    functions = [call.get("function") for call in _objects(message.get("tool_calls"))]
    calls = [
        one["arguments"]
        for one in _objects([*functions, message.get("function_call")])
        if "arguments" in one
    ]
    calls += [block.get("input") for block in blocks if block.get("type") == "tool_use"]
    if calls and message.get("stop_reason") == "max_tokens":
        # The arguments come decoded, so nothing else shows that they are not whole.
        raise UnreadableError("its tool call is cut off")
    if calls or isinstance(content, str):
        return _joined(calls or [content])
    texts = [block.get("text") for block in blocks if block.get("type") in ("text", "output_text")]
    return "".join(text for text in texts if isinstance(text, str))


def _joined(values: list[Any]) -> str:
    return "\n".join(
        one if isinstance(one, str) else json.dumps(one, default=str) for one in values
    )


def _failure(error: Any) -> UnreadableError:
    while isinstance(error, dict) and (inner := error.get("error") or error.get("message")):
        error = inner
    return UnreadableError(f"the request failed with {excerpt(str(error))}")


def _object(value: Any) -> Mapping[str, Any]:
    return value if type(value) is dict else {}


def _objects(value: Any) -> list[Mapping[str, Any]]:
    return [item for item in value if type(item) is dict] if type(value) is list else []
