"""Checking a score against a baseline and a floor."""

from math import isfinite

from attrs import frozen

from muc_score.analysis.measurement import Measurement
from muc_score.engine.tally import Ratios
from muc_score.errors import InputError, Note

OVERALL = "overall"

# Points of F below this are rounding.
_TOLERANCE = 1e-9


@frozen
class Change:
    """F in points, before and now. ``failure`` says why it fails the check, if it does."""

    name: str
    before: float | None
    after: float
    failure: str | None = None


@frozen
class CheckResult:
    """``rows`` are the overall score and each object or role. Worse messages come worst first."""

    name: str
    rows: tuple[Change, ...]
    worse_messages: tuple[Change, ...]
    signature: str
    notes: tuple[Note, ...]
    unreadable_messages: tuple[str, ...] = ()

    @property
    def unreadable(self) -> int:
        return len(self.unreadable_messages)

    @property
    def failures(self) -> list[str]:
        return [f"{row.name}: {row.failure}" for row in self.rows if row.failure]

    @property
    def passed(self) -> bool:
        return not self.failures


def _points(ratios: Ratios) -> float:
    """Where nothing is required and nothing given, nothing is wrong."""
    return 100 * ratios.reward


def check_thresholds(max_drop: float, fail_under: float | None) -> None:
    if not isfinite(max_drop) or max_drop < 0:
        raise InputError("--max-drop takes points of F, from 0 up")
    if fail_under is not None and not (fail_under == 0 or 1 <= fail_under <= 100):
        raise InputError("--fail-under takes F in points, from 1 to 100: write 55, not 0.55")


def check_measurement(
    current: Measurement, baseline: Measurement | None, max_drop: float, fail_under: float | None
) -> CheckResult:
    earlier = {OVERALL: baseline.total, **baseline.rows} if baseline else {}
    rows = []
    for name, ratios in {OVERALL: current.total, **current.rows}.items():
        before, after = _points(earlier[name]) if name in earlier else None, _points(ratios)
        failures = []
        if before is not None and before - after > max_drop + _TOLERANCE:
            failures.append(f"F fell from {before:.2f} to {after:.2f}, by more than {max_drop:g}")
        if name == OVERALL and fail_under is not None and after < fail_under - _TOLERANCE:
            failures.append(f"F is {after:.2f}, under {fail_under:g}")
        if name == OVERALL and baseline:
            failures += _more_absent(current, baseline)
        rows.append(Change(name, before, after, "; ".join(failures) or None))
    worse = _worse_messages(current, baseline) if baseline else ()
    notes = (*current.notes, *(baseline.notes if baseline else ()))
    return CheckResult(
        current.name, tuple(rows), worse, current.signature, notes, current.unreadable_messages
    )


def _more_absent(current: Measurement, baseline: Measurement) -> list[str]:
    """A lost message may cost no F at all, so losing one fails by itself."""
    counts = {
        "message(s) are missing from the response": (
            current.missing_messages,
            baseline.missing_messages,
        ),
        "answer(s) are unreadable": (current.unreadable, baseline.unreadable),
    }
    return [
        f"{now} {what}, against {before} in the baseline"
        for what, (now, before) in counts.items()
        if now and before is not None and now > before
    ]


def _worse_messages(current: Measurement, baseline: Measurement) -> tuple[Change, ...]:
    """A message is worse if its F fell, or if it lost more credit at the same F, such as 0."""
    worse = []
    for name, after in current.messages.items():
        before = baseline.messages.get(name, after)
        drop, extra_loss = _points(before) - _points(after), after.lost - before.lost
        if drop > _TOLERANCE or (drop > -_TOLERANCE and extra_loss > 0):
            worse.append((-extra_loss, name, Change(name, _points(before), _points(after))))
    return tuple(change for _, _, change in sorted(worse))
