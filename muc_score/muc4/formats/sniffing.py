"""Telling a file's format from its content, and peeling off what surrounds the data."""

import re
from typing import Literal, NamedTuple

from muc_score.errors import InputError, Note, excerpt
from muc_score.formats.files import Text

Syntax = Literal["flat", "json", "xml"]

_START = re.compile(
    r"""^[^\S\n]*+(?:
      (?P<json> \{ \s*+ ["'}\w] | \[ \s*+ [{\]] )
    | (?P<xml> < (?: \?xml | !DOCTYPE | stories\b ) )
    | (?P<flat> (?: \d\d? [^\S\n]*+ [.)]? [^\S\n]*+ )? MESSAGE \s*+ : \s*+ (?:ID|TEMPLATE) \b )
    )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_DATA_MARK = re.compile(r'[][{}<>"]')
_LONGEST_CLOSING_REMARK = 2000
_FENCE = re.compile(r"^[^\S\n]*+```.*", re.MULTILINE)


class Sniffed(NamedTuple):
    syntax: Syntax
    text: Text
    notes: list[Note]


def syntax_of(text: Text) -> Syntax | None:
    found = _START.search(text.content)
    if found is None:
        return None
    return "json" if found["json"] else "xml" if found["xml"] else "flat"


def sniff(text: Text) -> Sniffed:
    """JSON and XML come back without a title or code fence, and with their line numbers kept."""
    syntax, content = syntax_of(text), text.content
    if syntax is None:
        first = re.search(r"\S.*", content)
        if first is None:
            raise InputError("the file is empty", text.name, 1)
        raise InputError(
            f"not MUC-4 templates, JSON or XML: it starts with {excerpt(first[0])}, "
            "and has no '0. MESSAGE: ID' line",
            text.name,
            text.line_at(first.start()),
        )
    if syntax == "flat":
        return Sniffed(syntax, text, [])
    start = next(_START.finditer(content)).start()
    end = _end_of_data(content, start)
    if not start and not content[end:].strip():
        return Sniffed(syntax, text, [])
    notes = [
        Note(f"skipped text outside the data: {excerpt(prose)}", text.name, text.line_at(at))
        for at, outside in ((0, content[:start]), (end, content[end:]))
        if (prose := _FENCE.sub("", outside).strip())
    ]
    data = "\n" * content.count("\n", 0, start) + _FENCE.sub("", content[start:end])
    return Sniffed(syntax, Text(text.name, data), notes)


def _end_of_data(content: str, start: int) -> int:
    """At the last code fence, or else after the last line that could be part of the data."""
    if "```" in content[:start] and (fences := list(_FENCE.finditer(content, start))):
        return fences[-1].start()
    end = len(content)
    for line in reversed(content[-_LONGEST_CLOSING_REMARK:].splitlines(keepends=True)):
        if _DATA_MARK.search(line):
            return end
        end -= len(line)
    return len(content)
