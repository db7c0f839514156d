"""Reading the option ``--set PATH:SETTING=VALUE``."""

import json
import re
from collections.abc import Iterable
from typing import Any

from muc_score.core.errors import InputError, excerpt

_SETTING = re.compile(r"(?P<path>.*):\s*(?P<name>[\w-]+)\s*=(?P<value>.*)", re.DOTALL)


def field_settings(options: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return the settings that some uses of ``--set`` give, as a table for each path."""
    tables: dict[str, dict[str, Any]] = {}
    for option in options:
        found = _SETTING.fullmatch(option)
        if not found:
            cause = f"--set takes PATH:SETTING=VALUE, not {excerpt(option)}"
            raise InputError(f"{cause}. An example is --set items.name:id=true")
        tables.setdefault(found["path"].strip(), {})[found["name"]] = _value(found["value"].strip())
    return tables


def _value(text: str) -> Any:
    """Return a flag, a number, a list in JSON, a list with commas, or else the text."""
    try:
        return json.loads(text.lower() if text.isalpha() else text)
    except ValueError:
        return [item.strip() for item in text.split(",")] if "," in text else text
