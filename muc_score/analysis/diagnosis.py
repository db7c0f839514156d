"""Where a whole run lost its credit."""

from collections import Counter
from collections.abc import Sequence

from attrs import field, frozen

from muc_score.analysis.changes import FillChange, changes
from muc_score.core.forms import Forms
from muc_score.core.jobs import Progress, collector_paused, quietly
from muc_score.core.nodes import Fill
from muc_score.engine.fills import FillMatch, tally_fills
from muc_score.engine.tally import Ratios, Tally
from muc_score.scoring.review import NearMiss
from muc_score.scoring.scores import ABSENCES, MISSING_MESSAGE, Scores


@frozen
class Loss:
    """One fill, or pair of fills, that lost credit."""

    message_id: str
    error_class: str
    fill: FillMatch


@frozen
class ErrorClass:
    """All the losses of one class.

    ``cost`` is the credit lost from recall plus that lost from precision. ``f1_cost`` is the same
    as a share of POS + ACT, so that over all classes it adds up to 1 - F1.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.diagnose(result)[0].f1_cost
        0.5
    """

    name: str
    description: str
    tally: Tally
    cost: float
    f1_cost: float
    losses: tuple[Loss, ...] = field(repr=False)


@collector_paused()
def diagnose(result: Scores, progress: Progress = quietly) -> list[ErrorClass]:
    """Return the classes of error in a result, costliest first.

    Their PAR, INC, SPU and MIS add up to those of ``result.overall``.
    """
    descriptions = {**result.task.error_classes, **ABSENCES}
    losses: dict[str, list[Loss]] = {name: [] for name in descriptions}
    for message in progress(result.messages, "Scoring"):
        for fill, name in result.losses(message):
            losses[name].append(Loss(message.id, name, fill))
    at_stake = result.overall.pos + result.overall.act
    classes = []
    for name, found in losses.items():
        if found:
            tally = tally_fills(loss.fill for loss in found)
            cost = tally.ratios.lost
            classes.append(
                ErrorClass(name, descriptions[name], tally, cost, cost / at_stake, tuple(found))
            )
    return sorted(classes, key=lambda error_class: -error_class.cost)


@frozen
class SlotLoss:
    """What one slot lost, in the units of ``ErrorClass``. Over all slots it adds up to the same.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.loss_by_slot(muc_score.diagnose(result))[0].tally.inc
        1
    """

    slot: str
    tally: Tally
    cost: float
    f1_cost: float


@frozen
class Confusion:
    """A response's value that was paired with another in the key, and how often.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.confusions(muc_score.diagnose(result))[0].count
        1
    """

    slot: str
    key: str
    response: str
    count: int
    fills: tuple[Fill, Fill] = field(eq=False, repr=False)

    @property
    def subject(self) -> tuple[str, Forms, Forms]:
        return self.slot, self.fills[0].forms, self.fills[1].forms


def loss_by_slot(classes: Sequence[ErrorClass]) -> list[SlotLoss]:
    """Return the losses that ``diagnose`` found, by slot, costliest first."""
    fills: dict[str, list[FillMatch]] = {}
    for loss in (loss for error_class in classes for loss in error_class.losses):
        fills.setdefault(loss.fill.slot, []).append(loss.fill)
    share = classes[0].f1_cost / classes[0].cost if classes else 0
    tallies = {slot: tally_fills(slot_fills) for slot, slot_fills in fills.items()}
    slots = [
        SlotLoss(slot, tally, tally.ratios.lost, tally.ratios.lost * share)
        for slot, tally in tallies.items()
    ]
    return sorted(slots, key=lambda loss: (-loss.cost, loss.slot))


