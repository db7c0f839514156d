"""JSON and JSON Lines, cut into records that know their lines."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from math import isinf
from typing import Any, cast

import msgspec
from attrs import Factory, define
from jiter import from_json
from msgspec import Raw, Struct

from muc_score.core import limits
from muc_score.core.errors import InputError, excerpt
from muc_score.formats.files import TextFile

_FIELDS = msgspec.json.Decoder(dict[str, Raw])
_ITEMS = msgspec.json.Decoder(list[Raw])
_VALUES = msgspec.json.Decoder(Raw)
_STRING_OR_NAN = re.compile(r'("[^"\\\n]*+(?:\\.[^"\\\n]*+)*+")|\bNaN\b|(-?\bInfinity\b)')
_STRING_OR_NUMBER = re.compile(
    rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|(?P<digits>-?\d++(?P<fraction>\.\d++)?)(?P<exponent>[eE][-+]?\d++)?'
)
# A quick test for an exponent of three digits or a very long number: every digit becomes 0, and
# every sign a plus.
_OUTLINE_OF_NUMBERS = bytes.maketrans(b"123456789E-", b"000000000e+")
_OUTLINES_OF_EXTREME_NUMBERS = (b"e000", b"e+000", b"0" * 200)
_FIELD_START = re.compile(rb'\s*+[{,]\s*+"(?:[^"\\]++|\\.)*+"\s*+:\s*+')
_OBJECT_END = re.compile(rb"\s*+}\s*+")
_OBJECT, _LIST = b"{["
# Only marks and a name stand between two values, so this much of one shows where it starts.
_ENOUGH_TO_FIND = 40
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"(\s*+:)?|[][{}]')

# Given the limit on a container and the name of a list in it, the limit on that list.
LimitInside = Callable[[limits.Limit | None, str], limits.Limit | None]


@lru_cache(limits.CACHE_SIZE)
def field_key(name: str) -> str:
    """Return what the spellings ``unit_price``, ``Unit Price`` and ``unitPrice`` share."""
    return re.sub(r"[\s_:-]", "", name).lower()


class Record(Struct, gc=False):
    """A value in a file or in memory, which may be one message or hold several.

    A file's value stays undecoded until it is read, and ``raw`` keeps it so afterwards. ``name``
    is what a mapping or a folder calls the record, and ``fault`` says why a line can't be read.
    ``offset`` is where it starts in ``data``, the file, or else its position in a list.
    """

    value: Any
    file: str = ""
    line: int = 0
    name: str | None = None
    fault: str = ""
    data: bytes | str = b""
    offset: int = 0
    is_member: bool = False
    raw: Raw | None = None
    _fields: Mapping[str, Any] | None = None

    @property
    def is_object(self) -> bool:
        return not self.fault and opens_with(self.value) == _OBJECT

    @property
    def is_list(self) -> bool:
        return not self.fault and opens_with(self.value) == _LIST

    def error(self, cause: str) -> InputError:
        place = "" if self.file or self.name else f"record {self.offset + 1}: "
        return InputError(place + cause, self.file, self.line)

    def place(self, *, with_value: bool = False) -> "Record":
        """Return a copy that keeps only the record's file and line and, if asked, its value."""
        return Record((self.raw or self.value) if with_value else None, self.file, self.line)

    def open(self) -> None:
        if type(self.value) is Raw and not self.fault:
            self.raw, self.value = self.value, self.decoded(self.value)

    def decoded(self, value: Any) -> Any:
        """Return this record's value, or one of its fields, as plain data."""
        return self._decode(decode_json, value) if type(value) is Raw else value

    def fields(self) -> Mapping[str, Any]:
        """Return an object's fields.

        They stay undecoded, so a reader pays little for those it skips.
        """
        if type(self.value) is not Raw:
            return cast(Mapping[str, Any], self.value)
        self._fields = self._fields or self._decode(_raw_fields, self.value)
        return cast(Mapping[str, Any], self._fields)

    def members(self, fields: Mapping[str, Any] | None = None) -> list["Record"]:
        """Return the items of a list, or the entries of an object under the names of its
        ``fields``.
        """
        if self.is_object:
            fields = fields or self.fields()
            names: Sequence[str | None] = list(fields)
            values = list(fields.values())
        else:
            is_raw = type(self.value) is Raw
            values = self._decode(_ITEMS.decode, self.value) if is_raw else self.value
            names = [None] * len(values)
        members = _placed(values, self)
        for member, name in zip(members, names, strict=True):
            member.name, member.is_member = name, True
        return members

    def _decode(self, decode: Callable[[Any], Any], raw: Raw) -> Any:
        try:
            return decode(raw)
        except (ValueError, RecursionError) as error:
            check_structure(TextFile(self.file, bytes(raw).decode()), first_line=self.line)
            raise self.error(f"not valid JSON: {_cause_of(error)}") from None


