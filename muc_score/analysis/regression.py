"""Checking a score against a baseline and a floor."""

from collections.abc import Mapping
from math import ceil, isfinite, log2
from operator import attrgetter
from typing import NamedTuple

from attrs import evolve, frozen

from muc_score.analysis.measurement import Measurement
from muc_score.core.errors import InputError, Note
from muc_score.engine.tally import Ratios

OVERALL = "overall"

# Points of F below this are rounding.
_TOLERANCE = 1e-9
# Without --alpha: the level for slots, and that above which a fall is said to be noise.
_SLOT_LEVEL, _NOISE_LEVEL = 0.01, 0.05
# To lose all credit in so many messages fails, though no test could show it.
_MESSAGES_OF_A_COLLAPSE = 3
_NOTHING = Ratios()
_counts = attrgetter("p_num", "p_den", "r_num", "r_den")


@frozen
class PassCriteria:
    """What a run must meet: limits in points of F1, and a level of significance."""

    max_drop: float
    fail_under: float | None
    alpha: float | None

    def __attrs_post_init__(self) -> None:
        if not isfinite(self.max_drop) or self.max_drop < 0:
            raise InputError("--max-drop takes points of F, from 0 up")
        if self.fail_under and not 1 <= self.fail_under <= 100:
            raise InputError("--fail-under takes F in points, from 1 to 100: write 55, not 0.55")
        if self.alpha is not None and not 0.0001 <= self.alpha < 1:
            raise InputError("--alpha takes a level from 0.0001 to under 1, such as 0.05")


@frozen
class Change:
    """F in points, before and now. ``failure`` says why it fails the check, if it does.

    ``p_value`` is corrected, and is there if the fall was tested.
    """

    name: str
    before: float | None
    after: float
    failure: str | None = None
    p_value: float | None = None


@frozen
class NotCompared:
    """How many messages were not compared, as the key has changed since the baseline."""

    new: int = 0
    changed: int = 0
    removed: int = 0


@frozen
class CheckOutcome:
    """``rows`` are the overall score and each object or role, and ``slots`` those that fell.

    Worse messages come worst first.
    """

    name: str
    rows: tuple[Change, ...]
    worse_messages: tuple[Change, ...]
    signature: str
    notes: tuple[Note, ...]
    unreadable_messages: tuple[str, ...] = ()
    slots: tuple[Change, ...] = ()
    not_compared: NotCompared | None = None

    @property
    def unreadable(self) -> int:
        return len(self.unreadable_messages)

    @property
    def failures(self) -> list[str]:
        return [f"{row.name}: {row.failure}" for row in (*self.rows, *self.slots) if row.failure]

    @property
    def passed(self) -> bool:
        return not self.failures


class _Row(NamedTuple):
    """A row to check. ``messages`` are its counts before and now, if the baseline has them."""

    name: str
    before: Ratios | None
    after: Ratios
    messages: tuple[Mapping[str, Ratios], Mapping[str, Ratios]] | None

    @property
    def fall(self) -> float:
        return 0 if self.before is None else _points(self.before) - _points(self.after)

    @property
    def has_collapsed(self) -> bool:
        """Whether a row that had credit in several messages now has none.

        If the baseline lacks the row's messages, each credit stands for one.
        """
        if self.before is None or self.after.r_num or not (self.after.r_den or self.after.p_den):
            return False
        had = (
            sum(bool(ratios.r_num) for ratios in self.messages[0].values())
            if self.messages
            else self.before.r_num
        )
        return had >= _MESSAGES_OF_A_COLLAPSE


def _points(ratios: Ratios) -> float:
    """Return F1 in points. It is 100 where nothing is required and nothing given."""
    return 100 * ratios.reward


def checked(
    current: Measurement,
    baseline: Measurement | None,
    criteria: PassCriteria,
    total: Ratios | None = None,
    not_compared: NotCompared | None = None,
) -> CheckOutcome:
    """Return the outcome of checking a run against a baseline and the criteria.

    ``total`` is the whole run's, if only some of its messages are compared.
    """
    rows, slots = _rows(current, baseline)
    if criteria.alpha and baseline:
        _refuse_too_few(len(current.messages), len(rows) + len(slots), criteria.alpha)
        changes = _changes(
            [*rows, *slots], criteria.max_drop, criteria.alpha, needs_significance=True
        )
    else:
        changes = _changes(rows, criteria.max_drop, _NOISE_LEVEL, needs_significance=False)
        changes += _changes(slots, criteria.max_drop, _SLOT_LEVEL, needs_significance=True)
    failures = [changes[0].failure, *(_more_absent(current, baseline) if baseline else ())]
    if (points := _points(total or current.total)) < (criteria.fail_under or 0) - _TOLERANCE:
        failures.insert(1, f"F is {points:.2f}, under {criteria.fail_under:g}")
    changes[0] = evolve(changes[0], failure="; ".join(filter(None, failures)) or None)
    notes = [*current.notes, *(baseline.notes if baseline else ())]
    if baseline and criteria.alpha and not baseline.detail:
        cause = "this baseline has no counts by slot, so only the overall F is tested"
        notes.append(Note(f"{cause}. Renew it with --update", baseline.name))
    fallen = [
        change
        for change, row in zip(changes[len(rows) :], slots, strict=True)
        if row.fall > _TOLERANCE
    ]
    return CheckOutcome(
        current.name,
        tuple(changes[: len(rows)]),
        _worse_messages(current, baseline) if baseline else (),
        current.signature,
        tuple(notes),
        current.unreadable_messages,
        tuple(
            sorted(
                fallen, key=lambda change: (not change.failure, change.after - (change.before or 0))
            )
        ),
        not_compared,
    )


