"""The files in a folder that stands for its contents."""

import os
from collections.abc import Callable
from typing import NamedTuple

from muc_score.errors import InputError, Note
from muc_score.formats.files import NotTextError, PathLike, Text, read_text


class Folder(NamedTuple):
    texts: list[Text]
    notes: list[Note]


def read_folder(folder: PathLike, kind: str, is_wanted: Callable[[Text], bool]) -> Folder:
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


def _text_at(path: str) -> Text | None:
    try:
        return read_text(path) if os.path.isfile(path) else None
    except NotTextError:
        return None
