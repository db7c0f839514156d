"""Ways for a referee to find the pairs of fills that might earn credit."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from muc_score import limits
from muc_score.engine.protocols import Link
from muc_score.schema.fill import Fill
from muc_score.schema.verdict import Grade

Token = TypeVar("Token", bound=Hashable)


def by_token(
    fills: Sequence[Fill], tokens: Callable[[Fill], Iterable[Token]]
) -> dict[Token, list[int]]:
    """The positions of the fills that have each token."""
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
    for row, key in enumerate(keys):
        by_grade: dict[Grade, list[int]] = {}
        for column, response in enumerate(responses):
            if grade := grade_of(key, response):
                by_grade.setdefault(grade, []).append(column)
        for grade, columns in by_grade.items():
            yield [row], columns, grade
