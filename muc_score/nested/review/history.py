"""Histories for a user's schema: rulings on groups of near misses and on pairs, one a line."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from muc_score.core.errors import InputError, Note, unknown
from muc_score.core.forms import NUMBER
from muc_score.core.verdicts import Grade
from muc_score.formats.files import PathLike, TextFile, has_content, read_text, write_file
from muc_score.formats.json_file import converted, json_values
from muc_score.formats.stored import check_version
from muc_score.nested.planning.paths import reaches, without_indexes
from muc_score.scoring.settings import Settings
from muc_score.scoring.signature import digest
from muc_score.values.groups import PLACEHOLDERS, checked, default_form
from muc_score.values.kinds import Unquoted, written

_VERSION = 1
_HEADER = json.dumps({"format_version": _VERSION})
_GRADES = {grade.name.lower(): grade for grade in reversed(Grade)}

# A group's name, or the forms of a key's value and a response's.
Subject = str | tuple[str, str]


class _Line(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One line of a history, as it is written in JSON."""

    format_version: int | str | None = None
    slot: str | None = None
    accept: str | list[str] | None = None
    key: str | int | float | bool | None = None
    response: str | int | float | bool | None = None
    grade: str | None = None
    by: str | None = None
    automatic: bool = False
    note: str | None = None


_DECODER = msgspec.json.Decoder(_Line)


class NestedRuling(Struct, frozen=True):
    """A grade for a group of near misses, or for a pair of values, in one slot.

    ``slot`` may have ``*``. An ``automatic`` ruling is ``by`` a model or a judge.
    """

    slot: str
    subject: Subject
    grade: Grade
    values: tuple[str, str] = ("", "")
    by: str = ""
    automatic: bool = False
    note: str = ""
    file: str = ""
    line: int = 0

    @property
    def question(self) -> tuple[str, Subject]:
        return self.slot, self.subject

    def __str__(self) -> str:
        """Return the ruling's line in a file."""
        line = _Line(slot=self.slot, grade=self.grade.name.lower(), automatic=self.automatic)
        line.by, line.note = self.by or None, self.note or None
        if isinstance(self.subject, str):
            line.accept = self.subject
            line.grade = None if self.grade is Grade.CORRECT else line.grade
        else:
            line.key, line.response = map(_as_json, self.values)
        return json.dumps(msgspec.to_builtins(line), ensure_ascii=False)


def _as_json(value: str) -> Any:
    """Return a value as a history writes it.

    A number that JSON would change, such as 1.50, is written as text.
    """
    if type(value) is Unquoted and value.lstrip("-")[:1] in "0123456789tf":
        decoded = json.loads(value)
        return decoded if default_form(_text(decoded)) == default_form(value) else str(value)
    return str(value)


def _text(value: str | int | float | bool) -> str:
    return value if isinstance(value, str) else Unquoted(written(value))


def subject_of(key: str, response: str) -> tuple[str, str]:
    """Return the forms by which a ruling on two values is looked up.

    A number and its digits are one, since a person may type either.
    """
    return default_form(key).removeprefix(NUMBER), default_form(response).removeprefix(NUMBER)


class NestedHistory:
    """The rulings of a history, arranged by slot.

    Of two rulings on one subject, a person's wins, then the narrower slot's, then the better.
    """

    def __init__(self, rulings: Iterable[NestedRuling] = ()) -> None:
        self.rulings = list(rulings)
        self._by_slot: dict[str, dict[Subject, NestedRuling]] = defaultdict(dict)
        for ruling in sorted(self.rulings, key=lambda ruling: (not ruling.automatic, ruling.grade)):
            self._by_slot[ruling.slot][ruling.subject] = ruling
        self._decided: dict[str, dict[Subject, NestedRuling]] = {}

    def on(self, path: str) -> dict[Subject, NestedRuling]:
        """Return the rulings that decide, for one slot."""
        if path not in self._decided:
            slots = [slot for slot in self._by_slot if reaches(slot, path)]
            slots.sort(key=lambda slot: (len(slot.replace("*", "")), slot))
            self._decided[path] = {
                subject: ruling
                for is_automatic in (True, False)
                for slot in slots
                for subject, ruling in self._by_slot[slot].items()
                if ruling.automatic == is_automatic
            }
        return self._decided[path]

    def credited_groups(self, path: str) -> dict[str, Grade]:
        """Return the groups of near misses that earn credit in one slot, each with its grade."""
        return {
            subject: ruling.grade
            for subject, ruling in self.on(path).items()
            if isinstance(subject, str) and ruling.grade
        }

    def notes(self, paths: Sequence[str]) -> Iterator[Note]:
        """Yield a note on each ruling that fits no slot, or that another overrides."""
        for slot, rulings in self._by_slot.items():
            if not any(reaches(slot, path) for path in paths):
                first = next(iter(rulings.values()))
                cause = (
                    f"{len(rulings)} ruling(s) are not used: {unknown('slot', slot, paths[:50])}"
                )
                yield Note(cause, first.file, first.line)
        for ruling in self.rulings:
            winner = self._by_slot[ruling.slot][ruling.subject]
            if winner.grade != ruling.grade and winner.automatic == ruling.automatic:
                cause = f"the better ruling at {winner.file}:{winner.line} overrides this one"
                yield Note(cause, ruling.file, ruling.line)

    @property
    def digest(self) -> str:
        deciding = (
            ruling for by_subject in self._by_slot.values() for ruling in by_subject.values()
        )
        described = [
            [ruling.slot, str(ruling.subject), ruling.grade, ruling.automatic]
            for ruling in deciding
        ]
        return digest(sorted(described))


