"""What the name of a field suggests: that it holds a whole answer, one side's, or the text."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from muc_score.formats.json_file import field_key

TEXT_FIELDS = ("text", "doctext", "input", "prompt")

_WRAPPER = re.compile(
    r"(model|raw|llm|gold|pred|predicted|expected)?(data|gold|label|output|completion|pred|predicted|prediction|answer|response"
    r"|result|reply|extraction|expected|reference|groundtruth|generation|generatedtext|json)s?"
    r"(json|output|answer|data|parse)?"
)
Side = Literal["key", "response"]

_PREFIX: dict[Side, str] = {"key": "gold", "response": "pred"}
_OTHER: dict[Side, Side] = {"key": "response", "response": "key"}


def is_wrapper(name: str) -> bool:
    return _WRAPPER.fullmatch(field_key(name)) is not None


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
