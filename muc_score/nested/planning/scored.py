"""``Scored``: how one field is scored, where the default is not wanted."""

from collections.abc import Collection, Mapping
from typing import Any

from attrs import asdict, evolve, field, fields, frozen

from muc_score.core.errors import InputError, unknown
from muc_score.core.kind import Kind
from muc_score.values.groups import checked
from muc_score.values.kinds import Auto, Boolean, Choice, Date, Exact, Number, Similar, Text

KEYWORD = "x-muc-score"

_KINDS: dict[str, type[Kind]] = {
    kind.name: kind for kind in (Auto, Text, Number, Date, Choice, Boolean, Exact, Similar)
}
_FLAGS = ("id", "ignore", "ordered", "ignore_keys", "common", "single", "label", "by_position")
_KIND_OF_SETTING = {"tolerance": "number", "relative_tolerance": "number", "threshold": "similar"}


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list | set) else value


@frozen
class Scored:
    """How a field is scored, as in ``Annotated[float, Scored(tolerance=0.01)]``.

    Args:
        kind: ``auto``, ``text``, ``number``, ``date``, ``choice``, ``boolean``, ``exact`` or
            ``similar``.
        accept: The groups of near misses that are correct, such as ``number-format``.
        id: Two objects of a list align only if this field earns credit.
        ignore: Leave the field out, with all that is inside it.
        common: The field's values are too common to show that two objects belong together.
        label: The values are made-up labels, such as ``e1``, which earn nothing.
        refers_to: The field's values are labels from this path, or positions or keys in it.
        single: Where the key has one value or object, several different ones earn nothing.
        ordered: The list's items must keep their order. If false, it is never a tuple.
        by_position: Each of the list's plain values is compared with the one at its position.
        ignore_keys: The map's entries pair by their content.
        tolerance: How far a number may be from the key's.
        relative_tolerance: The same, as a share of the key's.
        threshold: The similarity, from 0 to 1, at which a ``similar`` string earns half credit.

    Example:
        >>> fields = {"total": muc_score.Scored(tolerance=0.01)}
        >>> muc_score.Metric(fields=fields)({"total": 5}, {"total": 5.01}).score
        1.0
    """

    kind: str | None = None
    id: bool | None = None
    ignore: bool | None = None
    ordered: bool | None = None
    ignore_keys: bool | None = None
    tolerance: float | None = None
    relative_tolerance: float | None = None
    threshold: float | None = None
    common: bool | None = None
    refers_to: str | tuple[str, ...] | None = field(default=None, converter=_hashable)
    single: bool | None = None
    accept: str | tuple[str, ...] | None = field(default=None, converter=_hashable)
    label: bool | None = None
    by_position: bool | None = None

    def __attrs_post_init__(self) -> None:
        given = self.settings()
        if self.kind is not None and str(self.kind) not in _KINDS:
            raise InputError(unknown("kind", str(self.kind), _KINDS))
        for name in given.keys() & _FLAGS:
            if type(given[name]) is not bool:
                raise InputError(f"'{name}' must be true or false")
        _ = self.groups
        if not all(type(path) is str for path in self.targets):
            raise InputError("'refers_to' must be a path, or a list of paths")
        for name in sorted(given.keys() & _KIND_OF_SETTING.keys()):
            most = 1 if name == "threshold" else float("inf")
            if type(given[name]) not in (int, float) or not 0 <= given[name] <= most:
                raise InputError(
                    f"'{name}' must be a number from 0 {'to 1' if most == 1 else 'up'}"
                )
            if self.kind_name("") != _KIND_OF_SETTING[name]:
                raise InputError(f"'{name}' is a setting of the kind {_KIND_OF_SETTING[name]} only")

    @classmethod
    def from_table(cls, table: object) -> "Scored":
        """Return the settings in a table, as a JSON Schema or a settings file has them."""
        if isinstance(table, Scored):
            return table
        if not isinstance(table, Mapping):
            raise InputError("the settings of a field must be a table of names and values")
        known = [attribute.name for attribute in fields(cls)]
        settings = {str(name).replace("-", "_"): value for name, value in table.items()}
        for name in settings:
            if name not in known:
                raise InputError(unknown("setting", name, known))
        return cls(**settings)

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def only(self, names: Collection[str]) -> "Scored":
        return Scored(**{name: value for name, value in self.settings().items() if name in names})

    @property
    def targets(self) -> tuple[str, ...]:
        paths = self.refers_to or ()
        return paths if isinstance(paths, tuple) else (paths,)

    @property
    def groups(self) -> tuple[str, ...]:
        names = self.accept or ()
        return checked(names if isinstance(names, tuple) else [names])

    def overridden_by(self, other: "Scored") -> "Scored":
        if self is AS_DECLARED:
            return other
        overridden = self
        if other.kind_name("") not in ("", self.kind_name("")):
            overridden = evolve(self, kind=None, **dict.fromkeys(_KIND_OF_SETTING))
        return evolve(overridden, **other.settings())

    def kind_name(self, otherwise: str) -> str:
        """Return the name of the kind that is chosen, or that a setting such as ``tolerance``
        implies.
        """
        implied = (
            kind for name, kind in _KIND_OF_SETTING.items() if getattr(self, name) is not None
        )
        return self.kind or next(implied, otherwise)

    def make_kind(self, otherwise: str) -> Kind:
        given = {name: getattr(self, name) for name in _KIND_OF_SETTING}
        given = {name: value for name, value in given.items() if value is not None}
        return _KINDS[self.kind_name(otherwise)](**given)

    def __get_pydantic_json_schema__(self, core_schema: Any, handler: Any) -> dict[str, Any]:
        return {**handler(core_schema), KEYWORD: self.settings()}


AS_DECLARED = Scored()
