"""Reading the rows of a Parquet file."""

from muc_score.core import limits
from muc_score.core.errors import InputError
from muc_score.formats.files import read_bytes
from muc_score.formats.python_data import Converter, transposed_notes
from muc_score.formats.table_rows import RawTable, Row, optional_library


def read_parquet(name: str) -> RawTable:
    """Return the rows of a file. The names count as row 1, as they would in a spreadsheet."""
    arrow, parquet = optional_library("pyarrow"), optional_library("pyarrow.parquet")
    try:
        file = parquet.ParquetFile(arrow.BufferReader(read_bytes(name)))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        unpacked_size = sum(group.total_byte_size for group in groups)
        limits.FILE_BYTES.check(max(unpacked_size, file.metadata.num_rows))
        table = file.read()
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"not a Parquet file that can be read: {error}") from None
    converter = Converter()
    records = converter.data(table)
    body = [Row(number, [*record.values()]) for number, record in enumerate(records, 2)]
    heading = Row(1, list(records[0]) if records else table.column_names)
    return RawTable([heading, *body], transposed_notes(converter, name))
