"""Stories as an indented tree, with their repairs."""

from collections.abc import Iterable, Iterator

from muc_score.errors import plain
from muc_score.muc4.objects.model import SlotHolder, Story
from muc_score.muc4.templates.notation import format_fill
from muc_score.muc4.templates.slots import SLOTS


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


def _object_lines(holder: SlotHolder, title: str, indent: str) -> Iterator[str]:
    yield f"{indent}{title}" + (" (optional)" if holder.optional else "")
    for slot, fills in holder.slots.items():
        for fill in fills:
            yield f"{indent}  {SLOTS[slot].field}: {format_fill(slot, fill)}"
