"""What two spellings of the same word may differ in."""

import re
import unicodedata
from functools import lru_cache

from muc_score.core.limits import CACHE_SIZE
from muc_score.muc4.templates.words import words_of

# Only Latin and Greek are commonly typed without their marks. Elsewhere a mark makes another word.
_LATIN_OR_GREEK = re.compile("([A-Z\u00c0-\u024f\u0391-\u03a9])([\u0300-\u036f]*)")


def without_accents(form: str) -> str:
    if form.isascii():
        return form
    bare = _LATIN_OR_GREEK.sub(r"\1", unicodedata.normalize("NFD", form))
    return unicodedata.normalize("NFC", bare)


@lru_cache(CACHE_SIZE)
def letters_of(form: str) -> str:
    """Return what is left without accents, spaces and punctuation."""
    return "".join(words_of(without_accents(form)))


def accents_clash(key: str, response: str) -> bool:
    """Whether a letter of the same word has one accent here and another there."""
    if key.isascii() or response.isascii():
        return False
    in_key = {without_accents(word): word for word in words_of(key)}
    for word in words_of(response):
        twin = in_key.get(without_accents(word), word)
        for ours, theirs in zip(_accents(word), _accents(twin), strict=True):
            if not (ours <= theirs or theirs <= ours):
                return True
    return False


def _accents(word: str) -> list[set[str]]:
    letters = _LATIN_OR_GREEK.findall(unicodedata.normalize("NFD", word))
    return [set(marks) for _, marks in letters]
