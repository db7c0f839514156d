"""The settings of a run: arguments first, then ``[tool.muc-score]``, then the defaults."""

from collections.abc import Iterable

from attrs import frozen

from muc_score.engine.judge import Judge, LiteralJudge
from muc_score.engine.judges import choose_judge, signed_name
from muc_score.engine.signature import digest
from muc_score.errors import InputError, unknown
from muc_score.formats.config import Config
from muc_score.muc4.scoring.condition import CONDITIONS, Condition
from muc_score.muc4.scoring.guidelines import GuidelinesJudge
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.muc4.templates.words import form_of

_CONDITION_FIELDS = {"incidents": list, "objects": list, "same_type": bool, "free_floating": bool}


@frozen
class Settings:
    """All that changes a score, besides the files. ``slots`` is None when all are scored."""

    condition: Condition
    judge: Judge
    premodifiers: frozenset[str]
    slots: frozenset[str] | None

    def described(self) -> dict[str, str]:
        """The settings as the signature gives them."""
        condition = self.condition.name
        if condition not in CONDITIONS or CONDITIONS[condition].rules != self.condition.rules:
            condition += f"@{digest(self.condition.rules)}"
        described = {
            "condition": condition,
            "judge": signed_name(self.judge, _judges(self.premodifiers)),
        }
        if self.premodifiers != PREMODIFIERS:
            described["premodifiers"] = digest(sorted(self.premodifiers))
        if self.slots is not None:
            numbers = sorted(SLOTS[slot].number for slot in self.slots)
            described["slots"] = ",".join(map(str, numbers))
        return described


def resolve_settings(
    file: Config,
    condition: str | Condition | None = None,
    judge: str | Judge | None = None,
    premodifiers: Iterable[str] | None = None,
    slots: Iterable[str | int] | None = None,
    default_condition: str = "muc4",
) -> Settings:
    conditions = dict(CONDITIONS)
    for name, rules in file.table.get("conditions", {}).items():
        rules = file.checked(name, rules, _CONDITION_FIELDS)
        with file.blame(name):
            if name in (*CONDITIONS, "all"):
                raise InputError(f"the condition '{name}' is built in; choose another name")
            conditions[name] = Condition(name, **rules)
    words = file.setting("premodifiers", premodifiers, PREMODIFIERS, _words)
    return Settings(
        file.setting(
            "condition", condition, default_condition, lambda given: _condition(given, conditions)
        ),
        choose_judge(judge, file, _judges(words)),
        words,
        file.setting("slots", slots, SLOTS, _slots),
    )


def _judges(premodifiers: frozenset[str]) -> dict[str, Judge]:
    return {"guidelines": GuidelinesJudge(premodifiers), "literal": LiteralJudge()}


def _words(given: Iterable[str]) -> frozenset[str]:
    return frozenset(map(form_of, given.split() if isinstance(given, str) else given))


def _condition(given: str | Condition, conditions: dict[str, Condition]) -> Condition:
    if isinstance(given, Condition):
        return given
    if given not in conditions:
        raise InputError(unknown("condition", given, conditions))
    return conditions[given]


def _slots(given: Iterable[str | int]) -> frozenset[str] | None:
    by_name = {name: slot.id for slot in SLOTS.values() for name in (slot.id, str(slot.number))}
    names = [str(name).lower() for name in ([given] if isinstance(given, str) else given)]
    for name in names:
        if name not in by_name:
            raise InputError(unknown("slot", name, SLOTS))
    if not names:
        raise InputError("the list of slots to score is empty")
    chosen = frozenset(by_name[name] for name in names)
    return None if len(chosen) == len(SLOTS) else chosen
