"""Which group of near misses takes a pair of values."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from muc_score.core import limits
from muc_score.core.forms import DAY, NUMBER, TIME
from muc_score.values import loosening
from muc_score.values.groups import (
    EXTRA_WORDS,
    NUMBER_FORMAT,
    PLACEHOLDERS,
    PUNCTUATION,
    RISKY,
    TYPO,
    UNITS,
    WORD_ORDER,
    Groups,
    default_form,
    is_placeholder,
)
from muc_score.values.kinds import Auto
from muc_score.values.spelling import (
    differ_by_negation,
    has_negation,
    plain_lower_case,
    with_plain_marks,
    without_spare_marks,
)

Token = TypeVar("Token", bound=Hashable)
# The positions of some of the key's values, and of some of the response's.
Candidates = tuple[Sequence[int], Sequence[int]]

_LOOSENINGS: dict[str, Callable[[str], set[str]]] = {
    NUMBER_FORMAT: loosening.with_plain_numbers,
    PUNCTUATION: loosening.without_punctuation,
    "accents": loosening.without_accents,
    "inflection": loosening.without_inflection,
}
_BETWEEN_WORDS = re.compile(r"[.,;]? |[,;](?!\d)")
_NOT_1_TO_9 = bytes(code for code in range(128) if chr(code) not in "123456789")
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")
_FOR_FIGURES = (NUMBER_FORMAT, UNITS)
_ORDERING = frozenset("to from than per before after over under into by vs < > \u2192".split())
_NUMBER_WORD = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|first|second|third"
    r"|(?:thir|four?|for|fif|six|seven|eigh?t?|nine?|twen|ten)(?:teen(?:th)?|ty|th)|[ivx]{2,5}"
)
_QUALIFIERS = frozenset("or minus plus negative except less more least most under over".split())
_EMPTY_WORDS = frozenset("the a an of and in on to for".split())
_MOST_EXTRA_WORDS = 3
_LONGEST = 1000


class _Value(NamedTuple):
    """A value as the groups see it. ``text`` is empty for a date or a very long text."""

    text: str
    is_number: bool = False
    digits: bytes = b""


def digits_of(text: str) -> bytes:
    """Return a text's digits from 1 to 9. No group changes them, which makes them a quick test."""
    plain = text if text.isascii() else with_plain_marks(text)
    return plain.encode("ascii", "ignore").translate(None, _NOT_1_TO_9)


def is_the_same(key: str, response: str) -> bool:
    """Whether two values are equal by the default rules."""
    wanted, given = default_form(key), default_form(response)
    return wanted == given or bool(Auto().compare(wanted, given).grade)


@lru_cache(limits.CACHE_SIZE, typed=True)
def first_group(key: str, response: str, accepted: Groups) -> str | None:
    """Return the first of some groups that takes a pair, alone or with those before it."""
    wanted, given = _value(key), _value(response)
    if not wanted.text or not given.text or (wanted.is_number and given.is_number):
        return None
    if wanted.digits != given.digits or not accepted:
        return None
    shared = _all_match_keys(wanted, accepted, True) & _all_match_keys(given, accepted, False)
    group = min((group for group, _ in shared), key=accepted.index, default=None)
    if group is None and accepted[-1] in RISKY:
        group = _first_risky_group(wanted, given, accepted)
    return None if group is None or differ_by_negation(wanted.text, given.text) else group


def _first_risky_group(key: _Value, response: _Value, accepted: Groups) -> str | None:
    """Return ``typo`` or ``extra-words`` if one takes a pair. These have no match keys."""
    for group, before in _attempts(accepted):
        test = {TYPO: _is_typo, EXTRA_WORDS: _has_extra_words}.get(group)
        if test and test(_words(key, before), _words(response, before)):
            return group
    return None


@lru_cache(limits.CACHE_SIZE, typed=True)
def needed_for(key: str, response: str, allowed: Groups) -> Groups:
    """Return the fewest groups that take a pair. The last is the one that it is a near miss of."""
    if is_placeholder(key) and is_placeholder(response):
        return (PLACEHOLDERS,)
    group = None if is_the_same(key, response) else first_group(key, response, allowed)
    needed = allowed[: allowed.index(group) + 1] if group else ()
    for spare in reversed(needed[:-1]):
        fewer = tuple(group for group in needed if group != spare)
        needed = fewer if first_group(key, response, fewer) else needed
    return needed


