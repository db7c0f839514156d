"""The rows of an Arrow table, with what pandas and Hugging Face keep only in its metadata."""

import json
from typing import Any

from muc_score.core.errors import InputError, excerpt
from muc_score.formats.column_types import ColumnType, Transposed, arrow_type, feature_type
from muc_score.formats.words import usual_id_field

_UNNAMED_INDEX = "__index_level_0__"


def is_arrow_table(value: Any) -> bool:
    """Whether it is a ``Table`` or a ``RecordBatch``."""
    return hasattr(value, "to_pylist") and hasattr(value, "schema")


def arrow_rows(table: Any, transposed: Transposed) -> list[dict[str, Any]]:
    """Return a dictionary for each row. An index of pandas' is among its fields."""
    metadata = table.schema.metadata or {}
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features") or {}
    columns = {}
    for position, field in enumerate(table.schema):
        if field.name in columns:
            raise InputError(f"two columns are called {excerpt(field.name)}")
        values, column_type = _values_of(table, position)
        if field.name in features:
            column_type = feature_type(features[field.name])
        columns[field.name] = column_type.read(values, field.name, transposed)
    if b"pandas" in metadata:
        _restore_index(columns, json.loads(metadata[b"pandas"])["index_columns"], table.num_rows)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _values_of(table: Any, position: int) -> tuple[list[Any], ColumnType]:
    field = table.schema.field(position)
    # Until pandas has registered its own types, they are named only in the field's metadata.
    stored_name = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    if getattr(field.type, "extension_name", stored_name).startswith("pandas."):
        return _pandas_values(table.select([position])), ColumnType()
    return table.column(position).to_pylist(), arrow_type(field.type)


def _pandas_values(table: Any) -> list[Any]:
    """Return a column of periods or intervals, which only pandas can make sense of."""
    try:
        return list(table.to_pandas().reset_index()[table.column_names[0]])
    except ImportError:
        cause = f"the column {excerpt(table.column_names[0])} has a type of pandas' own"
        raise InputError(f"{cause}; install pandas to read it") from None


def _restore_index(columns: dict[str, list[Any]], levels: list[Any], length: int) -> None:
    """Add an index that is stored only as a range, and call an unnamed one ``id`` if it is one.

    As in a DataFrame, an unnamed index is no id if it only counts the rows, or if a column is one.
    """
    for level in levels:
        if isinstance(level, dict):
            values = range(level["start"], level["stop"], level["step"])
            # A table that was sliced or filtered keeps metadata that no longer fits it.
            if len(values) == length:
                columns.setdefault(level["name"] or _UNNAMED_INDEX, list(values))
    if len(levels) > 1 or _UNNAMED_INDEX not in columns:
        return
    index = columns.pop(_UNNAMED_INDEX)
    tells_rows_apart = index != list(range(length)) and len(set(index)) == length
    if tells_rows_apart and not usual_id_field(tuple(columns)):
        columns["id"] = index
