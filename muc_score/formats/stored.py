"""The versioned JSON files that muc-score writes, such as baselines and models."""

import json
from typing import Any

import msgspec

from muc_score.core.errors import InputError, at, excerpt
from muc_score.formats.files import PathLike, read_text
from muc_score.formats.json_file import converted, decoding


def check_version(version: object, supported: int, what: str) -> None:
    """Refuse a stored file whose version is later than the ``supported`` one."""
    if not any(version in (number, str(number)) for number in range(1, supported + 1)):
        readable = f"{supported} and earlier" if supported > 1 else supported
        raise InputError(
            f"{what} of format_version {excerpt(str(version))}, but this release of muc-score "
            f"reads version {readable}"
        )


def read_versioned(path: PathLike, what: str, version: int, shape: Any) -> Any:
    """Read a file that muc-score wrote into a typed shape."""
    text = read_text(path)
    with at(text.name, 1):
        with decoding(text):
            content = msgspec.json.decode(text.content)
        if not isinstance(content, dict) or "format_version" not in content:
            raise InputError(f"not {what}: it has no format_version")
        check_version(content["format_version"], version, what)
        return converted(content, shape, f"not {what}")


def json_lines(value: Any, depth: int, indent: str = "") -> str:
    """Return JSON with one entry a line down to some depth, which reads and diffs well."""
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
