"""Kinds of value: how each is read and compared."""

from typing import Any

from muc_score.schema.verdict import DIFFERENT, Verdict


class Kind:
    """What it takes for two values of a slot to be the same answer.

    Each value is brought to a *form*, and values with equal forms are correct. A kind that can
    credit unequal forms too says so with ``is_graded``, and grades them in ``compare``.
    """

    name = "exact"
    is_graded = False

    def form(self, value: Any) -> str:
        return str(value)

    def compare(self, key: str, response: str) -> Verdict:
        """Grade two forms that differ."""
        return DIFFERENT
