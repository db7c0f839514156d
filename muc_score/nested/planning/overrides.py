"""Which settings reach which field: by declaration, by path, or from an object around it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import Factory, frozen

from muc_score.core.forms import DAY, TIME
from muc_score.core.kind import Value
from muc_score.core.verdicts import Grade
from muc_score.nested.planning.paths import is_pattern, path_matches
from muc_score.nested.planning.scored import AS_DECLARED, Scored
from muc_score.values.conventions import Convention
from muc_score.values.kinds import Auto, Number, amount_of, written

# These are about a field as a whole. The others are about single values.
_OF_FIELDS = ("ignore", "ordered", "by_position", "ignore_keys", "single")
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

    ``ruled_groups`` gives the groups of near misses that a history credits at a path. ``blanks``
    are the values that mean "no answer", by ``blank_key``. ``convention`` is the ``locale``'s.
    """

    exact: bool = False
    fields: Mapping[str, Scored] = Factory(dict)
    ignore: Collection[str] = ()
    accept: Collection[str] = ()
    ruled_groups: Callable[[str], Mapping[str, Grade]] | None = None
    blanks: frozenset[str] = frozenset()
    locale: str = ""
    convention: Convention | None = None

    def accepted(self, path: str, scored: Scored) -> dict[str, Grade]:
        """Return the groups of near misses that earn credit in a slot, each with its grade."""
        ruled = dict(self.ruled_groups(path)) if self.ruled_groups else {}
        return ruled | dict.fromkeys((*self.accept, *scored.groups), Grade.CORRECT)

    def settings_for(self, path: str) -> list[Setting]:
        """Return the settings that name a path, with patterns first so that the path's own win."""
        given = [*self.fields.items(), *((name, Scored(ignore=True)) for name in self.ignore)]
        found = [Setting(name, scored) for name, scored in given if path_matches(name, path)]
        return sorted(found, key=lambda setting: not is_pattern(setting.path, path))


def blank_key(value: Value) -> str:
    """Return what the spellings of a blank value share, so that 0 is "0.0" and "N/A" is "n/a"."""
    return Number().form(written(value))


class SettingsResolver:
    """Merges the settings that reach a field, and remembers which have fitted anything.

    A setting that never fits is most likely a mistake, and ``unused`` lists those.
    """

    def __init__(self) -> None:
        self._met: dict[tuple[bool, str], Setting] = {}
        self._used: set[tuple[str, str]] = set()

    @property
    def paths(self) -> set[str]:
        """The paths, as the user wrote them, of the settings that have reached a field."""
        return {setting.path for setting in self._met.values()}

    def for_field(self, settings: Sequence[Setting]) -> Scored:
        """Return the settings that are about a field as a whole. A later one wins."""
        scored = AS_DECLARED
        for setting in settings:
            self._met[setting.is_declared, setting.path] = setting
            scored = scored.overridden_by(setting.scored.only(_OF_FIELDS))
        return scored

    def for_slot(
        self,
        path: str,
        settings: Sequence[Setting],
        types: set[str],
        values: list[Any],
        may_be_id: bool,
    ) -> Scored:
        """Return the settings that are about a slot's single values. A later one wins.

        A kind that was given for this very slot always holds. One that comes from a pattern or an
        object round the slot must fit its ``types`` or ``values``.
        """
        scored = AS_DECLARED
        for setting in settings:
            names = ["common", "accept"]
            if may_be_id:
                names.append("id")
            if path_matches(setting.path, path):
                names += ["refers_to", "label"]
            kind = setting.scored.kind_name("")
            if not is_pattern(setting.path, path) or _fits(kind, types, values):
                names += _OF_KINDS
            self.mark_used([setting], names)
            scored = scored.overridden_by(setting.scored.only(names))
        return scored

    def mark_used(self, settings: Sequence[Setting], names: Collection[str]) -> None:
        """Note that some settings of these ``names`` have fitted a field."""
        self._used.update((setting.path, name) for setting in settings for name in names)

    def mark_all_used(self, settings: Sequence[Setting]) -> None:
        """Note that none of some settings is a mistake, as their field is ignored anyway."""
        self.mark_used(
            settings, {name for setting in settings for name in setting.scored.settings()}
        )

    def unused(self) -> list[tuple[Setting, str]]:
        """Return each setting that reached a field but fitted none, with its name."""
        return [
            (setting, name)
            for setting in self._met.values()
            for name, value in setting.scored.settings().items()
            if value is not False and (setting.path, name) not in self._used
        ]


def _fits(kind: str, types: set[str], values: list[Any]) -> bool:
    """Whether a kind makes sense for a slot, as ``number`` does for 12.5 or "$12.50"."""
    texts = (value for value in values[:_VALUES_TO_LOOK_AT] if type(value) is str)
    forms = filter(None, map(Auto().form, texts))
    if kind == "number":
        return bool(types & {"number", "integer"}) or any(map(amount_of, forms))
    if kind == "date":
        return bool(types & {"date", "date-time"}) or any(form[0] in (DAY, TIME) for form in forms)
    if kind == "boolean":
        return "boolean" in types
    return kind in ("auto", "exact") or "string" in types or not types
