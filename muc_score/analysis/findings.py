"""All that ``explain`` finds out about a run as a whole."""

from attrs import frozen

from muc_score.analysis.changes import FillChange, changes
from muc_score.analysis.classes import MISSING_MESSAGE
from muc_score.analysis.diagnosis import (
    Confusion,
    ErrorClass,
    SlotLoss,
    confusions,
    diagnose,
    loss_by_slot,
)
from muc_score.analysis.run import Run
from muc_score.engine.tally import Tally


@frozen
class Against:
    """An earlier run, and how this one differs from it."""

    name: str
    overall: Tally
    changes: list[FillChange]


@frozen
class Findings:
    """``f1_per_cost`` turns a cost into a share of F. ``absent_cost`` is the missing messages'."""

    classes: list[ErrorClass]
    slots: list[SlotLoss]
    confusions: list[Confusion]
    f1_per_cost: float
    absent_cost: float
    against: Against | None


def findings_of(result: Run, earlier: Run | None = None) -> Findings:
    classes, overall = diagnose(result), result.overall
    absent = (one for one in result.messages if result.absence(one) == MISSING_MESSAGE)
    return Findings(
        classes,
        loss_by_slot(classes),
        confusions(classes),
        1 / max(overall.pos + overall.act, 1),
        sum(message.overall.ratios.lost for message in absent),
        Against(earlier.name, earlier.overall, changes(earlier, result)) if earlier else None,
    )
