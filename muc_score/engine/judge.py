"""The protocol for a judge: a user's or a task's own view on values that differ."""

from typing import Protocol

from muc_score.schema.types import Slot
from muc_score.schema.verdict import Verdict


class Judge(Protocol):
    """Gives credit to values that are not literally equal."""

    @property
    def name(self) -> str:
        """Goes into the signature, so it should change whenever the verdicts do."""

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        """Grade one response value against one key value, or return None to add nothing.

        Answers are cached, and a verdict can only raise the literal one.
        """


class LiteralJudge:
    """Adds nothing to literal comparison."""

    name = "literal"

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        return None