def _rows(current: Measurement, baseline: Measurement | None) -> tuple[list[_Row], list[_Row]]:
    """Return the overall score with each object, and each slot."""
    if baseline is None:
        return [
            _Row(name, None, ratios, None)
            for name, ratios in {OVERALL: current.total, **current.rows}.items()
        ], []
    rows = [_Row(OVERALL, baseline.total, current.total, (baseline.messages, current.messages))]
    if not (baseline.detail and current.detail):
        return rows + [
            _Row(name, baseline.rows.get(name), ratios, None)
            for name, ratios in current.rows.items()
        ], []
    before, after = baseline.detail(), current.detail()
    for name, ratios in current.rows.items():
        messages = before.by_row.get(name, {}), after.by_row.get(name, {})
        rows.append(_Row(name, baseline.rows.get(name), ratios, messages))
    slots = [
        _Row(
            name,
            before.slots.get(name, Ratios()),
            ratios,
            (before.by_part.get(name, {}), after.by_part[name]),
        )
        for name, ratios in after.slots.items()
    ]
    return rows, slots


def _refuse_too_few(messages: int, tests: int, alpha: float) -> None:
    """Refuse a level of significance that so few messages could never reach.

    If every message gets worse, P is one in 2 to the power of their number.
    """
    needed = ceil(log2(tests / alpha))
    if messages < needed:
        cause = f"no fall can be significant at --alpha {alpha:g} with {messages} message(s)"
        raise InputError(f"{cause}: that takes {needed}. Add messages, or leave --alpha out")


def _changes(
    rows: list[_Row], max_drop: float, level: float, *, needs_significance: bool
) -> list[Change]:
    """Return each row's change, and why it fails if it does. The rows are one family of tests."""
    fallen = [row.fall > max_drop + _TOLERANCE for row in rows]
    changes = []
    for row, has_fallen, p_value in zip(rows, fallen, _p_values(rows, fallen, level), strict=True):
        before, after = None if row.before is None else _points(row.before), _points(row.after)
        failure = (
            f"F fell from {before:.2f} to {after:.2f}, by more than {max_drop:g}"
            if has_fallen
            else None
        )
        if failure and row.has_collapsed:
            failure += ", and it has no credit left"
        elif failure and p_value is not None and p_value <= level:
            failure += f" (P {p_value:.2g})" if needs_significance else ""
        elif needs_significance:
            failure = None
        elif failure and p_value is not None:
            failure += ", though that is within the noise (see --alpha)"
        changes.append(Change(row.name, before, after, failure, p_value))
    return changes


def _p_values(rows: list[_Row], fallen: list[bool], level: float) -> list[float | None]:
    """Return the corrected p-value of each row that has fallen, and None for the others."""
    tested = {at: row.messages for at, row in enumerate(rows) if fallen[at] and row.messages}
    if not tested:
        return [None] * len(rows)
    from muc_score.analysis.significance import holm, p_of_a_fall

    raw = [1.0] * len(rows)
    for at, (before, after) in tested.items():
        pairs = [
            (_counts(before.get(name, _NOTHING)), _counts(after.get(name, _NOTHING)))
            for name in before.keys() | after.keys()
        ]
        raw[at] = p_of_a_fall(pairs, level, len(rows))
    return [p_value if at in tested else None for at, p_value in enumerate(holm(raw))]


def _more_absent(current: Measurement, baseline: Measurement) -> list[str]:
    """Return a failure if more answers are missing or unreadable than in the baseline.

    A lost message may cost no F at all, so losing one fails by itself.
    """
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
    """Return the messages that got worse, worst first.

    A message is worse if its F fell, or if it lost more credit at the same F, such as 0.
    """
    worse = []
    for name, after in current.messages.items():
        before = baseline.messages.get(name, after)
        drop, extra_loss = _points(before) - _points(after), after.lost - before.lost
        if drop > _TOLERANCE or (drop > -_TOLERANCE and extra_loss > 0):
            worse.append((-extra_loss, name, Change(name, _points(before), _points(after))))
    return tuple(change for _, _, change in sorted(worse))
