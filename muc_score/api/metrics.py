"""The metrics by name: the object scores of any schema, and the CEAF metrics."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from muc_score.analysis.measurement import Measurement, Metric, by_field, by_value
from muc_score.api.result import Result
from muc_score.api.scorer import Scorer
from muc_score.engine.matches import Match
from muc_score.engine.tables import TOTAL, tally_fills
from muc_score.engine.tally import Ratios
from muc_score.errors import InputError, unknown
from muc_score.jobs import Progress
from muc_score.muc4.formats.sniffing import load_muc4
from muc_score.schema.node import Node
from muc_score.schema.types import Arrangement, Schema

_OBJECT_METRICS = ("overall", "flat")
_CEAF_SETTINGS = ("texts", "shared_only", "id_field", "key_field", "response_field", "strict")


class _Results:
    """The two object metrics read the same results."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._results: list[Result] = []

    def of(self, responses: Sequence[Any]) -> list[Result]:
        self._results = self._results or self._scorer.score_many(responses)
        return self._results


class ObjectMetric:
    """The overall score or, for ``flat``, PSEUDO TOT."""

    def __init__(self, results: _Results, is_flat: bool) -> None:
        self._results = results
        self._is_flat = is_flat

    def measure(self, responses: Sequence[Any], progress: Progress) -> list[Measurement]:
        return [self._measure(result, progress) for result in self._results.of(responses)]

    def _measure(self, result: Result, progress: Progress) -> Measurement:
        messages = {}
        for message in progress(result.messages, "Scoring"):
            messages[message.id] = _ratios(message.flat if self._is_flat else message.scored)
        depends_on = result.depends_on
        if self._is_flat:
            depends_on = {"metric": "flat"} | depends_on
            del depends_on["condition"]
        rows = self._rows(result, "tot")
        return Measurement(
            result.name,
            rows.pop(TOTAL),
            rows,
            messages,
            depends_on,
            result.notes,
            result.missing_messages,
            result.method.schema.message_key,
            result.unreadable,
            result.unreadable_messages,
            partial(self._breakdown, result, rows, messages),
        )

    def _rows(self, result: Result, by: str) -> dict[str, Ratios]:
        floats = result.condition.free_floating
        table = "pseudo" if self._is_flat else "ff_object" if floats else "object"
        return {name: tally.ratios for name, tally in result.table(f"{table}_{by}").items()}

    def _breakdown(
        self, result: Result, rows: dict[str, Ratios], messages: dict[str, Ratios], by: str
    ) -> dict[str, Ratios]:
        if by == "object":
            return rows
        if by in ("slot", "role"):
            return self._rows(result, "slots")
        if by == "count":
            schema = result.method.schema
            return by_value(
                (_top_level(one.pair.key.tree, schema), messages[one.id]) for one in result.messages
            )
        if by == "type":
            typed = [result.method.by_type(message, self._is_flat) for message in result.messages]
            if None not in typed:
                return by_value(
                    (label, _ratios([match])) for each in typed for label, match in each or ()
                )
        return by_field(by, ((result.record_of(name), one) for name, one in messages.items()))


def _ratios(matches: Sequence[Match]) -> Ratios:
    return tally_fills(fill for match in matches for fill in match.fills).ratios


def _top_level(node: Node, schema: Schema) -> int:
    """How many objects stand in the outermost lists."""
    count = 0
    for kind, children in node.children.items():
        is_single = schema.types[kind].arrangement is Arrangement.SINGLE
        count += sum(_top_level(one, schema) for one in children) if is_single else len(children)
    return count


def metrics_for(names: Sequence[str], key: Any, settings: dict[str, Any]) -> dict[str, Metric]:
    """Metrics for one list of responses. Settings that are None were not given."""
    given = {setting: value for setting, value in settings.items() if value is not None}
    key = load_muc4(key)
    metrics: dict[str, Metric] = {}
    if of_objects := [name for name in names if name in _OBJECT_METRICS]:
        results = _Results(Scorer(key, **{name: given[name] for name in given if name != "texts"}))
        metrics |= {name: ObjectMetric(results, name == "flat") for name in of_objects}
    if others := [name for name in names if name not in _OBJECT_METRICS]:
        from muc_score.ceaf.measurement import CeafMetric
        from muc_score.ceaf.metrics import METRICS
        from muc_score.ceaf.scorer import CeafScorer

        for name in others:
            if name not in METRICS:
                raise InputError(unknown("metric", name, (*_OBJECT_METRICS, *METRICS)))
        if not of_objects and (unused := given.keys() - {*_CEAF_SETTINGS, "config"}):
            raise InputError(f"the metric {others[0]} does not use {' or '.join(sorted(unused))}")
        scorer = CeafScorer(key, **{name: given[name] for name in _CEAF_SETTINGS if name in given})
        metrics |= {name: CeafMetric(scorer, name) for name in others}
    return {name: metrics[name] for name in names}
