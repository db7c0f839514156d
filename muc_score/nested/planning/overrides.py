"""Which settings reach which field: by declaration, by path, or from an object around it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import Factory, frozen

from muc_score.core.forms import DAY, TIME
from muc_score.core.verdicts import Grade
from muc_score.nested.planning.paths import is_pattern, path_matches
from muc_score.nested.planning.scored import AS_DECLARED, Scored
from muc_score.values.kinds import Auto, amount_of

# These are about a field as a whole. The others are about single values.
_OF_FIELDS = ("ignore", "ordered", "ignore_keys", "single")
_OF_KINDS = ("kind", "tolerance", "relative_tolerance", "threshold")
_VALUES_TO_LOOK_AT = 200


class Setting(NamedTuple):
    """A ``Scored``, and the path that it was given for."""

    path: str
    scored: Scored
    is_declared: bool = False


@frozen
class Overrides:
    """What a user has chosen, apart from the schema. A path may have ``*``.

    ``ruled_groups`` gives the groups of near misses that a history credits at a path.
    """

    exact: bool = False
    fields: Mapping[str, Scored] = Factory(dict)
    ignore: Collection[str] = ()
    accept: Collection[str] = ()
    ruled_groups: Callable[[str], Mapping[str, Grade]] | None = None

    def accepted(self, path: str, scored: Scored) -> dict[str, Grade]:
        """The groups of near misses that earn credit in a slot, and how much."""
        ruled = dict(self.ruled_groups(path)) if self.ruled_groups else {}
        return ruled | dict.fromkeys((*self.accept, *scored.groups), Grade.CORRECT)

    def settings_for(self, path: str) -> list[Setting]:
        """From the least to the most particular."""
        given = [*self.fields.items(), *((one, Scored(ignore=True)) for one in self.ignore)]
        found = [Setting(*one) for one in given if path_matches(one[0], path)]
        return sorted(found, key=lambda one: not is_pattern(one.path, path))


class SettingsResolver:
    """Merges settings, and keeps track of those that have not fitted anything yet."""

    def __init__(self) -> None:
        self.met: dict[str, Setting] = {}
        self._used: set[tuple[str, str]] = set()

    @property
    def paths(self) -> set[str]:
        """Those of the settings that have reached a field."""
        return {setting.path for setting in self.met.values()}

    def for_field(self, settings: Sequence[Setting]) -> Scored:
        scored = AS_DECLARED
        for setting in settings:
            self.met[f"{setting.is_declared} {setting.path}"] = setting
            scored = scored.overridden_by(setting.scored.only(_OF_FIELDS))
        return scored

    def use(self, settings: Sequence[Setting], *names: str) -> None:
        self._used.update((setting.path, name) for setting in settings for name in names)

    def for_slot(
        self,
        path: str,
        settings: Sequence[Setting],
        types: set[str],
        values: list[Any],
        may_be_id: bool,
    ) -> Scored:
        """A kind that was given for this very slot holds. Any other must fit its values."""
        scored = AS_DECLARED
        for setting in settings:
            is_own = not is_pattern(setting.path, path)
            names = [
                "common",
                "accept",
                *["id"] * may_be_id,
                *["refers_to"] * path_matches(setting.path, path),
            ]
            if is_own or _fits(setting.scored.kind_name(""), types, values[:_VALUES_TO_LOOK_AT]):
                names += _OF_KINDS
            self.use([setting], *names)
            scored = scored.overridden_by(setting.scored.only(names))
        return scored

    def unused(self) -> list[tuple[Setting, str]]:
        return [
            (setting, name)
            for setting in self.met.values()
            for name, value in setting.scored.settings().items()
            if value is not False and (setting.path, name) not in self._used
        ]


def _fits(kind: str, types: set[str], values: list[Any]) -> bool:
    forms = (Auto().form(value) or " " for value in values if type(value) is str)
    if kind == "number":
        return bool(types & {"number", "integer"}) or any(map(amount_of, forms))
    if kind == "date":
        return bool(types & {"date", "date-time"}) or any(form[0] in (DAY, TIME) for form in forms)
    if kind == "boolean":
        return "boolean" in types
    return kind in ("auto", "exact") or "string" in types or not types
