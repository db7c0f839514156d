"""A report is a list of blocks, rendered as text, Markdown or LaTeX. Text stays text in each."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from muc_score.core.errors import plain

WIDTH = 80
MARKUP_FORMATS = ("text", "markdown", "latex")

_NARROWEST_TEXT = 8
_LEAST_ROOM_FOR_TEXT = 24
# An underscore inside a word is no emphasis, and escaping it would spoil names like human_target.
_MARKDOWN_MARKS = r"[\\`*\[\]<>|~$&@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=](?!\d)"
_LATEX_MARKS = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # After a line break, [ and * would be read as its arguments.
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


class Heading(NamedTuple):
    """The title of a part of a report."""

    text: str


class Paragraph(NamedTuple):
    """Text that may be wrapped."""

    text: str


class Code(NamedTuple):
    """A line to copy, such as a signature. It is never wrapped."""

    text: str


class Table(NamedTuple):
    """A table whose first ``labels`` columns hold text, and the rest numbers."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


Block = Heading | Paragraph | Code | Table

UNDEFINED = "*"


def percent(ratio: float | None, decimals: int = 1) -> str:
    return UNDEFINED if ratio is None else f"{100 * ratio:.{decimals}f}"


def render(blocks: Iterable[Block], markup: str) -> str:
    return "\n\n".join(map(_RENDERERS[markup], blocks))


def _alignments(table: Table) -> list[str]:
    return ["left"] * table.labels + ["right"] * (len(table.headers) - table.labels)


def _text(block: Block) -> str:
    """Return one block as plain text."""
    if isinstance(block, Table):
        cells = [[plain(cell) for cell in row] for row in (block.headers, *block.rows)]
        return "\n\n".join(_fitted(Table(cells[0], cells[1:], block.labels)))
    if isinstance(block, Code):
        return plain(block.text)
    wrapped = textwrap.fill(plain(block.text), WIDTH, break_on_hyphens=False)
    if isinstance(block, Heading):
        return f"{wrapped}\n{'=' * min(WIDTH, len(wrapped))}"
    return wrapped


def _fitted(table: Table) -> Iterator[str]:
    """Fit the width: close the gaps, wrap long text, and move columns to a second table."""
    grid = [table.headers, *table.rows]
    widths = [max(map(_columns, column)) for column in zip(*grid, strict=True)]
    gap = 2 if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else 1
    numbers = sum(width + gap for width in widths[table.labels :])
    room = max(WIDTH - numbers, _LEAST_ROOM_FOR_TEXT) - gap * (table.labels - 1)
    while sum(text := widths[: table.labels]) > room and max(text) > _NARROWEST_TEXT:
        widest = text.index(max(text))
        widths[widest] = min(widths[widest] - 1, room)

    labels = list(range(table.labels))
    groups = [list(labels)]
    for column in range(table.labels, len(widths)):
        if sum(widths[member] + gap for member in groups[-1]) + widths[column] > WIDTH:
            groups.append(list(labels))
        groups[-1].append(column)
    for group in groups:
        rule = ["-" * widths[column] for column in group]
        header, *body = [_wrapped(row, group, widths) for row in grid]
        lines = [*header, rule, *(cells for row in body for cells in row)]
        yield "\n".join(
            (" " * gap)
            .join(
                _padded(cell, widths[at], at < table.labels)
                for cell, at in zip(cells, group, strict=True)
            )
            .rstrip()
            for cells in lines
        )


def _padded(cell: str, width: int, is_label: bool) -> str:
    """Return a cell at its column's width.

    tabulate would do this too, but importing it takes a third of a small run.
    """
    padding = " " * (width - _columns(cell))
    return cell + padding if is_label else padding + cell


def _columns(text: str) -> int:
    """Return how wide text is in a terminal."""
    if text.isascii():
        return len(text)
    return sum((east_asian_width(c) in "WF") + (not combining(c)) for c in text)


def _broken(cell: str, width: int) -> list[str]:
    """Return the lines of a cell that is too wide.

    A path is broken after its dots, and other text at its spaces.
    """
    if _columns(cell) <= width:
        return [cell]
    width = max(1, width * len(cell) // _columns(cell))
    if " " in cell:
        return textwrap.wrap(cell, width)
    return [line.replace(" ", "") for line in textwrap.wrap(cell.replace(".", ". "), width)]


def _wrapped(row: Sequence[str], columns: list[int], widths: list[int]) -> list[list[str]]:
    cells = [_broken(row[at], widths[at]) for at in columns]
    height = max(map(len, cells))
    return [[cell[line] if line < len(cell) else "" for cell in cells] for line in range(height)]


class _Markup(NamedTuple):
    """How a markup language escapes text, and the patterns for a heading and a line of code."""

    escape: Callable[[str], str]
    table_format: str
    heading: str
    code: str
    code_is_verbatim: bool

    def render(self, block: Block) -> str:
        """Return one block in this markup."""
        match block:
            case Table(headers, rows):
                from tabulate import tabulate

                return tabulate(
                    [[self.escape(plain(cell)) for cell in row] for row in rows],
                    [self.escape(plain(header)) for header in headers],
                    tablefmt=self.table_format,
                    colalign=_alignments(block) if rows else None,
                    disable_numparse=True,
                )
            case Heading(text):
                return self.heading % self.escape(plain(text))
            case Code(text):
                return self.code % (
                    plain(text) if self.code_is_verbatim else self.escape(plain(text))
                )
            case Paragraph(text):
                return self.escape(plain(text))


def escape_markdown(text: str) -> str:
    return re.sub(_MARKDOWN_MARKS, r"\\\g<0>", text)


def escape_latex(text: str) -> str:
    return text.translate(_LATEX_MARKS)


_RENDERERS: dict[str, Callable[[Block], str]] = {
    "text": _text,
    "markdown": _Markup(escape_markdown, "pipe", "## %s", "    %s", True).render,
    "latex": _Markup(escape_latex, "latex_raw", r"\textbf{%s}", r"\texttt{%s}", False).render,
}
