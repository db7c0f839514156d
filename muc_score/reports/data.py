"""Reports for programs: JSON and CSV."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

from muc_score.core.errors import plain
from muc_score.engine.tally import Ratios, Tally

FORMAT_VERSION = 1

Data = dict[str, Any]

_TALLY_FIELDS = (
    *("pos", "act", "cor", "par", "inc", "spu", "mis", "icr", "ipa", "non"),
    *("recall", "precision", "overgeneration", "fallout", "f1"),
)
_RATIO_FIELDS = ("p_num", "p_den", "r_num", "r_den", "precision", "recall", "f1")


def tally_data(tally: Tally) -> Data:
    data = {name: getattr(tally, name) for name in _TALLY_FIELDS}
    return data | {"f0.5": tally.f(0.5), "f2": tally.f(2)}


def ratios_data(ratios: Ratios) -> Data:
    return {name: getattr(ratios, name) for name in _RATIO_FIELDS}


def render_json(content: Mapping[str, Any]) -> str:
    return json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2)


def render_csv(records: Sequence[Mapping[str, Any]]) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerows(records[:1])
    writer.writerows([map(_cell, record.values()) for record in records])
    return output.getvalue().removesuffix("\n")


def _cell(value: Any) -> Any:
    """Return a value for CSV. Text that a spreadsheet would run as a formula gets a leading
    quote.
    """
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
