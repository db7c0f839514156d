"""Files of messages: each starts with a line that has its id."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping

from muc_score.core.errors import InputError, Note, plain, some_messages
from muc_score.formats.files import PathLike, TextFile, read_text
from muc_score.formats.sources import plain_records, read_folder
from muc_score.formats.words import TEXTS, usual_id_field
from muc_score.muc4.formats.archive import locate
from muc_score.muc4.formats.sniffing import syntax_of
from muc_score.muc4.templates.template import message_key

TextSource = PathLike | Iterable[PathLike] | Mapping[str, str]

# Three digits or more, so that a line with only M-19 or AK-47 on it is text.
_ID_LINE = re.compile(
    r"^[^\S\n]*+([A-Z]\w*+(?:-\w++)++(?<=\d{3}))[^\S\n]*+(?:\([^\n]*+)?$",
    re.MULTILINE | re.IGNORECASE,
)
# A dateline ends with "--", and has tags such as [TEXT] after that or a date before it.
_DATELINE = re.compile(
    r"\A.{0,400}?--\s*+(?:\[[^\]]*+\]\s*+)++|\A.{0,60}?\d\d(?: \(.{0,60}?\))? -- ", re.DOTALL
)


def read_texts(sources: TextSource) -> dict[str, str]:
    """Read messages by id from files, folders, or data sets' names such as ``tst3``.

    A file is in the archive's format, or JSON Lines with ``docid`` and ``doctext``. Any other text
    file is one message, named after the file.

    Example:
        >>> list(muc_score.read_texts("examples/texts.txt"))[:2]
        ['DEMO-0001', 'DEMO-0002']
    """
    return _texts_and_notes(sources)[0]


def _texts_and_notes(sources: TextSource) -> tuple[dict[str, str], list[Note]]:
    """Return the messages by id, and notes on their files."""
    if isinstance(sources, Mapping):
        return dict(sources), []
    messages: dict[str, str] = {}
    notes = []
    seen = set()
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        for text in (text for path in locate(source, "texts") for text in _files(path)):
            notes += text.notes
            for message_id, body, line in _messages(text):
                if message_key(message_id) in seen:
                    cause = f"repeated message id {message_id}"
                    raise InputError(cause, text.name, line)
                seen.add(message_key(message_id))
                messages[plain(message_id)] = body
    return messages, notes


def by_message_key(texts: Mapping[str, str]) -> dict[str, str]:
    return {message_key(message_id): text for message_id, text in texts.items()}


def texts_for(sources: TextSource | None, ids: list[str]) -> tuple[dict[str, str], list[Note]]:
    """Return the texts to show beside some messages, by their ids, and a note on any not found."""
    if sources is None:
        return {}, []
    by_id, notes = _texts_and_notes(sources)
    texts = by_message_key(by_id)
    found = {name: texts[message_key(name)] for name in ids if message_key(name) in texts}
    if not found:
        raise InputError(f"--texts has none of the messages, such as {ids[0]}")
    if lacking := [name for name in ids if name not in found]:
        notes.append(Note(f"--texts lacks {some_messages(lacking)}"))
    return found, notes


def without_dateline(message: str) -> str:
    return _DATELINE.sub("", message, count=1).strip()


def _files(path: PathLike) -> list[TextFile]:
    if not os.path.isdir(path):
        return [read_text(path)]
    texts = read_folder(path, "texts", _has_messages).texts
    by_name = {text.name: text for text in texts}
    return [text for text in texts if not _is_rendition(text, by_name)]


def _has_messages(text: TextFile) -> bool:
    return _is_archive_text(text) or (syntax_of(text) == "json" and 'text"' in text.content)


def _is_rendition(text: TextFile, by_name: Mapping[str, TextFile]) -> bool:
    """Whether this is ``NAME.SUFFIX``, with no message that the file ``NAME`` beside it lacks."""

    def ids(file: TextFile) -> set[str]:
        return {message_key(message_id) for message_id, _, _ in _messages(file)}

    original = by_name.get(os.path.splitext(text.name)[0], text)
    return original is not text and ids(text) <= ids(original)


def _is_archive_text(text: TextFile) -> bool:
    return _ID_LINE.search(text.content) is not None and syntax_of(text) != "flat"


def _messages(text: TextFile) -> Iterator[tuple[str, str, int]]:
    """Yield the id, text and line of each message in a file."""
    if _is_archive_text(text):
        starts = list(_ID_LINE.finditer(text.content))
        ends = [start.start() for start in starts[1:]] + [len(text.content)]
        line = text.line_at(starts[0].start())
        for start, end in zip(starts, ends, strict=True):
            yield start[1], text.content[start.end() : end].strip("\n"), line
            line += text.content.count("\n", start.start(), end)
    elif syntax_of(text) == "json":
        yield from _json_messages(text)
    elif syntax_of(text) or not text.content.strip():
        cause = "it holds templates, not texts" if syntax_of(text) else "the file is empty"
        raise InputError(cause, text.name, 1)
    else:
        yield os.path.splitext(os.path.basename(text.name))[0], text.content, 1


def _json_messages(text: TextFile) -> Iterator[tuple[str, str, int]]:
    for record, fields in plain_records(text):
        id_field = usual_id_field(tuple(fields))
        body = next((fields[name] for name in TEXTS if type(fields.get(name)) is str), None)
        if id_field is None or body is None:
            raise record.error("a record of a text needs 'docid' and 'doctext', or 'id' and 'text'")
        yield str(fields[id_field]), body, record.line
