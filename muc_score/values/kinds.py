"""The kinds of value, and how each is compared. ``core/forms.py`` explains their forms."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Hashable, Iterator
from datetime import time
from decimal import Decimal
from functools import lru_cache

from attrs import frozen

from muc_score.core import limits
from muc_score.core.forms import DAY, EXACT_TEXT, MONEY, NUMBER, TIME
from muc_score.core.kind import FormGroup, Kind, Value
from muc_score.core.verdicts import DIFFERENT, Grade, Verdict
from muc_score.values.currencies import coded_amount
from muc_score.values.dates import MAY_BE_A_DATE, Moment, readings_of
from muc_score.values.spelling import (
    Amount,
    amount_in,
    differ_by_negation,
    plain_lower_case,
    spelt_number,
    with_plain_marks,
    without_spare_marks,
)

# The name of a rule, and what two values must share for it to hold.
MatchKey = tuple[str, Hashable]

# Most values are plain words or one number, and then only case and thousands commas can differ.
_is_simple = re.compile(
    r"[A-Za-z]++(?: [A-Za-z]++)*+|(?:[1-9][0-9]{0,2}+(?:,[0-9]{3})++|[0-9]++)(?:\.[0-9]++)?"
).fullmatch
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d_])[ _-]+(?=[^\W_])|(?<=\d)[ _-]+(?=[^\W\d_])")
_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d{1,99}(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?")
_WHOLE_MINUTE = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d:00")
_DIGITS = re.compile(r"\d+")
_SAME_NUMBER = Verdict(Grade.CORRECT, "same-number")
WITHIN_TOLERANCE = Verdict(Grade.CORRECT, "within-tolerance")
_SIMILAR = Verdict(Grade.PARTIAL, "similar")


class Doubtful(str):
    """The form of a value that has two readings, and so is compared as text."""


class Unquoted(str):
    """A number, ``true`` or ``false`` that was given as one, and not as text."""

    __slots__ = ()


def written(value: Value) -> str:
    """Return a value as text.

    A float has one spelling, so 15.0 is 15, but a decimal keeps its zeros.
    """
    if type(value) is str:
        return value
    if type(value) is float and value.is_integer():
        return str(int(value))
    if type(value) is Decimal:
        return f"{value:f}" if abs(value.adjusted()) < 99 else str(value)
    return json.dumps(value) if type(value) is bool else str(value)


@frozen
class Exact(Kind):
    """Equal as JSON: 15 is 15.0, but not "15"."""

    name = "exact"

    def form(self, value: Value) -> str:
        if type(value) is Decimal:
            return spelt_number(value)
        return EXACT_TEXT + value if type(value) is str else written(value)


@frozen
class Text(Kind):
    """Equal but for case, spacing, curly quotes and the composition of accents."""

    name = "text"

    def form(self, value: Value) -> str:
        return plain_lower_case(written(value))


@frozen
class Auto(Kind):
    """As text, and whatever else is safely the same: a mark, a number or a date spelt another way.

    It goes by the two values alone, and is not transitive: 3.1 is "3.10" and "3.1", which differ.
    """

    name = "auto"

    def form(self, value: Value) -> str:
        """Return the form of a value: that of a number, of a date, or of text."""
        if isinstance(value, str):
            if _is_simple(value):
                return value.lower().replace(",", "")
            text = with_plain_marks(plain_lower_case(value))
            date = MAY_BE_A_DATE.search(text) and _date_form(text, False)
            return date or _text_form(without_spare_marks(text), value)
        if type(value) is int:
            return f"{NUMBER}{value}"
        return written(value) if type(value) is bool else _number_form(str(value))

    def is_graded(self, initials: Collection[str]) -> bool:
        has_figures = NUMBER in initials and not all(map(str.isalpha, initials))
        return has_figures or TIME in initials or MONEY in initials

    def compare(self, key: str, response: str) -> Verdict:
        if key[0].isupper() or response[0].isupper():
            for match_key in _accepted(key):
                if match_key in _offered(response):
                    return Verdict(Grade.CORRECT, match_key[0].partition(":")[0])
        return DIFFERENT

    def near(self, keys: list[str], responses: list[str]) -> Iterator[FormGroup]:
        groups: dict[MatchKey, FormGroup] = {}
        for side, (forms, match_keys_of) in enumerate(((keys, _accepted), (responses, _offered))):
            for form in forms:
                for match_key in match_keys_of(form):
                    groups.setdefault(match_key, ([], []))[side].append(form)
        return filter(all, groups.values())


@frozen
class Choice(Auto):
    """With ``_``, ``-`` and a space alike between words."""

    name = "choice"

    def form(self, value: Value) -> str:
        return super().form(_BETWEEN_WORDS.sub(" ", value) if isinstance(value, str) else value)


@frozen
class Boolean(Choice):
    """True or false, as a value or as a word."""

    name = "boolean"


@frozen
class Date(Auto):
    """A date, which may also be written as any three numbers or as eight digits."""

    name = "date"

    def form(self, value: Value) -> str:
        return _date_form(with_plain_marks(plain_lower_case(written(value))), True) or super().form(
            value
        )


@frozen
class Number(Auto):
    """A number, which may be written as text, or be within a tolerance of the gold's."""

    name = "number"
    tolerance: float = 0
    relative_tolerance: float = 0

    def form(self, value: Value) -> str:
        form = super().form(value)
        return NUMBER + spelt_number(Decimal(form)) if _PLAIN_NUMBER.fullmatch(form) else form

    def is_graded(self, initials: Collection[str]) -> bool:
        has_tolerance = bool(self.tolerance or self.relative_tolerance)
        return has_tolerance or super().is_graded(initials) or not all(map(str.isalpha, initials))

    def compare(self, key: str, response: str) -> Verdict:
        wanted, given = amount_of(key), amount_of(response)
        if not wanted or not given:
            return super().compare(key, response)
        is_far = abs(wanted.value - given.value) > self._reach(wanted)
        if is_far or (wanted.mark and given.mark and wanted.mark != given.mark):
            return DIFFERENT
        return _SAME_NUMBER if wanted.value == given.value else WITHIN_TOLERANCE

    def _reach(self, wanted: Amount) -> Decimal:
        """Return how far a number may be from the gold's.

        It is a decimal, since floats would round.
        """
        relative = Decimal(str(self.relative_tolerance)) * abs(wanted.value)
        return max(Decimal(str(self.tolerance)), relative)

    def near(self, keys: list[str], responses: list[str]) -> Iterator[FormGroup]:
        """Yield the pairs of forms that are equal in value or within the tolerance."""
        yield from super().near(keys, responses)
        given = sorted((amount.value, form) for form in responses if (amount := amount_of(form)))
        values, count = [value for value, _ in given], 0
        for key in keys:
            if wanted := amount_of(key):
                low, high = (wanted.value + sign * self._reach(wanted) for sign in (-1, 1))
                close = given[bisect_left(values, low) : bisect_right(values, high)]
                count += len(close)
                limits.WEIGHINGS.check(count)
                yield from (([key], [form]) for _, form in close)


