"""The ``guidelines`` judge: what the people who judged MUC-4 were told to do, as named rules."""

from muc_score.core.types import Slot
from muc_score.core.verdicts import Verdict
from muc_score.muc4.scoring.guidelines.strings import compare_strings
from muc_score.muc4.scoring.guidelines.values import RULES_BY_KIND
from muc_score.muc4.templates.slots import DESCRIPTION
from muc_score.muc4.templates.vocabularies import PREMODIFIERS


class GuidelinesJudge:
    """The default judge. Subclass it to add rules of your own.

    Example:
        >>> judge = muc_score.GuidelinesJudge()
        >>> muc_score.Scorer("examples/key.txt", judge=judge).score("examples/key.txt").overall.f1
        1.0
    """

    # The number is the revision of the rules, and goes up whenever a verdict changes.
    name = "guidelines-2"
    is_for_muc4 = True
    lenient_tags = ("number", DESCRIPTION)
    allows_name_in_description = True

    def __init__(self, premodifiers: frozenset[str] = PREMODIFIERS) -> None:
        self.premodifiers = premodifiers

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        if slot.kind == "string":
            return compare_strings(slot.id, key, response, self.premodifiers)
        return RULES_BY_KIND[slot.kind](key, response)
