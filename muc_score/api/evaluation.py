"""Comparing systems and checking for regressions, under any metric."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from attrs import evolve

from muc_score.analysis.baseline import read_baseline, write_baseline
from muc_score.analysis.measurement import OBJECT_METRICS, Measurement, measure_result
from muc_score.analysis.regression import CheckResult, check_measurement, check_thresholds
from muc_score.api.scorer import Scorer
from muc_score.collector import collector_paused
from muc_score.errors import InputError, unknown
from muc_score.formats.files import PathLike
from muc_score.muc4.formats.reading import Source
from muc_score.progress import Progress, quietly

if TYPE_CHECKING:
    from muc_score.analysis.significance import Comparison

_CEAF_SETTINGS = ("texts", "shared_only")


def compare(
    key: Source,
    responses: Iterable[Source] | Mapping[str, Source],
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
    measured = _measure(key, sources, metric, settings, progress)
    names = (
        list(responses)
        if isinstance(responses, Mapping)
        else [one.name or f"response {number}" for number, one in enumerate(measured, start=1)]
    )
    named = [evolve(one, name=name) for one, name in zip(measured, names, strict=True)]
    return compare_measurements(named, shuffles, seed, alpha)


def check(
    key: Source,
    response: Source,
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

    It fails if the overall F, or any object's, drops by more than ``max_drop`` points, or if the
    overall F is under ``fail_under`` points, or if more messages are missing than in the baseline.
    An update that fails writes nothing. ``metric`` and ``settings`` are as for ``compare``.

    Raises:
        InputError: The baseline was made with another key or other settings.
    """
    check_thresholds(max_drop, fail_under)
    if baseline is None and (update or fail_under is None):
        raise InputError("there is nothing to check against: give --baseline or --fail-under")
    (current,) = _measure(key, [response], metric, settings, progress)
    earlier = None if baseline is None or update else read_baseline(baseline, current)
    result = check_measurement(current, earlier, max_drop, fail_under)
    if baseline is not None and update and result.passed:
        write_baseline(current, baseline)
    return result


@collector_paused()
def _measure(
    key: Source, responses: list[Source], metric: str, settings: dict[str, Any], progress: Progress
) -> list[Measurement]:
    given = {name: value for name, value in settings.items() if value is not None}
    if metric in OBJECT_METRICS:
        given.pop("texts", None)
        results = Scorer(key, **given).score_many(responses)
        for message in progress([one for result in results for one in result.messages], "Scoring"):
            message.align("templates" if metric == "flat" else "scored")
        return [measure_result(result, metric) for result in results]

    from muc_score.ceaf.metrics import METRICS
    from muc_score.ceaf.scorer import MICRO, CeafScorer

    if metric not in METRICS:
        raise InputError(unknown("metric", metric, (*OBJECT_METRICS, *METRICS)))
    if unused := given.keys() - {*_CEAF_SETTINGS, "config"}:
        raise InputError(f"the metric {metric} does not use {' or '.join(sorted(unused))}")
    scorer = CeafScorer(key, **{name: given[name] for name in _CEAF_SETTINGS if name in given})
    scored = [scorer.score(response, metric) for response in progress(responses, "Scoring")]
    return [
        Measurement(
            one.name,
            one.micro,
            {role: ratios for role, ratios in one.rows.items() if role != MICRO},
            one.documents,
            one.depends_on,
            one.notes,
            one.missing_messages,
        )
        for one in scored
    ]
