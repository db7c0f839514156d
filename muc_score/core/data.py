"""What plain data says by its shape alone."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from muc_score.core import limits

# The two names that mean something in a user's gold: {"$alternatives": [...], "$optional": true}.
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


def is_object(value: Any) -> bool:
    """Whether it is an object with fields, and not one value with its alternatives."""
    return type(value) is dict and ALTERNATIVES not in value


def have_one_shape(objects: list[dict[str, Any]]) -> bool:
    """Whether most of some objects have a field in common."""
    fields = Counter(name for names in objects for name in names)
    commonest = max(fields.values(), default=0)
    is_shared = commonest >= max(_SHARE_WITH_COMMONEST_FIELD * len(objects), 1)
    return is_shared and ALTERNATIVES not in fields


def as_list(value: Any) -> list[Any]:
    """Return a list without its nulls, or a lone value as a list of one."""
    if type(value) is list:
        return [item for item in value if item is not None]
    return [] if value is None else [value]


def unwrapped_list(content: Any, item_fields: Collection[str]) -> Any:
    """Return the list in an object that only wraps one, such as ``{"items": [...]}``.

    An object that has any of the ``item_fields`` is itself an item, and is returned as it is.
    """
    if type(content) is not dict or any(name in item_fields for name in content):
        return content
    lists = [value for value in content.values() if type(value) is list]
    return lists[0] if len(lists) == 1 else content
