"""The ``[tool.muc-score]`` table of ``pyproject.toml``."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from muc_score.errors import InputError, Note, unknown
from muc_score.formats.code import is_reference
from muc_score.formats.files import PathLike, TextFile, read_text

# False is for no file at all.
ConfigSource = PathLike | Literal[False] | None

_TOOL = "muc-score"
_ANY_SPELLING = re.compile("muc[-_ ]?score", re.IGNORECASE)
_SETTINGS = {
    "condition": str,
    "conditions": dict,
    "judge": str,
    "premodifiers": list,
    "slots": list,
    "schema": str,
    "exact": bool,
    "ignore": list,
    "fields": dict,
    "id_field": str,
    "key_field": str,
    "response_field": str,
    "strict": bool,
}
_TYPE_NAMES = {str: "a string", dict: "a table", list: "a list", bool: "true or false"}


class Config:
    """The settings in a file, checked for their names and types."""

    def __init__(
        self, text: TextFile | None = None, table: Any = None, was_found: bool = False
    ) -> None:
        self._was_found = was_found
        self._text = text or TextFile("", "")
        self.name = self._text.name
        self.table = self.checked(_TOOL, {} if table is None else table, _SETTINGS)

    @property
    def notes(self) -> tuple[Note, ...]:
        """A file that changes the score must not go unmentioned."""
        cause = f"settings are read from this file: {', '.join(self.table)}"
        return (Note(cause, self.name),) if self.table else ()

    def refuse_unasked_code(self, name: str) -> None:
        """A file that happens to lie above the working folder may be anyone's."""
        if self._was_found and is_reference(self.table.get(name, "")):
            with self.blame(name):
                raise InputError(
                    f"'{name}' names code, which a settings file that is merely found may not "
                    f"run. To allow it, give --config {self.name}"
                )

    def setting(self, name: str, given: Any, default: Any, read: Callable[[Any], Any]) -> Any:
        """Read an argument if it was given, or else the file's setting, or else the default."""
        if given is not None or name not in self.table:
            return read(default if given is None else given)
        with self.blame(name):
            return read(self.table[name])

    @contextmanager
    def blame(self, name: str) -> Iterator[None]:
        """Give any error in the block the line of a setting."""
        try:
            yield
        except InputError as error:
            content = self._text.content
            found = re.compile(rf"\b{re.escape(name)}\b").search(content, content.find(_TOOL))
            line = self._text.line_at(found.start()) if found else 0
            raise InputError(error.cause, self.name, line) from None

    def checked(self, title: str, table: Any, types: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(table, dict):
            with self.blame(title):
                raise InputError(f"'{title}' must be a table")
        checked = {}
        for written, value in table.items():
            name = written.replace("-", "_")
            with self.blame(written):
                if name not in types:
                    raise InputError(unknown("setting", written, types))
                if not isinstance(value, types[name]):
                    raise InputError(f"'{written}' must be {_TYPE_NAMES[types[name]]}")
            checked[name] = list(map(str, value)) if isinstance(value, list) else value
        return checked


def read_config(path: ConfigSource = None) -> Config:
    """Read a given file, or the nearest ``pyproject.toml`` at or above the working folder."""
    found = _nearest_pyproject() if path is None else path
    if not found:
        return Config()
    import tomllib

    text = read_text(found)
    try:
        tools = tomllib.loads(text.content).get("tool", {})
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        if path is None and not _ANY_SPELLING.search(text.content):
            return Config()
        raise InputError(f"not valid TOML: {error}", text.name) from None
    tools = tools if isinstance(tools, dict) else {}
    for name in tools:
        if name != _TOOL and _ANY_SPELLING.fullmatch(name):
            line = text.line_at(text.content.find(name))
            raise InputError(f"[tool.{name}] is not read; write [tool.{_TOOL}]", text.name, line)
    if _TOOL not in tools and path is not None:
        raise InputError(f"there is no [tool.{_TOOL}] table", text.name)
    return Config(text, tools.get(_TOOL), was_found=path is None)


def _nearest_pyproject() -> str | None:
    folder = os.getcwd()
    while not os.path.isfile(candidate := os.path.join(folder, "pyproject.toml")):
        folder, left = os.path.split(folder)
        if not left:
            return None
    return candidate
