"""A string fill, taken apart into the noun phrase that names something and what surrounds it."""

import re
from functools import lru_cache
from typing import NamedTuple

from muc_score.core.limits import CACHE_SIZE
from muc_score.muc4.scoring.guidelines.spelling import letters_of, without_accents
from muc_score.muc4.scoring.guidelines.wordlists import (
    ADJECTIVE_ENDINGS,
    ADJECTIVES,
    IRREGULAR_PLURALS,
    NATIONALITIES,
    NEGATIONS,
    QUANTITIES,
    TITLES,
)
from muc_score.muc4.templates.dates import MONTH_NAME
from muc_score.muc4.templates.spellings import NUMBER_WORDS
from muc_score.muc4.templates.vocabularies import DETERMINERS, FUNCTION_WORDS
from muc_score.muc4.templates.words import tokens_of

Words = tuple[str, ...]

LIST_MARK = ","

_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_INITIALS = re.compile(r"\b[^\W\d](?: \. [^\W\d]\b)+(?: \.)?")
_THOUSANDS_MARK = re.compile(r"(?<=\d) , (?=\d{3}\b)")
_NUMBER = re.compile(r"\d+(?: \. \d+)?")
_LIST_MARKS = frozenset(",;/&|+")
# Most phrases have no modifiers, and an empty set of their own would take 216 bytes each time.
_NONE: frozenset[str] = frozenset()
_INESSENTIAL = QUANTITIES | NATIONALITIES | DETERMINERS


class Phrase(NamedTuple):
    """``words`` leave out asides in brackets, and ``essentials`` the inessential modifiers too.

    The last four fields are modifiers that may be added or left out, but not exchanged.
    """

    words: Words
    essentials: Words
    asides: tuple[Words, ...]
    ends_in_aside: bool
    letters: str
    content: frozenset[str]
    negations: frozenset[str]
    nationalities: frozenset[str]
    titles: frozenset[str]
    numbers: frozenset[str]


@lru_cache(CACHE_SIZE)
def phrase_of(form: str, premodifiers: frozenset[str], is_person: bool) -> Phrase:
    """Return a string fill, taken apart.

    Only before a person's name is a title inessential.
    """
    form = without_accents(form)
    asides: tuple[Words, ...] = ()
    if form.replace(" ", "").isalnum():
        words = tuple(form.split())
    else:
        form = _INITIALS.sub(lambda initials: letters_of(initials[0]), form)
        form = _THOUSANDS_MARK.sub("", form)
        words = _words(_ASIDE.sub("", form)) or _words(form)
        asides = tuple(_words(aside) for aside in _ASIDE.findall(form))
    start = 0
    while start + 1 < len(words) and _is_inessential(words[start:], premodifiers, is_person):
        start += 1
    essentials = tuple(word for word in words[start:] if word not in DETERMINERS) or words[start:]
    every_word = [*essentials, *(word for aside in asides for word in aside)]
    spelt_numbers = [NUMBER_WORDS[word] for word in words if word in NUMBER_WORDS]
    return Phrase(
        words,
        essentials,
        asides,
        ends_in_aside=bool(asides) and form.endswith((")", "]")),
        letters="".join(essentials),
        content=frozenset(every_word) - FUNCTION_WORDS - {LIST_MARK},
        negations=NEGATIONS.intersection([*words, *every_word]) or _NONE,
        nationalities=NATIONALITIES.intersection(words[:start]) or _NONE,
        titles=frozenset(TITLES[word] for word in words[:start] if word in TITLES) or _NONE,
        numbers=frozenset(_NUMBER.findall(form) + spelt_numbers) or _NONE,
    )


def is_plural(word: str) -> bool:
    if word in IRREGULAR_PLURALS or word.endswith("MEN"):
        return True
    return len(word) > 3 and word.endswith("S") and not word.endswith(("SS", "US", "IS"))


def is_adjective(word: str) -> bool:
    if word in ADJECTIVES or word in NATIONALITIES:
        return True
    return len(word) > 4 and word.endswith(ADJECTIVE_ENDINGS)


def _words(form: str) -> Words:
    return tuple(
        LIST_MARK if token in _LIST_MARKS else token
        for token in tokens_of(form.strip(" ,;"))
        if token in _LIST_MARKS or token[0].isalnum()
    )


def _is_inessential(words: Words, premodifiers: frozenset[str], is_person: bool) -> bool:
    """Whether the first of some words is a modifier that may be left out."""
    word, following = words[:2]
    if word in TITLES:
        # In MINISTER OF JUSTICE the title is the thing itself.
        return is_person and following not in FUNCTION_WORDS and following != LIST_MARK
    if word.isdigit() or word in NUMBER_WORDS:
        # In 19 APRIL MOVEMENT the number is a day, not a quantity.
        return not MONTH_NAME.match(" ".join(words[1:3]))
    is_adverb = word.endswith("LY") and following.endswith("ED")
    return word in premodifiers or word in _INESSENTIAL or is_adverb
