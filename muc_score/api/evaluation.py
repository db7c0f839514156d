"""Comparing systems under any metric."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from attrs import asdict, evolve, frozen

from muc_score.analysis.comparison import Design, Ranking, System, compare_systems
from muc_score.api.keywords import MeasureSettings, MetricName
from muc_score.api.measuring import measure
from muc_score.core.errors import InputError
from muc_score.core.jobs import Progress, collector_paused, quietly
from muc_score.formats.sources import paths_in
from muc_score.reports.compare import compare_report
from muc_score.reports.printed import Printed
from muc_score.reports.render import Block, percent


@frozen(repr=False)
class Comparison(Printed, Ranking):
    """The ``systems`` from best to worst, each with its interval, and the ``tests`` of their gaps.

    ``metrics`` maps each metric that was asked for to its own comparison.

    Example:
        >>> gold, other = "examples/invoices/key.jsonl", "examples/invoices/response.jsonl"
        >>> muc_score.compare(gold, [other, gold]).tests[0].is_significant
        False
    """

    def report(self) -> list[Block]:
        return compare_report(self)

    def __repr__(self) -> str:
        best = self.systems[0]
        leader = f"{best.label} leads with F1 {percent(best.f1.mean)}"
        return f"<Comparison of {len(self.systems)} system(s): {leader}>"


@collector_paused()
def compare(
    key: Any,
    responses: Iterable[Any] | Mapping[str, Any],
    *,
    metric: MetricName | Sequence[MetricName] = "overall",
    against: str | None = None,
    by: str | None = None,
    shuffles: int | None = None,
    seed: int = 0,
    alpha: float = 0.05,
    progress: Progress = quietly,
    **settings: Unpack[MeasureSettings],
) -> Comparison:
    """Rank systems by F1, give each an interval, test the gaps, and return a ``Comparison``.

    Args:
        responses: One or more responses, or a mapping from systems' names to them. A system's seeds
            are a list of paths in the mapping, or ``(name, response)`` pairs with the same name.
        metric: ``"overall"``, ``"whole"``, ``"flat"`` for PSEUDO TOT, one of ``ceaf.METRICS``, or a
            list of these. The result is the first's, and its ``metrics`` has every one.
        against: The name of a baseline system. Only the gaps to it are tested.
        by: Break the scores down by ``slot``, ``object``, ``type``, ``count`` or a key's field.
        shuffles: How many shuffles each test has, and how many resamples each interval. The
            default is 9,999, or more shuffles if the correction for so many tests needs them.
        alpha: The level of the Holm-corrected tests. The intervals cover 1 - alpha.
        settings: Those of ``Scorer``, or of ``CeafScorer`` for a CEAF metric.

    Example:
        >>> gold, other = "examples/invoices/key.jsonl", "examples/invoices/response.jsonl"
        >>> muc_score.compare(gold, {"model": other, "oracle": gold}).systems[0].name
        'oracle'
    """
    named = _named(responses)
    names = list(dict.fromkeys([metric] if isinstance(metric, str) else metric))
    if not named or not names:
        raise InputError("comparing takes at least one response and one metric")
    design = Design(shuffles, seed, alpha, against, by)
    measurements = measure(names, key, [source for _, source in named], settings, progress, by)
    comparisons = []
    for name, runs in measurements.items():
        systems: dict[object, System] = {}
        for position, measured in enumerate(runs):
            given = named[position][0]
            system = System(given or measured.name or f"response {position + 1}", bool(given), [])
            systems.setdefault(given or position, system).seeds.append(measured)
        ranking = compare_systems(name, list(systems.values()), design)
        comparisons.append(Comparison(**asdict(ranking, recurse=False)))
    notes = tuple(dict.fromkeys(note for comparison in comparisons for note in comparison.notes))
    return evolve(comparisons[0], others=tuple(comparisons[1:]), notes=notes)


def _named(responses: Iterable[Any] | Mapping[str, Any]) -> list[tuple[str | None, Any]]:
    """Return each prediction with the name that the user gave it, or None."""
    if isinstance(responses, str | os.PathLike):
        return [(None, responses)]
    if isinstance(responses, Mapping):
        return [
            (str(name), path)
            for name, given in responses.items()
            for path in paths_in(given) or [given]
        ]
    return [
        response
        if type(response) is tuple and len(response) == 2 and isinstance(response[0], str)
        else (None, response)
        for response in responses
    ]
