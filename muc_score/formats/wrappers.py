"""Fields that only wrap an answer, and fields that hold the message's own text."""

import re

from muc_score.formats.json_file import field_key

TEXT_FIELDS = ("text", "doctext", "input", "prompt")

_WRAPPER = re.compile(
    r"(model|raw|llm|gold|pred|predicted|expected)?(data|gold|label|output|completion|pred|predicted|prediction|answer|response"
    r"|result|reply|extraction|expected|reference|groundtruth|generation|generatedtext|json)s?"
    r"(json|output|answer|data|parse)?"
)


def is_wrapper(name: str) -> bool:
    return _WRAPPER.fullmatch(field_key(name)) is not None
