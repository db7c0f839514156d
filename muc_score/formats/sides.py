"""Choosing between the gold and the predictions, where one record holds both."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

Side = Literal["key", "response"]

_PREFIX: dict[Side, str] = {"key": "gold", "response": "pred"}
_OTHER: dict[Side, Side] = {"key": "response", "response": "key"}


@lru_cache(256)
def side_of(field: str) -> Side | None:
    """The side that a field's name claims it for."""
    return next((side for side in _PREFIX if field.lower().startswith(_PREFIX[side])), None)


def fields_for(side: Side, candidates: Iterable[str]) -> list[str]:
    """Those named for the side, or else those named for neither, or else all that there are."""
    candidates = list(candidates)
    for wanted in (side, None, _OTHER[side]):
        if chosen := [field for field in candidates if side_of(field) == wanted]:
            return chosen
    return []
