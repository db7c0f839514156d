"""Conditions: data that says which incidents and objects may align."""

from collections.abc import Iterable

from attrs import field, frozen

from muc_score.core.errors import InputError, unknown
from muc_score.muc4.templates.slots import HUMAN_TARGET, PART_KINDS, PHYSICAL_TARGET, TYPE_SLOT

_SCOPES = {
    "": PART_KINDS,
    "target.": (PHYSICAL_TARGET, HUMAN_TARGET),
    **{f"{kind}.": (kind,) for kind in PART_KINDS},
}
# Each test that a condition can name, as the (kind of object, check) pairs that it stands for.
_TESTS = {
    scope + check: [(kind, check) for kind in kinds if check != "type" or kind in TYPE_SLOT]
    for scope, kinds in _SCOPES.items()
    for check in ("id", "type", "any")
    if scope + check != "perpetrator.type"
}


def _tests(names: Iterable[str]) -> tuple[str, ...]:
    tests = (names,) if isinstance(names, str) else tuple(names)
    for name in tests:
        if name not in _TESTS:
            raise InputError(unknown("test", str(name), _TESTS))
    return tests


@frozen
class Condition:
    """Which pairs may align.

    A test is ``id`` (the IDs match), ``type`` (the types match) or ``any`` (some fill earns
    credit). A prefix limits it to one kind of object: ``instrument.``, ``perpetrator.``,
    ``physical_target.``, ``human_target.``, or ``target.`` for both targets.

    Two incidents may align when their types match (unless ``same_type`` is off) and some pair of
    their objects passes one of the ``incidents`` tests, if there are any. Two objects of one kind
    may align when they pass one of the ``objects`` tests, or both lack IDs. With
    ``free_floating``, the overall score aligns objects anywhere in their message.

    Example:
        >>> mine = muc_score.Condition("mine", incidents=("target.id",))
        >>> files = "examples/key.txt", "examples/response.txt"
        >>> muc_score.score(*files, condition=mine).condition.name
        'mine'
    """

    name: str
    incidents: tuple[str, ...] = field(
        default=("target.id", "target.type", "perpetrator.id"), converter=_tests
    )
    objects: tuple[str, ...] = field(default=("id", "type"), converter=_tests)
    same_type: bool = True
    free_floating: bool = False

    @property
    def rules(self) -> tuple[object, ...]:
        """What the condition does, however its tests are named and ordered."""
        return checks(self.incidents), checks(self.objects), self.same_type, self.free_floating


def checks(tests: tuple[str, ...]) -> dict[str, list[str]]:
    """Return, for each kind of object that the tests cover, the checks of which one must pass."""
    by_kind: dict[str, list[str]] = {}
    for kind, check in sorted({pair for test in tests for pair in _TESTS[test]}):
        by_kind.setdefault(kind, []).append(check)
    return by_kind


CONDITIONS = {
    condition.name: condition
    for condition in (
        Condition("type", incidents=(), objects=("id", "type", "any")),
        Condition("muc4"),
        Condition("target", incidents=("target.id",), objects=("id", "instrument.type")),
        Condition("free", free_floating=True),
    )
}
