"""Reading a whole date, and perhaps a time, from any English or numeric spelling."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import NamedTuple

MONTHS = """january february march april may june july august september october november
    december""".split()
_MONTH_NUMBERS = {"sept": 9} | {
    name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])
}
_MONTH = "|".join(month[:3] for month in MONTHS)
# Anything else has neither a month's name nor a year of four digits beside a day and a month.
MAY_BE_A_DATE = re.compile(
    r"\d{4} ?[-/.\u5e74\ub144] ?\d\d? ?[-/.\u6708\uc6d4] ?\d|\d[-/.] ?\d\d?[-/.] ?\d{4}"
    rf"|(?:{_MONTH})[a-z]*+[-/.,' ]*+(?:the )?\d|\A\d{{8}}t\d{{6}}"
)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_COMPACT = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:(?:t|(?=\d{6}))(\d\d)(\d\d)?(\d\d)?)?(?![\d:])")
_TIME = re.compile(
    r"""(?:(?<=\d)t|\b)(?P<hour>\d\d?)
    (?: [:h](?P<minute>\d\d) (?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)? | (?=\ ?[ap]\.?m\b) )
    \ ?(?:(?P<half>[ap])\.?m\b\.?)?
    \ ?(?P<utc>(?:z|utc?|gmt)\b)?
    \ ?(?P<offset>[+-]\d\d?(?::?\d\d)?\b)?
    (?:\ ?\(?(?P<zone>(?!sat|oct|sept|at)[a-z]{1,4}t|msk)\b\)?)?""",
    re.VERBOSE,
)
_FILLERS = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|the|of|at|on)\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|[-/.,;'\u5e74\ub144\u6708\uc6d4\u65e5\uc77c]"
)
_OFFSET_TO_THE_WEST = re.compile(r"-(?:0\d|1[0-2])(?::?\d\d)?")
# Two numbers that are joined to each other, and not to the month: "March 10-12", "10/12 March".
_JOINED_NUMBERS = r"\d(?:st|nd|rd|th)? ?[-/] ?\d\d?(?:st|nd|rd|th)?\b"
_RANGE_OF_DAYS = re.compile(
    rf"(?:{_MONTH})[a-z]*+[., ]*+(?:the )?\d*{_JOINED_NUMBERS}"
    rf"|{_JOINED_NUMBERS}[., ]*+(?:of )?(?:{_MONTH})"
)
_TOKEN = re.compile(r"\d+|[^\d\s]+")
_FIRST_SHORT_YEAR = 1969
_LONGEST = 80


class Moment(NamedTuple):
    """A day, with any time. ``zone`` names a zone whose offset is unknown."""

    day: date
    clock: time | None = None
    zone: str = ""

    def __str__(self) -> str:
        return f"{self.day}T{self.clock} {self.zone}".strip() if self.clock else str(self.day)

    @classmethod
    def from_text(cls, text: str) -> "Moment":
        """Return the moment that ``str`` wrote as this text."""
        clock, _, zone = text[11:].partition(" ")
        day = date.fromisoformat(text[:10])
        return cls(day, time.fromisoformat(clock) if clock else None, zone)

    @property
    def instant(self) -> float | None:
        if self.clock is None or self.clock.tzinfo is None:
            return None
        return datetime.combine(self.day, self.clock).timestamp()


def readings_of(text: str, *, is_declared: bool) -> list[Moment]:
    """Return each moment that some text in lower case may mean.

    Only where it ``is_declared`` a date may it lack both a month's name and a long year.
    """
    if len(text) > _LONGEST:
        return []
    try:
        if _ISO_DAY.fullmatch(text):
            return [Moment(date.fromisoformat(text))]
        if (found := _COMPACT.match(text)) and (is_declared or found[6]):
            clock = f" {found[4]}:{found[5] or '00'}:{found[6] or '00'}" if found[4] else ""
            text = f"{found[1]}-{found[2]}-{found[3]}{clock}{text[found.end() :]}"
        found = _TIME.search(text)
        rest = f"{text[: found.start()]} {text[found.end() :]}" if found else text
        if (found and _is_range_of_times(found)) or _RANGE_OF_DAYS.search(rest):
            return []
        days = _days(_TOKEN.findall(_FILLERS.sub(" ", rest)), is_declared)
        return [Moment(day, *_clock_and_zone(found)) if found else Moment(day) for day in days]
    except ValueError:
        return []


def _is_range_of_times(found: re.Match[str]) -> bool:
    """Whether what follows a time's dash is the end of a range, as in 9:00-17:00, and no offset.

    It is an offset only in the spellings that programs write: after "GMT", after seconds, in
    ISO 8601 with its "T", or set apart by a space, as in "9:00 -0500".
    """
    offset = found["offset"]
    if not offset or offset[0] == "+" or found["utc"]:
        return False
    is_apart = found.string[found.start("offset") - 1] == " " and offset[1] == "0"
    is_by_a_program = bool(found["second"]) or found[0][0] == "t" or is_apart
    return not (is_by_a_program and _OFFSET_TO_THE_WEST.fullmatch(offset))


def _days(tokens: list[str], is_declared: bool) -> set[date]:
    """Return each day that three numbers, or two and a month's name, may mean."""
    numbers = [token for token in tokens if token.isdecimal()]
    months = [str(_MONTH_NUMBERS[token]) for token in tokens if token in _MONTH_NUMBERS]
    if len(tokens) != 3 or len(numbers) + len(months) != 3 or len(months) > 1:
        return set()
    first, *_, last = numbers
    is_year_first = len(first) == 4 or (int(first) > 31 and len(last) < 4)
    if months:
        orders = [(first, months[0], last) if is_year_first else (last, months[0], first)]
    elif is_year_first:
        orders = [(first, numbers[1], last)]
    else:
        orders = [(last, first, numbers[1]), (last, numbers[1], first)]
    days = set()
    for year, month, day in orders:
        if len(year) == 2 and (months or is_declared):
            year = str(_FIRST_SHORT_YEAR + (int(year) - _FIRST_SHORT_YEAR) % 100)
        if len(year) == 4 and len(day) < 3 and len(month) < 3:
            with suppress(ValueError):
                days.add(date(int(year), int(month), int(day)))
    return days


def _clock_and_zone(found: re.Match[str]) -> tuple[time, str]:
    """Return the time in a match, and the name of its zone if the offset is unknown."""
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    offset = UTC if found["utc"] else None
    if found["offset"]:
        digits = found["offset"][1:].replace(":", "")
        hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
        size = timedelta(hours=int(hours), minutes=int(minutes))
        offset = timezone(size if found["offset"][0] == "+" else -size)
    microsecond = int((found["fraction"] or "").ljust(6, "0")[:6])
    clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0), microsecond, offset)
    return clock, "" if offset else found["zone"] or ""
