"""Reading the rows of a CSV or TSV file."""

import csv
import io
from collections import Counter
from collections.abc import Iterator

from muc_score.errors import InputError
from muc_score.formats.files import read_text
from muc_score.formats.table_rows import Grid, Row

_CHARACTERS_TO_LOOK_AT = 100_000


def read_delimited(name: str) -> Grid:
    """Return the rows of a text file, split on whichever delimiter it uses."""
    content = read_text(name).content
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    delimiters = "\t,;|" if name.lower().endswith(".tsv") else ",;\t|"
    delimiter = max(delimiters, key=lambda delimiter: _evenness(content, delimiter))
    return Grid(list(_rows_with_quoting(content, delimiter)))


def _evenness(content: str, delimiter: str) -> tuple[int, int]:
    """Return how many rows have the commonest width above one, and that width."""
    rows = csv.reader(io.StringIO(content[:_CHARACTERS_TO_LOOK_AT]), delimiter=delimiter)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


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
