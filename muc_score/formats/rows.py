"""The rows of a table as records. Dotted columns nest, and rows with one id are one message."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from muc_score.core import limits
from muc_score.core.errors import InputError, excerpt
from muc_score.formats.json_file import Record
from muc_score.formats.table_rows import cell_error
from muc_score.formats.words import IDS, TEXTS, UNIQUE_IDS, among, is_wrapper, side_of, words_of
from muc_score.values.kinds import Auto

# The columns under some prefix, by the next step of their names.
_Tree = dict[str, "str | _Tree"]

_DOTTED = re.compile(r"[^.\s](?:[^.]*[^.\s])?(?:\.[^.\s](?:[^.]*[^.\s])?)+")
_WHOLE_FLOAT = re.compile(r"\d+\.0")
_BROKEN_JSON = re.compile(r"""[\[{]\s*["'{]""")


def records_of(
    rows: list[Record], id_field: str | None, text_fields: Sequence[str] | None, is_gold: bool
) -> list[Record]:
    """Return a record for each id of a table, or for each row if it has no ids.

    In a table that ``is_gold``, a cell of broken JSON is an error.
    """
    for row in rows:
        row.open()
    columns = list(rows[0].value) if rows else []
    if is_gold:
        _refuse_broken_json(rows, columns)
    id_column = _id_column(columns, id_field)
    documents = _by_id(rows, id_column) if id_column else [[row] for row in rows]
    tree = _tree_of(columns, rows)
    differing = _differing_columns(documents, columns)
    undotted = [
        column for column in tree.values() if isinstance(column, str) and column in differing
    ]
    if not undotted:
        values = [_filled(tree, document, differing) for document in documents]
    elif len(undotted) == len(differing):
        texts = among(columns, TEXTS) if text_fields is None else text_fields
        shared = [name for name in (id_column, *texts) if name in tree and name not in differing]
        values = [_as_root_list(tree, document, shared) for document in documents]
    else:
        cause = (
            f"it differs between rows of one {id_column}, which are the objects of a dotted list"
        )
        raise _error(differing[undotted[0]], undotted[0], cause)
    first_rows = (document[0] for document in documents)
    return [
        Record(value, row.file, row.line) for value, row in zip(values, first_rows, strict=True)
    ]


def _id_column(columns: list[str], id_field: str | None) -> str:
    """Return the column that holds the ids, or "" if none does."""
    if id_field == "" or id_field in columns:
        return id_field or ""
    return next(iter(among(columns, [*IDS, *UNIQUE_IDS])), "")


def _differing_columns(documents: list[list[Record]], columns: list[str]) -> dict[str, Record]:
    """Return each column whose cells differ within some document, with a row in which they do."""
    return {
        column: row
        for rows in documents
        if len(rows) > 1
        for column in columns
        if (row := _first_to_differ(rows, column))
    }


def _as_root_list(tree: _Tree, rows: list[Record], shared: list[str]) -> dict[str, Any]:
    """Return a record with its id, its text, and a list of one object for each row."""
    outer: _Tree = {name: name for name in shared}
    inner = {name: columns for name, columns in tree.items() if name not in outer}
    return _filled(outer, rows, ()) | {"data": [_filled(inner, [row], ()) for row in rows]}


def spellings_of(row: Record) -> list[list[str]]:
    """Return the names that each heading stands for, such as ``Unit Price`` and ``unit_price``."""
    steps = {step for column in row.value for step in column.split(".")}
    groups = []
    for step in sorted(steps):
        first, *rest = words_of(step) or [step]
        others = [step.lower(), "_".join([first, *rest]), first + "".join(map(str.title, rest))]
        groups.append(
            list(dict.fromkeys([step, *(other for other in others if other not in steps)]))
        )
    return [group for group in groups if len(group) > 1]


def _refuse_broken_json(rows: list[Record], columns: list[str]) -> None:
    """Refuse a cell that starts as JSON and is not, unless a model may have written its column."""
    for column in columns:
        if is_wrapper(column) or side_of(column) == "response":
            continue
        for row in rows:
            if type(cell := row.value[column]) is str and _BROKEN_JSON.match(cell):
                raise _error(row, column, f"{excerpt(cell)} starts as JSON, but is not valid")


def _error(row: Record, column: str, cause: str) -> InputError:
    return cell_error(cause, row.file, row.line, column)


def _by_id(rows: list[Record], column: str) -> list[list[Record]]:
    """Return the rows of each id. An id such as 3.0, as pandas may write it, is 3."""
    if all(_WHOLE_FLOAT.fullmatch(str(row.value[column])) for row in rows):
        for row in rows:
            row.value[column] = str(row.value[column]).removesuffix(".0")
    messages: dict[str, list[Record]] = {}
    for row in rows:
        if row.value[column] is None:
            raise _error(row, column, "it is blank; give every row its id")
        messages.setdefault(str(row.value[column]), []).append(row)
    return list(messages.values())


def _first_to_differ(rows: list[Record], column: str) -> Record | None:
    """Return the first row with another value in a column. Another spelling is no other value."""
    filled = [(row, row.value[column]) for row in rows if row.value[column] is not None]
    others = ((row, cell) for row, cell in filled if cell != filled[0][1])
    return next(
        (row for row, cell in others if Auto().form(str(cell)) != Auto().form(str(filled[0][1]))),
        None,
    )


def _tree_of(columns: list[str], rows: list[Record]) -> _Tree:
    """Return the columns, nested by the dots in their names.

    pandas leaves an empty column beside the dotted ones of an object that may be null.
    """
    tree: _Tree = {}
    paths = {column: re.sub(r"\[(\d+)\]", r".\1", column) for column in columns}
    prefixes = {path[:at] for path in paths.values() for at, mark in enumerate(path) if mark == "."}
    for column, path in paths.items():
        if path in prefixes:
            if row := next((row for row in rows if row.value[column] not in (None, [])), None):
                raise _error(row, column, "it has a value, and dotted columns under it too")
            continue
        *steps, last = path.split(".") if _DOTTED.fullmatch(path) else [column]
        limits.NESTING.check(len(steps), rows[0].file, 1)
        inner: Any = tree
        for step in steps:
            inner = inner.setdefault(step, {})
        inner[last] = column
    return tree


def _filled(tree: _Tree, rows: list[Record], differing: Collection[str]) -> dict[str, Any]:
    """Return the record that the rows of one id make.

    Columns with one prefix become a list with an object for each row, if their cells differ within
    some id. Otherwise they become one object.
    """
    filled: dict[str, Any] = {}
    for name, inner in tree.items():
        if isinstance(inner, str):
            filled[name] = next(
                (row.value[inner] for row in rows if row.value[inner] is not None), None
            )
        elif any(isinstance(branch, str) and branch in differing for branch in inner.values()):
            filled[name] = [_filled(inner, [row], ()) for row in rows]
        else:
            members = _filled(inner, rows, differing)
            is_numbered = all(map(str.isdecimal, members)) and min(map(int, members)) < 2
            filled[name] = list(members.values()) if is_numbered else members
    return filled
