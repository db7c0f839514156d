"""Finding each document's id and templates among the fields of a role-filler file."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec

from muc_score.errors import InputError, unknown
from muc_score.formats.json_file import JsonFile, Record, field_key, id_in
from muc_score.formats.sides import Side, fields_for, side_of
from muc_score.muc4.formats.role_templates import is_standard_field

_ID_FIELDS = ("docid", "messageid", "id")
_TEMPLATE_FIELDS = ("pred_templates", "pred_extracts", "templates", "extracts")
_CONTENT_NAME = re.compile("(gold.*|pred.*)?(templates|extracts)")
_OPENS_OBJECT = re.compile(rb"\[?\s*\{")
_MOST_FIELDS = 50
_RECORD = msgspec.json.Decoder(Record)


class Entry(NamedTuple):
    """A document's id and its undecoded templates. IterX has no ``field`` around them."""

    id: str
    field: str
    raw: msgspec.Raw
    has_other_side: bool = False


class _Layout(NamedTuple):
    """A record's fields: its id, those named as templates, and those that might hold some."""

    id: str | None
    named: list[str]
    others: list[str]


def is_record(value: object) -> bool:
    """Whether a value holds a document's templates in a field, and is not a template itself."""
    return isinstance(value, Mapping) and bool(_layout(tuple(map(str, value))).named)


def entries_of(file: JsonFile, side: Side) -> list[Entry]:
    entries = [entry for record in file.records for entry in _entries(record, file, side)]
    # A record without its predictions must not be scored on the gold beside them.
    own = next((entry.field for entry in entries if side_of(entry.field) == side), None)
    for entry in entries if own else ():
        if side_of(entry.field) != side:
            cause = f"{entry.id}: it has no '{own}', as other records do"
            raise InputError(cause, file.text.name, file.advance_to(entry.id))
    return entries


def _entries(record: Record, file: JsonFile, side: Side) -> Iterator[Entry]:
    layout = _layout(tuple(record)) if len(record) < _MOST_FIELDS else _Layout(None, [], [])
    if layout.id is not None:
        yield _named_entry(id_in(record[layout.id]), record, file, side)
        return
    if layout.named:
        line = file.advance_to(bytes(record[layout.named[0]]).decode())
        raise InputError("a record has templates but no 'docid'", file.text.name, line)
    for document_id, raw in record.items():
        if memoryview(raw)[0] != ord("{"):
            yield Entry(document_id, "", raw)
            continue
        inner = _RECORD.decode(raw)
        layout = _layout(tuple(inner))
        if not layout.named and any(map(is_standard_field, inner)):
            yield Entry(document_id, "", raw)
        else:
            yield _named_entry(
                id_in(inner[layout.id]) if layout.id else document_id, inner, file, side
            )


def _named_entry(document_id: str, record: Record, file: JsonFile, side: Side) -> Entry:
    _, named, others = _layout(tuple(record))
    candidates = named + [name for name in others if _holds_templates(name, record, named)]
    chosen = _chosen(side, tuple(candidates))
    if len(chosen) == 1:
        return Entry(
            document_id, chosen[0], record[chosen[0]], side == "response" and len(candidates) > 1
        )
    if chosen:
        cause = (
            f"both '{chosen[0]}' and '{chosen[1]}' could be the {side}. "
            "Start the key's field with 'gold', or the response's with 'pred'"
        )
    else:
        cause = unknown("field", others[-1], _TEMPLATE_FIELDS) if others else "no 'templates'"
    raise InputError(f"{document_id}: {cause}", file.text.name, file.advance_to(document_id))


@lru_cache(256)
def _chosen(side: Side, candidates: tuple[str, ...]) -> list[str]:
    return fields_for(side, candidates)


def _holds_templates(name: str, record: Record, named: list[str]) -> bool:
    raw = record[name]
    if side_of(name):
        # GRIT's pred_seq is a string beside the real predictions, but elsewhere a string is them.
        is_only_one = side_of(name) not in map(side_of, named)
        return is_only_one or bool(_OPENS_OBJECT.match(raw))
    if not named or not _OPENS_OBJECT.match(raw):
        return False
    fields = _fields_in(raw)
    return any(map(is_standard_field, fields - {"type"})) or not fields.isdisjoint(
        _fields_in(record[named[0]])
    )


def _fields_in(raw: msgspec.Raw) -> set[str]:
    value = msgspec.json.decode(raw)
    templates = value if isinstance(value, list) else [value]
    return {name for template in templates if isinstance(template, dict) for name in template}


@lru_cache(256)
def _layout(names: tuple[str, ...]) -> _Layout:
    by_key = {field_key(name): name for name in names}
    id_field = next((by_key[key] for key in _ID_FIELDS if key in by_key), None)
    named = [name for name in names if _CONTENT_NAME.fullmatch(field_key(name))]
    rest = [name for name in names if name not in named]
    return _Layout(
        id_field, named, [n for n in rest if field_key(n) not in (*_ID_FIELDS, "doctext")]
    )
