"""Whether a key is MUC-4's or a role-filler file, which takes more than the name of a field."""

import re
from typing import Any

from muc_score.core.nodes import Fill
from muc_score.formats.json_file import Record, field_key, json_values
from muc_score.formats.prose import has_json, json_in
from muc_score.formats.python_data import as_data
from muc_score.formats.sources import Input, has_json_suffix
from muc_score.muc4.formats.sniffing import syntax_of

CONTENT_NAME = re.compile("(gold.*|pred.*)?(templates|extracts|incidents)")

# Finding none of these in a file saves parsing it twice.
_TRACES = ("ncident", "NCIDENT", "tories", "TORIES", "emplates", "EMPLATES", "xtracts", "XTRACTS")
_RECORDS_TO_LOOK_AT = 500


def may_be_muc4(source: Input, key_field: str | None) -> bool:
    """Whether it is flat templates or XML, or has a telling field in the right shape."""
    chosen = field_key(key_field or "")
    if not source.texts:
        data: Any = source.data
        sample = data[:_RECORDS_TO_LOOK_AT] if isinstance(data, list | tuple) else [data]
        if not sample or any(type(entry).__module__.startswith("muc_score.") for entry in sample):
            return True
        return _has_telling_field(Record(as_data(sample, keep=(Fill,))), chosen)
    if any(syntax_of(text) in ("flat", "xml") for text in source.texts):
        return True
    texts = list(filter(has_json_suffix, source.texts)) if source.is_folder else []
    for text in texts or source.texts:
        if has_json(text) and any(trace in text.content for trace in _TRACES):
            values = json_values(json_in(text)[0])[:_RECORDS_TO_LOOK_AT]
            if any(_has_telling_field(value, chosen) for value in values):
                return True
    # A file that is neither gets the fuller complaint.
    return not any(map(has_json, source.texts))


def _has_telling_field(record: Record, chosen: str, depth: int = 0) -> bool:
    """Whether a record, or one near the top inside it, has a field that only these formats have."""
    if depth > 3 or not (record.is_object or record.is_list):
        return False
    members = record.members()[:_RECORDS_TO_LOOK_AT]
    if record.is_object and any(_is_telling(member, chosen, depth) for member in members):
        return True
    return any(_has_telling_field(member, chosen, depth + 1) for member in members)


def _is_telling(field: Record, chosen: str, depth: int) -> bool:
    """Whether a field is an incident's type, or is named for templates and holds objects."""
    name = field_key(field.name or "")
    if name == "incidenttype" and not field.is_object:
        return True
    is_chosen = name == chosen and name.endswith(("templates", "extracts"))
    if depth >= 3 or not (name == "stories" or is_chosen or CONTENT_NAME.fullmatch(name)):
        return False
    items = field.members() if field.is_list else [field]
    return all(
        item.is_object or type(item.value).__module__.startswith("muc_score.") for item in items
    )
