"""The command ``muc-score history``, which merges files of rulings."""

import os
import sys
from contextlib import nullcontext

import click
from attrs import evolve

from muc_score.cli import options
from muc_score.cli.console import say, show, show_notes
from muc_score.core.errors import InputError, Note, plain
from muc_score.formats.files import TextFile, has_content, locked, read_text
from muc_score.muc4.formats.archive import locate
from muc_score.muc4.formats.history import history_in, stored_history, write_history
from muc_score.muc4.templates.history import Ruling, merge_histories
from muc_score.muc4.templates.notation import format_fill
from muc_score.nested.review import history as lines

_WOULD_DISCARD = "leaving out the conflicts would discard rulings in this file; give another -o"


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
    texts = [
        read_text(located)
        for file in files
        if not _is_same_file(file, output)
        for located in locate(file, "history")
    ]
    with locked(output) if os.path.isfile(output) else nullcontext():
        stored = [read_text(output)] if has_content(output) else []
        is_lines = any(map(lines.is_json_lines, [*stored, *texts]))
        written, conflicts = (_merge_lines if is_lines else _merge_lisp)(texts, output)
    say(f"Wrote {written} ruling(s) to {output}; {conflicts} conflict(s) left out")
    if conflicts:
        sys.exit(1)


def _merge_lines(texts: list[TextFile], output: str) -> tuple[int, int]:
    """Add rulings to a JSON Lines history, and return how many it has and how many conflict."""
    text = lines.stored_text(output)
    stored = lines.rulings_in(text)
    agreed, conflicts = lines.merged(
        [*stored, *(ruling for text in texts for ruling in lines.rulings_in(text))]
    )
    for rulings in conflicts:
        first = rulings[0]
        subject = first.subject if isinstance(first.subject, str) else " and ".join(first.values)
        places = (
            f"  {Note(ruling.grade.name.lower(), ruling.file, ruling.line)}" for ruling in rulings
        )
        show("\n".join([plain(f"conflict: {first.slot}: {subject}"), *places]))
    if any(ruling.file == text.name for rulings in conflicts for ruling in rulings):
        raise InputError(_WOULD_DISCARD, output)
    new = [str(ruling) for ruling in agreed if ruling.file != text.name]
    lines.write_lines([text.content.rstrip(), *new], output)
    return len(stored) + len(new), len(conflicts)


def _merge_lisp(texts: list[TextFile], output: str) -> tuple[int, int]:
    """Add rulings to a MUC-4 history, and return how many it has and how many conflict."""
    stored, others = stored_history(output), list(map(history_in, texts))
    merged, conflicts = merge_histories([stored, *others])
    for rulings in conflicts:
        show(_conflict_text(rulings))
    if any(ruling in stored.rulings for rulings in conflicts for ruling in rulings):
        raise InputError(_WOULD_DISCARD, output)
    write_history(evolve(merged, pins=stored.pins), output)
    left_out = [
        Note(f"left out its {len(history.pins)} pinned pair(s)", history.name)
        for history in others
        if history.pins
    ]
    show_notes(left_out, verbose=True)
    return len(merged.rulings), len(conflicts)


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
