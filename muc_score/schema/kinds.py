"""Kinds of value: how each is read and compared."""

import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import product
from math import isfinite

from attrs import frozen

from muc_score import limits
from muc_score.schema.verdict import DIFFERENT, Grade, Verdict

Value = str | int | float | bool | Decimal

_CURLY_QUOTES = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e", "'''\"\"\"")
_BETWEEN_WORDS = re.compile(r"(?<=[^\W_])[ _-]+(?=[^\W_])")
_NUMBER = re.compile(
    r"[-+]?(?:(?:\d{1,99}|[1-9]\d{0,2}(?:,\d{3}){1,30})(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?"
)
_DIGITS = re.compile(r"\d+")
_WITHIN_TOLERANCE = Verdict(Grade.CORRECT, "within-tolerance")
_SIMILAR = Verdict(Grade.PARTIAL, "similar")


class Doubtful(str):
    """The form of a value that has two readings, and so is compared as text."""


class Unquoted(str):
    """A number, ``true`` or ``false`` that was given as one, and not as text."""

    __slots__ = ()


def written(value: Value) -> str:
    """A value as text. A float has one spelling, so 15.0 is 15, but a decimal keeps its zeros."""
    if type(value) is str:
        return value
    if type(value) is float and value.is_integer():
        return str(int(value))
    if type(value) is Decimal:
        return f"{value:f}" if abs(value.adjusted()) < 99 else str(value)
    return json.dumps(value) if type(value) is bool else str(value)


@frozen
class Kind:
    """What it takes for two values of a slot to be the same answer. This one is ``exact``.

    Each value is brought to a *form*, and values with equal forms are correct. A kind that can
    credit unequal forms too says so with ``is_graded``, and grades them in ``compare``.
    """

    name = "exact"

    @property
    def is_graded(self) -> bool:
        return False

    def form(self, value: Value) -> str:
        """Empty for a value that is blank."""
        if type(value) is Decimal:
            return Number().form(value)
        return f'"{value}' if type(value) is str else written(value)

    def compare(self, key: str, response: str) -> Verdict:
        """Grade two forms that differ."""
        return DIFFERENT

    def near(self, keys: list[str], responses: list[str]) -> Iterable[tuple[str, str]]:
        """Every pair of forms that ``compare`` might credit. A graded kind should narrow this."""
        return product(keys, responses)


@frozen
class Text(Kind):
    """Equal but for case, spacing, curly quotes and the composition of accents."""

    name = "text"

    def form(self, value: Value) -> str:
        text = value if type(value) is str else written(value)
        if text.isascii():
            return " ".join(text.lower().split())
        folded = unicodedata.normalize("NFD", text).casefold().translate(_CURLY_QUOTES)
        return " ".join(unicodedata.normalize("NFC", folded).split())


@frozen
class Choice(Text):
    """As text, with ``_``, ``-`` and a space alike between words."""

    name = "choice"

    def form(self, value: Value) -> str:
        return _BETWEEN_WORDS.sub(" ", super().form(value))


@frozen
class Boolean(Choice):
    name = "boolean"


@frozen
class Number(Text):
    """Equal in value, or within a tolerance. The relative one is a share of the key's value."""

    name = "number"
    tolerance: float = 0
    relative_tolerance: float = 0

    @property
    def is_graded(self) -> bool:
        return bool(self.tolerance or self.relative_tolerance)

    def form(self, value: Value) -> str:
        if type(value) is not str and type(value) is not Decimal:
            return written(value)
        text = super().form(value)
        signed = text.replace("\u2212", "-")
        if not _NUMBER.fullmatch(signed):
            return text
        exact = Decimal(signed.replace(",", ""))
        if exact == exact.to_integral_value() and "e" not in signed:
            return str(int(exact))
        return written(float(exact)) if isfinite(float(exact)) else text

    def compare(self, key: str, response: str) -> Verdict:
        if not (self.is_graded and _NUMBER.fullmatch(key) and _NUMBER.fullmatch(response)):
            return DIFFERENT
        # In binary, 1.01 is further from 1 than 0.01 is from 0.
        wanted, given = Decimal(key), Decimal(response)
        relative = Decimal(str(self.relative_tolerance)) * abs(wanted)
        is_close = abs(wanted - given) <= max(Decimal(str(self.tolerance)), relative)
        return _WITHIN_TOLERANCE if is_close else DIFFERENT

    def near(self, keys: list[str], responses: list[str]) -> Iterator[tuple[str, str]]:
        given = sorted((float(form), form) for form in responses if _NUMBER.fullmatch(form))
        values = [value for value, _ in given]
        count = 0
        for key in filter(_NUMBER.fullmatch, keys):
            value = float(key)
            reach = max(self.tolerance, self.relative_tolerance * abs(value)) + 1e-9 * (
                1 + abs(value)
            )
            close = given[bisect_left(values, value - reach) : bisect_right(values, value + reach)]
            count += len(close)
            limits.WEIGHINGS.check(count)
            yield from ((key, form) for _, form in close)


@frozen
class Similar(Text):
    """As text, with half credit from a similarity of ``threshold`` if the digits are the same."""

    name = "similar"
    threshold: float = 0.8

    @property
    def is_graded(self) -> bool:
        return True

    def compare(self, key: str, response: str) -> Verdict:
        from rapidfuzz.distance import Indel

        if max(len(key), len(response)) > limits.FILL_LENGTH.most:
            return DIFFERENT
        is_close = Indel.normalized_similarity(key, response) >= self.threshold - 1e-9
        return (
            _SIMILAR
            if is_close and _DIGITS.findall(key) == _DIGITS.findall(response)
            else DIFFERENT
        )

    def near(self, keys: list[str], responses: list[str]) -> Iterator[tuple[str, str]]:
        from rapidfuzz.distance import Indel
        from rapidfuzz.process import extract_iter

        for key in keys:
            close = extract_iter(
                key,
                responses,
                scorer=Indel.normalized_similarity,
                score_cutoff=max(self.threshold - 1e-6, 0),
            )
            yield from ((key, found[0]) for found in close)
