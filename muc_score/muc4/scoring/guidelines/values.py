"""The guidelines for dates, locations, numbers and set values."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache

from muc_score.core.limits import CACHE_SIZE
from muc_score.core.verdicts import Grade, Verdict
from muc_score.muc4.scoring.guidelines.spelling import letters_of
from muc_score.muc4.scoring.guidelines.wordlists import NEAR_KINDS_OF_PLACE
from muc_score.muc4.templates.dates import read_period
from muc_score.muc4.templates.locations import steps_of

SPELLING = Verdict(Grade.CORRECT, "spelling")
_INSIDE_RANGE = Verdict(Grade.PARTIAL, "inside-range")
_ON_OR_BEFORE = Verdict(Grade.PARTIAL, "on-or-before")
_EXTRA_PLACE = Verdict(Grade.PARTIAL, "extra-place")
_NEAR_KIND = Verdict(Grade.CORRECT, "near-kind")
_PLACE = re.compile(r"([^()]+?)(?: \( ([^()]+) \))?")
_END_OF_RANGE = Verdict(Grade.PARTIAL, "end-of-range")

# "On or before D" covers all of history, but the judges only credited a date close to D.
_REACH_OF_OPEN_END = timedelta(days=2)


def _dates(key_text: str, response_text: str) -> Verdict | None:
    """Return the verdict of the guidelines on two dates or ranges, or None."""
    key, response = read_period(key_text), read_period(response_text)
    if key is None or response is None or response.end is None:
        return None
    if response.start is None:
        return _ON_OR_BEFORE if response.end == key.end else None
    if key.start and key.end:
        inside = key.start <= response.start <= response.end <= key.end
    elif key.end:
        inside = response.end <= key.end and key.end - response.start <= _REACH_OF_OPEN_END
    elif key.start:
        inside = key.start <= response.start and response.end - key.start <= _REACH_OF_OPEN_END
    return _INSIDE_RANGE if inside else None


def _locations(key: str, response: str) -> Verdict | None:
    key_steps, response_steps = _letters_by_step(key), _letters_by_step(response)
    if key_steps == response_steps:
        return SPELLING
    if len(key_steps) == len(response_steps) and all(
        map(_is_same_place, steps_of(key), steps_of(response))
    ):
        return _NEAR_KIND
    return _EXTRA_PLACE if key_steps == response_steps[:1] else None


@lru_cache(CACHE_SIZE)
def _letters_by_step(location: str) -> tuple[str, ...]:
    return tuple(map(letters_of, steps_of(location)))


@lru_cache(CACHE_SIZE)
def _name_and_kind(step: str) -> tuple[str, str | None] | None:
    found = _PLACE.fullmatch(step)
    return (letters_of(found[1]), found[2]) if found else None


def _is_same_place(key: str, response: str) -> bool:
    """Whether two places have the same name, with the same kind, a near one or none."""
    wanted, given = _name_and_kind(key), _name_and_kind(response)
    if not wanted or not given or wanted[0] != given[0]:
        return letters_of(key) == letters_of(response)
    kinds = {wanted[1], given[1] or wanted[1]}
    return len(kinds) == 1 or any(kinds <= near for near in NEAR_KINDS_OF_PLACE)


def _numbers(key: str, response: str) -> Verdict | None:
    is_bound = re.fullmatch(r"[-~\d]+", key) and response in re.findall(r"\d+", key)
    return _END_OF_RANGE if is_bound else None


def _set_values(key: str, response: str) -> Verdict | None:
    return SPELLING if letters_of(key) == letters_of(response) != "" else None


RULES_BY_KIND: dict[str, Callable[[str, str], Verdict | None]] = {
    "date": _dates,
    "location": _locations,
    "number": _numbers,
    "set": _set_values,
}
