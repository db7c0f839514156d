"""What a task offers to those who decide its near misses: findings, and questions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

from muc_score.core.errors import Note
from muc_score.core.verdicts import Grade, Verdict
from muc_score.engine.message import MessageResult
from muc_score.formats.files import PathLike


@frozen
class NearMiss:
    """The lost fills of one group. ``accept`` has the groups that it takes to credit them all.

    ``f1_cost`` is about what they cost, and an example is a key's value and a response's. Each
    of the ``cases`` is a message's id, a slot, and such a pair.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.near_misses(result)[0].accept
        ('units',)
    """

    group: str
    description: str
    accept: tuple[str, ...]
    slots: dict[str, int]
    count: int
    f1_cost: float
    examples: tuple[tuple[str, str], ...]
    cases: tuple[tuple[str, str, str, str], ...] = field(repr=False)


class Pair(NamedTuple):
    """Two values of a slot, and what the schema says that the slot is for."""

    slot: str
    description: str
    key: str
    response: str


@frozen(eq=False)
class Question:
    """One decision. ``ruling`` makes its record from a grade and, if no person gave it, a name.

    One about a whole group may be taken in ``parts``. ``others`` ask the same about other fills
    of the key. ``words`` are looked for in the text of the message, to show the passage.
    """

    id: Hashable
    place: str
    shown: Mapping[str, str]
    proposal: Verdict | None
    ruling: Callable[[Grade, str], Any]
    is_group: bool = False
    is_second_look: bool = False
    parts: Sequence["Question"] = ()
    others: Sequence["Question"] = ()
    pair: Pair | None = None
    message_id: str = ""
    words: Sequence[str] = ()


class ReviewQueue(ABC):
    """A task's open questions about some responses, and the file that settles them."""

    path: PathLike
    runs: list[list[MessageResult]]
    notes: list[Note]
    texts: Mapping[str, str]

    @abstractmethod
    def questions(self) -> list[Question]:
        """Return the open questions in the order to ask them.

        Afterwards ``runs`` follow every ruling.
        """

    @abstractmethod
    def record(self, ruling: Any) -> None:
        """Save a ruling. The caller holds the file's lock."""

    @abstractmethod
    def withdraw(self, ruling: Any) -> None:
        """Remove one that was recorded. Another review's on the same question stays."""
