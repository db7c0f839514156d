"""What counts as no answer in plain data."""

from typing import Any

from muc_score import limits


def is_blank(value: Any, depth: int = 0) -> bool:
    """Whether there is no value anywhere in it."""
    if type(value) is not dict and type(value) is not list:
        return value is None or value == ""
    if depth > limits.NESTING.most:
        limits.NESTING.check(depth)
    for inner in value.values() if type(value) is dict else value:
        if (type(inner) is str and inner) or not is_blank(inner, depth + 1):
            return False
    return True
