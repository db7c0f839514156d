"""What a column's type in Arrow, Polars or Hugging Face's data sets says about its values.

Each library's type is first described as one of the few classes here. Their ``read`` then turns
the values that the library hands out into what the user stored: a label's name for its number,
19.99 for the 32-bit float 19.989999771118164, and a dictionary for a map's list of pairs.
No library is imported, so each type is known by its attributes.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

# By the names of the short floats in each library, their codes in the module ``struct``.
_SHORT_FLOATS = {"float32": "f", "float": "f", "float16": "e", "halffloat": "e"}
_MOST_DIGITS_OF_A_SHORT_FLOAT = 9

# The fields whose lists were read side by side, in order. It is used as an ordered set.
Transposed = dict[str, None]


@frozen
class ColumnType:
    """A type whose values are right as they come."""

    def read(self, column: list[Any], name: str, transposed: Transposed) -> list[Any]:
        """Return the values of the column called ``name``, as the user stored them."""
        return column


@frozen
class ShortFloats(ColumnType):
    """Floats of 16 or 32 bits, perhaps in an array of any depth."""

    code: str

    def read(self, column: list[Any], name: str, transposed: Transposed) -> list[Any]:
        return list(map(self.shortest, column))

    def shortest(self, value: Any) -> Any:
        """Return the number with the fewest digits that is stored as this one."""
        if type(value) is list:
            return list(map(self.shortest, value))
        if type(value) is not float:
            return value
        for digits in range(1, _MOST_DIGITS_OF_A_SHORT_FLOAT + 1):
            rounded = float(f"{value:.{digits}g}")
            try:
                if struct.unpack(self.code, struct.pack(self.code, rounded))[0] == value:
                    return rounded
            except OverflowError:
                continue
        return value


@frozen
class ClassLabels(ColumnType):
    """A ``ClassLabel``: numbers that stand for names. A negative one is a missing label."""

    names: Sequence[str]

    def read(self, column: list[Any], name: str, transposed: Transposed) -> list[Any]:
        return list(map(self._name_of, column))

    def _name_of(self, number: Any) -> Any:
        if number is None or number < 0:
            return None
        return self.names[number] if number < len(self.names) else number


@frozen
class Lists(ColumnType):
    """Lists whose items all have one type."""

    item: ColumnType

    def read(self, column: list[Any], name: str, transposed: Transposed) -> list[Any]:
        all_items = [item for items in column if items is not None for item in items]
        read = iter(self.item.read(all_items, name, transposed))
        return [None if items is None else [next(read) for _ in items] for items in column]


@frozen
class Maps(ColumnType):
    """Maps, which Arrow hands out as lists of pairs."""

    value: ColumnType

    def read(self, column: list[Any], name: str, transposed: Transposed) -> list[Any]:
        maps = [dict(pairs or ()) for pairs in column]
        values = Lists(self.value).read([[*map_.values()] for map_ in maps], name, transposed)
        return [dict(zip(*pair, strict=True)) for pair in zip(maps, values, strict=True)]


@frozen
class Objects(ColumnType):
    """Objects with fixed fields.

    Hugging Face stores a ``Sequence`` of objects as one object of lists. So where the type
    ``may_be_sequence`` and the lists are equally long in every row, they are read side by side.
    """

    fields: Mapping[str, ColumnType]
    may_be_sequence: bool = False

    def read(self, column: list[Any], name: str, transposed: Transposed) -> list[Any]:
        """Return a column's cells as plain data, and list in ``transposed`` any that became lists
        of objects.
        """
        by_field = [
            field_type.read([(row or {}).get(field) for row in column], field, transposed)
            for field, field_type in self.fields.items()
        ]
        rows = list(zip(*by_field, strict=True)) if by_field else [()] * len(column)
        if not (name and self.may_be_sequence and all(map(_are_equally_long, rows))):
            return list(map(self._object, rows))
        transposed[name] = None
        side_by_side = (zip(*(items or () for items in row), strict=True) for row in rows)
        return [list(map(self._object, objects)) for objects in side_by_side]

    def _object(self, values: Sequence[Any]) -> dict[str, Any]:
        return dict(zip(self.fields, values, strict=True))


def _are_equally_long(lists: Sequence[Any]) -> bool:
    return len({len(items or ()) for items in lists}) == 1


def type_called(name: str) -> ColumnType:
    """Describe a type of single values by its name, such as ``float32``."""
    code = _SHORT_FLOATS.get(name.lower())
    return ShortFloats(code) if code else ColumnType()


def arrow_type(described: Any) -> ColumnType:
    """Describe a type of Arrow's."""
    if hasattr(described, "storage_type"):
        storage = arrow_type(described.storage_type)
        return storage if described.extension_name.startswith("datasets.") else ColumnType()
    if hasattr(described, "index_type") or hasattr(described, "run_end_type"):
        # A categorical column comes decoded.
        return arrow_type(described.value_type)
    if hasattr(described, "key_type"):
        return Maps(arrow_type(described.item_type))
    if hasattr(described, "value_type"):
        return Lists(arrow_type(described.value_type))
    if str(described).startswith("struct<"):
        return Objects({field.name: arrow_type(field.type) for field in described})
    return type_called(str(described))


def polars_type(described: Any) -> ColumnType:
    """Describe a type of Polars'."""
    if hasattr(described, "inner"):
        return Lists(polars_type(described.inner))
    if hasattr(described, "fields"):
        return Objects({field.name: polars_type(field.dtype) for field in described.fields})
    if hasattr(described, "key") and hasattr(described, "value"):
        return Maps(polars_type(described.value))
    return type_called(str(described))


def feature_type(feature: Any) -> ColumnType:
    """Describe a feature of a Hugging Face data set, given as the JSON that it is stored as."""
    if isinstance(feature, list):
        return Lists(feature_type(feature[0]))
    kind = feature.get("_type")
    if not isinstance(kind, str):
        return _objects_of_features({name: feature_type(inner) for name, inner in feature.items()})
    if kind == "ClassLabel":
        return ClassLabels(feature["names"])
    if "feature" not in feature:
        return type_called(str(feature.get("dtype")))
    item = feature_type(feature["feature"])
    if kind == "Sequence" and isinstance(item, Objects):
        return _objects_of_features({name: Lists(inner) for name, inner in item.fields.items()})
    return Lists(item)


def _objects_of_features(fields: Mapping[str, ColumnType]) -> Objects:
    are_lists = all(isinstance(field_type, Lists) for field_type in fields.values())
    return Objects(fields, may_be_sequence=are_lists and len(fields) > 1)
