"""Cutting an input into records: lines, an array, a mapping of ids, or a folder of files."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from msgspec import Raw

from muc_score.errors import InputError, Note
from muc_score.formats.answers import Layout
from muc_score.formats.files import TextFile
from muc_score.formats.json_file import Record, Siblings, json_values
from muc_score.formats.prose import json_in
from muc_score.formats.python_data import as_data
from muc_score.formats.sources import Input

# Given the values at the top of a file, or the one value in memory, the records in them.
Splitter = Callable[[list[Record]], list[Record]]


class Records(NamedTuple):
    records: list[Record]
    notes: list[Note]


def records_of(
    source: Input, layout: Layout, split: Splitter, keep: tuple[type, ...] = ()
) -> Records:
    """Objects of the types in ``keep`` stay as they are in memory."""
    if not source.texts:
        return Records(split([Record(as_data(source.data, keep))]), [])
    records, notes = [], list(source.notes)
    for text in source.texts:
        stem, suffix = os.path.splitext(os.path.basename(text.name))
        is_named = source.is_folder and suffix.lower() == ".json"
        try:
            data, skipped = json_in(text)
            values = json_values(data, layout.is_lenient)
        except InputError as error:
            if not (is_named and layout.is_lenient):
                raise
            values, skipped = [_broken_file(text, error.cause)], []
        if is_named and len(values) == 1:
            values[0].name = stem
        records += split(values)
        notes += skipped
    return Records(records, notes)


def plain_records(text: TextFile) -> Iterator[tuple[Record, dict[str, Any]]]:
    """Each line or item of an array, with its fields. What is no object has none."""
    for value in json_values(json_in(text)[0]):
        for record in value.members() if value.is_list else [value]:
            yield record, record.decoded(record.value) if record.is_object else {}


def _broken_file(text: TextFile, cause: str) -> Record:
    return Record(b"", Siblings(text.name, b"", [Raw(b"")], None), fault=cause)
