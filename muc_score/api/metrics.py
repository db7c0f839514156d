"""The metrics by name: the object scores of any schema, and the CEAF metrics."""

from collections.abc import Sequence
from typing import Any

from muc_score.analysis.measurement import Measurement, Metric
from muc_score.api.result import Result
from muc_score.api.scorer import Scorer
from muc_score.engine.tables import TOTAL, tally_fills
from muc_score.errors import InputError, unknown
from muc_score.progress import Progress

_OBJECT_METRICS = ("overall", "flat")
_CEAF_SETTINGS = ("texts", "shared_only", "id_field", "key_field", "response_field", "strict")


class ObjectMetric:
    """The overall score or, for ``flat``, PSEUDO TOT."""

    def __init__(self, scorer: Scorer, is_flat: bool) -> None:
        self._scorer = scorer
        self._is_flat = is_flat

    def measure(self, responses: Sequence[Any], progress: Progress) -> list[Measurement]:
        results = self._scorer.score_many(responses)
        return [self._measure(result, progress) for result in results]

    def _measure(self, result: Result, progress: Progress) -> Measurement:
        messages = {}
        for message in progress(result.messages, "Scoring"):
            matches = message.flat if self._is_flat else message.scored
            messages[message.id] = tally_fills(f for match in matches for f in match.fills).ratios
        depends_on = result.depends_on
        if self._is_flat:
            table, depends_on = result.pseudo_tot, {"metric": "flat"} | depends_on
            del depends_on["condition"]
        else:
            table = result.ff_object_tot if result.condition.free_floating else result.object_tot
        rows = {name: tally.ratios for name, tally in table.items()}
        total = rows.pop(TOTAL)
        return Measurement(
            result.name,
            total,
            rows,
            messages,
            depends_on,
            result.notes,
            result.missing_messages,
            result.method.schema.message_key,
            result.unreadable,
            result.unreadable_messages,
        )


def metric_for(name: str, key: Any, settings: dict[str, Any]) -> Metric:
    """Settings that are None were not given."""
    given = {setting: value for setting, value in settings.items() if value is not None}
    if name in _OBJECT_METRICS:
        given.pop("texts", None)
        return ObjectMetric(Scorer(key, **given), is_flat=name == "flat")

    from muc_score.ceaf.measurement import CeafMetric
    from muc_score.ceaf.metrics import METRICS
    from muc_score.ceaf.scorer import CeafScorer

    if name not in METRICS:
        raise InputError(unknown("metric", name, (*_OBJECT_METRICS, *METRICS)))
    given.pop("config", None)
    if unused := given.keys() - {*_CEAF_SETTINGS}:
        raise InputError(f"the metric {name} does not use {' or '.join(sorted(unused))}")
    return CeafMetric(CeafScorer(key, **given), name)
