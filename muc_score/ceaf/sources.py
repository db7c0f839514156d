"""Loading gold or predictions from whatever the user has."""

from typing import Any

from muc_score.collector import collector_paused
from muc_score.formats.answers import Answer, Layout
from muc_score.muc4.formats.json_answers import read_json_answers
from muc_score.muc4.formats.json_documents import json_document, shape_of
from muc_score.muc4.formats.reading import as_document, has_own_objects
from muc_score.muc4.formats.role_files import RoleFile, role_file
from muc_score.muc4.formats.sniffing import is_json, load_muc4
from muc_score.muc4.objects.document import Document

RoleSource = Any


@collector_paused()
def load_roles(source: RoleSource, layout: Layout, roles: list[str] | None) -> RoleFile | Document:
    """Role-filler templates as they are, and anything else as a document still to be reduced."""
    loaded = load_muc4(source)
    if has_own_objects(loaded) or not all(is_json(text, loaded) for text in loaded.texts):
        return as_document(loaded, layout)
    read = read_json_answers(loaded, layout, roles or ())
    if any(map(_is_objects, read.answers)):
        return json_document(read)
    return role_file(read, roles)


def _is_objects(answer: Answer) -> bool:
    """Looking at the name of its field is enough for the published formats."""
    return not answer.field.endswith(("templates", "extracts")) and shape_of(answer) == "objects"