def confusions(classes: Sequence[ErrorClass]) -> list[Confusion]:
    """Return the pairs that ``diagnose`` found incorrect or partial, commonest first."""
    spellings: dict[tuple[str, Forms, Forms], list[tuple[Fill, Fill]]] = {}
    for fill in (loss.fill for error_class in classes for loss in error_class.losses):
        if fill.key and fill.response:
            subject = fill.slot, fill.key.forms, fill.response.forms
            spellings.setdefault(subject, []).append((fill.key, fill.response))
    found = []
    for (slot, _, _), pairs in spellings.items():
        key, response = min(pairs, key=lambda pair: (pair[0].values, pair[1].values))
        found.append(Confusion(slot, key.text, response.text, len(pairs), (key, response)))
    return sorted(found, key=lambda pair: (-pair.count, pair.slot, pair.key, pair.response))


@collector_paused()
def near_misses(result: Scores) -> list[NearMiss]:
    """Return the groups of near misses that a result loses credit for. MUC-4 has none."""
    return result.task.near_misses(result.messages, result.overall)


@frozen
class Shift:
    """The F1 of a message or slot in an earlier run and now, and how many of its fills changed."""

    name: str
    before: float
    after: float
    fixed: int
    broken: int


@frozen
class Against:
    """An earlier run, and how this one differs. Whatever fell furthest comes first in each list."""

    name: str
    overall: Tally
    changes: list[FillChange]
    messages: list[Shift]
    slots: list[Shift]


def _against(earlier: Scores, result: Scores) -> Against:
    """Return how a run differs from an earlier one."""
    found = changes(earlier, result)
    by_message = {
        message.id: (earlier.message(message.id).ratios, message.ratios)
        for message in result.messages
    }
    messages = _shifts(
        by_message, Counter((change.message_id, change.is_fixed) for change in found)
    )
    sides = earlier.overall_slots, result.overall_slots
    by_slot = {
        slot: (sides[0].get(slot, Tally()).ratios, sides[1].get(slot, Tally()).ratios)
        for slot in sides[0] | sides[1]
    }
    slots = _shifts(by_slot, Counter((change.slot, change.is_fixed) for change in found))
    slots.sort(key=lambda shift: shift.fixed - shift.broken)
    places = {message.name: place for place, message in enumerate(messages)}
    found.sort(key=lambda change: places[change.message_id])
    return Against(earlier.name, earlier.overall, found, messages, slots)


def _shifts(
    ratios: dict[str, tuple[Ratios, Ratios]], counts: Counter[tuple[str, bool]]
) -> list[Shift]:
    """Return the messages or slots that changed, with the one that fell furthest first."""
    shifts = [
        Shift(name, before.reward, after.reward, counts[name, True], counts[name, False])
        for name, (before, after) in ratios.items()
    ]
    moved = (
        shift for shift in shifts if shift.before != shift.after or shift.fixed or shift.broken
    )
    return sorted(
        moved,
        key=lambda shift: (shift.after - shift.before, shift.fixed - shift.broken, shift.name),
    )


@frozen
class Findings:
    """All that ``explain`` finds in a run.

    ``f1_per_cost`` turns a cost into a share of F1. ``absent_cost`` is what the missing messages
    cost.
    """

    classes: list[ErrorClass]
    slots: list[SlotLoss]
    confusions: list[Confusion]
    f1_per_cost: float
    absent_cost: float
    against: Against | None
    near_misses: list[NearMiss]
    advice: list[str]


def findings_of(
    result: Scores, earlier: Scores | None = None, *, progress: Progress = quietly
) -> Findings:
    """Return all the findings on a run, and its changes since an ``earlier`` one if that is
    given.
    """
    classes, overall = diagnose(result, progress), result.overall
    absent = (message for message in result.messages if result.absence(message) == MISSING_MESSAGE)
    return Findings(
        classes,
        loss_by_slot(classes),
        confusions(classes),
        1 / max(overall.pos + overall.act, 1),
        sum(message.ratios.lost for message in absent),
        _against(earlier, result) if earlier else None,
        near_misses(result),
        list(result.task.advice(result.messages, overall)),
    )
