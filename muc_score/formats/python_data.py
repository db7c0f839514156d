"""Values in memory, as the dictionaries, lists, strings and numbers that JSON would give."""

import dataclasses
import datetime
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from math import isfinite
from typing import Any, get_args

from muc_score.core import limits
from muc_score.core.errors import InputError, Note, listed
from muc_score.formats.arrow_tables import arrow_rows, is_arrow_table
from muc_score.formats.column_types import (
    ColumnType,
    Objects,
    arrow_type,
    feature_type,
    polars_type,
    type_called,
)
from muc_score.formats.words import usual_id_field
from muc_score.values.kinds import written

# Python refuses to spell out a longer one.
_MOST_DIGITS = 4000
_LARGEST_INTEGER = 10**_MOST_DIGITS
_NO_ARRAY = object()


def transposed_notes(converter: "Converter", file: str) -> list[Note]:
    """Return a note on the lists that a converter has read side by side, if there are any."""
    if not converter.transposed:
        return []
    cause = f"the lists in {listed(converter.transposed)} have equal lengths"
    return [Note(f"{cause}, and are read side by side, as a Sequence of objects", file)]


class ById(dict[str, Any]):
    """Rows by the index of their table. ``index`` is its name, if it has one."""

    index: str | None = None


class Converter:
    """Models, data classes, enums, dates, arrays and tables. The types in ``keep`` pass through.

    Afterwards ``spellings`` has all the names of each field of a model that has several, and
    ``transposed`` the fields whose lists were read side by side.
    """

    def __init__(self, keep: tuple[type, ...] = ()) -> None:
        self._keep = keep
        self._classes: set[type] = set()
        self.spellings: list[list[str]] = []
        self.transposed: dict[str, None] = {}

    def records(self, value: Any) -> Any:
        """Return what ``data`` does, but for a table whose index holds ids, its rows by those."""
        if not hasattr(value, "iloc"):
            return self.data(value)
        index, rows = value.index, self.data(value)
        levels = [self.data(index.get_level_values(at)) for at in range(index.nlevels)]
        names = list(map(str, index.names))
        usual = usual_id_field(tuple(names))
        if usual and len(set(levels[names.index(usual)])) == len(rows):
            levels, names = [levels[names.index(usual)]], [usual]
        ids = ["/".join(map(written, parts)) for parts in zip(*levels, strict=True)]
        has_id_column = usual_id_field(tuple(map(str, getattr(value, "columns", ()))))
        if not any(index.names) and (has_id_column or ids == list(map(str, range(len(ids))))):
            return rows
        by_id = ById(zip(ids, rows, strict=True))
        by_id.index = names[0] if any(index.names) and len(levels) == 1 else None
        if len(by_id) < len(rows):
            if not any(index.names) and index.dtype.kind == "i":
                return rows
            raise InputError(
                "the index of the table repeats an id; call reset_index() if it has none"
            )
        return by_id

    def data(self, value: Any, depth: int = 0) -> Any:
        """Return any value as plain data."""
        if type(value) is str:
            return value if value.isascii() else encodable(value)
        if value is None or type(value) is bool:
            return value
        if type(value) is float:
            return (
                value
                if isfinite(value)
                else {"inf": "Infinity", "-inf": "-Infinity"}.get(str(value))
            )
        if type(value) is int:
            if abs(value) > _LARGEST_INTEGER:
                raise InputError("over the limit of 4,000 digits in a number")
            return value
        if depth > limits.NESTING.most:
            limits.NESTING.check(depth)
        if type(value) is dict:
            return {
                str(self.data(name)): self.data(inner, depth + 1) for name, inner in value.items()
            }
        if type(value) is list:
            return [self.data(item, depth + 1) for item in value]
        if isinstance(value, Decimal):
            return self._decimal(value)
        return value if isinstance(value, self._keep) else self.data(self._unwrapped(value), depth)

    def _decimal(self, value: Decimal) -> Any:
        """Return a decimal as a number, or as text if it has digits that a float would lose."""
        if not value.is_finite():
            return None if value.is_nan() else str(value)
        if abs(value.adjusted()) >= _MOST_DIGITS:
            return str(value) if value else 0
        is_whole = value == value.to_integral_value()
        significant = bytes(value.as_tuple().digits).rstrip(b"\0")
        if not is_whole and len(significant) > sys.float_info.dig:
            return f"{value:f}".rstrip("0")
        if isinstance(value, self._keep):
            return value
        return int(value) if is_whole else float(value)

    def _unwrapped(self, value: Any) -> Any:
        """Return the value one step nearer to plain data."""
        if isinstance(value, Enum):
            return value.value
        if type(value).__name__ in ("NAType", "NaTType"):
            return None
        if isinstance(value, datetime.date | datetime.time):
            return value.isoformat()
        if isinstance(value, datetime.timedelta):
            # pandas' subclass prints in a way of its own.
            return str(datetime.timedelta(value.days, value.seconds, value.microseconds))
        for base in (str, int, float):
            if isinstance(value, base):
                return "".join(value) if isinstance(value, str) else base(value)
        refuse_pydantic_1(type(value))
        if type(value) not in self._classes:
            self._classes.add(type(value))
            self.spellings += spellings_in(type(value))
        if hasattr(value, "model_dump"):
            # A round trip leaves out the computed fields, which nothing extracts.
            round_trip = _has_computed_fields(value.__class__)
            return value.model_dump(by_alias=True, warnings=False, round_trip=round_trip)
        if names := _field_names(value):
            return {name: getattr(value, name) for name in names}
        return dict(value) if isinstance(value, Mapping) else self._from_library(value)

    def _from_library(self, value: Any) -> Any:
        """Return the content of a table, an array or a library's single value, each known by its
        methods.
        """
        if (rows := self._rows_of_table(value)) is not None:
            return rows
        if (items := self._items_of_array(value)) is not _NO_ARRAY:
            return items
        if hasattr(value, "as_integer_ratio"):
            numerator, denominator = value.as_integer_ratio()
            is_in_range = abs(numerator) // denominator < sys.float_info.max
            return float(value) if is_in_range else numerator // denominator
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        return list(value) if isinstance(value, Iterable) else str(value)

    def _rows_of_table(self, value: Any) -> list[Any] | None:
        """Return the rows of a table of pandas, Hugging Face, Polars or Arrow, or else None."""
        if hasattr(value, "iloc") and hasattr(value, "columns"):
            columns = [self.data(value.iloc[:, at]) for at in range(len(value.columns))]
            rows = zip(*columns, strict=True)
            return [dict(zip(value.columns, row, strict=True)) for row in rows]
        if features := getattr(value, "features", None):
            return self._typed(list(value), feature_type(features.to_dict()))
        if hasattr(value, "to_dicts"):
            fields = {name: polars_type(dtype) for name, dtype in value.schema.items()}
            return self._typed(value.to_dicts(), Objects(fields))
        return arrow_rows(value, self.transposed) if is_arrow_table(value) else None

    def _items_of_array(self, value: Any) -> Any:
        """Return the items of an array or column, or the value of one of NumPy's scalars."""
        dtype = getattr(value, "dtype", "")
        if str(dtype).startswith(("datetime64", "timedelta64")):
            return list(value) if isinstance(value, Iterable) else _from_numpy_time(value)
        if hasattr(value, "to_pylist"):
            return self._typed(value.to_pylist(), arrow_type(value.type))
        if hasattr(dtype, "pyarrow_dtype"):
            return value.array.__arrow_array__()
        if hasattr(value, "tolist"):
            values_dtype = getattr(getattr(dtype, "categories", None), "dtype", dtype)
            return self._typed([value.tolist()], type_called(str(values_dtype)))[0]
        if hasattr(value, "to_list"):
            return self._typed(value.to_list(), polars_type(dtype))
        return _NO_ARRAY

    def _typed(self, column: list[Any], column_type: ColumnType) -> list[Any]:
        return column_type.read(column, "", self.transposed)