def candidates(
    keys: Sequence[str], responses: Sequence[str], accepted: Groups
) -> Iterator[Candidates]:
    """Yield every pair that some groups take, and few others, found without trying all."""
    rows, columns = (
        _positions([[default_form(form)] for form in side]) for side in (keys, responses)
    )
    same = [([form], [form]) for form in rows.keys() & columns.keys()]
    for key_forms, response_forms in (*same, *Auto().near([*rows], [*columns])):
        yield (
            [at for key_form in key_forms for at in rows[key_form]],
            [at for response_form in response_forms for at in columns[response_form]],
        )
    in_key, given = (_positions([[digits_of(form)] for form in side]) for side in (keys, responses))
    for digits in in_key.keys() & given.keys():
        here, there = in_key[digits], given[digits]
        if len(here) == 1 == len(there) and keys[here[0]] == responses[there[0]]:
            continue
        sides = [_value(keys[at]) for at in here], [_value(responses[at]) for at in there]
        for some, partners in _among(*sides, accepted):
            yield [here[at] for at in some], [there[at] for at in partners]


def _among(keys: list[_Value], responses: list[_Value], accepted: Groups) -> Iterator[Candidates]:
    rows = _positions([_all_match_keys(key, accepted, True) for key in keys])
    columns = _positions([_all_match_keys(response, accepted, False) for response in responses])
    yield from ((rows[match_key], columns[match_key]) for match_key in rows.keys() & columns.keys())
    for group, before in _attempts(accepted):
        if group in RISKY:
            wanted, given = ([_words(form, before) for form in side] for side in (keys, responses))
            yield from (_near_spellings if group == TYPO else _near_wordings)(wanted, given)


def _positions(tokens: Sequence[Iterable[Token]]) -> dict[Token, list[int]]:
    positions: dict[Token, list[int]] = {}
    for position, form_tokens in enumerate(tokens):
        for token in form_tokens:
            positions.setdefault(token, []).append(position)
    return positions


@lru_cache(limits.CACHE_SIZE, typed=True)
def _value(value: str) -> _Value:
    initial = default_form(value)[:1]
    if initial in (DAY, TIME) or len(value) > _LONGEST:
        return _Value("")
    return _Value(with_plain_marks(plain_lower_case(value)), initial == NUMBER, digits_of(value))


@lru_cache(1024)
def _attempts(accepted: Groups) -> list[tuple[str, Groups]]:
    """Return each group to try, with the loosenings to apply before it.

    A group is tried alone too, so that accepting another never takes credit away.
    """
    attempts = []
    for position, group in enumerate(accepted):
        before = tuple(earlier for earlier in accepted[:position] if earlier in _LOOSENINGS)
        attempts += [(group, ()), (group, before)] if group != PLACEHOLDERS else []
    return list(dict.fromkeys(attempts))


@lru_cache(limits.CACHE_SIZE)
def _loosened(value: _Value, groups: Groups) -> frozenset[str]:
    if not groups or value.is_number:
        return frozenset([value.text])
    loosen = _LOOSENINGS[groups[-1]]
    return frozenset(
        [loosened for text in _loosened(value, groups[:-1]) for loosened in loosen(text)]
    )


@lru_cache(limits.CACHE_SIZE)
def _all_match_keys(
    value: _Value, accepted: Groups, is_key: bool
) -> frozenset[tuple[str, Hashable]]:
    """Return a value's match keys under each accepted group.

    A pair is in a group that has a form if its values have one of that group's in common.
    """
    has_figures = any(map(str.isdigit, value.text))
    return frozenset(
        (group, match_key)
        for group, before in _attempts(accepted)
        if value.text and group not in RISKY and (has_figures or group not in _FOR_FIGURES)
        for match_key in _match_keys(group, before, value, is_key)
    )


def _match_keys(group: str, before: Groups, value: _Value, is_key: bool) -> Iterable[Hashable]:
    if group == UNITS:
        return _unit_match_keys(_loosened(value, before), value.is_number, is_key)
    if group == WORD_ORDER:
        return filter(None, map(_in_any_order, _loosened(value, before)))
    has_spaces = group != PUNCTUATION and PUNCTUATION not in before
    return map(
        without_spare_marks if has_spaces else _without_spaces, _loosened(value, (*before, group))
    )


def _without_spaces(text: str) -> str:
    return _SPACE_OUTSIDE_NUMBERS.sub("", text)


def _unit_match_keys(texts: Iterable[str], is_number: bool, is_key: bool) -> Iterator[Hashable]:
    """Yield the match keys of a number with and without its unit.

    One side must be whole, so that two different units never match.
    """
    for text in texts:
        yield is_key, without_spare_marks(text)
        if is_number:
            yield is_key, NUMBER + loosening.value_of(text)
        for bare in loosening.without_units(text):
            yield not is_key, bare
            yield not is_key, NUMBER + (loosening.value_of(bare) or bare)


