"""The kind for dates and times, however they are spelt."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache

from attrs import frozen

from muc_score.limits import CACHE_SIZE
from muc_score.schema.kinds import Doubtful, Text, Value
from muc_score.schema.verdict import DIFFERENT, Grade, Verdict

ISO_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)?", re.IGNORECASE
)

_DAY_LENGTH = len("2000-01-01")
_LONGEST = 80
_YEAR_FIRST = re.compile(r"\d{4}")
_IDEOGRAPHIC = re.compile(r"(\d+) ?[\u5e74\ub144] ?(\d+) ?[\u6708\uc6d4] ?(\d+) ?[\u65e5\uc77c]")
_SAME_DAY = Verdict(Grade.CORRECT, "same-day")
_SAME_TIME = Verdict(Grade.CORRECT, "same-time")
# Whatever a parser takes from these, the text did not say. Both years are leap years.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1)


@frozen
class Date(Text):
    """The same day or, if the key has a time, the same time. The form is ISO 8601."""

    name = "date"

    @property
    def is_graded(self) -> bool:
        return True

    def form(self, value: Value) -> str:
        text = super().form(value)
        readings = _readings(text) if len(text) <= _LONGEST else ()
        return Doubtful(text) if len(readings) > 1 else readings[0] if readings else text

    def compare(self, key: str, response: str) -> Verdict:
        # Only the form of a time has a capital T, since text is in lower case.
        if "T" not in response:
            return DIFFERENT
        if "T" not in key:
            return _SAME_DAY if response[:_DAY_LENGTH] == key else DIFFERENT
        wanted, given = datetime.fromisoformat(key), datetime.fromisoformat(response)
        if not (wanted.tzinfo and given.tzinfo):
            wanted, given = wanted.replace(tzinfo=None), given.replace(tzinfo=None)
        return _SAME_TIME if wanted == given else DIFFERENT

    def near(self, keys: list[str], responses: list[str]) -> Iterator[tuple[str, str]]:
        """In another zone, the same time may fall on the next day or the one before."""
        times: dict[int, list[str]] = {}
        for form in responses:
            if "T" in form:
                times.setdefault(datetime.fromisoformat(form).toordinal(), []).append(form)
        for key in keys if times else ():
            if _readings(key.lower()):
                day = datetime.fromisoformat(_readings(key.lower())[0]).toordinal()
                yield from (
                    (key, form) for n in (day - 1, day, day + 1) for form in times.get(n, ())
                )


@lru_cache(CACHE_SIZE)
def _readings(text: str) -> tuple[str, ...]:
    try:
        if ISO_DATE.fullmatch(text):
            moment = datetime.fromisoformat(text.upper())
            return (_iso(moment, has_time=len(text) > _DAY_LENGTH),)
        text = _IDEOGRAPHIC.sub(r"\1-\2-\3", text)
        orders = [False] if _YEAR_FIRST.match(text) else [False, True]
        return tuple({_parsed(text, day_first) for day_first in orders})
    except (ValueError, ArithmeticError):
        return ()


def _parsed(text: str, day_first: bool) -> str:
    from dateutil import parser

    first, second = (
        parser.parse(text.upper(), default=default, dayfirst=day_first, tzinfos=_zone)
        for default in _DEFAULTS
    )
    if first.date() != second.date():
        raise ValueError("not a whole date")
    return _iso(first, has_time=first.hour == second.hour)


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    """A zone that has only a name, such as CST, is ambiguous, so its time counts as local."""
    return None if offset is None else timezone(timedelta(seconds=offset))


def _iso(moment: datetime, has_time: bool) -> str:
    """Midnight with no zone is how tables and databases hold a day."""
    has_time = has_time and moment.timetz() != time()
    return moment.isoformat() if has_time else moment.date().isoformat()
