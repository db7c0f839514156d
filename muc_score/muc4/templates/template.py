"""A flat template, and the ids of messages."""

import re
from collections.abc import Mapping
from functools import lru_cache

from attrs import field, frozen

from muc_score.limits import CACHE_SIZE
from muc_score.muc4.templates.words import as_typed
from muc_score.schema.node import Fill

NO_INCIDENT = "*"

_TEST_SET_ID = re.compile(r"TST(\d)-MUC\d-(\d{4})")

Slots = Mapping[str, tuple[Fill, ...]]


@frozen
class Template:
    """One incident as flat slots. ``slots`` maps slot ids to fills, and leaves blank slots out.

    The id ``*`` says that the message has no incident.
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
    """What two spellings of a message's id share: ``tst3-muc4-0001`` and ``30001`` are one."""
    key = as_typed(message_id).upper()
    long_id = _TEST_SET_ID.fullmatch(key)
    return long_id[1] + long_id[2] if long_id else key
