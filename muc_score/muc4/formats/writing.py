"""Writing stories in a format that ``read`` takes back."""

import os
from collections import Counter
from collections.abc import Iterable

from muc_score.errors import InputError, unknown
from muc_score.formats.files import PathLike, Text, write_file
from muc_score.muc4.formats.flat import read_flat, write_flat
from muc_score.muc4.formats.reading import Source, convert
from muc_score.muc4.objects.document import Document, flatten, stories_of
from muc_score.muc4.objects.model import Incident, Repair, SlotHolder, Story
from muc_score.schema.fill import Forms

OBJECT_FORMATS = ("json", "jsonl", "xml", "flat")


def serialize(stories: Iterable[Story], to: str) -> str:
    if to == "flat":
        return write_flat(flatten(stories))
    if to == "xml":
        from muc_score.muc4.formats.object_xml import write_object_xml

        return write_object_xml(stories)
    if to not in OBJECT_FORMATS:
        raise InputError(unknown("format", to, OBJECT_FORMATS))
    from muc_score.muc4.formats.object_json import write_object_json, write_object_lines

    return write_object_json(stories) if to == "json" else write_object_lines(stories)


def serialize_as_read(document: Document) -> str:
    """In the format that the document came in. Flat templates are not repaired."""
    if document.format == "roles":
        from muc_score.muc4.formats.role_stories import write_role_stories

        return write_role_stories(document)
    if document.format == "flat":
        return write_flat(one for each in document.messages.values() for one in each.templates())
    return serialize(stories_of(document), document.format or "json")


def flat_losses(stories: Iterable[Story]) -> list[Repair]:
    """A repair for each incident that would not come back from a flat file as it is."""
    repairs = []
    for story in stories:
        (again,) = stories_of(read_flat(Text("", write_flat(flatten([story])))))
        for (name, incident), reread in zip(story.numbered(), again.incidents, strict=True):
            changed = _contents(incident) - _contents(reread)
            if kinds := ", ".join(sorted({kind for kind, *_ in changed})):
                action = (
                    f"flat templates can't hold incident {name} of {story.message_id} exactly: "
                    f"its {kinds} will be read back with other grouping or optional marks"
                )
                repairs.append(Repair("flat-limit", story.message_id, story.line, action))
    return repairs


def _contents(incident: Incident) -> Counter[tuple[str, bool, tuple[object, ...]]]:
    def fills(holder: SlotHolder) -> list[tuple[str, Forms, bool]]:
        return [(slot, f.forms, f.optional) for slot, each in holder.slots.items() for f in each]

    holders = (incident, *incident.parts)
    return Counter((one.kind, one.optional, tuple(sorted(fills(one)))) for one in holders)


def write(stories: Source, path: PathLike, to: str | None = None) -> list[Repair]:
    """Write stories atomically as ``json``, ``jsonl``, ``xml`` or ``flat``.

    Without ``to``, the file's suffix decides, and any other suffix means flat.

    Returns:
        A repair for each incident that flat templates can't hold exactly.
    """
    converted, to = convert(stories), to or format_of(path, otherwise="flat")
    write_file(path, serialize(converted, to))
    return flat_losses(converted) if to == "flat" else []


def format_of(path: PathLike, otherwise: str) -> str:
    suffix = os.path.splitext(path)[1][1:].lower()
    return suffix if suffix in OBJECT_FORMATS else otherwise
