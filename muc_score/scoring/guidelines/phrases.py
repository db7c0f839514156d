"""A string fill, taken apart into the noun phrase that names something and what surrounds it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from muc_score.scoring.guidelines.wordlists import NATIONALITIES, QUANTITIES, TITLES
from muc_score.templates.vocabularies import DETERMINERS, FUNCTION_WORDS
from muc_score.templates.words import CACHE_SIZE, words_of

Words = tuple[str, ...]

LIST_MARK = ","

_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_INITIALS = re.compile(r"\b\w(?: \. \w\b)+(?: \.)?")
_WORD_OR_LIST_MARK = re.compile(r"[^\W_]+|[,;/&|+](?! \d{3}\b)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_INESSENTIAL = QUANTITIES | TITLES | NATIONALITIES | DETERMINERS


class Phrase(NamedTuple):
    """``words`` leave out asides in brackets, and ``essentials`` the inessential modifiers too."""

    words: Words
    essentials: Words
    asides: tuple[Words, ...]
    ends_in_aside: bool
    letters: str
    content: frozenset[str]
    nationalities: frozenset[str]


def _without_accents(form: str) -> str:
    return form if form.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", form))


@lru_cache(CACHE_SIZE)
def letters_of(form: str) -> str:
    """What is left without accents, spaces and punctuation."""
    return "".join(words_of(_without_accents(form)))


@lru_cache(CACHE_SIZE)
def phrase_of(form: str, premodifiers: frozenset[str]) -> Phrase:
    form = _INITIALS.sub(lambda initials: letters_of(initials[0]), _without_accents(form))
    words = _words(_ASIDE.sub("", form)) or _words(form)
    asides = tuple(_words(aside) for aside in _ASIDE.findall(form))
    start = 0
    while start + 1 < len(words) and _is_inessential(words, start, premodifiers):
        start += 1
    essentials = tuple(word for word in words[start:] if word not in DETERMINERS) or words[start:]
    every_word = [*essentials, *(word for aside in asides for word in aside)]
    content = frozenset(every_word) - FUNCTION_WORDS - {LIST_MARK}
    ends_in_aside = bool(asides) and form.endswith((")", "]"))
    nationalities = NATIONALITIES.intersection(words[:start])
    letters = "".join(essentials)
    return Phrase(words, essentials, asides, ends_in_aside, letters, content, nationalities)


def _words(form: str) -> Words:
    tokens = _WORD_OR_LIST_MARK.findall(form.strip(" ,;"))
    return tuple(token if token[0].isalnum() else LIST_MARK for token in tokens)


def _is_inessential(words: Words, position: int, premodifiers: frozenset[str]) -> bool:
    word, following = words[position : position + 2]
    if word in TITLES:
        # In MINISTER OF JUSTICE the title is the thing itself.
        return following not in FUNCTION_WORDS and following != LIST_MARK
    is_adverb = word.endswith("LY") and following.endswith("ED")
    return word in premodifiers or word in _INESSENTIAL or word.isdigit() or is_adverb
