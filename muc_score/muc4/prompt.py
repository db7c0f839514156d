"""The MUC-4 task for a language model: its wording, and the schema of an answer."""

import json
import textwrap
from importlib.resources import files
from string import Template
from typing import Any

from muc_score.muc4.templates.vocabularies import VOCABULARIES

_WIDTH = 100


def prompt() -> str:
    """Return the instructions for the MUC-4 task. A message's text goes after them.

    Example:
        >>> request = muc_score.prompt() + "The text of a message."
        >>> "KIDNAPPING" in request
        True
    """
    lists = {slot.replace("-", "_"): ", ".join(values) for slot, values in VOCABULARIES.items()}
    template = files(__package__).joinpath("prompt.txt").read_text("utf-8")
    paragraphs = [
        textwrap.fill(Template(block).safe_substitute(lists), _WIDTH) if "$" in block else block
        for block in template.split("\n\n")
    ]
    return "\n\n".join(paragraphs)


def shipped_schema(is_strict: bool) -> dict[str, Any]:
    """Return the JSON Schema of an object file or, for constrained decoding, of one answer."""
    name = "answer.schema.json" if is_strict else "objects.schema.json"
    schema: dict[str, Any] = json.loads(files("muc_score").joinpath("schemas", name).read_bytes())
    return schema
