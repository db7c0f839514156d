"""``Kind``: what a schema needs to know about how the values of a slot are compared."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import ClassVar

from attrs import frozen

from muc_score.core.verdicts import DIFFERENT, Verdict

Value = str | int | float | bool | Decimal
# Some forms of the key, and some of the response.
FormGroup = tuple[list[str], list[str]]


@frozen
class Kind(ABC):
    """What it takes for two values of a slot to be the same answer. ``values/kinds.py`` has each.

    Each value is brought to a *form*, and values with equal forms are correct. A kind that can
    credit unequal forms too says so with ``is_graded``, and grades them in ``compare``.
    """

    name: ClassVar[str]

    @abstractmethod
    def form(self, value: Value) -> str:
        """Return the text by which a value is compared, or "" if the value is blank."""

    def is_graded(self, initials: Collection[str]) -> bool:
        """Whether unequal forms could earn credit, given the characters that they start with."""
        return False

    def compare(self, key: str, response: str) -> Verdict:
        """Grade two forms that differ."""
        return DIFFERENT

    def near(self, keys: list[str], responses: list[str]) -> Iterable[FormGroup]:
        """Yield groups that hold every pair which ``compare`` credits, each with one grade."""
        return ()
