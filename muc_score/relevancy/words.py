"""What can be told about a word alone: its lemma and its likely class."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

import simplemma

from muc_score.core.limits import CACHE_SIZE
from muc_score.muc4.templates import vocabularies


class Tag(IntEnum):
    """The class of a word, as far as the analyser needs one."""

    NOUN = auto()
    BASE = auto()  # A noun, or after "to" or a modal a verb.
    PAST = auto()
    GERUND = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    PREPOSITION = auto()
    BE = auto()
    HAVE = auto()
    MODAL = auto()
    ADVERB = auto()
    RELATIVE = auto()
    CONJUNCTION = auto()
    BREAK = auto()


# The closed classes and irregular verbs of English. The lists are model-labelled.
_CLOSED_CLASSES = {
    Tag.PREPOSITION: " ".join(vocabularies.PREPOSITIONS) + " since until upon despite including",
    Tag.DETERMINER: " ".join(vocabularies.DETERMINERS) + " this these those some any no each every"
    " several another all both one two three four five six seven eight nine ten",
    Tag.PRONOUN: "i you he she it we they me him us them",
    Tag.BE: "am is are was were be been being",
    Tag.HAVE: "has have had having",
    Tag.MODAL: "will would shall should can cannot could may might must do does did",
    Tag.ADVERB: "not never also just already still now then later again very so there here even"
    " up out off however",
    Tag.RELATIVE: "who whom whose which",
    Tag.CONJUNCTION: "and or ,",
    Tag.BREAK: "that but nor as because although though if when while where whether what how"
    " why than ; : --",
    Tag.PAST: """beaten became began begun blew blown broke broken brought built burnt came caught
    chose done drove fell fled fought found gave given gone got held hid hit hurt kept knew known
    led left lost made meant met paid put ran said sat saw seen sent set shot shown slain sought
    spoke spoken stole stolen stood struck taken thought threw thrown told took went won wrote
    written""",
}
_TAGS = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.lower().split()}


class Word(NamedTuple):
    """A word with its lemma and class. It ``is_known`` if the lemmatiser has it."""

    text: str
    lemma: str
    tag: Tag
    is_known: bool


@lru_cache(CACHE_SIZE)
def word_of(text: str) -> Word:
    """Return what can be told about a word, which must be in lower case."""
    if not text[0].isalpha():
        return Word(text, _number_lemma(text), _TAGS.get(text, Tag.DETERMINER), True)
    lemma = text if _TAGS.get(text, Tag.PAST) is not Tag.PAST else _lemma(text)
    # The lemmatiser gives names back with a capital.
    is_known = lemma.islower() and simplemma.is_known(text, "en")
    lemma = lemma.lower()
    return Word(text, lemma, _TAGS.get(text) or _open_class(text, lemma), is_known)


def _number_lemma(text: str) -> str:
    if re.fullmatch(r"(19|20)\d\d", text):
        return "year"
    return "thousand" if re.fullmatch(r"\d+(,\d{3})+", text) else text


def _lemma(text: str) -> str:
    lemma = simplemma.lemmatize(text, "en")
    if lemma == text and text.endswith(("ed", "ing")):
        # A participle that is also an adjective or noun is listed as its own lemma.
        stem = text.removesuffix("ed").removesuffix("ing")
        for base in (stem + "e", stem, stem[:-1]):
            if len(base) > 2 and text in _participles(base) and _is_verb(base):
                return base
    return lemma


def _participles(base: str) -> list[str]:
    stems = (base.removesuffix("e"), base + base[-1])
    return [stem + ending for stem in stems for ending in ("ed", "ing")]


def _is_verb(base: str) -> bool:
    forms = (form for form in _participles(base) if simplemma.is_known(form, "en"))
    return any(simplemma.lemmatize(form, "en") == base for form in forms)


def _open_class(text: str, lemma: str) -> Tag:
    if text.endswith("ed") and lemma != text:
        return Tag.PAST
    if text.endswith("ing") and lemma != text:
        return Tag.GERUND
    if text.endswith(("edly", "ally", "ntly", "usly", "tely", "ively", "rily", "fully", "heavily")):
        return Tag.ADVERB
    return Tag.BASE if lemma == text and _is_verb(text) else Tag.NOUN
