"""The form in which text is compared, and the words that it consists of."""

import re
import unicodedata
from functools import lru_cache

from muc_score.core.limits import CACHE_SIZE
from muc_score.muc4.templates.vocabularies import FUNCTION_WORDS

_TOKEN = re.compile(r"\w+|[^\w\s]")
WORD = re.compile(r"[^\W_]+")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)


def as_typed(text: str) -> str:
    """Return text without what a word processor does to quotes, dashes and accents."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


@lru_cache(CACHE_SIZE)
def form_of(text: str) -> str:
    """Return text in upper case, with a space between words and marks: ``U . S . AID``."""
    return " ".join(_TOKEN.findall(as_typed(text).upper()))


def words_of(form: str) -> list[str]:
    """Return the runs of letters or digits, with the vowel signs and other marks that belong to
    them.
    """
    if form.isascii():
        return WORD.findall(form)
    return [token for token in tokens_of(form) if token[0].isalnum()]


def tokens_of(form: str) -> list[str]:
    """Return a form's words and marks.

    A form sets combining marks apart, so they are joined again.
    """
    tokens: list[str] = []
    follows_mark = False
    for token in form.replace("_", " _ ").split():
        is_mark = unicodedata.category(token[0]).startswith("M")
        if tokens and (is_mark or (follows_mark and token[0].isalpha())):
            tokens[-1] += token
        else:
            tokens.append(token)
        follows_mark = is_mark
    return tokens


@lru_cache(CACHE_SIZE)
def without_premodifiers(form: str, premodifiers: frozenset[str]) -> str:
    """Drop leading premodifiers, but never the last word."""
    tokens = form.split(" ")
    start = 0
    # A number that runs on, as in 10-YEAR-OLD or 1,000, is not a whole word.
    while tokens[start] in premodifiers and start + 1 < len(tokens):
        if tokens[start + 1] in "-,.":
            break
        start += 1
    return " ".join(tokens[start:])


@lru_cache(CACHE_SIZE)
def content_words(form: str, premodifiers: frozenset[str]) -> frozenset[str]:
    """Return the words that can show two strings to name the same thing."""
    return frozenset(words_of(form)) - premodifiers - FUNCTION_WORDS