@frozen
class Similar(Auto):
    """Half credit from a similarity of ``threshold``, if digits and negations are the same."""

    name = "similar"
    threshold: float = 0.8

    def is_graded(self, initials: Collection[str]) -> bool:
        return True

    def compare(self, key: str, response: str) -> Verdict:
        """Return the verdict of ``Auto`` or, failing that, half credit for a similar text."""
        from rapidfuzz.distance import Indel

        verdict = super().compare(key, response)
        if verdict.grade or max(len(key), len(response)) > limits.FILL_LENGTH.most:
            return verdict
        is_close = (
            Indel.normalized_similarity(key, response) >= self.threshold - 1e-9
            and _DIGITS.findall(key) == _DIGITS.findall(response)
            and not differ_by_negation(key, response)
            and not (amount_of(key) and amount_of(response))
        )
        return _SIMILAR if is_close else DIFFERENT

    def near(self, keys: list[str], responses: list[str]) -> Iterator[FormGroup]:
        from rapidfuzz.distance import Indel
        from rapidfuzz.process import extract_iter

        yield from super().near(keys, responses)
        scorer, cutoff = Indel.normalized_similarity, max(self.threshold - 1e-6, 0)
        for key in keys:
            close = extract_iter(key, responses, scorer=scorer, score_cutoff=cutoff)
            yield from (([key], [found[0]]) for found in close)


