"""Writing stories: as a tree to read, or in a format that ``read`` takes back."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from muc_score.core.errors import InputError, plain, unknown
from muc_score.core.forms import Forms
from muc_score.formats.files import PathLike, TextFile, write_file
from muc_score.muc4.formats.flat import read_flat, write_flat
from muc_score.muc4.formats.object_data import FORMAT_VERSION, story_data
from muc_score.muc4.formats.reading import Source, convert
from muc_score.muc4.objects.document import Document, flatten, stories_of
from muc_score.muc4.objects.model import FilledObject, Incident, Repair, Story
from muc_score.muc4.templates.notation import format_fill
from muc_score.muc4.templates.slots import SLOTS

OBJECT_FORMATS = ("json", "jsonl", "xml", "flat")


def serialize(stories: Iterable[Story], to: str) -> str:
    """Return stories as the text of a file in some format."""
    if to == "flat":
        return write_flat(flatten(stories))
    if to == "xml":
        from muc_score.muc4.formats.object_xml import write_object_xml

        return write_object_xml(stories)
    if to not in OBJECT_FORMATS:
        raise InputError(unknown("format", to, OBJECT_FORMATS))
    return write_object_json(stories) if to == "json" else write_object_lines(stories)


def serialize_as_read(document: Document) -> str:
    """Return a document's text in the format that it came in. Flat templates are not repaired."""
    if document.format == "roles":
        from muc_score.muc4.formats.role_files import write_role_stories

        return write_role_stories(document)
    if document.format == "flat":
        return write_flat(
            template for content in document.messages.values() for template in content.templates()
        )
    return serialize(stories_of(document), document.format or "json")


def flat_losses(stories: Iterable[Story]) -> list[Repair]:
    """Return a repair for each incident that would not come back from a flat file as it is."""
    repairs = []
    for story in stories:
        (again,) = stories_of(read_flat(TextFile("", write_flat(flatten([story])))))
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
    def fills(filled: FilledObject) -> list[tuple[str, Forms, bool]]:
        return [(slot, f.forms, f.optional) for slot, fills in filled.slots.items() for f in fills]

    objects = (incident, *incident.parts)
    return Counter(
        (incident.kind, incident.optional, tuple(sorted(fills(incident)))) for incident in objects
    )


def write(stories: Source, path: PathLike, to: str | None = None) -> list[Repair]:
    """Write stories atomically as ``json``, ``jsonl``, ``xml`` or ``flat``.

    Without ``to``, the file's suffix decides, and any other suffix means flat.

    Returns:
        A repair for each incident that flat templates can't hold exactly.

    Example:
        >>> muc_score.write(muc_score.convert("examples/key.txt"), "key.jsonl")
        []
    """
    converted, to = convert(stories), to or format_of(path, otherwise="flat")
    write_file(path, serialize(converted, to))
    return flat_losses(converted) if to == "flat" else []


def format_of(path: PathLike, otherwise: str) -> str:
    suffix = os.path.splitext(path)[1][1:].lower()
    return suffix if suffix in OBJECT_FORMATS else otherwise


def write_object_json(stories: Iterable[Story]) -> str:
    data = {"format_version": FORMAT_VERSION, "stories": list(map(story_data, stories))}
    return msgspec.json.format(msgspec.json.encode(data), indent=2).decode() + "\n"


def write_object_lines(stories: Iterable[Story]) -> str:
    records = ({"format_version": FORMAT_VERSION} | story_data(story) for story in stories)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def tree(stories: Iterable[Story]) -> str:
    return "".join(f"{line}\n" for story in stories for line in _story_lines(story))


def _story_lines(story: Story) -> Iterator[str]:
    yield f"Story {plain(story.message_id)}" + ("" if story.incidents else " (no incident)")
    for name, incident in story.numbered():
        yield from _object_lines(incident, f"Incident {plain(name)}", "  ")
        for part in incident.parts:
            yield from _object_lines(part, type(part).__name__, "    ")
    for repair in story.repairs:
        yield f"  Repair at line {repair.line} ({repair.kind}): {repair.action}"


def _object_lines(filled: FilledObject, title: str, indent: str) -> Iterator[str]:
    yield f"{indent}{title}" + (" (optional)" if filled.optional else "")
    for slot, fills in filled.slots.items():
        for fill in fills:
            yield f"{indent}  {SLOTS[slot].field}: {format_fill(slot, fill)}"
