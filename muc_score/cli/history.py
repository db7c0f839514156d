"""``muc-score history``"""

import os
import sys

import click

from muc_score.cli import options
from muc_score.cli.console import say, show, show_notes
from muc_score.errors import InputError, located, plain
from muc_score.formats.history import read_history, write_history
from muc_score.templates.history import Ruling, merge_histories
from muc_score.templates.notation import format_fill


@click.group("history")
def command() -> None:
    """Work with histories of rulings."""


@command.command()
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="FILE...")
@click.option("-o", "--output", required=True, type=options.FILE)
def merge(files: tuple[str, ...], output: str) -> None:
    """Join histories into one.

    Rulings that conflict are listed and left out, for `review` to ask again, and the exit status
    is then 1. Pinned pairs belong to one response, so they are left out too.
    """
    histories = [read_history(file) for file in files]
    merged, conflicts = merge_histories(histories)
    for rulings in conflicts:
        show(_conflict_text(rulings))
    left_out = [
        located(f"left out its {len(history.pins)} pinned pair(s)", history.name)
        for history in histories
        if history.pins
    ]
    show_notes(left_out, verbose=True)
    would_lose = conflicts or left_out
    if would_lose and os.path.realpath(output) in map(os.path.realpath, files):
        raise InputError(
            "merging into this input would lose what is left out; give another -o", output
        )
    write_history(merged, output)
    say(f"Wrote {len(merged.rulings)} ruling(s) to {output}; {len(conflicts)} conflict(s) left out")
    if conflicts:
        sys.exit(1)


def _conflict_text(rulings: tuple[Ruling, ...]) -> str:
    first = rulings[0]
    place = f"{first.message_id}, template {first.template_id}, {first.slot}"
    lines = [plain(f"conflict: {place}: {format_fill(first.slot, first.response)}")]
    for ruling in rulings:
        keys = " and ".join(format_fill(ruling.slot, key) for key in ruling.keys)
        verdict = ruling.grade.name.lower() + (f" for {keys}" if keys else "")
        lines.append(f"  {located(verdict, ruling.file, ruling.line)}")
    return "\n".join(lines)
