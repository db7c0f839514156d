"""Values in memory, as the dictionaries, lists, strings and numbers that JSON would give."""

import dataclasses
import datetime
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from muc_score import limits

_PLAIN = frozenset({str, int, float, bool, type(None)})
_MIDNIGHT = datetime.time()


def as_data(value: Any, keep: tuple[type, ...] = (), depth: int = 0) -> Any:
    """Models, data classes, enums, dates, arrays and tables. The types in ``keep`` pass through."""
    if type(value) in _PLAIN:
        return None if value != value else value
    if depth > limits.NESTING.most:
        limits.NESTING.check(depth)
    if type(value) is dict:
        return {
            name if type(name) is str else str(as_data(name)): as_data(inner, keep, depth + 1)
            for name, inner in value.items()
        }
    if type(value) is list:
        return [as_data(item, keep, depth + 1) for item in value]
    return value if isinstance(value, keep) else as_data(_unwrapped(value), keep, depth)


def _unwrapped(value: Any) -> Any:
    """The value one step nearer to plain data."""
    if isinstance(value, Enum):
        return value.value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime.datetime) and value.timetz() == _MIDNIGHT:
        # This is how a table holds a day.
        return value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    for base in (str, int, float):
        if isinstance(value, base):
            return "".join(value) if isinstance(value, str) else base(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(by_alias=True, warnings=False)
    if names := _field_names(value):
        return {name: getattr(value, name) for name in names}
    if isinstance(value, Mapping):
        return dict(value)
    return _from_library(value)


def _field_names(value: Any) -> list[str]:
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value)]
    if hasattr(value, "__attrs_attrs__"):
        return [field.name for field in value.__attrs_attrs__]
    return list(getattr(value, "__struct_fields__", ()))


def _from_library(value: Any) -> Any:
    """No table library is imported here, so each is known by its methods."""
    if hasattr(value, "columns") and hasattr(value, "iloc"):
        has_ids = value.index.name is not None
        return (value.reset_index() if has_ids else value).to_dict("records")
    for method in ("to_dicts", "to_pylist", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "as_integer_ratio"):
        return float(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return list(value) if isinstance(value, Iterable) else str(value)
