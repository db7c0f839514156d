"""Checking a response against a baseline, also when the key has changed since."""

import os
from collections.abc import Callable
from typing import Any, Unpack

from attrs import asdict, evolve, frozen

from muc_score.analysis.baseline import Baseline, as_measured, read_baseline, write_baseline
from muc_score.analysis.measurement import Measurement
from muc_score.analysis.regression import CheckOutcome, NotCompared, PassCriteria, checked
from muc_score.api.keywords import MeasureSettings, MetricName
from muc_score.api.measuring import measure
from muc_score.core.errors import InputError
from muc_score.core.jobs import Progress, collector_paused, quietly
from muc_score.formats.files import PathLike
from muc_score.formats.sources import as_response
from muc_score.muc4.formats.sniffing import load_muc4
from muc_score.reports.check import check_report
from muc_score.reports.printed import Printed
from muc_score.reports.render import Block

# The fields of a signature that follow from the key's messages.
_OF_THE_KEY = ("key", "messages")


@frozen(repr=False)
class CheckResult(Printed, CheckOutcome):
    """Whether a prediction ``passed``, and the reasons in ``failures`` if it did not.

    ``rows`` has the overall score and each type of object, before and now. ``slots`` has the fields
    that fell, and ``worse_messages`` the documents that did, worst first.

    Example:
        >>> files = "examples/invoices/key.jsonl", "examples/invoices/response.jsonl"
        >>> muc_score.check(*files, fail_under=99).passed
        False
    """

    def report(self) -> list[Block]:
        return check_report(self, with_notes=True)

    def __repr__(self) -> str:
        return f"<CheckResult {'passed' if self.passed else 'failed'}: F1 {self.rows[0].after:.1f}>"


def _public(outcome: CheckOutcome) -> CheckResult:
    return CheckResult(**asdict(outcome, recurse=False))


@collector_paused()
def check(
    key: Any,
    response: Any,
    baseline: PathLike | None = None,
    *,
    update: bool = False,
    max_drop: float = 0,
    fail_under: float | None = None,
    alpha: float | None = None,
    metric: MetricName = "overall",
    progress: Progress = quietly,
    **settings: Unpack[MeasureSettings],
) -> CheckResult:
    """Check that a prediction scores no worse than a baseline, and return a ``CheckResult``. With
    ``update``, write the baseline instead.

    An update that fails writes nothing. It also fails if more answers are missing or unreadable
    than in the baseline.

    Args:
        max_drop: How many points the overall F or an object's may fall. A slot's may fall further,
            as long as that is not significant.
        fail_under: The lowest overall F, in points.
        alpha: Every fall must be significant at this level to fail, which suits a noisy model.
        metric, settings: As for ``compare``. With ``shared_only``, a key that has changed is
            compared on the messages whose gold has not.

    Raises:
        InputError: The baseline was made with another key or other settings.

    Example:
        >>> files = "examples/invoices/key.jsonl", "examples/invoices/response.jsonl"
        >>> _ = muc_score.check(*files, "baseline.json", update=True)
        >>> muc_score.check(*files, "baseline.json").passed
        True
    """
    criteria = PassCriteria(max_drop, fail_under, alpha)
    if baseline is None and (update or fail_under is None):
        raise InputError("there is nothing to check against: give --baseline or --fail-under")
    # A pipe can be read only once, however often it is scored.
    key, response = load_muc4(key), load_muc4(as_response(response))

    def measured(**others: Any) -> Measurement:
        return measure([metric], key, [response], {**settings, **others}, progress)[metric][0]

    current = measured()
    if current.is_against_itself:
        cause = "the response is the key itself, so the check could never fail. If the file holds"
        raise InputError(f"{cause} both sides, give --key-field and --response-field", current.name)
    if baseline is None or update:
        result = checked(current, None, criteria)
        if baseline is not None and result.passed:
            write_baseline(current, baseline)
        return _public(result)
    stored, name = read_baseline(baseline), os.fspath(baseline)
    if _needs_its_own_schema(stored, current):
        current = measured(schema=stored.schema)
    is_moved = any(
        stored.settings.get(setting) != current.depends_on.get(setting) for setting in _OF_THE_KEY
    )
    if settings.get("shared_only") and stored.gold and is_moved:
        return _public(_on_unchanged_gold(stored, name, current, measured, criteria))
    return _public(checked(current, as_measured(stored, name, current), criteria))


def _needs_its_own_schema(stored: Baseline, current: Measurement) -> bool:
    """Whether a baseline was made under older rules, which may have inferred another schema."""
    if stored.schema is None or stored.settings.get("rules") == current.depends_on.get("rules"):
        return False
    return current.detail is not None and stored.schema_given == current.detail().schema_given


def _on_unchanged_gold(
    stored: Baseline,
    name: str,
    whole: Measurement,
    measured: Callable[..., Measurement],
    criteria: PassCriteria,
) -> CheckOutcome:
    """Check only the messages whose gold is as it was when the baseline was made.

    What is inferred from the key may have changed with it, so the baseline's schema is used.
    """
    assert whole.detail
    is_inferred_anew = (
        stored.schema is not None and stored.schema_given == whole.detail().schema_given
    )
    excused = (*_OF_THE_KEY, "schema") if is_inferred_anew else _OF_THE_KEY
    earlier = as_measured(stored, name, whole, excused)
    current = whole
    if stored.settings.get("schema") != whole.depends_on.get("schema"):
        current = measured(schema=stored.schema)
    assert current.detail and earlier.detail
    gold = {
        whole.message_key(message_id): digest
        for message_id, digest in current.detail().gold.items()
    }
    before = earlier.detail().gold
    kept = [message_id for message_id in before if whole.message_key(message_id) in gold]
    same = [
        message_id
        for message_id in kept
        if gold[whole.message_key(message_id)] == before[message_id]
    ]
    compared = [message_id for message_id in same if message_id in current.messages]
    if not compared:
        raise InputError("no message of the baseline has the same gold and an answer now", name)
    now = evolve(current.on(compared), notes=whole.notes, depends_on=whole.depends_on)
    now = evolve(
        now, missing_messages=sum(message_id not in current.messages for message_id in kept)
    )
    left_out = NotCompared(len(gold) - len(kept), len(kept) - len(same), len(before) - len(kept))
    return checked(now, earlier.on(compared), criteria, whole.total, left_out)
