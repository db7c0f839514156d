"""A score under any metric, in the one shape that comparing and checking need."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from attrs import frozen

from muc_score.engine.signature import signature
from muc_score.engine.tally import Ratios
from muc_score.errors import Note
from muc_score.progress import Progress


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

    @property
    def signature(self) -> str:
        return signature(self.depends_on)


class Metric(Protocol):
    """A way to score responses against one key. Comparing and checking know no more than this."""

    def measure(self, responses: Sequence[Any], progress: Progress) -> list[Measurement]:
        """The counts of each response, for every message."""
