"""Signs that a valid response will not be scored as its author expects."""

from collections.abc import Iterator

from muc_score.errors import located
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.model import Incident, Story
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.template import Template


def suspicions(key: Document, response: Document, needs_types: bool) -> Iterator[str]:
    if not _has_optional_marks(key) and _has_optional_marks(response):
        cause = "it has optional fills and the key has none; are key and response swapped?"
        yield located(cause, response.name)
    untyped = [item for item, incident in _incidents(response) if TYPE not in incident.slots]
    if untyped and needs_types and any(TYPE in incident.slots for _, incident in _incidents(key)):
        cause = f"{len(untyped)} incident(s) have no type, so can't align with one that has"
        first = untyped[0]
        yield located(
            f"{cause}; the first is at line {first.line}", response.file_of(first.message_id)
        )


def _incidents(document: Document) -> Iterator[tuple[Template | Story, Template | Incident]]:
    for item in document:
        if not isinstance(item, Template):
            yield from ((item, incident) for incident in item.incidents)
        elif item.is_incident:
            yield item, item


def _has_optional_marks(document: Document) -> bool:
    return any(
        holder.optional or any(fill.optional for fills in holder.slots.values() for fill in fills)
        for _, incident in _incidents(document)
        for holder in (
            [incident] if isinstance(incident, Template) else [incident, *incident.parts]
        )
    )
