"""Completions that start inside a thought, because the chat template opened it in the prompt.

Such a completion has no opening tag. If it is cut off before the closing one, its draft looks just
like an answer, so it can be told only from the prompt, the rest of the batch, or a setting.
"""

from typing import Any

from muc_score.formats.completions import END_OF_THOUGHT, START_OF_THOUGHT, THOUGHTS, parsed

# A chat turn with one of these has been parsed, and its content is what came after the thought.
_SIGNS_OF_PARSING = ("reasoning_content", "reasoning", "thinking")


def ends_by_opening_a_thought(prompt: Any) -> bool:
    """Whether a prompt, or the last turn of one, ends with a tag such as ``<think>``."""
    text = _raw_text(prompt) or ""
    return text.rstrip().removesuffix("<|message|>").endswith(tuple(THOUGHTS))


def closes_an_unopened_thought(completion: Any) -> bool:
    """Whether a completion has a tag such as ``</think>`` with no opening tag before it."""
    text = _raw_text(completion) or ""
    end = END_OF_THOUGHT.search(text)
    if end is None or START_OF_THOUGHT.search(text, 0, end.end()):
        return False
    # In a whole JSON answer, the tag is only part of a value.
    return bool(parsed(text).fault)


def inside_a_thought(completion: Any) -> Any:
    """Return a completion that never closes its thought with the opening tag put back before it.

    It is then unreadable, like any other that is cut off in a thought.
    """
    text = _raw_text(completion)
    return completion if text is None or END_OF_THOUGHT.search(text) else f"<think>{text}"


def _raw_text(chat: Any) -> str | None:
    """Return a string as it is, or the text of a chat's last turn if nothing has parsed it."""
    if type(chat) is list and chat and type(chat[-1]) is dict:
        turn = chat[-1]
        chat = None if any(map(turn.get, _SIGNS_OF_PARSING)) else turn.get("content")
    return chat if isinstance(chat, str) else None
