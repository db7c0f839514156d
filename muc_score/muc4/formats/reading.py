"""Reading a key or response, whatever its format."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import evolve

from muc_score.collector import collector_paused
from muc_score.errors import InputError, Note
from muc_score.formats.files import PathLike, Text, read_text
from muc_score.formats.folders import read_folder
from muc_score.formats.sides import Side
from muc_score.muc4.formats.archive import locate
from muc_score.muc4.formats.flat import read_flat
from muc_score.muc4.formats.sniffing import Sniffed, sniff, syntax_of
from muc_score.muc4.objects.document import Document, joined, stories_of
from muc_score.muc4.objects.model import Story
from muc_score.muc4.templates.template import Template
from muc_score.muc4.templates.vocabularies import PREMODIFIERS

Source = PathLike | Document | Iterable[PathLike | Template | Story | Mapping[str, Any]]


@collector_paused()
def read(path: PathLike | Iterable[PathLike], side: Side = "response") -> Document:
    """Read a key or response. The format is recognised from the content.

    It may be flat templates, objects in JSON, JSON Lines or XML, or the role-filler JSON of GTT,
    GRIT, IterX or a language model. ``-`` is standard input, a name such as ``tst3`` is the key
    of a fetched data set, and a folder stands for the files in it. Several paths are joined.

    ``side`` is ``"key"`` to take the gold from a file that has predictions too.

    Raises:
        InputError: The file can't be read as any of these.
    """
    name, texts, notes = texts_at(path)
    return gathered([parse(sniff(text), side) for text in texts], name, notes)


def texts_at(path: PathLike | Iterable[PathLike]) -> tuple[str, list[Text], list[Note]]:
    """A name for some paths together, the files that they stand for, and notes."""
    paths = [path] if isinstance(path, str | os.PathLike) else list(path)
    texts, notes = [], []
    for found in (found for one in paths for found in locate(one, "key")):
        if os.path.isdir(found):
            folder = read_folder(found, "templates", lambda text: syntax_of(text) is not None)
            texts += folder.texts
            notes += folder.notes
        else:
            texts.append(read_text(found))
    is_one_file = len(texts) == 1 and not os.path.isdir(paths[0])
    return (
        texts[0].name if is_one_file else " + ".join(os.fspath(one) for one in paths),
        texts,
        notes,
    )


def gathered(documents: list[Document], name: str, notes: list[Note]) -> Document:
    document = documents[0] if documents[0].name == name else joined(documents, name)
    return evolve(document, notes=(*notes, *document.notes))


def paths_in(source: object) -> list[PathLike]:
    """The paths that a source consists of, or none if it is data."""
    if isinstance(source, str | os.PathLike):
        return [source]
    is_paths = isinstance(source, list | tuple) and all(
        isinstance(one, str | os.PathLike) for one in source
    )
    return list(source) if is_paths else []  # type: ignore[call-overload]


def parse(sniffed: Sniffed, side: Side = "response") -> Document:
    """The readers of JSON and XML are imported on demand, to keep flat scoring quick to start."""
    syntax, text, notes = sniffed
    if syntax == "flat":
        return read_flat(text)
    if syntax == "xml":
        from muc_score.muc4.formats.object_xml import read_object_xml

        document = read_object_xml(text)
    else:
        from muc_score.formats.json_file import JsonFile
        from muc_score.muc4.formats.object_json import is_object_file, read_object_json
        from muc_score.muc4.formats.role_stories import read_role_stories

        file = JsonFile(text)
        document = read_object_json(file) if is_object_file(file) else read_role_stories(file, side)
    if not document.items:
        raise InputError("there are no stories in it", text.name, 1)
    return evolve(document, notes=(*notes, *document.notes))


def as_document(source: Source, side: Side = "response") -> Document:
    if isinstance(source, Document):
        if side == "key" and source.has_other_side:
            cause = 'these are the predictions of a file that has gold too; read it with side="key"'
            raise InputError(cause, source.name)
        return source
    if paths := paths_in(source):
        return read(paths, side)
    from muc_score.muc4.formats.object_data import StoryBuilder

    builder = StoryBuilder()
    listed: Any = source.get("stories", [source]) if isinstance(source, Mapping) else source
    items = [item if isinstance(item, Template | Story) else builder.story(item) for item in listed]
    return Document(tuple(items), notes=tuple(builder.notes))


def convert(source: Source, premodifiers: Iterable[str] = PREMODIFIERS) -> list[Story]:
    """Convert flat templates to one ``Story`` a message, each with the repairs that it needed.

    ``source`` is a path, or whatever ``read`` returns. Stories pass through unchanged.
    """
    return stories_of(as_document(source), premodifiers)


def as_story(message_id: str, incidents: Any) -> Document:
    """One message's incidents, given as objects or as dictionaries in the JSON format."""
    if isinstance(incidents, Story):
        incidents = incidents.incidents
    elif isinstance(incidents, Iterator):
        incidents = list(incidents)
    return as_document([{"message_id": message_id, "incidents": incidents}])
