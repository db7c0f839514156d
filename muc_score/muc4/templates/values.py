"""How the values of a MUC-4 fill are brought to the form in which they are compared."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from muc_score.core import limits
from muc_score.core.errors import InputError, excerpt, plain
from muc_score.core.forms import Forms
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill
from muc_score.muc4.templates.dates import ambiguity_in, read_period
from muc_score.muc4.templates.locations import read_locations
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.spellings import (
    BLANK_WORDS,
    natural_date,
    natural_location,
    natural_nation,
    natural_number,
)
from muc_score.muc4.templates.vocabularies import VOCABULARIES
from muc_score.muc4.templates.words import as_typed, form_of

BLANKS = frozenset({"", "-", "*"})
NULL_TAG = ("-",)
# Stands for a value of the wrong JSON type, which counts as a fill and matches nothing.
ODD_VALUE = "<odd value>"

_NUMBER = re.compile(r"\d+(-\d*)?|[-~]\d+|PLURAL")
_NUMBER_PADDING = re.compile(r"(?<=\d)[, ](?=\d{3}\b)|\.0+\b|\b0+(?=\d)| (?=\D)|(?<=\D) ")
_ONE_OR_A_THOUSAND = re.compile(r"\b\d{1,3}\.\d{3}\b")


class Ambiguity(str):
    """A problem that is an error in a key, since a guess could fail every right answer."""


class Values(NamedTuple):
    """The alternatives of a fill, their forms, and what is wrong with any of them."""

    spelt: tuple[str, ...]
    forms: Forms
    problems: tuple[str, ...]


def make_fill(slot: str, values: Iterable[str], optional: bool = False, line: int = 0) -> Fill:
    """Build an untagged fill for a slot, such as ``inc-date``, from its alternatives.

    Example:
        >>> muc_score.make_fill("inc-date", ["2 Nov 1989"], optional=True).values
        ('02 NOV 89',)
    """
    spelt, forms, problems = read_values(slot, tuple(values))
    for problem in problems:
        if isinstance(problem, Ambiguity):
            raise InputError(problem)
    return Fill(spelt, forms, (), (), optional, line)


@lru_cache(CACHE_SIZE)
def read_values(slot: str, texts: tuple[str, ...]) -> Values:
    """Return some alternatives with their forms. One that makes no sense in the slot stays text."""
    limits.ALTERNATIVES.check(len(texts))
    limits.FILL_LENGTH.check(sum(map(len, texts)))
    kind = SLOTS[slot].kind
    given = [
        tidy
        for text in texts
        if (tidy := plain(as_typed(text))) not in BLANKS and tidy.upper() not in BLANK_WORDS
    ]
    if kind == "string" and len(given) == 1:
        return Values((given[0],), (form_of(given[0]),), ())
    if kind == "location":
        given = read_locations([natural_location(text.upper()) for text in given])
    spelt_by_form: dict[str, str] = {}
    problems = []
    for text in given:
        if kind in ("string", "location"):
            spelt_by_form.setdefault(form_of(text), text)
        elif (standard := _standard_spelling(slot, text.upper())) is not None:
            spelt_by_form[standard] = standard
        else:
            spelt_by_form.setdefault(form_of(text), text)
            problems.append(_problem(slot, text))
    return Values(tuple(spelt_by_form.values()), tuple(sorted(spelt_by_form)), tuple(problems))


def _problem(slot: str, text: str) -> str:
    kind = SLOTS[slot].kind
    if kind == "date" and (ambiguity := ambiguity_in(text.upper())):
        return Ambiguity(f"{slot}: {ambiguity}")
    fault = "is not one of its values" if kind == "set" else f"is not a {kind}"
    if kind == "number" and _ONE_OR_A_THOUSAND.search(text):
        fault = "may be a decimal or thousands"
    return f"{slot}: {excerpt(text)} {fault}, and is kept as written"


def _standard_spelling(slot: str, text: str) -> str | None:
    """Return a value as MUC-4 spells it, or None if it makes no sense in the slot."""
    kind = SLOTS[slot].kind
    if kind == "date":
        period = read_period(text) or read_period(natural_date(text))
        return None if period is None else str(period)
    if kind == "number":
        if _ONE_OR_A_THOUSAND.search(text):
            return None
        number = _NUMBER_PADDING.sub("", text if text.isdecimal() else natural_number(text))
        return number if _NUMBER.fullmatch(number) else None
    value = text.replace(" -", "-").replace("- ", "-")
    if slot not in VOCABULARIES:
        return natural_nation(value.replace("_", " "))
    return value if value in VOCABULARIES[slot] else _in_snake_case(slot).get(value)


@cache
def _in_snake_case(slot: str) -> dict[str, str]:
    return {re.sub("[ -]", "_", value): value for value in VOCABULARIES[slot]}