def _from_numpy_time(value: Any) -> Any:
    """Return one of NumPy's dates, times or durations as Python's."""
    kind, _, unit = str(value.dtype).partition("[")
    is_day = kind == "datetime64" and unit == "D]"
    return (value if is_day else value.astype(f"{kind}[us]")).item()


def encodable(text: str) -> str:
    """Return text with each lone surrogate written as an escape.

    Half of a surrogate pair, as a cut emoji leaves, can't be digested or written to a file.
    """
    return text.encode(errors="backslashreplace").decode()


def as_data(value: Any, keep: tuple[type, ...] = ()) -> Any:
    return Converter(keep).data(value)


def refuse_pydantic_1(cls: type) -> None:
    if hasattr(cls, "__fields_set__") and not hasattr(cls, "model_dump"):
        raise InputError(f"{cls.__name__} is a model of Pydantic 1; use Pydantic 2, or its .dict()")


def spellings_in(hint: Any) -> list[list[str]]:
    """Return the names of each field that has several, in a class and the models that it holds."""
    found: list[list[str]] = []
    for cls in _classes_in(hint):
        renamed = (getattr(cls, f"__struct_{prefix}fields__", ()) for prefix in ("", "encode_"))
        found += map(list, zip(*renamed, strict=True))
        for name, field in getattr(cls, "__pydantic_fields__", {}).items():
            choices = getattr(field.validation_alias, "choices", [field.validation_alias])
            aliases = [field.alias, field.serialization_alias, *choices]
            found.append([name, *(alias for alias in aliases if isinstance(alias, str))])
    return [list(dict.fromkeys(names)) for names in found if len(set(names)) > 1]


@lru_cache(256)
def _has_computed_fields(model: type) -> bool:
    """Whether a Pydantic model, or one that it holds, has a ``computed_field``."""
    decorators = (getattr(cls, "__pydantic_decorators__", None) for cls in _classes_in(model))
    return any(found and found.computed_fields for found in decorators)


def _classes_in(hint: Any) -> list[type]:
    """Return the classes in a hint, and those in the fields of any Pydantic model among them."""
    classes: dict[type, None] = {}
    waiting = [hint]
    for inner in waiting:
        waiting += get_args(inner)
        if isinstance(inner, type) and inner not in classes:
            classes[inner] = None
            fields = getattr(inner, "__pydantic_fields__", {})
            waiting += [field.annotation for field in fields.values()]
    return list(classes)


def _field_names(value: Any) -> list[str]:
    if dataclasses.is_dataclass(value):
        return [field.name for field in dataclasses.fields(value)]
    if hasattr(value, "__attrs_attrs__"):
        return [field.name for field in value.__attrs_attrs__]
    return list(getattr(value, "__struct_fields__", ()))
