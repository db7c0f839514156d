"""The groups of near misses: values that are probably the same, though no default rule says so."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from muc_score.core import limits
from muc_score.core.errors import InputError, unknown
from muc_score.values.kinds import Auto, Unquoted
from muc_score.values.spelling import plain_lower_case, with_plain_marks

NUMBER_FORMAT, UNITS, PUNCTUATION = "number-format", "units", "punctuation"
WORD_ORDER, PLACEHOLDERS, TYPO, EXTRA_WORDS = "word-order", "placeholders", "typo", "extra-words"

# What the values differ in. A pair is in the first that fits.
GROUPS = {
    NUMBER_FORMAT: "separators or trailing zeros in a number",
    UNITS: "a unit, currency or marker on one side only",
    PUNCTUATION: "punctuation and spaces, outside numbers",
    "accents": "accents",
    "inflection": "plurals, or a leading article",
    WORD_ORDER: "the order of words",
    PLACEHOLDERS: "a placeholder such as N/A for a blank",
    TYPO: "about one letter in eight, which may make another word",
    EXTRA_WORDS: "up to three more words on one side, which may change the meaning",
}
# These can credit a wrong value.
RISKY = (TYPO, EXTRA_WORDS)

# Some groups, in their order.
Groups = tuple[str, ...]

_PLACEHOLDERS = frozenset(
    "n/a|n.a|na|nan|none|null|nil|unknown|unspecified|undefined|unavailable|missing|blank|empty|tbd"
    "|-|--|---|?|not applicable|not available|not specified|not mentioned|not provided|not stated"
    "|not given|not found|not reported|not known|no data|no information".split("|")
)


def checked(names: Iterable[str]) -> Groups:
    """Return the groups that a user has named, in their standard order."""
    given = {str(name).strip().lower().replace("_", "-") for name in names}
    for name in sorted(given - GROUPS.keys()):
        raise InputError(unknown("group of near misses", name, GROUPS))
    return tuple(name for name in GROUPS if name in given)


@lru_cache(limits.CACHE_SIZE, typed=True)
def default_form(value: str) -> str:
    """Return the form of a fill's value under the default kind."""
    is_number = type(value) is Unquoted and not value.isalpha()
    return Auto().form(Decimal(value) if is_number else value)


def is_placeholder(value: str) -> bool:
    return (
        len(value) < 30
        and with_plain_marks(plain_lower_case(value)).strip("<>[](). ") in _PLACEHOLDERS
    )
