"""Values that come with a confidence or a source, such as ``{"value": 5, "confidence": 0.9}``."""

from functools import lru_cache
from typing import Any, NamedTuple

from muc_score.formats.json_file import field_key
from muc_score.formats.words import CONFIDENCES, among

# The word lists here are model-labelled.
_SOURCES = frozenset(
    """page pages pagenumber box bbox boundingbox boundingregions polygon offset offsets start end
    startchar endchar span spans quote citation citations evidence sourcetext reasoning rationale
    explanation""".split()
)
_CONFIDENCES = frozenset(map(field_key, CONFIDENCES))
# Azure's Document Intelligence names the field that holds a value after the value's type.
_TYPED_VALUES = frozenset(
    f"value{name}"
    for name in """String Integer Number Boolean Date Time PhoneNumber CountryRegion SelectionMark
    Currency Address Array Object""".split()
)
_BESIDE_TYPED_VALUES = frozenset(["type", "content", "source"])
VALUE_NAMES = _TYPED_VALUES | {"value", "Value", "_value"}


class Wrapper(NamedTuple):
    """The names of a wrapper's fields. It ``is_typed`` if it is in Azure's shape."""

    value: str
    confidence: str | None
    is_typed: bool

    @property
    def is_certain(self) -> bool:
        """Whether it is a wrapper even in the gold, where ``value`` and ``page`` may be answers."""
        return self.is_typed or self.confidence is not None


def wrapper_of(item: Any) -> Wrapper | None:
    """Return where an object has its value and confidence, if it has only bookkeeping besides."""
    if type(item) is not dict or VALUE_NAMES.isdisjoint(item):
        return None
    return _wrapper_with(tuple(item))


@lru_cache(1024)
def _wrapper_with(names: tuple[str, ...]) -> Wrapper | None:
    value = next(name for name in names if name in VALUE_NAMES)
    is_typed = value in _TYPED_VALUES and "type" in names
    others = {field_key(name) for name in names if name != value} - _SOURCES - _CONFIDENCES
    if others - (_BESIDE_TYPED_VALUES if is_typed else frozenset()):
        return None
    return Wrapper(value, next(iter(among(names, CONFIDENCES)), None), is_typed)


def without_wrappers(value: Any) -> Any:
    """Return a value of the gold, or a list of them, with each wrapper replaced by its value."""
    if (wrapper := wrapper_of(value)) and wrapper.is_certain:
        value = value[wrapper.value]
    if type(value) is list and any(map(wrapper_of, value)):
        return list(map(without_wrappers, value))
    return value
