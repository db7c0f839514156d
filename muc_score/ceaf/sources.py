"""Loading gold or predictions from whatever the user has."""

from collections.abc import Callable, Mapping
from typing import Any

from muc_score.collector import collector_paused
from muc_score.formats.json_file import JsonFile
from muc_score.formats.sides import Side
from muc_score.muc4.formats.object_json import is_object_file
from muc_score.muc4.formats.reading import Source, as_document, gathered, parse, paths_in, texts_at
from muc_score.muc4.formats.role_files import (
    NoRolesError,
    RoleFile,
    read_role_files,
    role_file_from,
)
from muc_score.muc4.formats.sniffing import sniff
from muc_score.muc4.objects.document import Document

RoleSource = Source | Mapping[str, Any]


@collector_paused()
def load(source: RoleSource, side: Side, roles: list[str] | None) -> RoleFile | Document:
    """Role-filler templates as they are, and anything else as a document still to be reduced."""
    if isinstance(source, Mapping):
        return with_roles(lambda known: role_file_from(source, side, known), roles)
    paths = paths_in(source)
    if not paths:
        return as_document(source, side)
    name, texts, notes = texts_at(paths)
    sniffed = list(map(sniff, texts))
    files = [JsonFile(one.text) for one in sniffed if one.syntax == "json"]
    if len(files) < len(texts) or any(map(is_object_file, files)):
        return gathered([parse(one, side) for one in sniffed], name, notes)
    result = with_roles(lambda known: read_role_files(files, name, side, known), roles)
    result.notes[:0] = [*notes, *(note for one in sniffed for note in one.notes)]
    return result


def with_roles(read: Callable[[list[str] | None], RoleFile], roles: list[str] | None) -> RoleFile:
    """Where the gold lists no role at all, the predictions' own roles count."""
    try:
        return read(roles)
    except NoRolesError:
        if roles == []:
            return read(None)
        raise
