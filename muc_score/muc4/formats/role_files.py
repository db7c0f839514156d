"""Files of role-filler templates: GTT, GRIT, IterX and language-model output."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from attrs import Factory, define

from muc_score.errors import InputError, Note, excerpt, plain
from muc_score.formats.files import Text
from muc_score.formats.json_file import JsonFile
from muc_score.formats.sides import Side
from muc_score.muc4 import sizes
from muc_score.muc4.formats.json_structure import check_structure
from muc_score.muc4.formats.role_records import Entry, entries_of, is_record
from muc_score.muc4.formats.role_templates import TemplateReader
from muc_score.muc4.objects.roles import MUC_ROLES, RoleTemplate
from muc_score.muc4.templates.template import message_key

# One document's templates, large enough to be worth a look before they are decoded.
_SUSPICIOUS_BYTES = 2**20
_ANYTHING = msgspec.json.Decoder()


class NoRolesError(InputError):
    """Templates that have fields, but none of the gold's roles."""


@define
class RoleFile:
    """Templates by ``message_key``. Where ``is_pooled``, each document has one, without a type."""

    name: str
    roles: list[str]
    documents: dict[str, list[RoleTemplate]] = Factory(dict)
    ids: dict[str, str] = Factory(dict)
    is_pooled: bool = False
    notes: list[Note] = Factory(list)
    has_other_side: bool = False
    places: dict[str, Text | tuple[str, int]] = Factory(dict)

    def place_of(self, name: str) -> tuple[str, int]:
        """The file and line on which a document's id first stands."""
        place = self.places.get(name, (self.name, 0))
        if not isinstance(place, Text):
            return place
        quoted = place.content.find(f'"{self.ids[name]}"')
        return place.name, place.line_at(
            quoted if quoted >= 0 else place.content.find(self.ids[name])
        )


def read_role_files(
    files: list[JsonFile], name: str, side: Side, roles: Iterable[str] | None = None
) -> RoleFile:
    """Read templates with the given roles or, for gold, whatever roles the files have."""
    reader = TemplateReader(roles)
    result = RoleFile(name, reader.roles)
    for file in files:
        _read_into(result, file, side, reader)
    _finish(result, reader, [file.text for file in files])
    return result


def _read_into(result: RoleFile, file: JsonFile, side: Side, reader: TemplateReader) -> None:
    with file.decoding():
        entries = entries_of(file, side)
        if any(len(entry.raw) > _SUSPICIOUS_BYTES for entry in entries):
            check_structure(file.text)
        joined = b"[" + b",".join([entry.raw for entry in entries]) + b"]"
        decoded = _ANYTHING.decode(joined)
    if not entries:
        raise InputError("there are no documents in it", file.text.name, 1)
    if _may_repeat_fields(file, entries, joined, decoded):
        check_structure(file.text)
    is_pooled = "extracts" in entries[0].field.lower()
    if result.documents and is_pooled != result.is_pooled:
        raise InputError("extracts can't be joined with templates", file.text.name)
    result.is_pooled = is_pooled
    result.has_other_side |= any(entry.has_other_side for entry in entries)
    earlier = set(result.documents)
    for entry, data in zip(entries, decoded, strict=True):
        try:
            may_recur = not entry.field and message_key(entry.id) not in earlier
            _add(result, entry.id, reader.templates(data), may_recur)
        except RecursionError:
            check_structure(file.text)
            raise
        except InputError as error:
            check_structure(file.text)
            if entry.field and message_key(entry.id) in result.ids.keys() - earlier:
                file.advance_to(entry.id, "}")
            line = file.advance_to(entry.id, bytes(entry.raw).decode())
            raise InputError(f"{entry.id}: {error.cause}", file.text.name, line) from None
    result.places |= dict.fromkeys(result.documents.keys() - earlier, file.text)


def role_file_from(
    documents: Mapping[str, Any], side: Side, roles: Iterable[str] | None = None
) -> RoleFile:
    """The same, from a mapping of document ids to lists of templates or to records."""
    reader = TemplateReader(roles)
    result = RoleFile("", reader.roles)
    if any(map(is_record, documents.values())):
        return read_role_files(
            [JsonFile(Text("", json.dumps(documents, default=dict)))], "", side, roles
        )
    for document_id, data in documents.items():
        _add(result, str(document_id), reader.templates(data), may_recur=False)
    _finish(result, reader, [])
    return result


def _add(file: RoleFile, document_id: str, templates: list[RoleTemplate], may_recur: bool) -> None:
    name = message_key(document_id)
    if name not in file.documents:
        file.documents[name] = templates
        file.ids[name] = plain(document_id)
    elif may_recur:
        file.documents[name] += templates
        sizes.TEMPLATES.check(len(file.documents[name]))
    else:
        raise InputError("repeated document id")


def _finish(file: RoleFile, reader: TemplateReader, texts: list[Text]) -> None:
    if not reader.ignored:
        return
    if misspelt := reader.misspelling():
        name, cause = misspelt
        for text in texts:
            if (found := text.content.find(f'"{name}"')) >= 0:
                raise InputError(cause, text.name, text.line_at(found))
        raise InputError(cause, file.name)
    names = ", ".join(map(excerpt, reader.ignored[:10]))
    if not reader.has_seen_a_role:
        cause = f"its templates have the fields {names}, and none of the roles"
        raise NoRolesError(f"{cause} {', '.join(reader.roles or MUC_ROLES)}", file.name, 1)
    file.notes.append(Note(f"ignored fields that are not roles: {names}", file.name))


def _may_repeat_fields(file: JsonFile, entries: list[Entry], joined: bytes, data: Any) -> bool:
    """Whether the file has more fields than were decoded. Counting is far quicker than parsing."""
    lists = (item if type(item) is list else [item] for item in data)
    decoded = sum([len(one) for listed in lists for one in listed if type(one) is dict])
    if field := entries[0].field:
        return joined.count(b'":') != decoded or file.text.content.count(f'"{field}"') != len(
            entries
        )
    return file.text.content.count('":') != decoded + len(entries)
