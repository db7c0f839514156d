"""Results go to standard output, and notes and progress to standard error."""

import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import click

from muc_score.errors import plain
from muc_score.formats.files import STANDARD_STREAM, write_file
from muc_score.progress import Step

_NOTES_PER_FILE = 8
_SECONDS_BEFORE_PROGRESS = 0.5


def show(text: str, output: str | None = None) -> None:
    """Print a result, or write it to a file. Either way it is UTF-8."""
    content = (text if text.endswith("\n") else text + "\n").encode()
    if output is None or output == STANDARD_STREAM:
        click.echo(content, nl=False)
    else:
        write_file(output, content)


def say(text: str) -> None:
    click.echo(plain(text), err=True)


def show_notes(notes: Iterable[str], verbose: bool) -> None:
    """Notes on single lines of a file are cut short unless ``verbose``; the rest never are."""
    counts: Counter[str] = Counter()
    shown = []
    for note in dict.fromkeys(notes):
        file, _, line = note.partition(": ")[0].rpartition(":")
        counts[file] += line.isdigit()
        if verbose or not line.isdigit() or counts[file] <= _NOTES_PER_FILE:
            shown.append(note)
    for file, count in counts.items():
        if count > _NOTES_PER_FILE and not verbose:
            shown.append(f"{file}: {count - _NOTES_PER_FILE} more like these; --verbose lists them")
    if shown:
        click.echo("\n".join(f"note: {note}" for note in shown), err=True)


def progress(steps: Sequence[Step], label: str, /) -> Iterator[Step]:
    """Draw a bar on a terminal, once a job has turned out to be long."""
    start = time.monotonic()
    for done, step in enumerate(steps):
        if time.monotonic() - start > _SECONDS_BEFORE_PROGRESS:
            with click.progressbar(
                length=len(steps),
                label=label,
                file=sys.stderr,
                hidden=not sys.stderr.isatty(),
                update_min_steps=max(1, len(steps) // 200),
            ) as bar:
                bar.update(done)
                for later in steps[done:]:
                    yield later
                    bar.update(1)
            return
        yield step
