"""The guidelines for string fills.

Each rule looks at one place in the response: its start, its end, or the whole of it. A right
answer buried in a list or a sentence, or run together with another, earns nothing.
"""

from collections import Counter
from functools import lru_cache
from itertools import pairwise

from muc_score.core.limits import CACHE_SIZE
from muc_score.core.verdicts import Grade, Verdict
from muc_score.muc4.scoring.guidelines.phrases import (
    LIST_MARK,
    Phrase,
    Words,
    is_adjective,
    is_plural,
    phrase_of,
)
from muc_score.muc4.scoring.guidelines.spelling import accents_clash
from muc_score.muc4.scoring.guidelines.values import SPELLING
from muc_score.muc4.scoring.guidelines.wordlists import RANKS, TIMES
from muc_score.muc4.templates.slots import INDIVIDUAL, NAME, ORGANIZATION
from muc_score.muc4.templates.vocabularies import (
    AUXILIARIES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    RELATIVES,
)
from muc_score.muc4.templates.words import without_premodifiers

_INESSENTIAL_MODIFIERS = Verdict(Grade.CORRECT, "inessential-modifiers")
_NAME_AND_ACRONYM = Verdict(Grade.CORRECT, "name-and-acronym")
_ADDED_MODIFIER = Verdict(Grade.CORRECT, "added-modifier")
_ACRONYM = Verdict(Grade.PARTIAL, "acronym")
_PART_OF_NAME = Verdict(Grade.PARTIAL, "part-of-name")
_EXTRA_WORDS = Verdict(Grade.PARTIAL, "extra-words")
_VAGUER = Verdict(Grade.PARTIAL, "vaguer-phrase")

_JOINERS = CONJUNCTIONS | AUXILIARIES | {LIST_MARK}
_NOT_MODIFIERS = _JOINERS | RELATIVES | (PREPOSITIONS - {"OF"})
_LONGEST_MODIFYING_PHRASE = 3
_LONGEST_CLAUSE = 12
_LONGEST_ASIDE = 6


def compare_strings(
    slot: str, key_form: str, response_form: str, premodifiers: frozenset[str]
) -> Verdict | None:
    """Return the verdict of the first guideline that credits two strings, or None."""
    is_person = slot in (NAME, INDIVIDUAL)
    key = phrase_of(key_form, premodifiers, is_person)
    response = phrase_of(response_form, premodifiers, is_person)
    if not key.letters or not response.letters:
        return None
    if key.letters != response.letters and key.content.isdisjoint(response.content):
        is_acronym = _abbreviates(key, response) or _abbreviates(response, key)
        return _ACRONYM if is_acronym else None
    if _contradict(key, response) or accents_clash(key_form, response_form):
        return None
    if key.essentials in _name_and_acronym(response):
        return _NAME_AND_ACRONYM
    if response.essentials in _name_and_acronym(key):
        return _NAME_AND_ACRONYM
    verdict = _without_asides(slot, key, response)
    asides = [aside for aside in response.asides if aside not in key.asides]
    if not verdict or all(_is_acronym(aside, response.essentials) for aside in asides):
        return verdict
    is_short = len(asides) == 1 and len(asides[0]) <= _LONGEST_ASIDE and LIST_MARK not in asides[0]
    return _EXTRA_WORDS if is_short else None


@lru_cache(CACHE_SIZE)
def match_keys_of(slot: str, form: str, premodifiers: frozenset[str]) -> frozenset[str]:
    """Return the match keys of a string.

    Two strings can earn credit, literally or by these rules, only if they share one of these.
    """
    phrase = phrase_of(form, premodifiers, slot in (NAME, INDIVIDUAL))
    match_keys = {without_premodifiers(form, premodifiers), phrase.letters, *phrase.content}
    if len(phrase.essentials) == 1:
        match_keys.add(f"initials {''.join(sorted(phrase.letters))}")
    initials = sorted(word[0] for word in phrase.essentials if word not in FUNCTION_WORDS)
    if len(initials) > 2:
        # An acronym may leave one word out.
        match_keys |= {
            f"initials {''.join(initials[:at] + initials[at + 1 :])}"
            for at in range(len(initials) + 1)
        }
    return frozenset(match_keys)


def _contradict(key: Phrase, response: Phrase) -> bool:
    """Whether two phrases have different negations, nationalities, titles or numbers.

    One of the last three may be added or left out, but another one means someone else.
    """
    if key.negations != response.negations and "".join(key.words) != "".join(response.words):
        return True
    if key.nationalities and response.nationalities - key.nationalities:
        return True
    return any(
        wanted - given and given - wanted
        for wanted, given in ((key.titles, response.titles), (key.numbers, response.numbers))
    )


def _without_asides(slot: str, key: Phrase, response: Phrase) -> Verdict | None:
    """Return the verdict on two phrases, apart from what they have in brackets."""
    if key.letters == response.letters:
        same = "".join(key.words) == "".join(response.words)
        return SPELLING if same and key.asides == response.asides else _INESSENTIAL_MODIFIERS
    if slot == NAME:
        return _names(key.essentials, response.essentials)
    if _runs_together(key.essentials, response.essentials):
        return None
    around = _around(key.essentials, response.essentials)
    if around is None:
        return _vaguer(key, response)
    return _longer_name(key, *around) if slot == ORGANIZATION else _longer(*around)


def _runs_together(key: Words, response: Words) -> bool:
    """Whether the response joins two noun phrases.

    A plural ends a noun phrase, so a noun or adjective straight after it starts another.
    """
    in_key = set(pairwise(key))
    return any(
        is_plural(pair[0]) and pair not in in_key and not _trails(response[position:])
        for position, pair in enumerate(pairwise(response), start=1)
    )