def chosen_history(settings: Settings) -> NestedHistory:
    """Return the history that the settings name, which is empty if they name none."""
    given = settings.located("history") or []
    return given if isinstance(given, NestedHistory) else NestedHistory(read_rulings(given))


def is_json_lines(text: TextFile) -> bool:
    return next(_lines(text), (0, ""))[1].startswith("{")


def read_rulings(source: Any) -> list[NestedRuling]:
    """Return the rulings in one file or several."""
    paths = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError(
            "for a schema other than MUC-4, a history is the path of a JSON Lines file"
        )
    return [ruling for path in paths for ruling in rulings_in(read_text(path))]


def stored_text(path: PathLike) -> TextFile:
    """Return what a file that is to be added to holds so far. It may be new."""
    return read_text(path) if has_content(path) else TextFile(os.fspath(path), _HEADER)


def write_lines(lines: Iterable[str], path: PathLike) -> None:
    write_file(path, "\n".join(lines).strip("\n") + "\n", is_update=True)


def rulings_in(text: TextFile) -> list[NestedRuling]:
    rulings = []
    for number, line in _lines(text):
        try:
            rulings += _rulings(_decoded(line), text.name, number)
        except InputError as error:
            raise InputError(error.cause, text.name, number) from None
    return rulings


def _lines(text: TextFile) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, text.content.split("\n")), 1):
        if line and not line.startswith(("#", "//")):
            yield number, line


def _decoded(line: str) -> _Line:
    """Return one line of a history, once its version and shape have been checked."""
    if line.startswith(("(", ";")):
        raise InputError("this history is MUC-4's; for another schema, a history is JSON Lines")
    with suppress(msgspec.MsgspecError, UnicodeError):
        if (quick := _DECODER.decode(line)).format_version is None:
            return quick
    first, *others = json_values(TextFile("", line))
    if others:
        raise InputError("a line may have only one ruling")
    value = first.decoded(first.value)
    if isinstance(value, dict) and "format_version" in value:
        check_version(value["format_version"], _VERSION, "a history")
    decoded: _Line = converted(value, _Line, "not a ruling")
    return decoded


def _rulings(line: _Line, file: str, number: int) -> list[NestedRuling]:
    """Return the rulings on one line: one for a pair, or one for each group that it accepts."""
    if line.format_version and line == _Line(line.format_version):
        return []
    values = [_text(value) for value in (line.key, line.response) if value is not None]
    if not line.slot or not _is_complete(line, values):
        raise InputError("a ruling has a slot, and either accept, or a key, response and grade")
    grade = _GRADES.get((line.grade or "correct").strip().lower())
    if grade is None:
        raise InputError(unknown("grade", str(line.grade), _GRADES))
    subjects: Sequence[Subject]
    if line.accept:
        subjects = checked([line.accept] if isinstance(line.accept, str) else line.accept)
    else:
        subjects = [subject_of(*values)]
    if grade is Grade.PARTIAL and PLACEHOLDERS in subjects:
        raise InputError("a placeholder is blank or it is not, so it can't be partial")
    slot, pair = without_indexes(line.slot), (values[0], values[1]) if values else ("", "")
    origin = line.by or "", line.automatic, line.note or "", file, number
    return [NestedRuling(slot, subject, grade, pair, *origin) for subject in subjects]


def _is_complete(line: _Line, values: list[str]) -> bool:
    """Whether a line has either groups and no values, or two values and a grade."""
    if line.accept is not None:
        return bool(line.accept) and not values
    return len(values) == 2 and bool(line.grade) and all(map(default_form, values))


def merged(rulings: Iterable[NestedRuling]) -> tuple[list[NestedRuling], list[list[NestedRuling]]]:
    """Return the rulings that agree, once each, and those that conflict.

    A person's replaces a model's.
    """
    by_question: dict[object, list[NestedRuling]] = defaultdict(list)
    for ruling in rulings:
        by_question[ruling.question].append(ruling)
    agreed, conflicts = [], []
    for answers in by_question.values():
        deciding = [ruling for ruling in answers if not ruling.automatic] or answers
        if len({ruling.grade for ruling in deciding}) > 1:
            conflicts.append(deciding)
        else:
            agreed.append(deciding[0])
    return agreed, conflicts
