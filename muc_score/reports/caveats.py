"""What a reader must know of a response to interpret its score, without a flood of notes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from muc_score.core.errors import Note, some_messages

_MOST_IDS = 10
_NOTES_PER_FILE = 8


def unreadable_caveats(ids: Sequence[str], name: str = "") -> list[str]:
    if not ids:
        return []
    about = f"{name}: " if name else ""
    return [f"{about}Unreadable, and scored as empty: {some_messages(list(ids), _MOST_IDS)}."]


def unreadable_data(ids: Sequence[str]) -> dict[str, object]:
    return {"unreadable": len(ids), "unreadable_messages": list(ids)}


def abridged(notes: Iterable[Note]) -> list[Note]:
    """Return the notes to show by default: only the first few on single lines of each file."""
    counts: Counter[str] = Counter()
    shown = []
    for note in dict.fromkeys(notes):
        counts[note.file] += bool(note.line)
        if not note.line or counts[note.file] <= _NOTES_PER_FILE:
            shown.append(note)
    for file, count in counts.items():
        if count > _NOTES_PER_FILE:
            shown.append(
                Note(f"{count - _NOTES_PER_FILE} more like these; --verbose lists them", file)
            )
    return shown
