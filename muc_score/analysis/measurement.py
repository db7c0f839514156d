"""A score under any metric, in the one shape that comparing and checking need, and its parts."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

from attrs import frozen

from muc_score.engine.tally import Ratios
from muc_score.errors import InputError, Note, excerpt
from muc_score.formats.answers import value_at
from muc_score.formats.json_file import Record
from muc_score.schema.kinds import written
from muc_score.scoring.signature import signature

_NO_VALUE = "(none)"


@frozen
class Measurement:
    """``rows`` are by object or role, and ``messages`` by id. Each adds up to ``total``.

    ``missing_messages`` is None in a baseline that did not record it. ``breakdown`` splits the
    total by what ``--by`` names.
    """

    name: str
    total: Ratios
    rows: dict[str, Ratios]
    messages: dict[str, Ratios]
    depends_on: dict[str, str]
    notes: tuple[Note, ...]
    missing_messages: int | None = 0
    message_key: Callable[[str], str] = str
    unreadable: int = 0
    unreadable_messages: tuple[str, ...] = ()
    breakdown: Callable[[str], dict[str, Ratios]] | None = None
    is_against_itself: bool = False

    @property
    def signature(self) -> str:
        return signature(self.depends_on)


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Leave off the folders and file name that all paths share: GE for ``runs/GE/response``."""
    paths = {name: name.split("/") for name in names}
    shortest = min(map(len, paths.values()), default=0)
    start = min(_shared_length(paths.values()), shortest - 1)
    end = min(_shared_length(path[::-1] for path in paths.values()), shortest - 1 - start)
    return {name: "/".join(path[start : len(path) - end]) for name, path in paths.items()}


def _shared_length(paths: Iterable[list[str]]) -> int:
    return len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))))


def grouped(counts: Iterable[tuple[str, Ratios]]) -> dict[str, Ratios]:
    groups: dict[str, Ratios] = {}
    for name, ratios in counts:
        groups[name] = groups[name] + ratios if name in groups else ratios
    return groups


def by_value(counts: Iterable[tuple[Any, Ratios]]) -> dict[str, Ratios]:
    """Numbers come in their order, and then text."""

    def place(pair: tuple[Any, Ratios]) -> tuple[bool, float, str]:
        is_number = type(pair[0]) in (int, float)
        return not is_number, pair[0] if is_number else 0, str(pair[0])

    ordered = sorted(counts, key=place)
    return grouped((_NO_VALUE if value is None else written(value), one) for value, one in ordered)


def by_field(path: str, counts: Iterable[tuple[Record | None, Ratios]]) -> dict[str, Ratios]:
    """By a field of each message's record in the key."""
    values = [(record and value_at(record, path), ratios) for record, ratios in counts]
    if all(value is None for value, _ in values):
        cause = f"no record of the key has the field {excerpt(path)}"
        raise InputError(f"{cause}; --by also takes slot, object, type and count")
    if any(isinstance(value, dict | list) for value, _ in values):
        raise InputError(f"--by needs a field with one value, and {excerpt(path)} holds several")
    return by_value(values)
