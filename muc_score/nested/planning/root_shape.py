"""Telling a whole answer from other JSON, and the several shapes in which one may come."""

from collections.abc import Collection
from typing import Any

from muc_score.core.data import as_list, is_object, unwrapped_list
from muc_score.formats.completions import parsed
from muc_score.formats.words import IDS, TEXTS, among, is_wrapper
from muc_score.nested.planning.plan import BARE, Branch, Field, Shape, fields_of
from muc_score.nested.planning.spellings import Spellings, every_spelling

# A wrapper may have an id and a text or two beside it.
_MOST_FIELDS_WITH_A_WRAPPER = 4


class RootShape:
    """What a whole answer looks like under a plan. The reader uses it to find one in a reply.

    Attributes:
        own_fields: The names of an answer's fields or, if it is a list, of its items' fields.
        own_paths: The paths of all the fields inside those.
        is_list: Whether an answer is a list.
        is_plain: Whether an answer is one plain value.
    """

    def __init__(self, root: Branch, wrapper: str, spellings: Spellings) -> None:
        """Describe a plan's answers.

        ``wrapper`` is the field of the gold's records that holds them.
        """
        self.root = root
        self.spellings = spellings
        self.wrapper = wrapper
        self._bare = root.fields.get(BARE)
        inner = root if self._bare is None else self._bare.branch
        names = [name for name in inner.fields if name != BARE] if inner else []
        self.own_fields: Collection[str] = dict.fromkeys(every_spelling(names, spellings))
        prefix = f"{inner.path}." if inner else ""
        self.own_paths: Collection[str] = {
            field.path.removeprefix(prefix) for field in fields_of(root)
        }
        self.is_list = self._bare is not None and self._bare.shape.is_list
        self._lone_name, lone = _lone_field(root)
        self.is_plain = lone is not None and not lone.branch and not lone.shape.is_list

    def as_fields(self, content: Any) -> dict[str, Any]:
        """Return an answer as the fields of the plan's root, whichever shape it came in."""
        content = self._unwrapped(content)
        if self._bare:
            return {BARE: self._bare_content(self._bare, content)}
        if type(content) is list and len(content) == 1 and self._has_own_field(content[0]):
            content = content[0]
        return content if is_object(content) else {self._lone_name: content}

    def _bare_content(self, bare: Field, content: Any) -> Any:
        """Return a list or map without the object that a model may have put round it."""
        # A strict schema must have an object at its root, and calls that object's field "items".
        is_strict = type(content) is dict and content.keys() == {"items"}
        if bare.shape is Shape.LIST and not (is_strict and bare.leaf and bare.branch):
            return unwrapped_list(content, self.own_fields)
        if is_strict and (not bare.shape.is_map or _are_entries(content["items"])):
            return content["items"]
        return content

    def fits(self, value: Any) -> bool:
        """Whether a value is empty, or has the root's shape and at least one known field.

        Any list or object fits a plan that has no fields.
        """
        if type(value) not in (list, dict):
            return False
        record = self.as_fields(value)
        if not value or not record or not self.root.fields:
            return True
        stands_for_lone_field = type(value) is list and record.get(self._lone_name) is value
        if BARE in record or stands_for_lone_field:
            field = self.root.fields.get(self._lone_name)
            return field is not None and self._fits_field(field, record[self._lone_name])
        return self._has_own_field(record)

    def joined(self, parts: list[Any]) -> Any:
        """Return one answer with all that several hold, as when a model makes several calls."""
        merged: dict[str, Any] = {}
        for name, value in (pair for part in parts for pair in self.as_fields(part).items()):
            if merged.get(name) is None:
                merged[name] = value
            elif value is not None:
                merged[name] = [*as_list(merged[name]), *as_list(value)]
        return merged.get(BARE, merged)

    def _unwrapped(self, content: Any) -> Any:
        """Return what is inside a wrapper such as ``{"id": 1, "output": ...}``, if there is one."""
        is_small_object = type(content) is dict and len(content) <= _MOST_FIELDS_WITH_A_WRAPPER
        if not is_small_object or self._has_own_field(content):
            return content
        names = content.keys() - among(content, [*IDS, *TEXTS])
        if len(names) != 1 or not (is_wrapper(name := names.pop()) or name == self.wrapper):
            return content
        inner = content[name]
        if type(inner) is str and not self.is_plain:
            inner = parsed(inner).value
        return inner if type(inner) in (dict, list) or self.is_plain else content

    def _fits_field(self, field: Field, content: Any) -> bool:
        """Whether some content could be the value of the field that stands for the record."""
        if field.shape.is_map or field.shape is Shape.TUPLE:
            return type(content) is (dict if field.shape.is_map else list) or _are_entries(content)
        items = as_list(content)
        if field.branch is None:
            return not any(is_object(item) and "value" not in item for item in items)
        if field.branch.is_inner_list:
            return all(type(item) is list or self._is_of(field.branch, item) for item in items)
        if not items or any(self._is_of(field.branch, item) for item in items):
            return True
        return field.leaf is not None and not any(map(is_object, items))

    def _is_of(self, branch: Branch, item: Any) -> bool:
        """Whether an item is an object with any of a branch's fields."""
        names = every_spelling(branch.fields, self.spellings)
        return type(item) is dict and not item.keys().isdisjoint(names)

    def _has_own_field(self, value: Any) -> bool:
        return type(value) is dict and not value.keys().isdisjoint(self.own_fields)


def _lone_field(root: Branch) -> tuple[str, Field | None]:
    """Return the field that stands for the whole record, and its name, or else ``BARE`` and None.

    A record's only field does so if it is a list or its name says nothing. Then ``["Ann"]`` is as
    good an answer as ``{"people": ["Ann"]}``.
    """
    scored = [(name, field) for name, field in root.fields.items() if not field.is_ignored]
    if len(scored) == 1:
        name, field = scored[0]
        if name == BARE or field.shape.is_list or is_wrapper(name):
            return name, field
    return BARE, None


def _are_entries(value: Any) -> bool:
    """Whether it is a map as a strict schema has it: a list of keys and values."""
    return type(value) is list and all(
        type(entry) is dict and entry.keys() == {"key", "value"} for entry in value
    )
