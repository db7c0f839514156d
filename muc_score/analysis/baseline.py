"""The file in which a score is kept, for later runs to be checked against."""

import os
import re

from attrs import astuple, frozen

from muc_score.analysis.measurement import Measurement
from muc_score.engine.tally import Ratios
from muc_score.errors import InputError, Note
from muc_score.formats.files import PathLike, has_content, write_file
from muc_score.formats.stored import json_lines, read_versioned

FORMAT_VERSION = 1

_BUILT_IN_JUDGE = re.compile(r"(?:\w+@)?(guidelines|literal)(?:-\d+)?")
_OLDER_RULES = (
    "this baseline was made under older rules, so a change in F may be the scorer's and not the "
    "response's. To renew it, run check with --update on a response that you trust"
)
_UNVERIFIED = "its key and settings could not be verified, though the message ids match; "
# What a revision of the rules may change in the signature of a user's schema.
_MOVED_BY_RULES = ("rules", "schema", "key")

_Counts = tuple[float, float, float, float]


@frozen
class _Stored:
    settings: dict[str, str]
    overall: _Counts
    rows: dict[str, _Counts]
    messages: dict[str, _Counts]
    missing_messages: int | None = None
    unreadable: int = 0


def write_baseline(measurement: Measurement, path: PathLike) -> None:
    """One line a row or message, and nothing that changes unless the score does."""
    if has_content(path):
        try:
            _read(path)
        except InputError as error:
            cause = f"--update replaces only a baseline, so this is left as it is ({error.cause})"
            raise InputError(cause, error.file) from None

    def counts(ratios: Ratios) -> list[float]:
        return [int(count) if count == int(count) else count for count in astuple(ratios)]

    content = {
        "format_version": FORMAT_VERSION,
        "settings": measurement.depends_on,
        "f1": round(100 * (measurement.total.f1 or 0), 2),
        "missing_messages": measurement.missing_messages,
        "unreadable": measurement.unreadable,
        "columns": ["p_num", "p_den", "r_num", "r_den"],
        "overall": counts(measurement.total),
        "rows": {name: counts(ratios) for name, ratios in measurement.rows.items()},
        "messages": {name: counts(ratios) for name, ratios in sorted(measurement.messages.items())},
    }
    write_file(path, json_lines(content, depth=2) + "\n", is_update=True)


def read_baseline(path: PathLike, current: Measurement) -> Measurement:
    """Read a baseline, and refuse it unless it was made as the current score was."""
    name = os.fspath(path)
    if not os.path.exists(name):
        raise InputError("there is no such baseline; write one with --update", name)
    stored = _read(path)
    changed = [
        setting
        for setting in stored.settings | current.depends_on
        if stored.settings.get(setting) != current.depends_on.get(setting)
    ]
    is_older = stored.rows.keys() > current.rows.keys() and stored.missing_messages is None
    if "judge" in changed and _is_revision(stored.settings, current.depends_on):
        changed.remove("judge")
        is_older = True
    spellings = {current.message_key(written): written for written in current.messages}
    caveat = ""
    if "rules" in changed and spellings.keys() == set(map(current.message_key, stored.messages)):
        caveat = _UNVERIFIED if {"schema", "key"} & set(changed) else ""
        changed = [setting for setting in changed if setting not in _MOVED_BY_RULES]
        is_older = True
    changes = [
        f"{setting} was {stored.settings.get(setting, 'unset')} "
        f"and is now {current.depends_on.get(setting, 'unset')}"
        for setting in changed
    ]
    if changes:
        cause = f"the baseline was made with another key or other settings: {'; '.join(changes)}"
        raise InputError(f"{cause}. If that is intended, write a new one with --update", name)
    rows = {row: Ratios(*counts) for row, counts in stored.rows.items()}
    messages = {
        spellings.get(current.message_key(written), written): Ratios(*counts)
        for written, counts in stored.messages.items()
    }
    notes = (Note(caveat + _OLDER_RULES, name),) if is_older else ()
    total = Ratios(*stored.overall)
    return Measurement(
        name,
        total,
        rows,
        messages,
        stored.settings,
        notes,
        stored.missing_messages,
        unreadable=stored.unreadable,
    )


def _read(path: PathLike) -> _Stored:
    stored: _Stored = read_versioned(path, "a baseline", FORMAT_VERSION, _Stored)
    return stored


def _is_revision(stored: dict[str, str], current: dict[str, str]) -> bool:
    """0.1.0 named a built-in judge without a revision, and gave a subclass the same name."""
    now = _BUILT_IN_JUDGE.fullmatch(current.get("judge", ""))
    return now is not None and stored.get("judge") == now[1]
