"""A sentence as noun groups, verbs and the words that link them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from muc_score.relevancy.words import Tag, Word, word_of

_SENTENCE_END = re.compile(r"""(?<=[.?!])(?<!\b[A-Za-z]\.)["')\]]*\s+|\n\s*\n""")
_ABBREVIATION = re.compile(r"\b(?:mrs?|ms|dr|gen|col|lt|capt|maj|sgt|msgr|st|jr|no)\.$", re.I)
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|'s\b")
_TOKEN = re.compile(r"[^\W_]+(?:[-.,](?<=\d.)\d+|-[^\W_]+|\.[a-z]\b)*|[,;:]|--")

NOUN_GROUP, ACTIVE, PASSIVE, PREPOSITION, RELATIVE, CONJUNCTION, BREAK = range(7)

_LINKS = {
    Tag.PREPOSITION: PREPOSITION,
    Tag.RELATIVE: RELATIVE,
    Tag.CONJUNCTION: CONJUNCTION,
    Tag.BREAK: BREAK,
}
_NOUNS = frozenset({Tag.NOUN, Tag.BASE})
_PARTICIPLES = frozenset({Tag.PAST, Tag.GERUND})
_AUXILIARIES = frozenset({Tag.BE, Tag.HAVE, Tag.MODAL})
_PAST, _BASE, _ADVERB, _DETERMINER = Tag.PAST, Tag.BASE, Tag.ADVERB, Tag.DETERMINER
_END = Word("", "", Tag.BREAK, True)


class Chunk(NamedTuple):
    """A noun group, whose last word is its head, or any other single word."""

    kind: int
    words: list[Word]


def sentences(text: str) -> Iterator[str]:
    pending = ""
    for piece in _SENTENCE_END.split(text):
        pending = f"{pending} {piece}"
        if not _ABBREVIATION.search(piece[-6:]):
            yield " ".join(pending.split())
            pending = ""
    if pending:
        yield " ".join(pending.split())


def words_in(sentence: str) -> list[Word]:
    """Return a sentence's words, without adverbs and what stands in brackets."""
    tokens = _TOKEN.findall(_ASIDE.sub(" ", sentence.lower()))
    return [word for word in map(word_of, tokens) if word.tag is not _ADVERB]


def chunks(words: list[Word]) -> list[Chunk]:
    """Return a sentence's words as noun groups, verbs and links."""
    found: list[Chunk] = []
    group: list[Word] | None = None
    previous = _END
    for word, following in zip(words, [*words[1:], _END], strict=False):
        tag = word.tag
        if _is_verb(previous, word, following):
            is_passive = tag is _PAST and (previous.tag is Tag.BE or following.text == "by")
            if previous.text == "to":
                found.pop()
            found.append(Chunk(PASSIVE if is_passive else ACTIVE, [word]))
            group = None
        elif tag in _LINKS:
            found.append(Chunk(_LINKS[tag], [word]))
            group = None
        elif tag in _AUXILIARIES:
            group = None
        elif group is None or (tag is _DETERMINER and previous.tag is not _DETERMINER):
            group = [word]
            found.append(Chunk(NOUN_GROUP, group))
        else:
            group.append(word)
        previous = word
    return found


def _is_verb(previous: Word, word: Word, following: Word) -> bool:
    """Whether a word is a verb here, to judge by the words before and after it."""
    if word.tag is _BASE:
        return previous.tag is Tag.MODAL or previous.text in ("to", "we", "they", "i", "who")
    if word.tag not in _PARTICIPLES:
        return False
    if previous.tag in _AUXILIARIES:
        return True
    if previous.tag is _DETERMINER:
        return False
    # As in "by armed men", a past participle that opens a noun group is an adjective.
    opens_group = previous.tag in (Tag.PREPOSITION, Tag.BREAK, _PAST) and following.tag in _NOUNS
    return not (word.tag is _PAST and opens_group)
