"""The file in which a score is kept, for later runs to be checked against."""

import os

from attrs import astuple, frozen

from muc_score.analysis.measurement import Measurement
from muc_score.errors import InputError
from muc_score.formats.files import PathLike, write_file
from muc_score.formats.json_file import json_lines, read_versioned
from muc_score.scoring.tally import Ratios
from muc_score.templates.template import message_key

FORMAT_VERSION = 1

_Counts = tuple[float, float, float, float]


@frozen
class _Stored:
    settings: dict[str, str]
    overall: _Counts
    rows: dict[str, _Counts]
    messages: dict[str, _Counts]


def write_baseline(measurement: Measurement, path: PathLike) -> None:
    """One line a row or message, and nothing that changes unless the score does."""

    def counts(ratios: Ratios) -> list[float]:
        return [int(count) if count == int(count) else count for count in astuple(ratios)]

    content = {
        "format_version": FORMAT_VERSION,
        "settings": measurement.depends_on,
        "f1": round(100 * (measurement.total.f1 or 0), 2),
        "columns": ["p_num", "p_den", "r_num", "r_den"],
        "overall": counts(measurement.total),
        "rows": {name: counts(ratios) for name, ratios in measurement.rows.items()},
        "messages": {name: counts(ratios) for name, ratios in sorted(measurement.messages.items())},
    }
    write_file(path, json_lines(content, depth=2) + "\n")


def read_baseline(path: PathLike, current: Measurement) -> Measurement:
    """Read a baseline, and refuse it unless it was made as the current score was."""
    name = os.fspath(path)
    if not os.path.exists(name):
        raise InputError("there is no such baseline; write one with --update", name)
    stored: _Stored = read_versioned(path, "a baseline", FORMAT_VERSION, _Stored)
    changes = [
        f"{setting} was {stored.settings.get(setting, 'unset')} "
        f"and is now {current.depends_on.get(setting, 'unset')}"
        for setting in stored.settings | current.depends_on
        if stored.settings.get(setting) != current.depends_on.get(setting)
    ]
    if changes:
        cause = f"the baseline was made with another key or other settings: {'; '.join(changes)}"
        raise InputError(f"{cause}. If that is intended, write a new one with --update", name)
    rows = {row: Ratios(*counts) for row, counts in stored.rows.items()}
    spellings = {message_key(written): written for written in current.messages}
    messages = {
        spellings.get(message_key(written), written): Ratios(*counts)
        for written, counts in stored.messages.items()
    }
    return Measurement(name, Ratios(*stored.overall), rows, messages, stored.settings, ())
