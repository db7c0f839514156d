"""Signs that a valid response will not be scored as its author expects."""

from collections.abc import Iterator

from muc_score.errors import Note
from muc_score.muc4.objects.document import Content, Document
from muc_score.muc4.objects.model import Incident
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.template import Template


def suspicions(key: Document, response: Document, needs_types: bool) -> Iterator[Note]:
    if not _has_optional_marks(key) and _has_optional_marks(response):
        cause = "it has optional fills and the key has none; are key and response swapped?"
        yield Note(cause, response.name)
    untyped = [content for content, one in _incidents(response) if TYPE not in one.slots]
    if untyped and needs_types and any(TYPE in one.slots for _, one in _incidents(key)):
        first = untyped[0]
        cause = f"{len(untyped)} incident(s) have no type, so can't align with one that has"
        file = response.file_of(first.message_id)
        yield Note(f"{cause}; the first is in the message at line {first.line}", file)


def _incidents(document: Document) -> Iterator[tuple[Content, Template | Incident]]:
    for content in document.messages.values():
        for incident in content.incidents():
            yield content, incident


def _has_optional_marks(document: Document) -> bool:
    for _, incident in _incidents(document):
        for holder in [incident] if isinstance(incident, Template) else [incident, *incident.parts]:
            if holder.optional or any(f.optional for each in holder.slots.values() for f in each):
                return True
    return False
