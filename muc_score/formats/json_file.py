"""JSON and JSON Lines, read so that every error has a line."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from muc_score import limits
from muc_score.errors import InputError, excerpt, plain
from muc_score.formats.files import PathLike, Text, read_text
from muc_score.limits import CACHE_SIZE

# The fields stay undecoded, so that a reader pays nothing for those it skips, such as the texts.
Record = dict[str, msgspec.Raw]

_RECORDS = msgspec.json.Decoder(Record | list[Record])
_ID = msgspec.json.Decoder(Annotated[str, msgspec.Meta(min_length=1)] | int)


@lru_cache(CACHE_SIZE)
def field_key(name: str) -> str:
    """What the spellings ``human_targets``, ``Human Targets`` and ``humanTargets`` share."""
    return re.sub(r"[\s_-]", "", name).lower()


class JsonFile:
    """The objects at the top of a file: one, an array of them, or one a line."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self._offset = 0
        self._line = 1
        with self.decoding():
            values = _RECORDS.decode_lines(text.content)
        self.records: list[Record] = [
            record for value in values for record in (value if isinstance(value, list) else [value])
        ]

    def advance_to(self, *needles: str) -> int:
        """Move forward past each of some strings in turn, and return the line of the last."""
        content = self.text.content
        for needle in needles:
            found = content.find(needle, self._offset)
            if found >= 0:
                self._line += content.count("\n", self._offset, found)
                self._offset = found
        return self._line

    def line_ahead(self, token: str, reach: int | None = None) -> int:
        """The line of a field name or value at or after the current place."""
        content = self.text.content
        end = None if reach is None else self._offset + reach
        found = content.find(json.dumps(token, ensure_ascii=False), self._offset, end)
        return self._line + content.count("\n", self._offset, max(found, 0))

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Turn the decoder's errors into ours."""
        try:
            yield
        except RecursionError:
            limits.NESTING.check(limits.NESTING.most + 1, self.text.name, self._line)
        except msgspec.ValidationError as error:
            cause = f"JSON of an unexpected shape: {error}"
            raise InputError(cause, self.text.name, self._line) from None
        except (msgspec.DecodeError, UnicodeError) as error:
            data = self.text.content.rstrip().encode(errors="replace")
            byte = re.search(r"\(byte (\d+)\)", str(error))
            line = data.count(b"\n", 0, int(byte[1]) if byte else None) + 1
            cause = re.sub(r"^JSON is malformed: | \(byte \d+\)", "", str(error))
            raise InputError(f"not valid JSON: {cause}", self.text.name, line) from None


def id_in(raw: msgspec.Raw) -> str:
    """The id of a message, which may be written as a number."""
    return plain(str(_ID.decode(raw)))


def check_version(version: object, supported: int, what: str) -> None:
    if version not in (supported, str(supported)):
        raise InputError(
            f"{what} of format_version {excerpt(str(version))}, but this release of muc-score "
            f"reads version {supported}"
        )


def read_versioned(path: PathLike, what: str, version: int, shape: Any) -> Any:
    """Read a file that muc-score wrote, such as a baseline or a model, into a typed shape."""
    file = JsonFile(read_text(path))
    try:
        if len(file.records) != 1 or "format_version" not in file.records[0]:
            raise InputError(f"not {what}: it has no format_version")
        with file.decoding():
            check_version(msgspec.json.decode(file.records[0]["format_version"]), version, what)
            return msgspec.json.decode(file.text.content, type=shape)
    except InputError as error:
        cause = error.cause.replace("JSON of an unexpected shape", f"not {what}")
        raise InputError(cause, file.text.name, error.line or 1) from None


def json_lines(value: Any, depth: int, indent: str = "") -> str:
    """JSON with one entry a line down to some depth, which reads and diffs well."""
    has_rows = isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
    if not depth or not value or not (has_rows or isinstance(value, dict)):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if isinstance(value, dict):
        entries = [
            f"{json.dumps(name, ensure_ascii=False)}: {json_lines(item, depth - 1, inner)}"
            for name, item in value.items()
        ]
    else:
        entries = [json_lines(item, depth - 1, inner) for item in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}{closing}"
