"""Reading the rows of a CSV or TSV file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile

from muc_score.core.errors import InputError
from muc_score.formats.files import read_text
from muc_score.formats.table_rows import RawTable, Row

# Of two that split a file equally well, the earlier is taken. Headings and numbers often have
# commas, as in "net, EUR" and "10,5", but seldom a tab or a semicolon in every line.
_DELIMITERS = "\t;,|"
_CHARACTERS_TO_LOOK_AT = 100_000
_QUOTED_CELL = re.compile(r' *"((?:[^"]|"")*+)" *')


def read_delimited(name: str) -> RawTable:
    """Return the rows of a text file, split on whichever delimiter it uses."""
    text = read_text(name)
    content = text.content
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    lines = content.split("\n")
    if _have_equal_tabs(lines):
        rows = [Row(number, _tab_separated(line)) for number, line in enumerate(lines, 1)]
        return RawTable(rows, text.notes)
    delimiter = max(_DELIMITERS, key=lambda delimiter: _even_rows(content, delimiter))
    return RawTable(list(_rows_with_quoting(content, delimiter)), text.notes)


def _have_equal_tabs(lines: list[str]) -> bool:
    """Whether every line below any title has the heading's number of tabs.

    Then each line is a row. Most programs write TSV without quoting, so a cell may be a lone ``"``.
    """
    counts = (line.count("\t") for line in lines if line.strip())
    from_heading = list(dropwhile(lambda count: count == 0, counts))
    has_more_rows_than_titles = 2 * len(from_heading) > sum(map(bool, map(str.strip, lines)))
    return has_more_rows_than_titles and len(set(from_heading)) == 1


def _tab_separated(line: str) -> list[str]:
    """Return the cells of a line, without the quotes of those that are quoted from end to end."""
    cells = line.split("\t")
    if '"' not in line:
        return cells
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED_CELL.fullmatch(cell)) else cell
        for cell in cells
    ]


def _even_rows(content: str, delimiter: str) -> int:
    """Return how many rows have the commonest width above one."""
    rows = csv.reader(io.StringIO(content[:_CHARACTERS_TO_LOOK_AT]), delimiter=delimiter)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths.values(), default=0)


def _rows_with_quoting(content: str, delimiter: str) -> Iterator[Row]:
    """Yield the rows as CSV has them, where a quoted cell may run over several lines."""
    reader = csv.reader(
        io.StringIO(content), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for cells in reader:
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        cause = f"row {number}: a quoted cell is not closed properly ({error})"
        raise InputError(cause, line=number) from None
