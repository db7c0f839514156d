"""JSON and JSON Lines, cut into records that know their lines."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from attrs import Factory, define
from msgspec import Raw, Struct

from muc_score import limits
from muc_score.errors import InputError, excerpt
from muc_score.formats.files import TextFile

_ANYTHING = msgspec.json.Decoder()
_FIELDS = msgspec.json.Decoder(dict[str, Raw])
_ITEMS = msgspec.json.Decoder(list[Raw])
_VALUES = msgspec.json.Decoder(Raw)
_encode = msgspec.json.Encoder().encode
# Python writes a missing number as NaN and an endless one as Infinity, which are no JSON.
_STRING_OR_NAN = re.compile(r'("[^"\\\n]*+(?:\\.[^"\\\n]*+)*+")|\bNaN\b|(-?\bInfinity\b)')
_FIELD_START = re.compile(rb'\s*+[{,]\s*+"(?:[^"\\]++|\\.)*+"\s*+:\s*+')
_OBJECT_END = re.compile(rb"\s*+}\s*+")
_OBJECT, _LIST = b"{["
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"(\s*+:)?|[][{}]')

# Given the limit on a container and the name of a list in it, the limit on that list.
LimitInside = Callable[[limits.Limit | None, str], limits.Limit | None]


@lru_cache(limits.CACHE_SIZE)
def field_key(name: str) -> str:
    """What the spellings ``unit_price``, ``Unit Price`` and ``unitPrice`` share."""
    return re.sub(r"[\s_:-]", "", name).lower()


class Siblings:
    """Undecoded values that follow each other in a file. Their lines are found when first asked."""

    def __init__(
        self, file: str, data: bytes, raws: Sequence[Raw], parent: "Record | None"
    ) -> None:
        self.file = file
        self.data = data
        self.raws = raws
        self.parent = parent

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs the lines, but not the file."""
        return Siblings, (self.file, b"", (), None), {"places": self.places}

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """The offset and line of each value."""
        offset, line = (0, 1) if self.parent is None else self.parent.place
        places, start = [], offset
        for raw in self.raws:
            found = max(self.data.find(raw, start), offset)
            line += self.data.count(b"\n", offset, found)
            offset, start = found, found + len(raw)
            places.append((offset, line))
        return places


class Record(Struct, gc=False):
    """A value in a file or in memory, which may be one message or hold several.

    A file's value stays undecoded until it is read. ``name`` is what a mapping or a folder calls
    the record, and ``fault`` says why a line can't be read.
    """

    value: Any
    siblings: Siblings | None = None
    position: int = 0
    name: str | None = None
    fault: str = ""

    @property
    def file(self) -> str:
        return self.siblings.file if self.siblings else ""

    @property
    def place(self) -> tuple[int, int]:
        return self.siblings.places[self.position] if self.siblings else (0, 0)

    @property
    def line(self) -> int:
        return self.place[1]

    @property
    def is_object(self) -> bool:
        return not self.fault and opens_with(self.value) == _OBJECT

    @property
    def is_list(self) -> bool:
        return not self.fault and opens_with(self.value) == _LIST

    def error(self, cause: str) -> InputError:
        place = "" if self.siblings or self.name else f"record {self.position + 1}: "
        return InputError(place + cause, self.file, self.line)

    def decoded(self, value: Any) -> Any:
        """This record's value, or one of its fields, as plain data."""
        return self._decode(_ANYTHING, value) if type(value) is Raw else value

    def fields(self) -> Mapping[str, Any]:
        """An object's fields. They stay undecoded, so a reader pays little for those it skips."""
        is_raw = type(self.value) is Raw
        fields: Mapping[str, Any] = self._decode(_FIELDS, self.value) if is_raw else self.value
        return fields

    def members(self, fields: Mapping[str, Any] | None = None) -> list["Record"]:
        """The items of a list, or the entries of an object under the names of its ``fields``."""
        if self.is_object:
            fields = fields or self.fields()
            names: Sequence[str | None] = list(fields)
            values = list(fields.values())
        else:
            values = self._decode(_ITEMS, self.value) if type(self.value) is Raw else self.value
            names = [None] * len(values)
        siblings = self.siblings and Siblings(self.file, self.siblings.data, values, self)
        return [Record(value, siblings, at, names[at]) for at, value in enumerate(values)]

    def _decode(self, decoder: msgspec.json.Decoder[Any], raw: Raw) -> Any:
        assert self.siblings is not None
        try:
            value = decoder.decode(raw)
            if (decoder is _FIELDS and not _are_all_there(raw, value)) or (
                decoder is _ANYTHING and may_repeat_fields(bytes(raw), value)
            ):
                check_structure(TextFile(self.file, bytes(raw).decode()), first_line=self.line)
        except RecursionError:
            check_structure(TextFile(self.file, self.siblings.data.decode()))
            raise self.error("nested too deeply") from None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self.error(f"not valid JSON: {_cause_of(error)}") from None
        return value


