"""The four tables as HTML."""

from typing import Any

from lxml import html
from lxml.builder import E

from muc_score.analysis.run import Run
from muc_score.errors import plain
from muc_score.reports.blocks import Table
from muc_score.reports.score import TITLES, caveats, headline, shown_rows, tally_table

Element = Any


def table_element(table: Table) -> Element:
    head = E.tr(*(E.th(header, scope="col") for header in table.headers))
    rows = (E.tr(E.th(plain(name), scope="row"), *map(E.td, cells)) for name, *cells in table.rows)
    return E.table({"class": "counts"}, E.thead(head), E.tbody(*rows))


def four_tables(result: Run) -> dict[str, Element]:
    return {
        name: table_element(tally_table(title, shown_rows(result, name)))
        for name, title in TITLES.items()
    }


def tables_fragment(result: Run) -> str:
    """For a notebook, which brings its own style."""
    fragment = E.div(
        *four_tables(result).values(),
        *(E.p(plain(line)) for line in (*caveats(result), headline(result))),
        E.code(result.signature),
    )
    return str(html.tostring(fragment, encoding="unicode"))
