"""The two questions that alignment asks a task: may these objects pair, and is this fill right?"""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol, TypeVar

from muc_score.engine.assignment import Pairs
from muc_score.schema.fill import Fill, Fills
from muc_score.schema.node import Node
from muc_score.schema.verdict import Grade, Verdict

# The positions of some key fills and some response fills, and the most that any two can earn.
Link = tuple[Sequence[int], Sequence[int], Grade]

NodeT_contra = TypeVar("NodeT_contra", bound=Node, contravariant=True)


class Gate(Protocol[NodeT_contra]):
    """Applies a condition. Without one, any two objects could pair and collect chance matches."""

    @property
    def needs_credit(self) -> bool:
        """Whether two objects of a list also need some fill inside them to earn credit."""

    def admitted(self, keys: Sequence[NodeT_contra], responses: Sequence[NodeT_contra]) -> Pairs:
        """The positions of the objects that may pair, in the keys' order. All are of one type."""

    def id_slots(self, key: NodeT_contra) -> Sequence[str]:
        """Slots of this type that must earn credit if the key requires them, as far as is known."""

    def refusal(self, key: NodeT_contra, response: NodeT_contra) -> str | None:
        """Why two objects are not admitted, in words, or None if they are."""


class Referee(Protocol[NodeT_contra]):
    """Gives the verdict on a pair of fills. ``holder`` is the key's object that they are in."""

    @property
    def plain_slots(self) -> Collection[str]:
        """The slots in which equal forms are correct, and nothing else earns credit."""

    def verdict(self, slot: str, key: Fill, response: Fill, holder: NodeT_contra, /) -> Verdict: ...

    def links(self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterable[Link]:
        """Every pair of fills that might earn credit, found without trying all if possible."""

    def spare_copies(
        self, slot: str, keys: Fills, responses: Fills, holder: NodeT_contra, /
    ) -> Sequence[tuple[int, Collection[int]]]:
        """Each further time that a response fill may count, with the key fills it may count for."""
