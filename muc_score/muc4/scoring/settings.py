"""The settings of a run: arguments first, then ``[tool.muc-score]``, then the defaults."""

import os
from collections.abc import Iterable
from typing import Any, Literal

from attrs import frozen

from muc_score.engine.judge import Judge
from muc_score.engine.signature import digest
from muc_score.errors import InputError, unknown
from muc_score.formats.config import Config, read_config
from muc_score.formats.files import PathLike
from muc_score.muc4.scoring.condition import CONDITIONS, Condition
from muc_score.muc4.scoring.judges import find_judge, signed_name
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.muc4.templates.words import form_of

ConfigSource = PathLike | Literal[False] | None


@frozen
class Settings:
    """All that changes a score, besides the files. ``slots`` is None when all are scored."""

    condition: Condition
    judge: Judge
    premodifiers: frozenset[str]
    slots: frozenset[str] | None
    notes: tuple[str, ...] = ()

    def described(self) -> dict[str, str]:
        """The settings as the signature gives them."""
        condition = self.condition.name
        if condition not in CONDITIONS or CONDITIONS[condition].rules != self.condition.rules:
            condition += f"@{digest(self.condition.rules)}"
        described = {"condition": condition, "judge": signed_name(self.judge, self.premodifiers)}
        if self.premodifiers != PREMODIFIERS:
            described["premodifiers"] = digest(sorted(self.premodifiers))
        if self.slots is not None:
            numbers = sorted(SLOTS[slot].number for slot in self.slots)
            described["slots"] = ",".join(map(str, numbers))
        return described


def resolve_settings(
    condition: str | Condition | None = None,
    judge: str | Judge | None = None,
    premodifiers: Iterable[str] | None = None,
    slots: Iterable[str | int] | None = None,
    config: ConfigSource = None,
) -> Settings:
    file = Config() if config is False else read_config(config)
    conditions = dict(CONDITIONS)
    for name, rules in file.table.get("conditions", {}).items():
        with file.blame(name):
            if name in (*CONDITIONS, "all"):
                raise InputError(f"the condition '{name}' is built in; choose another name")
            conditions[name] = Condition(name, **rules)

    def setting(name: str, given: Any, default: Any, read: Any) -> Any:
        if given is not None or name not in file.table:
            return read(default if given is None else given)
        with file.blame(name):
            return read(file.table[name])

    words = setting("premodifiers", premodifiers, PREMODIFIERS, _words)
    # A judge named in the file is looked for beside the file.
    folder = os.path.dirname(file.name) if judge is None else ""
    if judge is None:
        file.refuse_unasked_code("judge")
    return Settings(
        setting("condition", condition, "muc4", lambda given: _condition(given, conditions)),
        setting("judge", judge, "guidelines", lambda given: find_judge(given, words, folder)),
        words,
        setting("slots", slots, SLOTS, _slots),
        file.notes,
    )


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
