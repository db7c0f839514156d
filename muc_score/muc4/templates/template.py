"""A flat template, the ids of messages, and the sizes past which MUC-4 input is refused."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from attrs import field, frozen

from muc_score.core.limits import CACHE_SIZE, Limit
from muc_score.core.nodes import Fill
from muc_score.muc4.templates.words import as_typed

NO_INCIDENT = "*"

_TEST_SET_ID = re.compile(r"TST(\d)-MUC\d-(\d{4})")

Slots = Mapping[str, tuple[Fill, ...]]
TEMPLATES = Limit(500, "templates in a message")
FILLS = Limit(500, "fills in a slot")
VALUE_PAIRS = Limit(20_000_000, "pairs of a key's and a response's values in one message")


@frozen
class Template:
    """One incident as flat slots. ``slots`` maps slot ids to fills, and leaves blank slots out.

    The id ``*`` says that the message has no incident.

    Example:
        >>> muc_score.read("examples/key.txt").items[0].slots["inc-type"][0].text
        'BOMBING'
    """

    message_id: str
    id: str
    slots: Slots = field(factory=dict, hash=False)
    optional: bool = False
    line: int = field(default=0, eq=False)

    @property
    def is_incident(self) -> bool:
        return self.id != NO_INCIDENT or any(
            fill.values for fills in self.slots.values() for fill in fills
        )


@lru_cache(CACHE_SIZE)
def message_key(message_id: str) -> str:
    """Return what two spellings of a message's id share: ``tst3-muc4-0001`` and ``30001`` are
    one.
    """
    key = as_typed(message_id).upper()
    long_id = _TEST_SET_ID.fullmatch(key)
    return long_id[1] + long_id[2] if long_id else key


def check_work(key: Iterable[Slots], response: Iterable[Slots], file: str, line: int) -> None:
    """Refuse a message with too many pairs of values to compare."""
    wanted, given = _values_by_slot(key), _values_by_slot(response)
    pairs = sum([count * given.get(slot, 0) for slot, count in wanted.items()])
    VALUE_PAIRS.check(pairs, file, line)


def _values_by_slot(objects: Iterable[Slots]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for slots in objects:
        for slot, fills in slots.items():
            count = counts.get(slot, 0)
            for fill in fills:
                count += len(fill.forms)
            counts[slot] = count
    return counts
