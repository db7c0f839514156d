"""Telling a whole answer from other JSON, and the shapes in which one may come."""

from collections.abc import Collection
from typing import Any

from muc_score.core.data import as_list
from muc_score.formats.completions import parsed
from muc_score.formats.words import IDS, TEXTS, among, is_wrapper
from muc_score.nested.planning.plan import BARE, Branch, Field
from muc_score.nested.planning.planner import Spellings, is_object, unwrapped_list


class RootShape:
    """The shape of an answer under a plan. ``wrapper`` is the field that the key's are in."""

    def __init__(self, root: Branch, wrapper: str, spellings: Spellings) -> None:
        self.root = root
        self._wrapper = wrapper
        self._bare = root.fields.get(BARE)
        self.spellings = spellings
        inner = root if self._bare is None else self._bare.branch
        names = [name for name in inner.fields if name != BARE] if inner else []
        self.own_fields: Collection[str] = dict.fromkeys(
            spelt for name in names for spelt in self.spellings.get(name, [name])
        )
        prefix = f"{inner.path}." if inner else ""
        fields = (field for one in root.walk() for field in one.fields.values())
        self.own_paths: Collection[str] = {field.path.removeprefix(prefix) for field in fields}
        self.is_list = self._bare is not None and self._bare.is_list
        scored = {name: field for name, field in root.fields.items() if not field.is_ignored}
        name, field = next(iter(scored.items()), (BARE, None))
        is_only = len(scored) == 1 and field is not None
        # A lone field stands for the record, if it is a list or its name says nothing.
        self._only = name if field and is_only and (field.is_list or is_wrapper(name)) else BARE
        self.is_plain = bool(
            field and is_only and name == self._only and not (field.branch or field.is_list)
        )

    def record(self, content: Any) -> dict[str, Any]:
        """The content as the root's fields."""
        content = self._unwrapped(content)
        if self._bare:
            is_strict = type(content) is dict and content.keys() == {"items"}
            if (
                self._bare.is_list
                and not self._bare.is_map
                and not (is_strict and self._bare.leaf and self._bare.branch)
            ):
                content = unwrapped_list(content, self.own_fields)
            elif is_strict and (not self._bare.is_map or _are_entries(content["items"])):
                content = content["items"]
            return {BARE: content}
        if type(content) is list and len(content) == 1 and self._has_own_field(content[0]):
            content = content[0]
        return content if is_object(content) else {self._only: content}

    def fits(self, value: Any) -> bool:
        """Whether a value is empty or has the root's shape, with at least one known field."""
        if type(value) not in (list, dict):
            return False
        record = self.record(value)
        if not value or not record or not self.root.fields:
            return True
        if BARE in record or (type(value) is list and record.get(self._only) is value):
            field = self.root.fields.get(self._only)
            return field is not None and self._fits(field, record[self._only])
        return self._has_own_field(record)

    def joined(self, parts: list[Any]) -> Any:
        merged: dict[str, Any] = {}
        for name, value in (one for part in parts for one in self.record(part).items()):
            if merged.get(name) is None:
                merged[name] = value
            elif value is not None:
                merged[name] = [*as_list(merged[name]), *as_list(value)]
        return merged.get(BARE, merged)

    def _unwrapped(self, content: Any) -> Any:
        """A completion may repeat a wrapper, with an id or a text beside it."""
        if type(content) is not dict or len(content) > 4 or self._has_own_field(content):
            return content
        names = content.keys() - among(content, [*IDS, *TEXTS])
        if len(names) != 1 or not (is_wrapper(name := names.pop()) or name == self._wrapper):
            return content
        inner = content[name]
        if type(inner) is str and not self.is_plain:
            inner = parsed(inner).value
        return inner if type(inner) in (dict, list) or self.is_plain else content

    def _fits(self, field: Field, content: Any) -> bool:
        if field.is_map or field.is_tuple:
            return type(content) is (dict if field.is_map else list) or _are_entries(content)
        items, branch = as_list(content), field.branch
        if branch is None:
            return not any(is_object(item) and "value" not in item for item in items)
        names = [spelt for name in branch.fields for spelt in self.spellings.get(name, [name])]
        fitting = [type(item) is dict and not item.keys().isdisjoint(names) for item in items]
        if branch.is_positional or branch.is_group:
            return all(
                fits or type(item) is list for fits, item in zip(fitting, items, strict=True)
            )
        return not items or any(fitting) or bool(field.leaf and not any(map(is_object, items)))

    def _has_own_field(self, value: Any) -> bool:
        return type(value) is dict and not value.keys().isdisjoint(self.own_fields)


def _are_entries(value: Any) -> bool:
    """Whether it is a map as a strict schema has it."""
    return type(value) is list and all(
        type(one) is dict and one.keys() == {"key", "value"} for one in value
    )
