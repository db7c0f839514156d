"""Dates and ranges of dates, in whatever spelling."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from muc_score.core.errors import excerpt
from muc_score.core.limits import CACHE_SIZE

MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
MONTH = (
    r"JAN(?:UARY)?|FEB(?:RUARY)?|MAR(?:CH)?|APR(?:IL)?|MAY|JUNE?|JULY?|AUG(?:UST)?"
    r"|SEP(?:T|TEMBER)?|OCT(?:OBER)?|NOV(?:EMBER)?|DEC(?:EMBER)?"
)
MONTH_NAME = re.compile(rf"(?:OF )?(?:{MONTH})\b")
_DAY = r"\d\d?(?:ST|ND|RD|TH)?"
_YEAR = r"'?\d\d(?:\d\d)?"
_DATE = re.compile(
    rf"""\b(?:
      (?P<iso> \d{{4}} [-/.] \d\d? [-/.] \d\d? ) (?:[T\ ]\d\d:[\d:.]+ (?:Z|[+-]\d\d:?\d\d)?)?
    | (?P<numeric> \d\d? [-/.] \d\d? [-/.] {_YEAR} )
    | \d\d? [-/.] (?:{MONTH}) [-/.] {_YEAR}
    | {_DAY} \.?\ ? (?:OF\ )? (?:{MONTH}) \.? (?:,?\ ?{_YEAR})?
    | (?:{MONTH}) \.?\ {_DAY} (?:,?\ {_YEAR})?
    )(?!\w)""",
    re.VERBOSE,
)
_RANGE_MARK = re.compile(r"--?|(?<! )/|\bTO\b")
_OPEN_END = re.compile(r"\bNIL\b|\.\.|\s")
_FIRST_SHORT_YEAR = 1950
# Some keys give no year. A leap year that no text means stands in for it.
_NO_YEAR = 4


class AmbiguousDateError(ValueError):
    """A date with two readings."""


class Period(NamedTuple):
    """The days from ``start`` to ``end``. None is an open end."""

    start: date | None
    end: date | None

    def __str__(self) -> str:
        if self.start == self.end:
            return spell_day(self.start)
        return f"{spell_day(self.start)} - {spell_day(self.end)}".strip()


def spell_day(day: date | None) -> str:
    if day is None:
        return ""
    spelt = f"{day.day:02} {MONTHS[day.month - 1]}"
    if day.year == _NO_YEAR:
        return spelt
    is_short = _FIRST_SHORT_YEAR <= day.year < _FIRST_SHORT_YEAR + 100
    return f"{spelt} {day.year % 100:02}" if is_short else f"{spelt} {day.year:04}"


@lru_cache(CACHE_SIZE)
def read_period(text: str) -> Period | None:
    """Read a date or range in upper case, or return None if it is neither."""
    try:
        return _period(text)
    except AmbiguousDateError:
        return None


def ambiguity_in(text: str) -> str | None:
    """Return why a date is not read, if that is because it has two readings."""
    try:
        _period(text)
    except AmbiguousDateError as error:
        return str(error)
    return None


def _period(text: str) -> Period | None:
    """Return the day or range that some text is, or None."""
    days = [_read_day(found) for found in _DATE.finditer(text)]
    if not days or None in days:
        return None
    shape = _OPEN_END.sub("", _RANGE_MARK.sub("-", _DATE.sub("\0", text)))
    return {
        "\0": Period(days[0], days[0]),
        "-\0": Period(None, days[0]),
        "\0-": Period(days[0], None),
        "\0-\0": Period(days[0], days[-1]),
    }.get(shape)


def _read_day(found: re.Match[str]) -> date | None:
    """Return the day in a match, or None if there is no such day."""
    numbers = [int(digits) for digits in re.findall(r"\d+", found["iso"] or found[0])]
    if found["iso"]:
        return _day(*numbers)
    if found["numeric"]:
        first, second, year = numbers
        readings = {_day(year, first, second), _day(year, second, first)} - {None}
        if len(readings) > 1:
            either = " or ".join(sorted(map(spell_day, readings)))
            raise AmbiguousDateError(f"the date {excerpt(found[0])} is ambiguous: write {either}")
        return next(iter(readings), None)
    month = next(number for number, name in enumerate(MONTHS, 1) if name in found[0])
    return _day(numbers[1] if len(numbers) > 1 else None, month, numbers[0])


def _day(year: int | None, month: int, day: int) -> date | None:
    if year is None:
        year = _NO_YEAR
    elif year < 100:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    try:
        return date(year, month, day)
    except ValueError:
        return None
