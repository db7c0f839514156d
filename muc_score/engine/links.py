"""Ways for a referee to find the pairs of fills that might earn credit."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from muc_score import limits
from muc_score.engine.protocols import Link
from muc_score.schema.fill import Fill
from muc_score.schema.verdict import Grade

Token = TypeVar("Token", bound=Hashable)
# For the position of each key fill, those of the response fills that are worth grading.
Candidates = Mapping[int, Collection[int]]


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
