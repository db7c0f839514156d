"""Reports as HTML tables, for the page of ``explain`` and for notebooks."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import html
from lxml.builder import E

from muc_score.core.errors import plain
from muc_score.reports.hints import worth_checking
from muc_score.reports.render import Block, Code, Heading, Table
from muc_score.reports.score import TITLES, caveats, headline, shown_rows, tally_table, wholly_right
from muc_score.scoring.scores import Scores

Element = Any


def breakable(name: str) -> list[Element]:
    """Return a name in pieces, so that a long path breaks after a dot and not inside a word."""
    first, *rest = re.split(r"(?<=\.)(?=\S)", plain(name))
    return [first, *(piece for part in rest for piece in (E.wbr(), part))]


def table_element(table: Table, style: str = "counts") -> Element:
    head = E.tr(*(E.th(header, scope="col") for header in table.headers))
    rows = (
        E.tr(E.th(*breakable(name), scope="row"), *(E.td(plain(cell)) for cell in cells))
        for name, *cells in table.rows
    )
    return E.table({"class": style}, E.thead(head), E.tbody(*rows))


def four_tables(result: Scores) -> dict[str, Element]:
    return {
        name: table_element(tally_table(title, shown_rows(result, name)))
        for name, title in TITLES.items()
    }


def tables_fragment(result: Scores) -> str:
    """Return a result's tables for a notebook, which brings its own style."""
    fragment = E.div(
        *four_tables(result).values(),
        *(E.p(plain(line)) for line in (*caveats(result), *wholly_right(result), headline(result))),
        *map(_block_element, worth_checking(result)),
        E.code(result.signature),
    )
    return str(html.tostring(fragment, encoding="unicode"))


def blocks_fragment(blocks: Iterable[Block]) -> str:
    """Return any report as HTML for a notebook."""
    return str(html.tostring(E.div(*map(_block_element, blocks)), encoding="unicode"))


def _block_element(block: Block) -> Element:
    if isinstance(block, Table):
        return table_element(block)
    if isinstance(block, Heading):
        return E.h4(plain(block.text))
    return E.code(plain(block.text)) if isinstance(block, Code) else E.p(plain(block.text))
