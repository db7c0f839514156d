"""The settings of a run: arguments first, then ``[tool.muc-score]`` in ``pyproject.toml``."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal

from attrs import evolve, field, fields, frozen

from muc_score.core.errors import InputError, Note, unknown
from muc_score.formats.answers import Options
from muc_score.formats.code import is_reference
from muc_score.formats.files import PathLike, TextFile, read_text

# False is for no file at all.
ConfigSource = PathLike | Literal[False] | None

_TOOL = "muc-score"
_NOT_ARGUMENTS = ("conditions", "for_training", "grouped_by", "file", "arguments")
_ANY_SPELLING = re.compile("muc[-_ ]?score", re.IGNORECASE)
_TYPE_NAMES = {str: "a string", dict: "a table", list: "a list", bool: "true or false"}


class SettingsFile:
    """A given file, or the nearest ``pyproject.toml`` at or above the working folder."""

    def __init__(self, path: ConfigSource) -> None:
        self.was_found = path is None
        found = _nearest_pyproject() if path is None else path
        self.text = read_text(found) if found else TextFile("", "")
        types = {
            attribute.name: attribute.metadata["types"]
            for attribute in fields(Settings)
            if attribute.metadata
        }
        self.table = self.checked(_TOOL, self._own_table() if found else {}, types)

    def _own_table(self) -> Any:
        """Return the file's ``[tool.muc-score]`` table. It may be empty."""
        import tomllib

        name, content = self.text.name, self.text.content
        try:
            tools = tomllib.loads(content).get("tool", {})
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            if self.was_found and not _ANY_SPELLING.search(content):
                return {}
            raise InputError(f"not valid TOML: {error}", name) from None
        tools = tools if isinstance(tools, dict) else {}
        for tool in tools:
            if tool != _TOOL and _ANY_SPELLING.fullmatch(tool):
                line = self.text.line_at(content.find(tool))
                raise InputError(f"[tool.{tool}] is not read; write [tool.{_TOOL}]", name, line)
        if _TOOL not in tools and not self.was_found:
            raise InputError(f"there is no [tool.{_TOOL}] table", name)
        return tools.get(_TOOL, {})

    @contextmanager
    def blame(self, word: str) -> Iterator[None]:
        """Give any error in the block the line of a setting."""
        try:
            yield
        except InputError as error:
            name, content = self.text.name, self.text.content
            found = re.compile(rf"\b{re.escape(word)}\b").search(content, content.find(_TOOL))
            line = self.text.line_at(found.start()) if found else 0
            raise InputError(error.cause, name, line) from None

    def checked(self, title: str, table: Any, types: Mapping[str, Any]) -> dict[str, Any]:
        """Return a table's settings by their names in Python, once their types have been
        checked.
        """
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
                    allowed = " or ".join(_TYPE_NAMES[choice] for choice in types[name])
                    raise InputError(f"'{written}' must be {allowed}")
            checked[name] = list(map(str, value)) if isinstance(value, list) else value
        return checked


def _in_file(*toml_types: type) -> Any:
    return field(default=None, metadata={"types": toml_types})


@frozen(kw_only=True)
class Settings:
    """The arguments of ``Scorer``, and the file's setting for each that is not given, or None."""

    condition: Any = _in_file(str)
    conditions: Any = _in_file(dict)
    judge: Any = _in_file(str)
    premodifiers: Any = _in_file(list)
    slots: Any = _in_file(list)
    schema: Any = _in_file(str)
    exact: bool | None = _in_file(bool)
    ignore: Any = _in_file(list)
    fields: Mapping[str, Any] | None = _in_file(dict)
    id_field: str | None = _in_file(str)
    key_field: str | None = _in_file(str)
    response_field: str | None = _in_file(str)
    text_field: Any = _in_file(str, list)
    strict: bool | None = _in_file(bool)
    accept: Any = _in_file(list, str)
    history: Any = _in_file(str, list)
    blank: Any = _in_file(list, str)
    locale: str | None = _in_file(str)
    shared_only: bool = False
    for_training: bool = False
    grouped_by: str | None = None
    file: SettingsFile
    arguments: frozenset[str]

    @classmethod
    def merged(cls, config: ConfigSource = None, **arguments: Any) -> "Settings":
        """Return the settings that a caller gave, with the file's for the rest.

        Raises:
            TypeError: An argument is no setting, or is only for the package's own use.
        """
        public = [setting.name for setting in fields(cls) if setting.name not in _NOT_ARGUMENTS]
        for name in arguments:
            if name not in public:
                raise TypeError(unknown("setting", name, public))
        file = SettingsFile(config)
        given = {name: value for name, value in arguments.items() if value is not None}
        return cls(**(file.table | given), file=file, arguments=frozenset(given))

    @property
    def notes(self) -> list[Note]:
        """A note that names the settings file, if one is read, since it may change the score."""
        cause = f"settings are read from this file: {', '.join(self.file.table)}"
        return [Note(cause, self.file.text.name)] if self.file.table else []

    @property
    def key_options(self) -> Options:
        texts = [self.text_field] if isinstance(self.text_field, str) else self.text_field
        texts = None if texts is None else tuple(filter(None, texts))
        return Options("key", self.id_field, self.key_field, texts, for_training=self.for_training)

    @property
    def response_options(self) -> Options:
        strict = bool(self.strict)
        return evolve(self.key_options, side="response", field=self.response_field, strict=strict)

    def is_from_file(self, name: str) -> bool:
        return name in self.file.table and name not in self.arguments

    def blame(self, name: str) -> AbstractContextManager[None]:
        """Give any error in the block the line of a setting, if that came from the file."""
        return self.file.blame(name) if self.is_from_file(name) else nullcontext()

    def located(self, name: str) -> Any:
        """Return a setting that may name a file, as it reads from any working folder."""
        value, file = getattr(self, name), self.file.text.name
        folder = os.path.dirname(file) if self.is_from_file(name) else ""
        if name == "history" and folder:
            return [
                _beside(folder, item) for item in ([value] if isinstance(value, str) else value)
            ]
        if name == "history" or not isinstance(value, str):
            return value
        if not is_reference(value):
            return os.path.join(folder, value) if name == "schema" else value
        if self.is_from_file(name) and self.file.was_found:
            # A file that happens to lie above the working folder may be anyone's.
            with self.blame(name):
                cause = f"'{name}' names code, which a settings file that is merely found may not"
                raise InputError(f"{cause} run. To allow it, give --config {file}")
        place, _, inner = value.rpartition(":")
        is_file = place.endswith(".py")
        return f"{os.path.abspath(os.path.join(folder, place))}:{inner}" if is_file else value


def _beside(folder: str, name: str) -> str:
    """Return the path of a file in a folder.

    A bare name that is no file there may be a data set's.
    """
    path = os.path.join(folder, name)
    return name if name.isalnum() and not os.path.exists(path) else path


def _nearest_pyproject() -> str | None:
    folder = os.getcwd()
    while not os.path.isfile(candidate := os.path.join(folder, "pyproject.toml")):
        folder, left = os.path.split(folder)
        if not left:
            return None
    return candidate
