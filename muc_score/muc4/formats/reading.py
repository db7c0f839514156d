"""Reading a key or response, whatever its format."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from muc_score.core.errors import InputError
from muc_score.core.jobs import collector_paused
from muc_score.formats.answers import Options
from muc_score.formats.files import PathLike, TextFile
from muc_score.formats.sources import Input
from muc_score.formats.words import Side
from muc_score.muc4.formats.flat import read_flat
from muc_score.muc4.formats.sniffing import is_json, known_syntax, load_muc4, xml_in
from muc_score.muc4.objects.document import Document, joined, stories_of
from muc_score.muc4.objects.model import Story
from muc_score.muc4.templates.template import Template
from muc_score.muc4.templates.vocabularies import PREMODIFIERS

# A path or several, a document, or data in any shape that a file could have.
Source = Any

_NO_SIDE = Options()


@collector_paused()
def read(path: PathLike | Iterable[PathLike], side: Side | None = None) -> Document:
    """Read a MUC-4 key or response. The format is recognised from the content.

    It may be flat templates, objects in JSON, JSON Lines or XML, or the role-filler JSON of GTT,
    GRIT, IterX or a language model. ``-`` is standard input, a name such as ``tst3`` is the key
    of a fetched data set, and a folder stands for the files in it. Several paths are joined.

    ``side`` is ``"key"`` to take the gold from a file that has predictions too, or ``"response"``
    to score a model's faults where they would otherwise be errors.

    Raises:
        InputError: The file can't be read as any of these.

    Example:
        >>> muc_score.read("examples/key.txt")
        <Document examples/key.txt: 4 message(s)>
    """
    return as_document(path, Options(side))


@collector_paused()
def as_document(source: Source, options: Options = _NO_SIDE) -> Document:
    """Return any source of MUC-4 data as a document."""
    loaded = load_muc4(source)
    data = loaded.data
    if loaded.message_id is not None:
        # Whatever the shape of a lone answer, all its slots are scored.
        loaded = evolve(loaded, data=data.incidents) if isinstance(data, Story) else loaded
        document = _from_json(loaded, options)
        return evolve(document, slots=None) if document.slots else document
    if isinstance(data, Document):
        if options.side == "key" and data.has_other_side:
            cause = 'these are the predictions of a file that has gold too; read it with side="key"'
            raise InputError(cause, data.name)
        return data
    if not loaded.texts:
        return _in_memory(data, options)
    json_texts = [text for text in loaded.texts if is_json(text, loaded)]
    documents = [_parse(text, options) for text in loaded.texts if not is_json(text, loaded)]
    if json_texts:
        name = loaded.name if len(json_texts) > 1 else json_texts[0].name
        documents.append(_from_json(Input(name, json_texts, is_folder=loaded.is_folder), options))
    is_alone = len(documents) == 1 and documents[0].name == loaded.name
    document = documents[0] if is_alone else joined(documents, loaded.name)
    return evolve(document, notes=(*loaded.notes, *document.notes))


def has_own_objects(source: Input) -> bool:
    """Whether it is a document, templates or stories in memory, and not files or plain data."""
    items = source.data if isinstance(source.data, list | tuple) else [source.data]
    return not items or any(isinstance(item, Document | Template | Story) for item in items)


def _parse(text: TextFile, options: Options) -> Document:
    """Return the document in a flat or XML file. The reader of XML is imported only if needed."""
    if options.field:
        raise InputError(f"{options.option} is for JSON, and this file is not", text.name)
    if known_syntax(text) == "flat":
        return read_flat(text, options.is_lenient)
    from muc_score.muc4.formats.object_xml import read_object_xml

    data, notes = xml_in(text)
    document = read_object_xml(data, options.is_lenient)
    return evolve(document, notes=(*notes, *document.notes))


def _from_json(source: Input, options: Options) -> Document:
    from muc_score.muc4.formats.json_answers import read_json_answers
    from muc_score.muc4.formats.json_documents import json_document

    read = read_json_answers(source, options)
    return json_document(read, "roles" if source.message_id is None else "objects")


def _in_memory(data: Any, options: Options) -> Document:
    loose_items: list[Template | Story] = []
    if isinstance(data, list | tuple):
        loose_items = [item for item in data if isinstance(item, Template | Story)]
        data = [item for item in data if not isinstance(item, Template | Story)]
        if not data:
            return Document(tuple(loose_items))
    document = _from_json(Input("", data=data), options)
    return evolve(document, items=(*loose_items, *document.items))


def convert(source: Source, premodifiers: Iterable[str] = PREMODIFIERS) -> list[Story]:
    """Convert flat templates to one ``Story`` a message, each with the repairs that it needed.

    ``source`` is a path, or whatever ``read`` returns. Stories pass through unchanged.

    Example:
        >>> muc_score.convert("examples/key.txt")[0].incidents[0].type[0].text
        'BOMBING'
    """
    return stories_of(as_document(source), premodifiers)
