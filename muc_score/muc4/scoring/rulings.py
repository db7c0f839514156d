"""A history, arranged for looking up the rulings on a fill."""

from collections.abc import Mapping

from muc_score.core.forms import Forms
from muc_score.core.nodes import Fill
from muc_score.core.verdicts import Grade
from muc_score.muc4.templates.history import History, Pin, Ruling
from muc_score.muc4.templates.template import message_key

# The rulings for one key template: by slot, then by the value of the response fill.
TemplateRulings = Mapping[str, Mapping[Forms, list[Ruling]]]


class RulingIndex:
    """The rulings and pins of a history, by message."""

    def __init__(self, history: History) -> None:
        self.by_message: dict[str, dict[str, dict[str, dict[Forms, list[Ruling]]]]] = {}
        self.pins: dict[str, list[Pin]] = {}
        for ruling in history.rulings:
            templates = self.by_message.setdefault(message_key(ruling.message_id), {})
            slot = templates.setdefault(ruling.template_id.upper(), {}).setdefault(ruling.slot, {})
            slot.setdefault(ruling.response.forms, []).append(ruling)
        for pin in history.pins:
            self.pins.setdefault(message_key(pin.message_id), []).append(pin)


def rulings_on(rulings: TemplateRulings, slot: str, response: Fill) -> list[Ruling]:
    """Return the rulings on this very fill, tag included."""
    on_value = rulings[slot].get(response.forms, ()) if slot in rulings else ()
    return [ruling for ruling in on_value if ruling.response.tag_forms == response.tag_forms]


def names(ruling: Ruling, key: Fill) -> bool:
    return any(
        key.forms == named.forms and key.tag_forms == named.tag_forms for named in ruling.keys
    )


def grade_for_fill(rulings: list[Ruling], key: Fill) -> Grade:
    """Return the best grade among the rulings that name a key fill."""
    return max((ruling.grade for ruling in rulings if names(ruling, key)), default=Grade.INCORRECT)


def grade_for_value(rulings: list[Ruling], key: Forms) -> Grade:
    """Return the best grade among the rulings that name a key value, whatever its tag."""
    wanted = set(key)
    grades = (
        ruling.grade for ruling in rulings for named in ruling.keys if wanted.issubset(named.forms)
    )
    return max(grades, default=Grade.INCORRECT)
