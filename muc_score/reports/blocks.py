"""A report as a list of blocks, which every format renders in its own way."""

from collections.abc import Sequence
from typing import NamedTuple


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Code(NamedTuple):
    """A line to copy, such as a signature. It is never wrapped."""

    text: str


class Table(NamedTuple):
    """The first ``labels`` columns hold text, and the rest numbers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


Block = Heading | Paragraph | Code | Table

UNDEFINED = "*"


def percent(ratio: float | None, decimals: int = 1) -> str:
    return UNDEFINED if ratio is None else f"{100 * ratio:.{decimals}f}"
