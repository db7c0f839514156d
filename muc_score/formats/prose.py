"""Peeling a title, a code fence or a closing remark off the data in a file."""

import re

from muc_score.core.errors import InputError, Note, excerpt
from muc_score.formats.files import TextFile

_JSON_START = re.compile(
    r"""^[^\S\n]*+(?: \{ \s*+ ["'}\w] | \[ \s*+ [][{"] | \[ [-\d.,\ ]*+ \] $ | " .* " $ )""",
    re.VERBOSE | re.MULTILINE,
)
_DATA_MARK = re.compile(r'[][{}<>"]')
_LONGEST_CLOSING_REMARK = 2000
_FENCE = re.compile(r"^[^\S\n]*+```.*", re.MULTILINE)


def has_json(text: TextFile) -> bool:
    return _JSON_START.search(text.content) is not None


def json_in(text: TextFile) -> tuple[TextFile, list[Note]]:
    found = _JSON_START.search(text.content)
    if found is None:
        raise not_data(text, "not JSON")
    return peeled(text, found.start())


def not_data(text: TextFile, complaint: str) -> InputError:
    first = re.search(r"\S.*", text.content)
    if first is None:
        return InputError("the file is empty", text.name, 1)
    cause = f"{complaint}: it starts with {excerpt(first[0])}"
    return InputError(cause, text.name, text.line_at(first.start()))


def peeled(text: TextFile, start: int) -> tuple[TextFile, list[Note]]:
    """Return the data that begins at ``start``, with its line numbers kept, and notes on the
    rest.
    """
    content = text.content
    end = _end_of_data(content, start)
    if not start and not content[end:].strip():
        return text, []
    notes = [
        Note(f"skipped text outside the data: {excerpt(prose)}", text.name, text.line_at(at))
        for at, outside in ((0, content[:start]), (end, content[end:]))
        if (prose := _FENCE.sub("", outside).strip())
    ]
    data = "\n" * content.count("\n", 0, start) + _FENCE.sub("", content[start:end])
    return TextFile(text.name, data), notes


def _end_of_data(content: str, start: int) -> int:
    """Return where the data ends: at the last code fence, or after the last line that could be
    data.
    """
    if "```" in content[:start] and (fences := list(_FENCE.finditer(content, start))):
        return fences[-1].start()
    end = len(content)
    for line in reversed(content[-_LONGEST_CLOSING_REMARK:].splitlines(keepends=True)):
        if _DATA_MARK.search(line):
            return end
        end -= len(line)
    return len(content)
