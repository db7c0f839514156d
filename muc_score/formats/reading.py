"""Reading a key or response, whatever its format."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from attrs import evolve

from muc_score.collector import collector_paused
from muc_score.errors import InputError
from muc_score.formats.archive import locate
from muc_score.formats.files import NotTextError, PathLike, Text, read_text
from muc_score.formats.flat import read_flat
from muc_score.formats.sniffing import Sniffed, sniff, syntax_of
from muc_score.objects.document import Document, stories_of
from muc_score.objects.model import Story
from muc_score.templates.template import Template
from muc_score.templates.vocabularies import PREMODIFIERS

Source = PathLike | Document | Iterable[Template | Story | Mapping[str, Any]]


@collector_paused()
def read(path: PathLike) -> Document:
    """Read a key or response. The format is recognised from the content.

    It may be flat templates, objects in JSON, JSON Lines or XML, or the role-filler JSON of GTT,
    GRIT, IterX or a language model. ``-`` is standard input, a name such as ``tst3`` is the key
    of a fetched data set, and a folder stands for the flat files in it.

    Raises:
        InputError: The file can't be read as any of these.
    """
    found = locate(path, "key")
    if not os.path.isdir(found):
        return parse(sniff(read_text(found)))
    texts = files_in(found, "flat templates", lambda text: syntax_of(text) == "flat")
    documents = [read_flat(text) for text in texts]
    seen: set[str] = set()
    for document in documents:
        for template in document:
            if template.message_id in seen:
                cause = f"{template.message_id} is in another file of the folder too"
                raise InputError(cause, document.name, template.line)
        seen.update(template.message_id for template in document)
    return Document(
        tuple(item for document in documents for item in document),
        os.fspath(found),
        tuple(note for document in documents for note in document.notes),
    )


def parse(sniffed: Sniffed) -> Document:
    """The readers of JSON and XML are imported on demand, to keep flat scoring quick to start."""
    syntax, text, notes = sniffed
    if syntax == "flat":
        return read_flat(text)
    if syntax == "xml":
        from muc_score.formats.object_xml import read_object_xml

        document = read_object_xml(text)
    else:
        from muc_score.formats.json_file import JsonFile
        from muc_score.formats.object_json import is_object_file, read_object_json
        from muc_score.formats.role_stories import read_role_stories

        file = JsonFile(text)
        document = read_object_json(file) if is_object_file(file) else read_role_stories(file)
    if not document.items:
        raise InputError("there are no stories in it", text.name, 1)
    return evolve(document, notes=(*notes, *document.notes))


def files_in(folder: PathLike, kind: str, is_wanted: Callable[[Text], bool]) -> list[Text]:
    """The files of one kind in a folder. Hidden files, and those that aren't text, are not."""
    texts = []
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if not name.startswith(".") and os.path.isfile(path):
            try:
                texts.append(read_text(path))
            except NotTextError:
                continue
    wanted = list(filter(is_wanted, texts))
    if not wanted:
        raise InputError(f"this folder has no files of {kind}", os.fspath(folder))
    return wanted


def as_document(source: Source) -> Document:
    if isinstance(source, Document):
        return source
    if isinstance(source, str | os.PathLike):
        return read(source)
    from muc_score.formats.object_data import StoryBuilder

    builder = StoryBuilder()
    listed = source.get("stories", [source]) if isinstance(source, Mapping) else source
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
