"""Where a whole run lost its credit."""

from collections.abc import Iterable

from attrs import frozen

from muc_score.analysis.classes import ABSENCES, UNREADABLE
from muc_score.analysis.run import Run
from muc_score.collector import collector_paused
from muc_score.engine.matches import FillMatch
from muc_score.engine.message import MessageResult
from muc_score.engine.tables import tally_fills
from muc_score.engine.tally import Tally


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
    """

    name: str
    description: str
    tally: Tally
    cost: float
    f1_cost: float
    losses: tuple[Loss, ...]


def classified(result: Run, message: MessageResult) -> Iterable[tuple[FillMatch, str]]:
    """Each fill of a message that lost credit, and its class."""
    if result.absence(message) == UNREADABLE:
        return [
            (fill, UNREADABLE) for match in message.scored for fill in match.fills if fill.is_loss
        ]
    return result.method.losses(message)


@collector_paused()
def diagnose(result: Run) -> list[ErrorClass]:
    """The classes of error in a result, costliest first.

    Their PAR, INC, SPU and MIS add up to those of ``result.overall``.
    """
    descriptions = {**result.method.error_classes, **ABSENCES}
    losses: dict[str, list[Loss]] = {name: [] for name in descriptions}
    for message in result.messages:
        for fill, name in classified(result, message):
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
