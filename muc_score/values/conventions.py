"""How numbers and dates are written, by a locale or by the evidence of a table's column."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal

from attrs import Factory, frozen

from muc_score.core.errors import InputError, unknown
from muc_score.values.dates import MONTHS, readings_of
from muc_score.values.spelling import CURRENCY

_UNIT = rf"(?:[{CURRENCY}%]|[^\W\d_]{{1,4}}\.?)"
_WITH_A_DECIMAL_COMMA = re.compile(
    rf"(?P<before>(?:{_UNIT}\s?)?[-+]?)(?P<whole>[1-9]\d{{0,2}}(?:[.\s]\d{{3}})+|\d+)"
    rf"(?:,(?P<decimals>\d+))?(?P<after>\s?{_UNIT})?"
)
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,20})?")
_SHORTEST_SPELLING = re.compile(r"-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?")
_PRICE = re.compile(r"-?(?:0|[1-9]\d*)\.\d\d")
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)((?:,? \d\d?:.*)?)")
_WORD = re.compile(r"[^\W\d_]+")
# Words that stand between the parts of a date, as in "1er mars" or "5 de abril de 2025".
_FILLERS = dict.fromkeys(["de", "del", "er", "den", "der", "le", "\u0433"], "")
_MOST_DIGITS = 15


@frozen
class Convention:
    """A way to write numbers and dates.

    Attributes:
        is_day_first: The order of a date in figures, or None if that is unknown.
        holds_numbers: Whether a text that is a number is to be compared by its value.
        months: The English name of each month, by its local names in lower case.
    """

    has_decimal_comma: bool = False
    is_day_first: bool | None = None
    holds_numbers: bool = False
    months: Mapping[str, str] = Factory(dict)

    def read(self, written: str) -> str | Decimal:
        """Return a text as the default rules understand it, or as a number if it holds one."""
        text = written.strip()
        if date := self._date(text):
            return date
        if self.has_decimal_comma:
            text = _with_a_decimal_point(text)
        return Decimal(text) if self.holds_numbers and _PLAIN_NUMBER.fullmatch(text) else text

    def _date(self, text: str) -> str:
        """Return a date with its year first or its month in English, or "" if it is no date."""
        if self.is_day_first is not None and (found := _NUMERIC_DATE.fullmatch(text)):
            first, _, second, year, clock = found.groups()
            day, month = (first, second) if self.is_day_first else (second, first)
            # With the month as a word, the date has one reading.
            text = f"{day} {MONTHS[int(month) - 1]} {year}{clock}" if 0 < int(month) < 13 else ""
        elif self.months and any(map(str.isdigit, text)):
            words = {**_FILLERS, **self.months}
            text = _WORD.sub(lambda word: words.get(word[0], word[0]), text.lower())
        else:
            return ""
        return text if len(readings_of(text.lower(), is_declared=False)) == 1 else ""


def _with_a_decimal_point(text: str) -> str:
    found = _WITH_A_DECIMAL_COMMA.fullmatch(text)
    if not found:
        return text
    whole = "".join(filter(str.isdigit, found["whole"]))
    decimals = f".{found['decimals']}" if found["decimals"] else ""
    return f"{found['before']}{whole}{decimals}{found['after'] or ''}"


def of_locale(name: str) -> Convention:
    """Return the convention of a locale, such as ``de`` or ``en-GB``."""
    from babel import Locale, UnknownLocaleError, localedata
    from babel.numbers import get_decimal_symbol

    try:
        locale = Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        raise InputError(_unknown_locale(name, localedata.locale_identifiers())) from None
    months = {
        local.lower().rstrip("."): MONTHS[number - 1]
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, local in locale.months[context][width].items()
    }
    pattern = locale.date_formats["short"].pattern
    is_day_first = pattern.index("d") < pattern.index("M")
    return Convention(get_decimal_symbol(locale) == ",", is_day_first, months=months)


def _unknown_locale(name: str, identifiers: Collection[str]) -> str:
    """Return the cause for a bad locale, with the code of the language or locale nearest to it."""
    from babel import Locale

    languages = {str(words).lower(): code for code, words in Locale("en").languages.items()}
    if languages.get(name.lower()) in identifiers:
        return f"unknown locale '{name}'; did you mean '{languages[name.lower()]}'?"
    cause = unknown("locale", name, sorted(identifiers))
    return cause.partition("; expected")[0] + (
        "" if cause.endswith("?") else "; try de, fr or en-GB"
    )


def of_column(cells: Collection[str]) -> Convention | None:
    """Return what the text cells of a column show about how it was saved, if anything."""
    has_comma = _shows_a_decimal_comma(cells)
    plain = list(map(_with_a_decimal_point, cells)) if has_comma else cells
    convention = Convention(has_comma, _is_day_first(cells), has_comma or _are_numbers(plain))
    return None if convention == Convention() else convention


def _shows_a_decimal_comma(cells: Collection[str]) -> bool:
    """Whether the cells are numbers, and one has a comma that can't be a thousands comma."""
    shows_it = False
    for cell in cells:
        found = _WITH_A_DECIMAL_COMMA.fullmatch(cell)
        if found and found["decimals"]:
            shows_it |= (
                len(found["decimals"]) != 3 or found["whole"][0] == "0" or len(found["whole"]) > 3
            )
        elif not found and any(map(str.isdigit, cell)):
            return False
    return shows_it


def _are_numbers(cells: Collection[str]) -> bool:
    """Whether all are numbers as a program writes them, or all are prices. "02134" is neither."""
    are_spelt_so = all(map(_SHORTEST_SPELLING.fullmatch, cells)) or all(
        map(_PRICE.fullmatch, cells)
    )
    digits = (sum(map(str.isdigit, cell.removesuffix(".0"))) for cell in cells)
    return bool(cells) and are_spelt_so and max(digits) <= _MOST_DIGITS


def _is_day_first(cells: Collection[str]) -> bool | None:
    """Return the order of a column's dates, if some number over 12 settles it."""
    dates = [found for found in map(_NUMERIC_DATE.fullmatch, cells) if found]
    shows_day_first = any(int(found[1]) > 12 for found in dates)
    shows_month_first = any(int(found[3]) > 12 for found in dates)
    return shows_day_first if shows_day_first != shows_month_first else None
