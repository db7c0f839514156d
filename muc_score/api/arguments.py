"""The settings of a scorer, as they were given. None leaves one to the settings file."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from muc_score.formats.answers import Layout
from muc_score.formats.config import Config


@frozen(kw_only=True)
class Arguments:
    schema: Any = None
    condition: Any = None
    judge: Any = None
    history: Any = None
    premodifiers: Any = None
    slots: Any = None
    exact: bool | None = None
    ignore: Any = None
    fields: Mapping[str, Any] | None = None
    id_field: str | None = None
    key_field: str | None = None
    response_field: str | None = None
    strict: bool | None = None

    def layouts(self, file: Config) -> tuple[Layout, Layout]:
        """Those of the key and of a response."""

        def setting(name: str) -> Any:
            return file.setting(name, getattr(self, name), None, lambda value: value)

        id_field = setting("id_field")
        return (
            Layout("key", id_field, setting("key_field")),
            Layout("response", id_field, setting("response_field"), bool(setting("strict"))),
        )
