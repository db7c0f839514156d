"""Keeping a flood of notes readable."""

from collections import Counter
from collections.abc import Iterable

_NOTES_PER_FILE = 8


def abridged(notes: Iterable[str]) -> list[str]:
    """Notes on single lines of a file are cut short; the rest never are."""
    counts: Counter[str] = Counter()
    shown = []
    for note in dict.fromkeys(notes):
        file, _, line = note.partition(": ")[0].rpartition(":")
        counts[file] += line.isdigit()
        if not line.isdigit() or counts[file] <= _NOTES_PER_FILE:
            shown.append(note)
    for file, count in counts.items():
        if count > _NOTES_PER_FILE:
            shown.append(f"{file}: {count - _NOTES_PER_FILE} more like these; --verbose lists them")
    return shown
