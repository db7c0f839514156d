"""Verdicts, the protocol for judges, and the literal comparison that comes before any judge."""

import re
from typing import NamedTuple, Protocol

from muc_score.muc4.templates.dates import MONTH_NAME
from muc_score.muc4.templates.history import Grade
from muc_score.muc4.templates.locations import steps_of
from muc_score.muc4.templates.slots import Slot
from muc_score.muc4.templates.vocabularies import VOCABULARIES
from muc_score.muc4.templates.words import without_premodifiers


class Verdict(NamedTuple):
    """A grade, and the name of the rule that gave it.

    The scorer sets ``judged`` where a ruling or a judge, not literal comparison, gave the grade.
    """

    grade: Grade
    rule: str
    judged: bool = False


class Judge(Protocol):
    """Gives credit to values that are not literally equal.

    A judge may also have ``lenient_tags``: the slots, by kind or id, in which a right value with
    a wrong tag is partial instead of incorrect. With ``allows_name_in_description``, a right
    description that also has the person's name is partial.
    """

    @property
    def name(self) -> str:
        """Goes into the signature, so it should change whenever the verdicts do."""

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        """Grade one response value against one key value, or return None to add nothing.

        Both are normalised: upper case, with a space between words and punctuation marks.
        Answers are cached, and a verdict can only raise the literal one.
        """


class LiteralJudge:
    """Adds nothing to literal comparison."""

    name = "literal"

    def compare(self, slot: Slot, key: str, response: str) -> Verdict | None:
        return None


_DIGITS = re.compile(r"\d+")

EQUAL = Verdict(Grade.CORRECT, "equal")
DIFFERENT = Verdict(Grade.INCORRECT, "different")
_PREMODIFIERS = Verdict(Grade.CORRECT, "premodifiers")
_MORE_GENERAL = Verdict(Grade.PARTIAL, "more-general")
_SAME_COUNTRY = Verdict(Grade.PARTIAL, "same-country")


def compare_literally(slot: Slot, key: str, response: str, premodifiers: frozenset[str]) -> Verdict:
    if key == response:
        return EQUAL
    if slot.kind == "string":
        bare = without_premodifiers(key, premodifiers)
        # In 5 MAY FRONT the number is a day, not a quantity.
        if bare == without_premodifiers(response, premodifiers) and not (
            MONTH_NAME.match(bare) and _DIGITS.findall(key) != _DIGITS.findall(response)
        ):
            return _PREMODIFIERS
    elif slot.kind == "set":
        if slot.id in VOCABULARIES and response in VOCABULARIES[slot.id].get(key, ()):
            return _MORE_GENERAL
    elif slot.kind == "location":
        country, *places = steps_of(key)
        if places and country == steps_of(response)[0]:
            return _SAME_COUNTRY
    return DIFFERENT
