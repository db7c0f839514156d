"""The notation of fills in a history file."""

import re
from functools import lru_cache

from msgspec.structs import replace

from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill
from muc_score.muc4.formats.lisp import Symbol, unexpected
from muc_score.muc4.templates.dates import read_period, spell_day
from muc_score.muc4.templates.history import Expression
from muc_score.muc4.templates.notation import quote, unquote
from muc_score.muc4.templates.slots import NAME, SLOTS
from muc_score.muc4.templates.values import NULL_TAG, read_values

NIL = Symbol("nil")

_QUALIFIED = re.compile(r"([^()]+) \(([^()]+)\)")
# Reading takes the quotes off each string, so a value that has its own needs another pair.
_QUOTE_MARKS = re.compile(r"[\"\\]|(?<!\w)'")
_STRETCH = re.compile(r"([^()]+\([^()]+\)) - (.+)")


@lru_cache(CACHE_SIZE)
def read_fill(slot: str, expression: Expression) -> Fill:
    """Return the fill that an expression stands for."""
    if type(expression) is not str:
        match expression:
            case (Symbol("optional"), inner):
                return replace(read_fill(slot, inner), optional=True)
            case (Symbol("xref"), value, tag):
                bare, tags = read_fill(slot, value), read_values(NAME, _texts(tag))
                spelt_tags = tags.spelt or NULL_TAG
                return Fill(bare.values, bare.forms, spelt_tags, tags.forms, bare.optional)
    values = read_values(slot, _texts(expression))
    return Fill(values.spelt, values.forms)


def _texts(expression: Expression) -> tuple[str, ...]:
    """Return the alternatives that an expression stands for."""
    if isinstance(expression, str):
        return ("" if type(expression) is Symbol and expression == NIL else unquote(expression),)
    match expression:
        case (Symbol("or"), *options):
            return tuple([text for option in options for text in _texts(option)])
        case (Symbol("location"), *steps):
            return (": ".join(map(_text, steps)),)
        case (Symbol("qualified"), name, kind):
            return (f"{_text(name)} ({' / '.join(_texts(kind))})",)
        case (Symbol("range" | "between"), first, second):
            return (f"{_text(first)} - {_text(second)}",)
    raise unexpected(expression, "a fill")


def _text(expression: Expression) -> str:
    texts = _texts(expression)
    return texts[0] if len(texts) == 1 else f"({' / '.join(texts)})"


def fill_expression(slot: str, fill: Fill) -> Expression:
    kind = SLOTS[slot].kind
    expression = _either([_value_expression(kind, value) for value in fill.values])
    if fill.tags:
        expression = (Symbol("xref"), expression, _either([quote(tag) for tag in fill.tags]))
    return (Symbol("optional"), expression) if fill.optional else expression


def _either(options: list[Expression]) -> Expression:
    return options[0] if len(options) == 1 else (Symbol("or"), *options)


def _value_expression(kind: str, value: str) -> Expression:
    if kind == "string" or _QUOTE_MARKS.search(value):
        return quote(value)
    if kind == "date" and (period := read_period(value)) and period.start != period.end:
        return (Symbol("range"), *(spell_day(day) or NIL for day in period))
    if kind == "location" and ": " in value:
        return (Symbol("location"), *map(_place_expression, value.split(": ")))
    return value


def _place_expression(place: str) -> Expression:
    if qualified := _QUALIFIED.fullmatch(place):
        return (Symbol("qualified"), *qualified.groups())
    if stretch := _STRETCH.fullmatch(place):
        return (Symbol("between"), *map(_place_expression, stretch.groups()))
    return place
