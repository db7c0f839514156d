"""The file in which a score is kept, for later runs to be checked against."""

import os
import re
from collections.abc import Mapping
from typing import Any

from attrs import Factory, astuple, frozen

from muc_score.analysis.measurement import Detail, Measurement
from muc_score.core.errors import InputError, Note
from muc_score.engine.tally import Ratios
from muc_score.formats.files import PathLike, has_content, write_file
from muc_score.formats.stored import json_lines, read_versioned

# Version 1 has nothing below its messages.
FORMAT_VERSION = 2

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
class Baseline:
    """A baseline as its file has it.

    ``parts`` are slots, or rows under a metric that has no slots.
    """

    settings: dict[str, str]
    overall: _Counts
    rows: dict[str, _Counts]
    messages: dict[str, _Counts]
    missing_messages: int | None = None
    unreadable: int = 0
    row_of_part: dict[str, str] = Factory(dict)
    parts_by_message: dict[str, dict[str, _Counts]] | None = None
    gold: dict[str, str] = Factory(dict)
    schema_given: str = ""
    schema: dict[str, Any] | None = None


def read_baseline(path: PathLike) -> Baseline:
    if not os.path.exists(path):
        raise InputError("there is no such baseline; write one with --update", os.fspath(path))
    stored: Baseline = read_versioned(path, "a baseline", FORMAT_VERSION, Baseline)
    return stored


def write_baseline(measurement: Measurement, path: PathLike) -> None:
    """Write a baseline, with one line for each row or message.

    Nothing in the file changes unless the score or the gold does.
    """
    if has_content(path):
        try:
            read_baseline(path)
        except InputError as error:
            cause = f"--update replaces only a baseline, so this is left as it is ({error.cause})"
            raise InputError(cause, error.file) from None
    assert measurement.detail
    detail = measurement.detail()
    content = {
        "format_version": FORMAT_VERSION,
        "settings": measurement.depends_on,
        "f1": round(100 * (measurement.total.f1 or 0), 2),
        "missing_messages": measurement.missing_messages,
        "unreadable": measurement.unreadable,
        "columns": ["p_num", "p_den", "r_num", "r_den"],
        "overall": _counts(measurement.total),
        "rows": {name: _counts(ratios) for name, ratios in measurement.rows.items()},
        "slots": _by_name(detail.slots),
        "messages": _by_name(measurement.messages),
        "row_of_part": dict(sorted(detail.row_of_part.items())),
        "parts_by_message": {
            name: _by_name(part_counts) for name, part_counts in sorted(detail.parts.items())
        },
        "gold": {name: detail.gold[name] for name in sorted(detail.gold.keys() & detail.parts)},
        "schema_given": detail.schema_given,
    }
    text = json_lines(content, depth=2).removesuffix("\n}")
    schema = json_lines(detail.schema, depth=99, indent="  ")
    write_file(path, f'{text},\n  "schema": {schema}\n}}\n', is_update=True)


def _counts(ratios: Ratios) -> list[float]:
    return [int(count) if count == int(count) else count for count in astuple(ratios)]


def _by_name(ratios: Mapping[str, Ratios]) -> dict[str, list[float]]:
    return {name: _counts(ratios[name]) for name in sorted(ratios)}


def as_measured(
    stored: Baseline, name: str, current: Measurement, excused: tuple[str, ...] = ()
) -> Measurement:
    """Refuse a baseline unless it was made as the current score was, but for ``excused`` fields."""
    changed = [
        setting
        for setting in stored.settings | current.depends_on
        if stored.settings.get(setting) != current.depends_on.get(setting)
        and setting not in excused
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
    if changed:
        raise InputError(_refusal(stored, current, changed), name)

    def respelt(by_id: Mapping[str, Any]) -> dict[str, Any]:
        return {
            spellings.get(current.message_key(message_id), message_id): by_id[message_id]
            for message_id in by_id
        }

    def detail() -> Detail:
        parts = {
            message_id: _ratios(by_part)
            for message_id, by_part in (stored.parts_by_message or {}).items()
        }
        return Detail(respelt(parts), stored.row_of_part, respelt(stored.gold))

    return Measurement(
        name,
        Ratios(*stored.overall),
        _ratios(stored.rows),
        respelt(_ratios(stored.messages)),
        stored.settings,
        (Note(caveat + _OLDER_RULES, name),) if is_older else (),
        stored.missing_messages,
        unreadable=stored.unreadable,
        detail=None if stored.parts_by_message is None else detail,
    )


def _ratios(counts: Mapping[str, _Counts]) -> dict[str, Ratios]:
    return {name: Ratios(*part_counts) for name, part_counts in counts.items()}


def _refusal(stored: Baseline, current: Measurement, changed: list[str]) -> str:
    """Return the cause for refusing a baseline that was made with other gold or settings."""
    changes = [
        f"{setting} was {stored.settings.get(setting, 'unset')} "
        f"and is now {current.depends_on.get(setting, 'unset')}"
        for setting in changed
    ]
    cause = f"the baseline was made with another key or other settings: {'; '.join(changes)}"
    advice = "If that is intended, write a new one with --update"
    if stored.gold and "key" in changed:
        advice += ". To compare the messages whose gold is unchanged, give --shared-only"
    return f"{cause}. {advice}"


def _is_revision(stored: dict[str, str], current: dict[str, str]) -> bool:
    """Whether a baseline's judge is an earlier revision of the current one.

    0.1.0 named a built-in judge without a revision, and gave a subclass the same name.
    """
    now = _BUILT_IN_JUDGE.fullmatch(current.get("judge", ""))
    return now is not None and stored.get("judge") == now[1]
