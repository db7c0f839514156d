"""Following a dotted path, such as ``choices.0.message``, through objects and lists."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

_is_position = re.compile(r"-?\d{1,9}").fullmatch


def child_at(value: Any, step: str) -> list[Any]:
    """Return a list of the one field or item that a step names, or an empty list."""
    if type(value) is list:
        is_there = _is_position(step) and -len(value) <= int(step) < len(value)
        return [value[int(step)]] if is_there else []
    return [value[step]] if isinstance(value, Mapping) and step in value else []


def follow(value: Any, path: str, take_step: Callable[[Any, str], Iterable[Any]]) -> list[Any]:
    """Return every value that a path leads to. ``take_step`` gives those that one step leads to."""
    found = [value]
    for step in path.split("."):
        found = [child for parent in found for child in take_step(parent, step)]
        if not found:
            break
    return found
