"""What plain data says by its shape alone."""

from collections import Counter
from typing import Any

from muc_score.core import limits

ALTERNATIVES = "$alternatives"
OPTIONAL = "$optional"

_SHARE_WITH_COMMONEST_FIELD = 0.8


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


def have_one_shape(objects: list[dict[str, Any]]) -> bool:
    fields = Counter(name for one in objects for name in one)
    commonest = max(fields.values(), default=0)
    return ALTERNATIVES not in fields and commonest >= max(
        _SHARE_WITH_COMMONEST_FIELD * len(objects), 1
    )


def as_list(value: Any) -> list[Any]:
    if type(value) is list:
        return [item for item in value if item is not None]
    return [] if value is None else [value]
