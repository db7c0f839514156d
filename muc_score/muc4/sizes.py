"""The sizes past which MUC-4 input is refused. Real data stays far below each."""

from collections.abc import Iterable

from muc_score.limits import Limit
from muc_score.muc4.templates.template import Slots

TEMPLATES = Limit(500, "templates in a message")
FILLS = Limit(500, "fills in a slot")
VALUE_PAIRS = Limit(20_000_000, "pairs of a key's and a response's values in one message")


def check_work(key: Iterable[Slots], response: Iterable[Slots], file: str, line: int) -> None:
    """Any value of a slot in the key might have to be compared with any in the response."""
    wanted, given = _values_by_slot(key), _values_by_slot(response)
    pairs = sum([count * given.get(slot, 0) for slot, count in wanted.items()])
    VALUE_PAIRS.check(pairs, file, line)


def _values_by_slot(holders: Iterable[Slots]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for slots in holders:
        for slot, fills in slots.items():
            count = counts.get(slot, 0)
            for fill in fills:
                count += len(fill.forms)
            counts[slot] = count
    return counts
