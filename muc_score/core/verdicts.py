"""How right a response's value is."""

from enum import IntEnum
from typing import NamedTuple


class Grade(IntEnum):
    """How right a fill is, in half credits.

    Example:
        >>> int(muc_score.Grade.PARTIAL), int(muc_score.Grade.CORRECT)
        (1, 2)
    """

    INCORRECT = 0
    PARTIAL = 1
    CORRECT = 2


class Verdict(NamedTuple):
    """A grade, and the name of the rule that gave it.

    The scorer sets ``judged`` where a ruling or a judge, not literal comparison, gave the grade.

    Example:
        >>> muc_score.Verdict(muc_score.Grade.CORRECT, "same initial").rule
        'same initial'
    """

    grade: Grade
    rule: str
    judged: bool = False


EQUAL = Verdict(Grade.CORRECT, "equal")
DIFFERENT = Verdict(Grade.INCORRECT, "different")
