"""Comparing systems and checking for regressions, under any metric."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from attrs import evolve

from muc_score.analysis.baseline import read_baseline, write_baseline
from muc_score.analysis.regression import CheckResult, check_measurement, check_thresholds
from muc_score.api.metrics import metric_for
from muc_score.collector import collector_paused
from muc_score.errors import InputError
from muc_score.formats.files import PathLike
from muc_score.progress import Progress, quietly

if TYPE_CHECKING:
    from muc_score.analysis.significance import Comparison


@collector_paused()
def compare(
    key: Any,
    responses: Iterable[Any] | Mapping[str, Any],
    *,
    metric: str = "overall",
    shuffles: int | None = None,
    seed: int = 0,
    alpha: float = 0.05,
    progress: Progress = quietly,
    **settings: Any,
) -> "Comparison":
    """Rank responses by F1, and test each pair by randomisation over messages.

    Args:
        responses: Two or more, or a mapping from the names to show to them.
        metric: ``"overall"``, ``"flat"`` for PSEUDO TOT, or one of ``muc_score.ceaf.METRICS``.
        shuffles: How many shuffles each test has, and how many resamples each interval. The
            default is 9,999, or more if the correction for so many pairs needs them.
        alpha: The level of the Holm-corrected tests. The intervals cover 1 - alpha.
        settings: Those of ``Scorer``, or of ``CeafScorer`` for a CEAF metric.
    """
    from muc_score.analysis.significance import compare_measurements

    sources = list(responses.values() if isinstance(responses, Mapping) else responses)
    measured = metric_for(metric, key, settings).measure(sources, progress)
    names = (
        list(responses)
        if isinstance(responses, Mapping)
        else [one.name or f"response {number}" for number, one in enumerate(measured, start=1)]
    )
    named = [evolve(one, name=name) for one, name in zip(measured, names, strict=True)]
    return compare_measurements(named, shuffles, seed, alpha)


@collector_paused()
def check(
    key: Any,
    response: Any,
    baseline: PathLike | None = None,
    *,
    update: bool = False,
    max_drop: float = 0,
    fail_under: float | None = None,
    metric: str = "overall",
    progress: Progress = quietly,
    **settings: Any,
) -> CheckResult:
    """Check that a response scores no worse than a baseline, or with ``update`` write one.

    It fails if the overall F, or any object's, drops by more than ``max_drop`` points, if the
    overall F is under ``fail_under`` points, or if more answers are missing or unreadable than in
    the baseline. An update that fails writes nothing. ``metric`` and ``settings`` are as for
    ``compare``.

    Raises:
        InputError: The baseline was made with another key or other settings.
    """
    check_thresholds(max_drop, fail_under)
    if baseline is None and (update or fail_under is None):
        raise InputError("there is nothing to check against: give --baseline or --fail-under")
    (current,) = metric_for(metric, key, settings).measure([response], progress)
    earlier = None if baseline is None or update else read_baseline(baseline, current)
    result = check_measurement(current, earlier, max_drop, fail_under)
    if baseline is not None and update and result.passed:
        write_baseline(current, baseline)
    return result
