"""The notation of a fill in a flat template: ``[?] VALUE [: TAG]``."""

import re
from functools import lru_cache

from muc_score.core import limits
from muc_score.core.errors import excerpt, plain
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill
from muc_score.muc4.templates.grouping import alternatives, balanced, split_outside
from muc_score.muc4.templates.slots import NAME, SLOTS
from muc_score.muc4.templates.spellings import BLANK_WORDS
from muc_score.muc4.templates.values import NULL_TAG, read_values
from muc_score.muc4.templates.words import as_typed

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
# One value and at most one tag, as nine fills in ten have, need no splitting.
_SIMPLE = re.compile(r'(?:"([^"\\]+)"|(\w[\w -]*))(?:: "([^"\\]+)")?')
# As in "BANK", "MILL" or "BANK" (SEEN), but not quotes inside quotes: "THE "EL SOL" FARM".
_QUOTES_AND_MORE = re.compile(
    r""" "(?:[^"\\]|\\.)++" (?: [^\w"]++ (?:AND\ |OR\ )? " | [^\w"]*+ \w [^"]*+ $ ) """,
    re.VERBOSE | re.IGNORECASE,
)
_UNTAGGED_KINDS = ("date", "location")
_ESCAPE = re.compile(r'\\(["\\])')
_SLASHED_DATE = re.compile(r"\b\d{1,4}/(?:\d\d?|[A-Za-z]{3,9})/\d{1,4}\b")
_NEEDS_QUOTES = re.compile(r'["/:()\\]|^[?\';#`]')

# While a fill is split, control codes stand in for the marks that are only text.
# `plain` has made sure that the fill has no control codes of its own.
_HIDE = str.maketrans("/:()", "\1\2\3\4")
_SHOW = str.maketrans("\1\2\3\4", "/:()")


# Large enough that a response still finds the fills that it shares with a long key.
@lru_cache(4 * CACHE_SIZE)
def parse_fill(slot: str, text: str) -> tuple[Fill, tuple[str, ...]]:
    """Read one fill, however badly it is written, and say what was wrong with it."""
    limits.FILL_LENGTH.check(len(text))
    text = plain(as_typed(text))
    if text.upper() in BLANK_WORDS:
        return Fill((), ()), ()
    optional = text[:1] == "?" and text[1:2] != "?"
    problems: tuple[str, ...] = ()
    value_texts: tuple[str, ...]
    tag_texts: tuple[str, ...]
    if (simple := _SIMPLE.fullmatch(text)) and SLOTS[slot].kind not in _UNTAGGED_KINDS:
        value_texts, tag_texts = (simple[1] or simple[2],), (simple[3],) if simple[3] else ()
    else:
        body, problems = _with_text_hidden(slot, text[1:] if optional else text)
        value_texts, tag_texts = _values_and_tags(slot, body)
        if any(_QUOTES_AND_MORE.match(part.strip()) for part in re.split("[/:]", body)):
            problems += (
                f"{slot}: {excerpt(text)} has text outside its quotes, and is read as one fill",
            )
    values = read_values(slot, value_texts)
    if not tag_texts:
        return Fill(values.spelt, values.forms, optional=optional), problems + values.problems
    tags = read_values(NAME, tag_texts)
    fill = Fill(values.spelt, values.forms, tags.spelt or NULL_TAG, tags.forms, optional)
    return fill, problems + values.problems


def format_fill(slot: str, fill: Fill) -> str:
    """Write a fill so that ``parse_fill`` reads it back."""
    kind = SLOTS[slot].kind
    values = [quote(value) if _needs_quotes(kind, value) else value for value in fill.values]
    if len(values) > 1 and kind in _UNTAGGED_KINDS:
        values = [f"({value})" for value in values]
    text = ("? " if fill.optional else "") + (" / ".join(values) or "-")
    return f"{text}: {' / '.join(map(quote, fill.tags))}" if fill.tags else text


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(text: str) -> str:
    """Take off the quotes, including one that lacks its partner."""
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    elif text.count('"') % 2:
        text = text.removeprefix('"').removesuffix('"')
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def _needs_quotes(kind: str, value: str) -> bool:
    if kind == "location":
        value = re.sub(r"[:()]", "", value)
    return kind == "string" or bool(_NEEDS_QUOTES.search(value))


def _with_text_hidden(slot: str, text: str) -> tuple[str, tuple[str, ...]]:
    """Leave only the slashes, colons and parentheses that give the fill its structure."""
    problems = []
    hidden = text
    if (_ESCAPE.sub("", text) if "\\" in text else text).count('"') % 2:
        problems.append(f"{slot}: unbalanced quote in {excerpt(text)}")
    elif '"' in text:
        hidden = _QUOTED.sub(_hide, text)
    if SLOTS[slot].kind == "date":
        hidden = _SLASHED_DATE.sub(_hide, hidden)
    if "(" in hidden or ")" in hidden:
        mended = balanced(hidden)
        if mended != hidden:
            problems.append(f"{slot}: unbalanced parenthesis in {excerpt(text)}")
        hidden = mended
    return hidden, tuple(problems)


def _hide(found: re.Match[str]) -> str:
    return found[0].translate(_HIDE)


def _values_and_tags(slot: str, body: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the alternatives of a fill's value, and those of its tag."""
    if ":" not in body or SLOTS[slot].kind in _UNTAGGED_KINDS:
        return _texts(body), ()
    values: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # Whole fills may be alternatives too, as in (GUN: "X") / (RIFLE: "X").
    for whole in [body] if len(split_outside(body, ":")) > 1 else alternatives(body):
        value, *tag = split_outside(whole, ":")
        values += _texts(value)
        tags += _texts(":".join(tag))
    return values, tags


def _texts(hidden: str) -> tuple[str, ...]:
    # Only a text that has stand-ins is unprintable.
    shown = [text if text.isprintable() else text.translate(_SHOW) for text in alternatives(hidden)]
    return tuple(map(unquote, shown))
