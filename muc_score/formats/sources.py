"""Whatever a user gives as a key or response: files, folders or data in memory."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from attrs import Factory, frozen

from muc_score.errors import InputError, Note
from muc_score.formats.files import NotTextError, PathLike, TextFile, read_text
from muc_score.formats.json_file import Record, json_values
from muc_score.formats.prose import json_in


@frozen
class Input:
    """The texts of some files or, if there are none, data. A pipe can be read only once.

    With a ``message_id``, the data is that message's whole answer.
    """

    name: str
    texts: list[TextFile] = Factory(list)
    data: Any = None
    notes: list[Note] = Factory(list)
    is_folder: bool = False
    paths: list[PathLike] = Factory(list)
    message_id: str | None = None


def paths_in(source: Any) -> list[PathLike]:
    """The paths that a source consists of. A list of completions is data, and has none."""
    if isinstance(source, Input):
        return source.paths
    if isinstance(source, str | os.PathLike):
        return [source]
    if not isinstance(source, list | tuple):
        return []
    return list(source) if all(map(_is_path, source)) else []


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    return os.path.exists(item) or (not any(mark in item for mark in "{[\n") and bool(item))


def has_json_suffix(text: TextFile) -> bool:
    return text.name.lower().endswith((".json", ".jsonl", ".ndjson"))


def load(
    source: Any,
    is_data: Callable[[TextFile], bool] = has_json_suffix,
    locate: Callable[[PathLike], list[PathLike]] = lambda path: [path],
) -> Input:
    """``is_data`` picks the files of a folder, and ``locate`` those that a name stands for."""
    if isinstance(source, Input):
        return source
    source = list(source) if isinstance(source, Iterator) else source
    paths = paths_in(source)
    if not paths:
        return Input("", data=source)
    texts, notes = [], []
    for found in (found for path in paths for found in locate(path)):
        if os.path.isdir(found):
            folder = read_folder(found, "answers", is_data)
            texts += folder.texts
            notes += folder.notes
        else:
            texts.append(read_text(found))
    is_folder = any(map(os.path.isdir, paths))
    is_one_file = len(texts) == 1 and not is_folder
    name = texts[0].name if is_one_file else " + ".join(os.fspath(path) for path in paths)
    return Input(name, texts, None, notes, is_folder, paths)


class Folder(NamedTuple):
    texts: list[TextFile]
    notes: list[Note]


def read_folder(folder: PathLike, kind: str, is_wanted: Callable[[TextFile], bool]) -> Folder:
    """The files of one kind, and a note that names the rest. Hidden files don't count."""
    wanted, skipped = [], []
    for name in sorted(os.listdir(folder)):
        if not name.startswith("."):
            text = _text_at(os.path.join(folder, name))
            if text and is_wanted(text):
                wanted.append(text)
            else:
                skipped.append(name)
    if not wanted:
        raise InputError(f"this folder has no files of {kind}", os.fspath(folder))
    shown = ", ".join(skipped[:5] + ["..."] * (len(skipped) > 5))
    cause = f"skipped {len(skipped)} file(s) or folder(s) without {kind}: {shown}"
    return Folder(wanted, [Note(cause, os.fspath(folder))] if skipped else [])


def _text_at(path: str) -> TextFile | None:
    try:
        return read_text(path) if os.path.isfile(path) else None
    except NotTextError:
        return None


def plain_records(text: TextFile) -> Iterator[tuple[Record, dict[str, Any]]]:
    """Each line or item of an array, with its fields. What is no object has none."""
    for value in json_values(json_in(text)[0]):
        for record in value.members() if value.is_list else [value]:
            yield record, record.decoded(record.value) if record.is_object else {}
