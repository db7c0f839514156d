"""``muc-score history``"""

import os
import sys
from contextlib import nullcontext

import click
from attrs import evolve

from muc_score.cli import options
from muc_score.cli.console import say, show, show_notes
from muc_score.errors import InputError, Note, plain
from muc_score.formats.files import locked
from muc_score.muc4.formats.history import read_history, stored_history, write_history
from muc_score.muc4.templates.history import Ruling, merge_histories
from muc_score.muc4.templates.notation import format_fill


@click.group("history")
def command() -> None:
    """Work with histories of rulings."""


@command.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="FILE...")
@click.option("-o", "--output", required=True, type=options.OUTPUT)
def merge(files: tuple[str, ...], output: str) -> None:
    """Join histories into one.

    Rulings that are in the output already are kept. Rulings that conflict are listed and left out,
    for `review` to ask again, and the exit status is then 1. Pinned pairs belong to one response,
    so those of other files are left out too.
    """
    others = [read_history(file) for file in files if not _is_same_file(file, output)]
    with locked(output) if os.path.isfile(output) else nullcontext():
        stored = stored_history(output)
        merged, conflicts = merge_histories([stored, *others])
        for rulings in conflicts:
            show(_conflict_text(rulings))
        if any(ruling in stored.rulings for rulings in conflicts for ruling in rulings):
            cause = "leaving out the conflicts would discard rulings in this file; give another -o"
            raise InputError(cause, output)
        write_history(evolve(merged, pins=stored.pins), output)
    left_out = [
        Note(f"left out its {len(history.pins)} pinned pair(s)", history.name)
        for history in others
        if history.pins
    ]
    show_notes(left_out, verbose=True)
    say(f"Wrote {len(merged.rulings)} ruling(s) to {output}; {len(conflicts)} conflict(s) left out")
    if conflicts:
        sys.exit(1)


def _is_same_file(first: str, second: str) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def _conflict_text(rulings: tuple[Ruling, ...]) -> str:
    first = rulings[0]
    place = f"{first.message_id}, template {first.template_id}, {first.slot}"
    lines = [plain(f"conflict: {place}: {format_fill(first.slot, first.response)}")]
    for ruling in rulings:
        keys = " and ".join(format_fill(ruling.slot, key) for key in ruling.keys)
        verdict = ruling.grade.name.lower() + (f" for {keys}" if keys else "")
        lines.append(f"  {Note(verdict, ruling.file, ruling.line)}")
    return "\n".join(lines)
