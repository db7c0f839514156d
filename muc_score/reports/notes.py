"""Keeping a flood of notes readable."""

from collections import Counter
from collections.abc import Iterable

from muc_score.errors import Note

_NOTES_PER_FILE = 8


def abridged(notes: Iterable[Note]) -> list[Note]:
    """Notes on single lines of a file are cut short; the rest never are."""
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