def _in_any_order(text: str) -> tuple[str, ...]:
    """Empty where the order says which number, negation or direction goes with which word."""
    words = _BETWEEN_WORDS.split(text.rstrip(".,;"))
    is_fixed = sum(any(map(str.isdigit, word)) for word in words) > 1 or not _ORDERING.isdisjoint(
        words
    )
    return () if is_fixed or has_negation(text) else tuple(sorted(words))


@lru_cache(limits.CACHE_SIZE)
def _words(value: _Value, before: Groups) -> tuple[str, ...]:
    return tuple(loosening.tokens_of(min(_loosened(value, before))))


def _is_figure(word: str) -> bool:
    return not word.isalpha() or word in loosening.MULTIPLIERS or bool(_NUMBER_WORD.fullmatch(word))


def _skeleton(words: Sequence[str]) -> tuple[str, ...]:
    """Return the figures and short words, which a typo must leave alone, as in "vitamin B"."""
    return tuple(word for word in words if len(word) < 3 or _is_figure(word))


def _most_typos(text: str) -> int:
    return (sum(map(str.isalpha, text)) + 2) // 8


def _is_typo(key: Sequence[str], response: Sequence[str]) -> bool:
    from rapidfuzz.distance import OSA

    wanted, given = " ".join(key), " ".join(response)
    most = max(_most_typos(wanted), _most_typos(given))
    is_close = 0 < OSA.distance(wanted, given, score_cutoff=most) <= most
    return is_close and _skeleton(key) == _skeleton(response)


def _has_extra_words(key: Sequence[str], response: Sequence[str]) -> bool:
    """Whether one text is the other with a few more words, none of which changes a figure."""
    fewer, more = sorted((key, response), key=len)
    if not 0 < len(more) - len(fewer) <= _MOST_EXTRA_WORDS or _EMPTY_WORDS.issuperset(fewer):
        return False
    extra = Counter(more) - Counter(fewer)
    if extra.total() != len(more) - len(fewer) or not _QUALIFIERS.isdisjoint(extra):
        return False
    figures = list(filter(_is_figure, fewer))
    is_code = figures == list(fewer) and min(map(len, extra)) == 1
    if is_code or (figures and not loosening.SCALES.isdisjoint(extra)):
        return False
    return figures == list(filter(_is_figure, more))


def _near_spellings(
    keys: Sequence[Sequence[str]], responses: Sequence[Sequence[str]]
) -> Iterator[Candidates]:
    rows, columns = (_positions([[_skeleton(form)] for form in side]) for side in (keys, responses))
    for skeleton in rows.keys() & columns.keys():
        here, there = rows[skeleton], columns[skeleton]
        texts = [" ".join(keys[at]) for at in here], [" ".join(responses[at]) for at in there]
        for row, close in zip(here, _close_to_each(*texts), strict=True):
            yield [row], [there[at] for at in close if _is_typo(keys[row], responses[there[at]])]


def _close_to_each(keys: list[str], responses: list[str]) -> Iterator[Iterable[int]]:
    """Yield, for each gold text, the positions of the predicted ones that may be a typo of it."""
    if len(keys) * len(responses) < 1000:
        yield from [range(len(responses))] * len(keys)
        return
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    for start in range(0, len(keys), 256):
        block = keys[start : start + 256]
        for key, distances in zip(block, cdist(block, responses, scorer=OSA.distance), strict=True):
            # The longer of the two decides how many typos there may be.
            yield (distances <= (len(key) + 2) // 7).nonzero()[0].tolist()


def _near_wordings(
    keys: Sequence[Sequence[str]], responses: Sequence[Sequence[str]]
) -> Iterator[Candidates]:
    """Yield the pairs of which one has the other's words and a few more."""
    count = 0
    for shorter, longer in ((keys, responses), (responses, keys)):
        owners: dict[str, set[int]] = defaultdict(set)
        for position, words in enumerate(longer):
            for word in words:
                owners[word].add(position)
        for position, words in enumerate(shorter):
            sets = sorted((owners[word] for word in words), key=len)
            sharing = set.intersection(*sets) if sets else set()
            count += len(sharing)
            limits.WEIGHINGS.check(count)
            found = [
                candidate for candidate in sharing if _has_extra_words(words, longer[candidate])
            ]
            yield ([position], found) if shorter is keys else (found, [position])
