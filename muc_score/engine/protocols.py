"""What alignment asks a task: may these objects pair, and is this fill right?"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from muc_score.core import limits
from muc_score.core.nodes import Fill, Fills, Node
from muc_score.core.verdicts import Grade, Verdict
from muc_score.engine.assignment import Assignment

# The positions of some key fills and some response fills, and the most that any two can earn.
Link = tuple[Sequence[int], Sequence[int], Grade]

# Sets of slots, in each of which some fill must earn credit.
Needs = Sequence[frozenset[str]]

NodeT_contra = TypeVar("NodeT_contra", bound=Node, contravariant=True)
Token = TypeVar("Token", bound=Hashable)
# For the position of each key fill, those of the response fills that are worth grading.
Candidates = Mapping[int, Collection[int]]


class Gate(Protocol[NodeT_contra]):
    """Applies a condition. Without one, any two objects could pair and collect chance matches."""

    @property
    def needs_credit(self) -> bool:
        """Whether two objects of a list also need some fill inside them to earn credit."""

    def admitted(
        self, keys: Sequence[NodeT_contra], responses: Sequence[NodeT_contra]
    ) -> Assignment:
        """Return the positions of the objects that may pair, in the keys' order.

        All are of one type.
        """

    def needs(self, key: NodeT_contra) -> Needs:
        """Return what any partner of a key's object must earn, as far as is known."""

    def refusal(self, key: NodeT_contra, response: NodeT_contra) -> str | None:
        """Return why two objects are not admitted, in words, or None if they are."""


class Referee(Protocol[NodeT_contra]):
    """Gives the verdict on a pair of fills. ``key_node`` is the key's object that they are in."""

    @property
    def plain_slots(self) -> Collection[str]:
        """The slots in which equal forms are correct, and nothing else earns credit."""

    @property
    def shares_fills(self) -> bool:
        """Whether a slot's fills that are one object on both sides are a plain, correct value."""

    def verdict(
        self, slot: str, key: Fill, response: Fill, key_node: NodeT_contra, /
    ) -> Verdict: ...

    def links(self, slot: str, keys: Sequence[Fill], responses: Sequence[Fill]) -> Iterable[Link]:
        """Return every pair of fills that might earn credit, found without trying all if
        possible.
        """

    def spare_copies(
        self, slot: str, keys: Fills, responses: Fills, key_node: NodeT_contra, /
    ) -> Sequence[tuple[int, Collection[int]]]:
        """Return each further time that a predicted fill may count, with the gold's that it may
        count for.
        """


def by_token(
    fills: Sequence[Fill], tokens: Callable[[Fill], Iterable[Token]]
) -> dict[Token, list[int]]:
    """Return the positions of the fills that have each token."""
    positions: dict[Token, list[int]] = {}
    for position, fill in enumerate(fills):
        for token in tokens(fill):
            positions.setdefault(token, []).append(position)
    return positions


def every_link(
    keys: Sequence[Fill], responses: Sequence[Fill], grade_of: Callable[[Fill, Fill], Grade]
) -> Iterator[Link]:
    """Try every pair, as a judge of unknown habits needs."""
    counts = [sum(len(fill.forms) for fill in side) for side in (keys, responses)]
    limits.WEIGHINGS.check(counts[0] * counts[1])
    return links_among(keys, responses, every_pair(keys, responses), grade_of)


def every_pair(keys: Sequence[Fill], responses: Sequence[Fill]) -> Candidates:
    return dict.fromkeys(range(len(keys)), range(len(responses)))


def links_among(
    keys: Sequence[Fill],
    responses: Sequence[Fill],
    candidates: Candidates,
    grade_of: Callable[[Fill, Fill], Grade],
) -> Iterator[Link]:
    for row, columns in candidates.items():
        key = keys[row]
        by_grade: dict[Grade, list[int]] = {}
        for column in columns:
            if grade := grade_of(key, responses[column]):
                by_grade.setdefault(grade, []).append(column)
        for grade, credited in by_grade.items():
            yield [row], credited, grade
