"""Whatever a user gives as a key or response: files, folders or data in memory."""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from attrs import Factory, evolve, frozen

from muc_score.core.errors import InputError, Note, first_few, listed
from muc_score.formats.files import NotTextError, PathLike, TextFile, read_text
from muc_score.formats.json_file import Record, json_values
from muc_score.formats.prose import has_json, json_in
from muc_score.formats.table_rows import BrokenCell

# The name of a file of answers.
_FILE_NAME = re.compile(
    r"[^\n{\[]*\.(?:jsonl?|ndjson|txt|xml|[ct]sv|xls[xm]?|ods|parquet)", re.IGNORECASE
)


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
    broken_cells: list[BrokenCell] = Factory(list)

    @property
    def identity(self) -> object:
        """A value that is equal for two inputs that are one source."""
        return [os.path.realpath(path) for path in self.paths] or id(self.data)

    @property
    def content_hash(self) -> int | None:
        """A value that is equal for two copies of some files. Data in memory has none."""
        return hash(tuple(text.content for text in self.texts)) if self.texts else None


def paths_in(source: Any, is_name: Callable[[Any], bool] = lambda item: False) -> list[PathLike]:
    """Return the paths that a source consists of. Strings of which none names a file are data."""
    if isinstance(source, Input):
        return source.paths
    if isinstance(source, str | os.PathLike):
        return [source]
    if not isinstance(source, list | tuple):
        return []
    are_paths = all(isinstance(item, str | os.PathLike) for item in source)
    return (
        list(source)
        if are_paths and any(_names_a_file(item) or is_name(item) for item in source)
        else []
    )


def _names_a_file(item: PathLike) -> bool:
    return not isinstance(item, str) or bool(_FILE_NAME.fullmatch(item)) or os.path.exists(item)


def as_response(source: Any) -> Any:
    """Return a prediction's source, with a list of strings marked as completions and not as
    files.
    """
    source = list(source) if isinstance(source, Iterator) else source
    if not isinstance(source, list | tuple) or not any(type(item) is str for item in source):
        return source
    if all(
        isinstance(item, os.PathLike)
        or (type(item) is str and (_FILE_NAME.fullmatch(item) or os.path.isfile(item)))
        for item in source
    ):
        cause = "a list of strings is completions, and these name files"
        raise InputError(f"{cause}. To join files, give each as a pathlib.Path")
    return Input("", data=source)


def json_files_of(source: Input) -> Input:
    """Return a folder's JSON files alone, with a note on the others.

    Any other source is unchanged.
    """
    others = [os.path.basename(text.name) for text in source.texts if not has_json_suffix(text)]
    if not source.is_folder or len(others) in (0, len(source.texts)):
        return source
    note = Note(f"skipped {len(others)} file(s) that are not JSON: {listed(others)}", source.name)
    texts = list(filter(has_json_suffix, source.texts))
    return evolve(source, texts=texts, notes=[*source.notes, note])


def has_json_suffix(text: TextFile) -> bool:
    return text.name.lower().endswith((".json", ".jsonl", ".ndjson"))


def _may_hold_json(text: TextFile) -> bool:
    return has_json_suffix(text) or has_json(text)


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"))


def load(
    source: Any,
    is_data: Callable[[TextFile], bool] = _may_hold_json,
    locate: Callable[[PathLike], list[PathLike]] = lambda path: [path],
) -> Input:
    """Return any source as an ``Input``, with its files read.

    ``is_data`` picks the files of a folder, and ``locate`` those that a name stands for.
    """
    if isinstance(source, Input):
        return source
    source = list(source) if isinstance(source, Iterator) else source
    paths = paths_in(source, lambda item: locate(item) != [item])
    if not paths:
        return Input("", data=source)
    texts, notes, broken_cells = [], [], []
    for found in (found for path in paths for found in locate(path)):
        if os.path.isdir(found):
            folder = read_folder(found, "answers", is_data)
            texts += folder.texts
            notes += folder.notes
        elif is_table(os.fspath(found)):
            from muc_score.formats.table_files import read_table

            text, skipped, broken = read_table(found)
            broken_cells += broken
            texts.append(text)
            notes += skipped
        else:
            texts.append(read_text(found))
            notes += texts[-1].notes
    is_folder = any(map(os.path.isdir, paths))
    is_one_file = len(texts) == 1 and not is_folder
    name = texts[0].name if is_one_file else " + ".join(os.fspath(path) for path in paths)
    return Input(name, texts, None, notes, is_folder, paths, broken_cells=broken_cells)


class Folder(NamedTuple):
    """The files that were read from a folder, and a note on those that were skipped."""

    texts: list[TextFile]
    notes: list[Note]


def read_folder(folder: PathLike, kind: str, is_wanted: Callable[[TextFile], bool]) -> Folder:
    """Return the files of one kind, and a note that names the rest. Hidden files don't count."""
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
    shown = first_few(skipped, 5)
    cause = f"skipped {len(skipped)} file(s) or folder(s) without {kind}: {shown}"
    notes = [note for text in wanted for note in text.notes]
    return Folder(wanted, [*notes, Note(cause, os.fspath(folder))] if skipped else notes)


def _text_at(path: str) -> TextFile | None:
    try:
        return read_text(path) if os.path.isfile(path) else None
    except NotTextError:
        return None


def plain_records(text: TextFile) -> Iterator[tuple[Record, dict[str, Any]]]:
    """Yield each line or item of an array, with its fields. What is no object has none."""
    for value in json_values(json_in(text)[0]):
        for record in value.members() if value.is_list else [value]:
            yield record, record.decoded(record.value) if record.is_object else {}