def amount_of(form: str) -> Amount | None:
    """Return the number that a form stands for, with any sign or code of a currency."""
    if form[0] == MONEY:
        return coded_amount(form[1:])
    return Amount(Decimal(form[1:])) if form[0] == NUMBER else amount_in(form)


def _text_form(text: str, written_as: str) -> str:
    """Return the form of a text without spare marks: a time without ":00", money, or itself."""
    if text.endswith(":00") and _WHOLE_MINUTE.fullmatch(text):
        return text.removesuffix(":00")
    return MONEY + text if written_as.isupper() and coded_amount(text) else text


def _text_match_keys(form: str, *, is_key: bool) -> tuple[MatchKey, ...]:
    """Return the match keys of a text.

    It equals its number, and money equals its own lower case.
    """
    match_keys: list[MatchKey] = []
    if amount := amount_of(form):
        rule = "same-number" if is_key else "same-number:as text"
        match_keys.append((rule, spelt_number(amount.value)))
    if coded_amount(text := form.removeprefix(MONEY)):
        gold_has_capitals = (form[0] == MONEY) == is_key
        match_keys.append(("equal", (text, gold_has_capitals)))
    return tuple(match_keys)


@lru_cache(limits.CACHE_SIZE)
def _number_form(digits: str) -> str:
    return NUMBER + spelt_number(Decimal(digits))


@lru_cache(limits.CACHE_SIZE)
def _date_form(text: str, is_declared: bool) -> str:
    """Empty if the text is no date."""
    readings = readings_of(text, is_declared=is_declared)
    if len(readings) != 1:
        return Doubtful(without_spare_marks(text)) if readings else ""
    return f"{TIME if readings[0].clock else DAY}{readings[0]}"


@lru_cache(limits.CACHE_SIZE)
def _accepted(key: str) -> tuple[MatchKey, ...]:
    """Return the match keys of which a predicted form must offer one to equal this gold form.

    A key's day accepts any time on it, and midnight with no zone is a day.
    """
    if key[0] == NUMBER:
        return ("same-number", key[1:]), ("same-number:as text", key[1:])
    if key[0] not in (DAY, TIME):
        return _text_match_keys(key, is_key=True)
    moment = Moment.from_text(key[1:])
    if moment.clock is None or (moment.clock == time() and not moment.zone):
        return (("same-day", moment.day),)
    clock = moment.day, moment.clock.replace(tzinfo=None)
    if moment.instant is not None:
        return ("same-time", moment.instant), ("same-time:no zone", clock)
    return (("same-time:no zone" if moment.zone else "same-time:any zone", clock),)


@lru_cache(limits.CACHE_SIZE)
def _offered(response: str) -> tuple[MatchKey, ...]:
    """Return the match keys that a predicted form offers."""
    if response[0] == NUMBER:
        return (("same-number", response[1:]),)
    if response[0] not in (DAY, TIME):
        return _text_match_keys(response, is_key=False)
    moment = Moment.from_text(response[1:])
    match_keys: list[MatchKey] = [("same-day", moment.day)]
    if moment.clock is not None:
        clock = moment.day, moment.clock.replace(tzinfo=None)
        match_keys.append(("same-time:any zone", clock))
        if moment.instant is not None:
            match_keys.append(("same-time", moment.instant))
        elif not moment.zone:
            match_keys.append(("same-time:no zone", clock))
    return tuple(match_keys)