def opens_with(value: Any) -> int:
    """The first byte of a value as JSON, if it is an object or a list."""
    if type(value) is Raw:
        return memoryview(value)[0]
    return _OBJECT if type(value) is dict else _LIST if type(value) is list else 0


def may_repeat_fields(written: bytes, decoded: Any) -> bool:
    """A decoder keeps only the last of two fields with one name. Counting colons shows that."""
    return written.count(b":") != _encode(decoded).count(b":")


def _are_all_there(written: Raw, fields: Mapping[str, Raw]) -> bool:
    """Whether undecoded fields, laid end to end, fill their object. A repeated one leaves a gap."""
    view, end = memoryview(written), 0
    for value in fields.values():
        if (name := _FIELD_START.match(view, end)) is None:
            return False
        end = name.end() + len(value)
    return not fields or _OBJECT_END.fullmatch(view, end) is not None


def json_values(text: TextFile, allow_broken_lines: bool = False) -> list[Record]:
    """The values at the top of a file: one, or one a line."""
    data = text.content.encode(errors="replace")
    try:
        with decoding(text):
            raws = _VALUES.decode_lines(data)
    except InputError:
        content = text.content
        if "NaN" in content or "Infinity" in content:
            content = _STRING_OR_NAN.sub(_as_json, content)
        if content != text.content:
            return json_values(TextFile(text.name, content), allow_broken_lines)
        if allow_broken_lines and (records := _line_by_line(text, data)):
            return records
        raise
    siblings = Siblings(text.name, data, raws, None)
    return [Record(raw, siblings, position) for position, raw in enumerate(raws)]


def _as_json(found: re.Match[str]) -> str:
    return found[1] or (f'"{found[2]}"' if found[2] else "null")


def _line_by_line(text: TextFile, data: bytes) -> list[Record]:
    """The lines of JSON Lines, with the fault of each that is broken. Other JSON gives none."""
    lines = [line.strip() for line in data.split(b"\n") if line.strip()]
    siblings = Siblings(text.name, data, list(map(Raw, lines)), None)
    records = []
    for position, line in enumerate(lines):
        fault = ""
        try:
            _VALUES.decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            fault = f"its line is not valid JSON ({_cause_of(error)})"
        records.append(Record(Raw(line), siblings, position, fault=fault))
    whole = sum(record.is_object or record.is_list for record in records)
    is_one_value = lines[0] in (b"[", b"{") or (
        lines[0].endswith((b",", b"[")) and lines[-1][:1] in b"]}"
    )
    is_lines = 2 * whole >= len(lines) or (whole and all(line[0] == _OBJECT for line in lines))
    return records if is_lines and not is_one_value else []


@contextmanager
def decoding(text: TextFile) -> Iterator[None]:
    """Turn the errors of decoding a whole file into ours."""
    try:
        yield
    except RecursionError:
        check_structure(text)
        raise InputError("nested too deeply", text.name) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        data = text.content.rstrip().encode(errors="replace")
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(byte[1]) if byte else None) + 1
        raise InputError(f"not valid JSON: {_cause_of(error)}", text.name, line) from None


def _cause_of(error: Exception) -> str:
    return re.sub(r"^JSON is malformed: | \(byte \d+\)", "", str(error))


def converted(value: Any, shape: Any, complaint: str = "JSON of an unexpected shape") -> Any:
    """Plain data, checked against a type."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{complaint}: {error}") from None


@define
class _Container:
    """An open list or object, and the limit on its length if it has one."""

    limit: limits.Limit | None
    length: int = 0
    names: set[str] = Factory(set)


def check_structure(
    text: TextFile, limit_inside: LimitInside = lambda outer, name: None, first_line: int = 1
) -> None:
    """Refuse deep nesting, endless lists, and a field given twice, of which one would be lost."""
    enclosing = [_Container(None)]
    name = ""
    for found in _STRING_OR_BRACKET.finditer(text.content):
        token, container = found[0], enclosing[-1]
        try:
            if found[1]:
                name = token[1 : token.rindex('"')]
                if name in container.names:
                    raise InputError(f"{excerpt(name)} is given twice")
                container.names.add(name)
            elif token in "]}":
                del enclosing[max(1, len(enclosing) - 1) :]
            else:
                container.length += 1
                if container.limit and container.length > container.limit.far_beyond:
                    container.limit.check(container.length)
                if token in "[{":
                    limits.NESTING.check(len(enclosing))
                    enclosing.append(_Container(limit_inside(container.limit, name)))
        except InputError as error:
            raise InputError(
                error.cause, text.name, first_line - 1 + text.line_at(found.start())
            ) from None
