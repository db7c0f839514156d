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
_BROKEN_JSON = re.compile(r"""[\[{]\s*["'{]""")


def records_of(
    rows: list[Record], id_field: str | None, text_fields: Sequence[str] | None, is_gold: bool
) -> list[Record]:
    """``is_gold`` makes a cell of broken JSON an error, unless a model may have written it."""
    for row in rows:
        row.open()
    columns = list(rows[0].value) if rows else []
    for column in columns if is_gold else ():
        if not (is_wrapper(column) or side_of(column) == "response"):
            _refuse_broken_json(rows, column)
    ids = among(columns, [*IDS, *UNIQUE_IDS] * (id_field != ""))
    ids = [id_field] if id_field and id_field in columns else ids
    messages = _by_id(rows, ids[0]) if ids else [[row] for row in rows]
    tree = _tree_of(columns, rows)
    differing = {
        column: found
        for own in messages
        if len(own) > 1
        for column in columns
        if (found := _first_to_differ(own, column))
    }
    apart = [*ids[:1], *(among(columns, TEXTS) if text_fields is None else text_fields)]
    plain = [one for one in tree.values() if isinstance(one, str) and one in differing]
    if plain and len(plain) < len(differing):
        cause = f"it differs between rows of one {ids[0]}, which are the objects of a dotted list"
        raise _error(differing[plain[0]], plain[0], cause)

    def value(own: list[Record]) -> dict[str, Any]:
        if not plain:
            return _filled(tree, own, differing)
        outer: _Tree = {name: name for name in apart if name in tree and name not in differing}
        inner = {name: one for name, one in tree.items() if name not in outer}
        return _filled(outer, own, ()) | {"data": [_filled(inner, [row], ()) for row in own]}

    return [Record(value(own), own[0].file, own[0].line) for own in messages]


def spellings_of(row: Record) -> list[list[str]]:
    """A heading such as ``Unit Price`` stands for ``unit_price`` too."""
    steps = {step for column in row.value for step in column.split(".")}
    groups = []
    for step in sorted(steps):
        first, *rest = words_of(step) or [step]
        others = [step.lower(), "_".join([first, *rest]), first + "".join(map(str.title, rest))]
        groups.append(list(dict.fromkeys([step, *(one for one in others if one not in steps)])))
    return [group for group in groups if len(group) > 1]


def _refuse_broken_json(rows: list[Record], column: str) -> None:
    for row in rows:
        if type(cell := row.value[column]) is str and _BROKEN_JSON.match(cell):
            raise _error(row, column, f"{excerpt(cell)} starts as JSON, but is not valid")


def _error(row: Record, column: str, cause: str) -> InputError:
    return cell_error(cause, row.file, row.line, column)


def _by_id(rows: list[Record], column: str) -> list[list[Record]]:
    messages: dict[str, list[Record]] = {}
    for row in rows:
        if row.value[column] is None:
            raise _error(row, column, "it is blank; give every row its id")
        messages.setdefault(str(row.value[column]), []).append(row)
    return list(messages.values())


def _first_to_differ(rows: list[Record], column: str) -> Record | None:
    """Another spelling of one value is no difference."""
    filled = [(row, row.value[column]) for row in rows if row.value[column] is not None]
    others = ((row, cell) for row, cell in filled if cell != filled[0][1])
    return next(
        (row for row, cell in others if Auto().form(str(cell)) != Auto().form(str(filled[0][1]))),
        None,
    )


def _tree_of(columns: list[str], rows: list[Record]) -> _Tree:
    """pandas leaves an empty column beside the dotted ones of an object that may be null."""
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
    """A prefix whose own cells differ within some id gives an object a row."""
    filled: dict[str, Any] = {}
    for name, inner in tree.items():
        if isinstance(inner, str):
            filled[name] = next(
                (row.value[inner] for row in rows if row.value[inner] is not None), None
            )
        elif any(isinstance(one, str) and one in differing for one in inner.values()):
            filled[name] = [_filled(inner, [row], ()) for row in rows]
        else:
            own = _filled(inner, rows, differing)
            is_numbered = all(map(str.isdecimal, own)) and min(map(int, own)) < 2
            filled[name] = list(own.values()) if is_numbered else own
    return filled
