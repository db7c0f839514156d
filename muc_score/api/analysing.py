"""Finding out where a result loses credit. What these functions return prints as a table."""

from collections.abc import Sequence

from attrs import asdict, field, frozen

from muc_score.analysis import changes as changed
from muc_score.analysis import diagnosis
from muc_score.analysis.changes import FillChange
from muc_score.analysis.diagnosis import Confusion, ErrorClass, SlotLoss
from muc_score.analysis.explanation import ExplainedMessage, explain_message
from muc_score.api.result import Result
from muc_score.core.jobs import Progress, quietly
from muc_score.reports import explain as reports
from muc_score.reports.printed import Printed, Rows
from muc_score.reports.render import Block, percent
from muc_score.scoring.review import NearMiss


def diagnose(result: Result, progress: Progress = quietly) -> Rows[ErrorClass]:
    """Return the classes of error in a result, costliest first.

    Their PAR, INC, SPU and MIS add up to those of ``result.overall``.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> [error_class.name for error_class in muc_score.diagnose(result)]
        ['wrong-value']
    """
    return Rows(diagnosis.diagnose(result, progress), reports.class_table)


def loss_by_slot(classes: Sequence[ErrorClass]) -> Rows[SlotLoss]:
    """Return the losses that ``diagnose`` found, by field, costliest first.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> [loss.slot for loss in muc_score.loss_by_slot(muc_score.diagnose(result))]
        ['total']
    """
    return Rows(diagnosis.loss_by_slot(classes), reports.slot_loss_table)


def confusions(classes: Sequence[ErrorClass]) -> Rows[Confusion]:
    """Return the wrong or partly right pairs of values that ``diagnose`` found, commonest first.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.confusions(muc_score.diagnose(result))[0]
        Confusion(slot='total', key='5 kg', response='5', count=1)
    """
    return Rows(diagnosis.confusions(classes), reports.confusion_table)


def near_misses(result: Result) -> Rows[NearMiss]:
    """Return the groups of near misses that a result loses credit for. MUC-4 has none.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> [miss.group for miss in muc_score.near_misses(result)]
        ['units']
    """
    return Rows(diagnosis.near_misses(result), reports.near_miss_table)


def changes(before: Result, after: Result) -> Rows[FillChange]:
    """Return each value that was fixed or broken between two results on the same gold.

    Raises:
        InputError: The results have different signatures.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> [change.slot for change in muc_score.changes(result, muc_score.score(gold, [*gold]))]
        ['total']
    """
    return Rows(changed.changes(before, after), reports.change_table)


@frozen(repr=False)
class Explanation(Printed, ExplainedMessage):
    """How one document was scored.

    ``tally`` has its counts. ``objects`` lists each object with its values and their verdicts, and
    then the objects inside it. ``refusals`` are the pairs of objects that were not allowed to
    match. ``absence`` is ``unreadable`` or ``missing-message`` if there was no answer to score.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> [fill.verdict for fill in muc_score.explain(result, "a").objects[0].fills]
        ['correct', 'incorrect']
    """

    _blocks: Sequence[Block] = field(default=(), eq=False)

    def report(self) -> Sequence[Block]:
        return self._blocks

    def __repr__(self) -> str:
        return f"<Explanation of {self.message_id}: F1 {percent(self.tally.f1)}>"


def explain(result: Result, message_id: str) -> Explanation:
    """Return how the document with this id was scored, value by value.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.explain(result, "a")
        <Explanation of a: F1 50.0>
    """
    explained = explain_message(result, result.message(message_id))
    blocks = reports.message_report(result.only(message_id), explained, text=None, against=None)
    return Explanation(**asdict(explained, recurse=False), blocks=blocks)
