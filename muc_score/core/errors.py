"""How problems with input are worded and raised."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

# Control codes, direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class InputError(ValueError):
    """Input that cannot be scored. The message gives the file, line and cause, where known.

    Example:
        >>> print(muc_score.InputError("the id is missing", "gold.jsonl", 3))
        gold.jsonl:3: the id is missing
    """

    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return str(Note(self.cause, self.file, self.line))

    def placed(self, file: str = "", line: int = 0, about: str = "") -> Self:
        """Return a copy with a place, where this error has none, and with what it is ``about``."""
        cause = f"{about}: {self.cause}" if about else self.cause
        return type(self)(cause, self.file or file, self.line or line)


class Note(str):
    """Something odd about the input. As text it is ``FILE:LINE: cause``, which editors follow."""

    cause: str
    file: str
    line: int

    def __new__(cls, cause: str, file: str = "", line: int = 0) -> Self:
        place = f"{file}:{line}" if file and line else file
        note = super().__new__(cls, plain(f"{place}: {cause}" if place else cause))
        note.cause, note.file, note.line = cause, file, line
        return note

    def __getnewargs__(self) -> tuple[str, str, int]:  # type: ignore[override]
        return self.cause, self.file, self.line


@contextmanager
def at(file: str = "", line: int = 0, about: str = "") -> Iterator[None]:
    """Place any error in the block. A loop that must be quick catches the error itself."""
    try:
        yield
    except InputError as error:
        raise error.placed(file, line, about) from None


def plain(text: str) -> str:
    """Put text on one line, with its control codes spelt out so that nothing acts on them."""
    text = " ".join(text.split())
    return text if text.isprintable() else printable(text)


def printable(text: str) -> str:
    """Return text with its control characters escaped, and its white space as it is."""
    if text.isprintable():
        return str(text)
    return _UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], text)


def excerpt(text: str) -> str:
    """Return the start of some input in quotes, for a message."""
    text = plain(text[:200])
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return the cause for a name that is not one of ``known``, with the nearest spelling."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in known}
    nearest = get_close_matches(name[:200].lower(), by_lower_case, n=1)
    advice = (
        f"did you mean '{by_lower_case[nearest[0]]}'?"
        if nearest
        else f"expected one of: {', '.join(by_lower_case.values())}"
    )
    return f"unknown {what} {excerpt(name)}; {advice}"


def some_messages(ids: list[str], most: int = 3) -> str:
    """Return a count of documents with the first few ids, as in "2 messages (a, b)"."""
    noun = "message" if len(ids) == 1 else "messages"
    return f"{len(ids)} {noun} ({first_few(ids, most)})"


def first_few(names: Sequence[str], most: int) -> str:
    """Return some names apart by commas, with "..." for any past the ``most``."""
    return ", ".join([*names[:most], "..."] if len(names) > most else names)


def listed(names: Collection[str], most: int = 8) -> str:
    rest = len(names) - most
    return ", ".join(list(names)[:most]) + (f" and {rest} more" if rest > 0 else "")


def question(cause: str, readings: Mapping[str, str]) -> str:
    """Return the cause for input that can be read in several ways, with the option for each."""
    offers = "; to ".join(f"{reading}, give {option}" for reading, option in readings.items())
    return f"{cause}. To {offers}"
