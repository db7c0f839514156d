"""What two spellings of one value share: a text's form, its number, and its negations."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from muc_score.core.limits import CACHE_SIZE

CURRENCY = "$\u00a2-\u00a5\u0e3f\u20a0-\u20c0"
# Thai, Japanese and Chinese are written without spaces between their words.
UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"

# Cents, mills and pfennigs are fractions of a currency, so 50 of them are not the number 50.
_WHOLE_CURRENCY = rf"(?![\u00a2\u20a5\u20b0])[{CURRENCY}]"

_CURLY_QUOTES = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e", "'''\"\"\"")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
_ADDRESS = re.compile(r"[@/\\]|\w\.[a-z]")
_WIDE_DECIMAL_POINT = re.compile(r"(?<=\d)\uff0e(?=\d)")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_MARK = (
    r"[!-/:-@\[-`{-~\u00a1-\u00a9\u00ab-\u00b1\u00b7\u00bb\u00d7\u2010-\u205e\u20a0-\u20c0"
    r"\u3001-\u3011\uff01-\uff0f]"
)
# A space matters between two letters, between two digits, and beside a mark inside a number.
_IDLE_SPACE = re.compile(
    r" (?!(?<=\d[.,] )\d|(?<=\d )[.,]\d)"
    rf"(?:(?<={_MARK} )|(?={_MARK})|(?<=\d )(?=\D)|(?<=\D )(?=\d))"
)
# In India, all groups but the last have two digits.
_WITH_THOUSANDS = re.compile(
    r"(?<![\d,])(?<!\d\.)[1-9](?:\d{0,2}(?:,\d{3})++|\d?(?:,\d\d)+,\d{3})(?!,?\d)"
)
_NUMBER = re.compile(
    rf"""(?P<sign>[-+]?) (?P<before>(?:{_WHOLE_CURRENCY})?) (?P<inner_sign>[-+]?)
    (?: (?P<whole> [1-9]\d{{0,2}} (?P<gap>[.' ]) \d{{3}} (?:(?P=gap)\d{{3}}){{0,30}} )
        (?: (?!(?P=gap))[.,] (?P<decimals>\d+) )?
      | (?P<plain> (?:0|[1-9]\d{{0,3000}})? (?:[.,]\d+)? ) (?P<exponent>e[-+]?\d\d?)? )
    (?P<after>(?:{_WHOLE_CURRENCY}|%)?)""",
    re.VERBOSE,
)
# Without a currency, a number in brackets may be a footnote or a year.
_ACCOUNTANTS_NEGATIVE = re.compile(rf"\((?:[{CURRENCY}][\d.]+|[\d.]+[{CURRENCY}])\)")
_WORD = re.compile(r"[^\W\d_]+(?:'t)?")
_DETACHED_PREFIX = re.compile(r"\b(non|anti)[- ](?=[a-z])")
_NEGATIONS = frozenset("no not non never none nor neither without cannot anti".split())
_NEGATING_PREFIXES = tuple("un in im il ir non dis a an ab anti de mis".split())
# What a float can be trusted to.
_DIGITS = 15


class Amount(NamedTuple):
    """A number, and the sign of a currency or of per cent that came with it."""

    value: Decimal
    mark: str = ""


def plain_lower_case(text: str) -> str:
    """Return text without case, runs of white space, curly quotes or decomposed accents."""
    if text.isascii():
        return " ".join(text.lower().split())
    lower = unicodedata.normalize("NFD", text).casefold().translate(_CURLY_QUOTES)
    return " ".join(unicodedata.normalize("NFC", lower).split())


def with_plain_marks(text: str) -> str:
    """Return lower-case text with one kind of dash and of digit, and a space for an underscore.

    In an e-mail address, a URL, a path or a file name, an underscore stays what it is.
    """
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_DASHES))
        text = _WIDE_DECIMAL_POINT.sub(".", text)
    if "_" not in text:
        return text
    words = (word if _ADDRESS.search(word) else word.replace("_", " ") for word in text.split())
    return " ".join(" ".join(words).split()) or text


def without_spare_marks(text: str) -> str:
    """Return text without idle spaces, thousands commas, or a final stop."""
    text = text.rstrip(".,; ") or text
    if "," in text:
        text = _WITH_THOUSANDS.sub(_without_commas, text)
    return _IDLE_SPACE.sub("", text) if " " in text else text


def _without_commas(number: re.Match[str]) -> str:
    return number[0].replace(",", "")


@lru_cache(CACHE_SIZE)
def amount_in(text: str) -> Amount | None:
    """Return the number that a text without spare marks is, or None.

    A lone mark before three digits is read as in English.
    """
    if _ACCOUNTANTS_NEGATIVE.fullmatch(text):
        text = f"-{text[1:-1]}"
    found = _NUMBER.fullmatch(text)
    if not found or (found["sign"] and found["inner_sign"]):
        return None
    if found["plain"]:
        digits = found["plain"].replace(",", ".") + (found["exponent"] or "")
    elif not found["whole"]:
        return None
    elif found["whole"].count(".") == 1 and not found["decimals"]:
        digits = found["whole"]
    else:
        digits = f"{found['whole'].replace(found['gap'], '')}.{found['decimals'] or 0}"
    value = Decimal(found["sign"] + found["inner_sign"] + digits)
    return Amount(value, found["before"] + found["after"])


def spelt_number(value: Decimal) -> str:
    """Return one spelling for each number. A whole one keeps all its digits."""
    if value == value.to_integral_value() and value.adjusted() < 4000:
        return str(int(value))
    return f"{float(value):.{_DIGITS}g}" if abs(value.adjusted()) < 300 else str(value.normalize())


def differ_by_negation(form: str, other: str) -> bool:
    """Whether only one of two lower-case texts has a negation, as a word or as a prefix."""
    form, other = (_DETACHED_PREFIX.sub(r"\1", text) for text in (form, other))
    if has_negation(form) != has_negation(other):
        return True
    first, second = (set(_WORD.findall(text)) for text in (form, other))
    return any(
        prefix + word in theirs
        for only_here, theirs in ((first - second, second), (second - first, first))
        for word in only_here
        for prefix in _NEGATING_PREFIXES
    )


def has_negation(text: str) -> bool:
    return any(word in _NEGATIONS or word.endswith("n't") for word in _WORD.findall(text))
