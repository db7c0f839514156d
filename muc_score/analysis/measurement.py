"""A score under any metric, in the one shape that comparing and checking need, and its parts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from attrs import Factory, evolve, frozen

from muc_score.core.errors import InputError, Note, excerpt
from muc_score.engine.tally import Ratios
from muc_score.formats.answers import value_at
from muc_score.formats.json_file import Record
from muc_score.scoring.signature import signature
from muc_score.values.kinds import written

_NO_VALUE = "(none)"


@frozen(slots=False)
class Detail:
    """Each message's counts by part: a slot or, under a metric that has none, a row.

    ``gold`` has a digest for each of the key's messages. ``schema`` says all that was inferred
    from the key, and ``schema_given`` is a digest of all that was not.
    """

    parts: dict[str, dict[str, Ratios]]
    row_of_part: dict[str, str] = Factory(dict)
    gold: dict[str, str] = Factory(dict)
    schema: dict[str, Any] | None = None
    schema_given: str = ""

    @cached_property
    def by_part(self) -> dict[str, dict[str, Ratios]]:
        """The counts as ``{part: {message_id: Ratios}}``."""
        found: dict[str, dict[str, Ratios]] = defaultdict(dict)
        for message, parts in self.parts.items():
            for part, ratios in parts.items():
                found[part][message] = ratios
        return found

    @cached_property
    def by_row(self) -> dict[str, dict[str, Ratios]]:
        found: dict[str, list[tuple[str, Ratios]]] = defaultdict(list)
        for part, messages in self.by_part.items():
            found[self.row_of_part.get(part, part)] += messages.items()
        return {row: grouped(counts) for row, counts in found.items()}

    @cached_property
    def slots(self) -> dict[str, Ratios]:
        slots = (part_row for part_row in self.row_of_part if part_row in self.by_part)
        return {slot: sum(self.by_part[slot].values(), Ratios()) for slot in slots}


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
    detail: Callable[[], Detail] | None = None

    def on(self, ids: Sequence[str]) -> "Measurement":
        """Return the measurement of some of the messages alone."""
        assert self.detail
        whole = self.detail()
        detail = evolve(
            whole, parts={message_id: whole.parts.get(message_id, {}) for message_id in ids}
        )
        messages = {message_id: self.messages.get(message_id, Ratios()) for message_id in ids}
        rows = {row: sum(detail.by_row.get(row, {}).values(), Ratios()) for row in self.rows}
        total = sum(messages.values(), Ratios())
        return evolve(self, total=total, rows=rows, messages=messages, detail=lambda: detail)

    @property
    def signature(self) -> str:
        return signature(self.depends_on)


def grouped(counts: Iterable[tuple[str, Ratios]]) -> dict[str, Ratios]:
    groups: dict[str, Ratios] = {}
    for name, ratios in counts:
        groups[name] = groups[name] + ratios if name in groups else ratios
    return groups


def by_value(counts: Iterable[tuple[Any, Ratios]]) -> dict[str, Ratios]:
    """Return counts added up by a value of each. Numbers come in their order, and then text."""

    def place(pair: tuple[Any, Ratios]) -> tuple[bool, float, str]:
        is_number = type(pair[0]) in (int, float)
        return not is_number, pair[0] if is_number else 0, str(pair[0])

    ordered = sorted(counts, key=place)
    return grouped(
        (_NO_VALUE if value is None else written(value), message_id)
        for value, message_id in ordered
    )


def by_field(path: str, counts: Iterable[tuple[Record | None, Ratios]]) -> dict[str, Ratios]:
    """Return counts added up by a field of each message's record in the gold."""
    values = [(record and value_at(record, path), ratios) for record, ratios in counts]
    if all(value is None for value, _ in values):
        cause = f"no record of the key has the field {excerpt(path)}"
        raise InputError(f"{cause}; --by also takes slot, object, type and count")
    if any(isinstance(value, dict | list) for value, _ in values):
        raise InputError(f"--by needs a field with one value, and {excerpt(path)} holds several")
    return by_value(values)
