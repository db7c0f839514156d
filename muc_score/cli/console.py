"""Results go to standard output, and notes and progress to standard error."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence

import click

from muc_score.core.errors import InputError, Note, plain
from muc_score.core.jobs import Step
from muc_score.formats.files import STANDARD_STREAM, write_file
from muc_score.reports.caveats import abridged

_SECONDS_BEFORE_PROGRESS = 0.5


def show(text: str, output: str | None = None) -> None:
    """Print a result, or write it to a file. Either way it is UTF-8."""
    show_pieces(iter([text if text.endswith("\n") else text + "\n"]), output)


def show_pieces(pieces: Iterator[str], output: str | None) -> None:
    if output is None or output == STANDARD_STREAM:
        for piece in pieces:
            _print(piece.encode())
    else:
        write_file(output, pieces)


def _print(content: bytes) -> None:
    if sys.stdout is None:
        raise InputError("cannot write the output: standard output is closed")
    # An unbuffered stream may take only part, and says why only when it is offered the rest.
    rest = memoryview(content)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def say(text: str) -> None:
    click.echo(plain(text), err=True)


def show_notes(notes: Iterable[Note], verbose: bool, inferred: Iterable[Note] = ()) -> None:
    """Print the first few notes on each file, or with ``verbose`` all, and what was inferred."""
    shown = list(dict.fromkeys([*notes, *inferred])) if verbose else abridged(notes)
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
                hidden=not (sys.stderr and sys.stderr.isatty()),
                update_min_steps=max(1, len(steps) // 200),
            ) as bar:
                bar.update(done)
                for later in steps[done:]:
                    yield later
                    bar.update(1)
            return
        yield step