def _placed(values: Sequence[Any], whole: Record) -> list[Record]:
    """Return a record, with its line, for each of some values that follow each other in the
    ``whole``.
    """
    file, data, line, offset = whole.file, whole.data, whole.line, whole.offset
    if not values or type(values[0]) is not Raw:
        return [Record(value, file, line, offset=at) for at, value in enumerate(values)]
    records, start = [], offset
    for raw in values:
        opening = memoryview(raw)[:_ENOUGH_TO_FIND]
        if isinstance(data, str):
            found = max(data.find(str(opening, "ascii"), start), offset)
            line += data.count("\n", offset, found)
        else:
            found = max(data.find(opening, start), offset)
            line += data.count(b"\n", offset, found)
        offset, start = found, found + len(raw)
        records.append(Record(raw, file, line, None, "", data, offset))
    return records


def decode_json(data: bytes | Raw, allow_repeats: bool = False) -> Any:
    """Return JSON as plain data. A number that no float can hold is kept as its text.

    Raises:
        ValueError: The JSON is malformed, or gives a field twice, so that a value would be lost.
    """
    data = bytes(data)
    outline = data.translate(_OUTLINE_OF_NUMBERS)
    if any(map(outline.__contains__, _OUTLINES_OF_EXTREME_NUMBERS)):
        data = _STRING_OR_NUMBER.sub(_quoted_if_extreme, data)
    return from_json(data, allow_inf_nan=False, catch_duplicate_keys=not allow_repeats)


def _quoted_if_extreme(token: re.Match[bytes]) -> bytes:
    """Put quotes round a number that a float would turn into infinity or zero, such as 4e521."""
    if not token["fraction"] and not token["exponent"]:
        return token[0]
    value = float(token[0])
    is_lost = isinf(value) or (value == 0 and bool(token["digits"].strip(b"-0.")))
    return b'"%s"' % token[0] if is_lost else token[0]


def without_nan(text: str) -> str:
    """Return JSON in which Python's NaN is null, and its Infinity is a string."""
    if "NaN" not in text and "Infinity" not in text:
        return text
    return _STRING_OR_NAN.sub(
        lambda token: token[1] or (f'"{token[2]}"' if token[2] else "null"), text
    )


def opens_with(value: Any) -> int:
    """Return the first byte of a value as JSON, if it is an object or a list."""
    if type(value) is Raw:
        return memoryview(value)[0]
    return _OBJECT if type(value) is dict else _LIST if type(value) is list else 0


def _raw_fields(written: Raw) -> dict[str, Raw]:
    """Return an object's fields, undecoded, or raise ``ValueError`` if one is given twice.

    Laid end to end, the fields fill their object. A repeated one leaves a gap.
    """
    fields, view, end = _FIELDS.decode(written), memoryview(written), 0
    for value in fields.values():
        name = _FIELD_START.match(view, end)
        end = name.end() + len(value) if name else len(view)
    if fields and not _OBJECT_END.fullmatch(view, end):
        raise ValueError("a field is given twice")
    return fields


def json_values(text: TextFile, allow_broken_lines: bool = False) -> list[Record]:
    """Return the values at the top of a file: one, or one a line."""
    # The decoder reads ASCII in place, which spares a copy of the file.
    data = text.content if text.content.isascii() else text.content.encode(errors="replace")
    try:
        with decoding(text):
            raws = _VALUES.decode_lines(data)
    except InputError:
        content = without_nan(text.content)
        if content != text.content:
            return json_values(TextFile(text.name, content), allow_broken_lines)
        if allow_broken_lines and (records := _line_by_line(text)):
            return records
        raise
    return _placed(raws, Record(None, text.name, 1, data=data))


def _line_by_line(text: TextFile) -> list[Record]:
    """Return the lines of JSON Lines, with the fault of each that is broken.

    Other JSON gives none.
    """
    data = text.content.encode(errors="replace")
    lines = [line.strip() for line in data.split(b"\n") if line.strip()]
    records = _placed(list(map(Raw, lines)), Record(None, text.name, 1, data=data))
    for record in records:
        try:
            _VALUES.decode(record.value)
        except (msgspec.DecodeError, RecursionError) as error:
            record.fault = f"its line is not valid JSON ({_cause_of(error)})"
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
    return re.sub(r"^JSON is malformed: | \(byte \d+\)| at line \d+ column \d+", "", str(error))


def converted(value: Any, shape: Any, complaint: str = "JSON of an unexpected shape") -> Any:
    """Return plain data as a given type, or raise an error that starts with the ``complaint``."""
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
