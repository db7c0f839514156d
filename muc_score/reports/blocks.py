"""A report as a list of blocks, which every format renders in its own way."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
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


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Leave off the folders and file name that all paths share: GE for ``runs/GE/response``."""
    paths = {name: name.split("/") for name in names}
    shortest = min(map(len, paths.values()))
    start = min(_shared_length(paths.values()), shortest - 1)
    end = min(_shared_length(path[::-1] for path in paths.values()), shortest - 1 - start)
    return {name: "/".join(path[start : len(path) - end]) for name, path in paths.items()}


def _shared_length(paths: Iterable[list[str]]) -> int:
    return len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))))
