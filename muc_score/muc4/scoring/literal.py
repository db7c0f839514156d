"""The literal comparison of MUC-4's values, which comes before any judge."""

import re

from muc_score.muc4.templates.dates import MONTH_NAME
from muc_score.muc4.templates.locations import steps_of
from muc_score.muc4.templates.vocabularies import VOCABULARIES
from muc_score.muc4.templates.words import without_premodifiers
from muc_score.schema.types import Slot
from muc_score.schema.verdict import DIFFERENT, EQUAL, Grade, Verdict

_DIGITS = re.compile(r"\d+")
_PREMODIFIERS = Verdict(Grade.CORRECT, "premodifiers")
_KIND = re.compile(r" \( [^()]* \)")
_WITHOUT_KIND = Verdict(Grade.CORRECT, "place-without-kind")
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
        if places and "(" not in response and response == _KIND.sub("", key):
            return _WITHOUT_KIND
        if places and country == steps_of(response)[0]:
            return _SAME_COUNTRY
    return DIFFERENT
