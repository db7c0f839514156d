"""Telling a whole answer from other JSON, and the shapes in which one may come."""

from collections.abc import Collection
from typing import Any

from muc_score.nested.plan import BARE, Branch, Field
from muc_score.nested.planner import is_object, unwrapped_list


def known_fields(root: Branch) -> Collection[str]:
    """Those of the record or, if it is a list, of its items."""
    bare = root.fields.get(BARE)
    return root.fields if bare is None else bare.branch.fields if bare.branch else ()


def as_record(root: Branch, content: Any) -> dict[str, Any]:
    """The content as the root's fields. A list and an object that only wraps it are the same."""
    if BARE in root.fields:
        is_map = root.fields[BARE].is_map
        return {BARE: content if is_map else unwrapped_list(content, known_fields(root))}
    if type(content) is dict:
        return content
    if type(content) is list and len(content) == 1 and _has_field_of(root, content[0]):
        record: dict[str, Any] = content[0]
        return record
    return {_only_list(root) or BARE: content}


def is_answer(root: Branch, value: Any) -> bool:
    """Whether a value is empty or has the root's shape, with at least one known field."""
    if type(value) not in (list, dict):
        return False
    if not value:
        return True
    record = as_record(root, value)
    if record is value or (type(value) is list and record is value[0]):
        return _has_field_of(root, record)
    ((name, content),) = record.items()
    return name in root.fields and _fits(root.fields[name], content)


def _fits(field: Field, content: Any) -> bool:
    if field.is_map or field.is_tuple:
        return type(content) is (dict if field.is_map else list)
    items = content if type(content) is list else [content]
    branch = field.branch
    if branch is None:
        return not any(map(is_object, items))
    if branch.is_positional:
        return all(type(item) is list or _has_field_of(branch, item) for item in items)
    return not items or any(_has_field_of(branch, item) for item in items)


def _has_field_of(branch: Branch, value: Any) -> bool:
    return type(value) is dict and not branch.fields.keys().isdisjoint(value)


def _only_list(root: Branch) -> str | None:
    scored = [name for name, field in root.fields.items() if not field.is_ignored]
    return scored[0] if len(scored) == 1 and root.fields[scored[0]].is_list else None
