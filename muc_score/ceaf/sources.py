"""Loading gold or predictions from whatever the user has."""

import os
from collections.abc import Mapping
from typing import Any

from muc_score.collector import collector_paused
from muc_score.formats.archive import locate
from muc_score.formats.files import read_text
from muc_score.formats.json_file import JsonFile
from muc_score.formats.object_json import is_object_file
from muc_score.formats.reading import Source, as_document, parse
from muc_score.formats.role_files import RoleFile, read_role_file, role_file_from
from muc_score.formats.sniffing import sniff
from muc_score.objects.document import Document

RoleSource = Source | Mapping[str, Any]


@collector_paused()
def load(source: RoleSource, roles: list[str] | None) -> RoleFile | Document:
    """Role-filler templates as they are, and anything else as a document still to be reduced."""
    if isinstance(source, Mapping):
        return role_file_from(source, roles)
    if not isinstance(source, str | os.PathLike) or os.path.isdir(path := locate(source, "key")):
        return as_document(source)
    sniffed = sniff(read_text(path))
    if sniffed.syntax != "json" or is_object_file(file := JsonFile(sniffed.text)):
        return parse(sniffed)
    result = read_role_file(file, roles)
    result.notes[:0] = sniffed.notes
    return result