def _trails(words: Words) -> bool:
    """Whether the words can follow a noun phrase without naming a second thing."""
    first = words[0]
    if first in FUNCTION_WORDS or first in TIMES or first == LIST_MARK:
        return True
    return _opens_clause(words) or (len(words) == 1 and first.endswith("ED"))


def _name_and_acronym(phrase: Phrase) -> tuple[Words, ...]:
    """Return both parts of ``NAME (ACRONYM)`` or ``ACRONYM (NAME)``, if the phrase is that."""
    if not phrase.ends_in_aside or len(phrase.asides) > 1:
        return ()
    parts = phrase.essentials, phrase.asides[0]
    return parts if _is_acronym(*parts) or _is_acronym(*reversed(parts)) else ()


def _is_acronym(short: Words, long: Words) -> bool:
    """Whether a word could be the acronym of the words beside it.

    A loose test, for words that stand side by side: the acronym may be in another language.
    """
    initials = [word[0] for word in long if word not in FUNCTION_WORDS]
    if len(short) != 1 or not 2 <= len(initials) <= _LONGEST_ASIDE or LIST_MARK in long:
        return False
    shared = (Counter(initials) & Counter(short[0])).total()
    return shared >= 2 and 3 * shared >= len(short[0]) and 2 * shared >= len(initials)


def _abbreviates(short: Phrase, long: Phrase) -> bool:
    """Whether one phrase is the initials of the other.

    The initials may come in any order, as they do when a name is translated.
    """
    if len(short.essentials) > 1 or not 3 <= len(short.letters) <= len(long.essentials):
        return False
    initials = Counter(word[0] for word in long.essentials if word not in FUNCTION_WORDS)
    return Counter(short.letters) <= initials and initials.total() <= len(short.letters) + 1


def _names(key: Words, response: Words) -> Verdict | None:
    extra = [word for word in response if word not in key]
    if not extra:
        return _PART_OF_NAME
    is_whole = set(key) <= set(response)
    content = [word for word in extra if word not in PREPOSITIONS and word != "S"]
    return _EXTRA_WORDS if is_whole and len(content) <= 1 and _JOINERS.isdisjoint(extra) else None


def _around(key: Words, response: Words) -> tuple[Words, Words] | None:
    """Return the words before and after the whole of the key's phrase, if the response has it."""
    for start in range(len(response) - len(key) + 1):
        if response[start : start + len(key)] == key:
            return response[:start], response[start + len(key) :]
    return None


def _longer(before: Words, after: Words) -> Verdict | None:
    """Return the verdict on the key's phrase with some words ``before`` and ``after`` it."""
    if len(before) > 2 or not _NOT_MODIFIERS.isdisjoint(before) or (len(before) > 1 and after):
        return None
    verdict = _after_noun(after) if after else _ADDED_MODIFIER
    if not verdict or not before:
        return verdict
    nouns = [word for word in before if not is_adjective(word) and word != "OF"]
    if len(before) == 1 and not nouns and before[0] not in RANKS:
        return verdict
    # A noun may be a modifier or a second answer, so it is never worth more than half.
    return _EXTRA_WORDS if len(nouns) <= 1 else None


def _longer_name(key: Phrase, before: Words, after: Words) -> Verdict | None:
    """Return the verdict on an organization's name with more words around it.

    An organization has a proper name, and a longer name may well be another's.
    """
    makes_another_name = after[:1] == ("OF",) and len(key.content) == 1
    if makes_another_name or not all(map(is_adjective, before)):
        return None
    return _EXTRA_WORDS if _longer(before, after) else None


def _after_noun(words: Words) -> Verdict | None:
    if words[0] == LIST_MARK and words[1:2] and words[1] in RELATIVES:
        words = words[1:]
    content = [word for word in words if word not in FUNCTION_WORDS]
    if words[0] in PREPOSITIONS and 0 < len(content) <= _LONGEST_MODIFYING_PHRASE:
        return _ADDED_MODIFIER if _JOINERS.isdisjoint(words) else None
    if words[0] in PREPOSITIONS | RELATIVES or _opens_clause(words):
        return _EXTRA_WORDS if len(content) <= _LONGEST_CLAUSE and LIST_MARK not in words else None
    return _EXTRA_WORDS if len(words) == 1 and _trails(words) else None


def _vaguer(key: Phrase, response: Phrase) -> Verdict | None:
    """Return half credit for the same head noun with mostly words of the key, or None."""
    if _head(key.essentials) != _head(response.essentials):
        return None
    if not _JOINERS.isdisjoint(set(response.essentials) - set(key.essentials)):
        return None
    shared = len(key.content & response.content)
    is_close = (shared > 1 or len(key.content) <= 2) and 2 * shared > len(response.content)
    return _VAGUER if is_close else None


def _head(words: Words) -> str:
    """Return the last word before any preposition or clause."""
    for position, word in enumerate(words[1:]):
        if word in PREPOSITIONS or word in RELATIVES or _opens_clause(words[position + 1 :]):
            return words[position]
    return words[-1]


def _opens_clause(words: Words) -> bool:
    """Whether the words start as in CARRYING BAGS or PARKED BY THE GATE."""
    if len(words) < 2:
        return False
    is_past = words[0].endswith(("ED", "DEN", "KEN")) and words[1] in PREPOSITIONS
    return is_past or words[0].endswith("ING")
