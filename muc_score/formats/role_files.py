"""Files of role-filler templates: GTT, GRIT, IterX and language-model output."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from attrs import Factory, define

from muc_score import limits
from muc_score.errors import InputError, excerpt, located, plain, unknown
from muc_score.formats.files import Text
from muc_score.formats.json_file import JsonFile, Record, field_key, id_in
from muc_score.formats.json_structure import check_structure
from muc_score.formats.role_templates import TemplateReader
from muc_score.objects.roles import RoleTemplate
from muc_score.templates.template import message_key

ID_FIELDS = ("docid", "messageid", "id")
# A file of predictions may carry the gold too, so the predictions come first.
_TEMPLATE_FIELDS = ("pred_templates", "pred_extracts", "templates", "extracts")
_TEMPLATE_KEYS = tuple(map(field_key, _TEMPLATE_FIELDS))
# One document's templates, large enough to be worth a look before they are decoded.
_SUSPICIOUS_BYTES = 2**20
_RECORD = msgspec.json.Decoder(Record)
_ANYTHING = msgspec.json.Decoder()


@define
class RoleFile:
    """Templates by ``message_key``. Where ``is_pooled``, each document has one, without a type."""

    name: str
    roles: list[str]
    documents: dict[str, list[RoleTemplate]] = Factory(dict)
    ids: dict[str, str] = Factory(dict)
    is_pooled: bool = False
    notes: list[str] = Factory(list)
    lines: dict[str, int] = Factory(dict)
    text: Text | None = None

    def line_of(self, name: str) -> int:
        """The line on which a document's id first stands."""
        if self.text is None:
            return self.lines.get(name, 0)
        content, written = self.text.content, self.ids[name]
        quoted = content.find(f'"{written}"')
        return self.text.line_at(quoted if quoted >= 0 else content.find(written))


class _Entry(NamedTuple):
    """A document's id and its undecoded templates. IterX has no ``field`` around them."""

    id: str
    field: str
    raw: msgspec.Raw


def read_role_file(file: JsonFile, roles: Iterable[str] | None = None) -> RoleFile:
    """Read templates with the given roles or, for gold, whatever roles the file has."""
    reader = TemplateReader(roles)
    result = RoleFile(file.text.name, reader.roles, text=file.text)
    with file.decoding():
        entries = [entry for record in file.records for entry in _entries(record, file)]
        if any(len(entry.raw) > _SUSPICIOUS_BYTES for entry in entries):
            check_structure(file.text)
        joined = b"[" + b",".join([entry.raw for entry in entries]) + b"]"
        decoded = _ANYTHING.decode(joined)
    if not entries:
        raise InputError("there are no documents in it", result.name, 1)
    if _may_repeat_fields(file, entries, joined, decoded):
        check_structure(file.text)
    result.is_pooled = "extracts" in entries[0].field.lower()
    for entry, data in zip(entries, decoded, strict=True):
        try:
            _add(result, entry.id, reader.templates(data), may_recur=not entry.field)
        except RecursionError:
            check_structure(file.text)
            raise
        except InputError as error:
            check_structure(file.text)
            if entry.field and message_key(entry.id) in result.ids:
                file.advance_to(entry.id, "}")
            line = file.advance_to(entry.id, bytes(entry.raw).decode())
            raise InputError(f"{entry.id}: {error.cause}", result.name, line) from None
    _finish(result, reader)
    return result


def role_file_from(documents: Mapping[str, Any], roles: Iterable[str] | None = None) -> RoleFile:
    """The same, from a mapping of document ids to lists of templates."""
    reader = TemplateReader(roles)
    result = RoleFile("", reader.roles)
    for document_id, data in documents.items():
        _add(result, str(document_id), reader.templates(data), may_recur=False)
    _finish(result, reader)
    return result


def _add(file: RoleFile, document_id: str, templates: list[RoleTemplate], may_recur: bool) -> None:
    name = message_key(document_id)
    if name not in file.documents:
        file.documents[name] = templates
        file.ids[name] = plain(document_id)
    elif may_recur:
        file.documents[name] += templates
        limits.TEMPLATES.check(len(file.documents[name]))
    else:
        raise InputError("repeated document id")


def _finish(file: RoleFile, reader: TemplateReader) -> None:
    if not reader.ignored:
        return
    names = ", ".join(map(excerpt, reader.ignored[:10]))
    if not reader.has_seen_a_role:
        cause = f"its templates have the fields {names}, and none of the roles"
        raise InputError(f"{cause} {', '.join(reader.roles)}", file.name, 1)
    file.notes.append(located(f"ignored fields that are not roles: {names}", file.name))


def _entries(record: Record, file: JsonFile) -> Iterator[_Entry]:
    id_field, template_field = _layout(tuple(record)) if len(record) < 50 else (None, None)
    if id_field is not None:
        document_id = id_in(record[id_field])
        yield _named_entry(document_id, record, template_field, file)
        return
    if template_field is not None:
        line = file.advance_to(bytes(record[template_field]).decode())
        raise InputError("a record has templates but no 'docid'", file.text.name, line)
    for document_id, raw in record.items():
        if memoryview(raw)[0] == ord("{"):
            inner = _RECORD.decode(raw)
            yield _named_entry(document_id, inner, _layout(tuple(inner))[1], file)
        else:
            yield _Entry(document_id, "", raw)


def _named_entry(document_id: str, record: Record, field: str | None, file: JsonFile) -> _Entry:
    if field is None:
        others = [name for name in record if field_key(name) not in (*ID_FIELDS, "doctext")]
        cause = unknown("field", others[-1], _TEMPLATE_FIELDS) if others else "no 'templates'"
        raise InputError(f"{document_id}: {cause}", file.text.name, file.advance_to(document_id))
    return _Entry(document_id, field, record[field])


@lru_cache(256)
def _layout(names: tuple[str, ...]) -> tuple[str | None, str | None]:
    """Which fields of a record hold the id and the templates."""
    by_key = {field_key(name): name for name in names}
    id_field = next((by_key[key] for key in ID_FIELDS if key in by_key), None)
    return id_field, next((by_key[key] for key in _TEMPLATE_KEYS if key in by_key), None)


def _may_repeat_fields(file: JsonFile, entries: list[_Entry], joined: bytes, data: Any) -> bool:
    """Whether the file has more fields than were decoded. Counting is far quicker than parsing."""
    lists = (item if type(item) is list else [item] for item in data)
    decoded = sum([len(one) for listed in lists for one in listed if type(one) is dict])
    if field := entries[0].field:
        return joined.count(b'":') != decoded or file.text.content.count(f'"{field}"') != len(
            entries
        )
    return file.text.content.count('":') != decoded + len(entries)
