"""Choosing the schema for a key: MUC-4's, one that is declared, or one that is inferred."""

import re
from typing import Any, Protocol

from muc_score.analysis.run import Pairing
from muc_score.api.arguments import Arguments
from muc_score.formats.config import Config
from muc_score.formats.json_file import Record, field_key, json_values
from muc_score.formats.prose import has_json, json_in
from muc_score.formats.python_data import as_data
from muc_score.formats.sources import Input
from muc_score.muc4.formats.sniffing import is_json, load_muc4, syntax_of
from muc_score.schema.node import Fill

_MUC4_FIELD = re.compile("incidents|stories|.*templates|.*extracts")
# Finding none of these in a file saves parsing it twice.
_TRACES = ("ncident", "NCIDENT", "tories", "TORIES", "emplates", "EMPLATES", "xtracts", "XTRACTS")
_RECORDS_TO_LOOK_AT = 500
_INFER_HINT = "If this is no MUC-4 key, give --schema infer"


class AnswerKey(Protocol):
    """What a ``Scorer`` needs of a key, whatever its schema."""

    @property
    def name(self) -> str: ...

    def __contains__(self, message_id: str) -> bool: ...

    def check_fits_several(self) -> None: ...

    def pair(self, response: Any, shared_only: bool) -> Pairing: ...

    def pair_message(
        self, message_id: str, answer: Any, /, forgives_slips: bool = False
    ) -> Pairing: ...


def open_key(
    source: Any, given: Arguments, file: Config, default_condition: str = "muc4"
) -> AnswerKey:
    """``default_condition`` is for MUC-4. Each side's modules are imported only if it is chosen."""
    schema = file.table.get("schema") if given.schema is None else given.schema
    loaded = load_muc4(source)
    if schema == "muc4" or (schema is None and _is_muc4(loaded)):
        from muc_score.api.muc4_key import open_muc4_key

        is_guess = schema is None and all(is_json(text, loaded) for text in loaded.texts)
        return open_muc4_key(loaded, given, file, default_condition, _INFER_HINT * is_guess)
    from muc_score.api.nested_key import NestedKey
    from muc_score.api.nested_settings import nested_settings

    return NestedKey(loaded, nested_settings(given, file))


def _is_muc4(loaded: Input) -> bool:
    if not loaded.texts:
        data = loaded.data
        sample = data[:_RECORDS_TO_LOOK_AT] if isinstance(data, list | tuple) else [data]
        if not sample or any(type(one).__module__.startswith("muc_score.") for one in sample):
            return True
        return _has_muc4_field(Record(as_data(sample, keep=(Fill,))))
    if any(syntax_of(text) in ("flat", "xml") for text in loaded.texts):
        return True
    for text in loaded.texts:
        if has_json(text) and any(trace in text.content for trace in _TRACES):
            values = json_values(json_in(text)[0])
            if any(map(_has_muc4_field, values[:_RECORDS_TO_LOOK_AT])):
                return True
    # A file that is neither gets the fuller complaint.
    return not any(map(has_json, loaded.texts))


def _has_muc4_field(record: Record, depth: int = 0) -> bool:
    """In a record or a mapping of ids to records. A template's type may be one object deeper."""
    if depth > 3 or not (record.is_object or record.is_list):
        return False
    members = record.members()[:_RECORDS_TO_LOOK_AT]
    for member in members if record.is_object else ():
        name = field_key(member.name or "")
        if name == "incidenttype" or (depth < 3 and _MUC4_FIELD.fullmatch(name)):
            return True
    return any(_has_muc4_field(member, depth + 1) for member in members)
