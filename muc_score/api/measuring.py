"""The metrics by name: the object scores of any schema, and the CEAF metrics."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from attrs import evolve

from muc_score.analysis.measurement import Detail, Measurement, by_field, by_value, grouped
from muc_score.api.key import Key
from muc_score.api.result import Result
from muc_score.core.errors import InputError, unknown
from muc_score.core.jobs import Progress
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Node
from muc_score.core.types import Arrangement, Schema
from muc_score.engine.matches import cells_of, walk
from muc_score.engine.message import Counted
from muc_score.engine.tables import TOTAL, Cell, ratios_of
from muc_score.engine.tally import Ratios
from muc_score.formats.sources import as_response
from muc_score.muc4.formats.sniffing import load_muc4
from muc_score.scoring.settings import Settings

_OBJECT_METRICS = ("overall", "flat", "whole")
_CEAF_SETTINGS = ("texts", "shared_only", "id_field", "key_field", "response_field", "strict")
_BUILT_IN_GROUPINGS = ("object", "slot", "role", "count")
_TABLES = {"nested": "object", "floating": "ff_object", "flat": "pseudo"}


def measure(
    metrics: Sequence[str],
    key: Any,
    responses: Sequence[Any],
    settings: Mapping[str, Any],
    progress: Progress,
    by: str | None = None,
) -> dict[str, list[Measurement]]:
    """Return, for each metric, the counts of each prediction. A setting of None was not given."""
    given = {setting: value for setting, value in settings.items() if value is not None}
    # A pipe can be read only once, however many metrics there are.
    key, responses = load_muc4(key), [load_muc4(as_response(source)) for source in responses]
    of_objects = [name for name in metrics if name in _OBJECT_METRICS]
    measured: dict[str, list[Measurement]] = {}
    if of_roles := [name for name in metrics if name not in _OBJECT_METRICS]:
        _check_ceaf_metrics(of_roles, () if of_objects else given)
        measured |= _ceaf_measurements(of_roles, key, responses, given, progress)
    if of_objects:
        given.pop("texts", None)
        merged = evolve(Settings.merged(**given), grouped_by=by)
        for result in _results(key, responses, merged):
            for name in of_objects:
                measured.setdefault(name, []).append(_measurement(result, name, progress))
    return {name: measured[name] for name in metrics}


def _results(key: Any, responses: Sequence[Any], settings: Settings) -> list[Result]:
    """Score some predictions, without the field that they are grouped by if none of them has it."""
    results, by = Key(key, settings).score_many(responses), settings.grouped_by
    if by is None or by in _BUILT_IN_GROUPINGS or by not in results[0].task.schema.kinds:
        return results
    if any(result.overall_slots[by].act for result in results):
        return results
    ignored = [settings.ignore] if isinstance(settings.ignore, str) else settings.ignore or ()
    return Key(key, evolve(settings, ignore=[*ignored, by])).score_many(responses)


def _check_ceaf_metrics(metrics: Sequence[str], settings: Collection[str]) -> None:
    """Refuse an unknown metric, and any of some settings that CEAF has no use for."""
    from muc_score.ceaf import METRICS

    for name in metrics:
        if name not in METRICS:
            raise InputError(unknown("metric", name, (*_OBJECT_METRICS, *METRICS)))
    if unused := set(settings) - {*_CEAF_SETTINGS, "config"}:
        raise InputError(f"the metric {metrics[0]} does not use {' or '.join(sorted(unused))}")


def _ceaf_measurements(
    metrics: Sequence[str],
    key: Any,
    responses: Sequence[Any],
    settings: Mapping[str, Any],
    progress: Progress,
) -> dict[str, list[Measurement]]:
    """Return the counts of each prediction under each CEAF metric."""
    from muc_score.ceaf import CeafScorer

    scorer = CeafScorer(
        key, **{name: settings[name] for name in _CEAF_SETTINGS if name in settings}
    )
    return {
        name: [
            scorer.score(source, name).measurement() for source in progress(responses, "Scoring")
        ]
        for name in metrics
    }


def _measurement(result: Result, metric: str, progress: Progress) -> Measurement:
    """Return a result's counts under one metric, in the shape that comparing and checking take."""
    others: dict[str, Counted] = {"flat": "flat", "whole": "whole"}
    counted = others.get(metric, result.task.aligners.scored)
    result.count([counted], progress)
    rows = _rows(result, counted, "tot")
    messages = {message.id: ratios_of(message.cells(counted)) for message in result.messages}
    depends_on = ({"metric": metric} if metric in others else {}) | result.depends_on
    if metric == "flat":
        del depends_on["condition"]
    return Measurement(
        result.name,
        rows.pop(TOTAL),
        rows,
        messages,
        depends_on,
        result.notes,
        result.missing_messages,
        result.task.schema.message_key,
        result.unreadable,
        result.unreadable_messages,
        partial(_breakdown, result, counted, rows, messages),
        result.is_against_itself,
        cache(partial(_detail, result, counted)),
    )


def _detail(result: Result, counted: Counted) -> Detail:
    """Return what a baseline stores beside the totals: counts by slot, digests and the schema."""
    task = result.task
    schema = task.aligners.flat.schema if counted == "flat" else task.schema
    rows = schema.rows or {name: object_type.slots for name, object_type in schema.types.items()}
    owners = {} if counted == "whole" else {slot: row for row in rows for slot in rows[row]}
    parts = {}
    for message in result.messages:
        cells = (cell for cell in message.cells(counted) if cell.pos or cell.act)
        parts[message.id] = grouped((cell.row, _ratios_of(cell)) for cell in cells)
    gold = {task.key.ids[name]: digest for name, digest in task.gold_digests.items()}
    return Detail(parts, owners, gold, *task.settled_schema())


@lru_cache(CACHE_SIZE)
def _ratios_of(cell: Cell) -> Ratios:
    return ratios_of((cell,))


def _rows(result: Result, counted: Counted, by: str) -> dict[str, Ratios]:
    if counted != "whole":
        table = result.table(f"{_TABLES[counted]}_{by}")
    elif by == "slots":
        raise InputError("the metric whole counts objects, so it has no rows by slot")
    else:
        table = {name: result.whole[name] for name in (*result.task.schema.top_types, TOTAL)}
    return {name: tally.ratios for name, tally in table.items()}


def _breakdown(
    result: Result,
    counted: Counted,
    rows: dict[str, Ratios],
    messages: dict[str, Ratios],
    by: str,
) -> dict[str, Ratios]:
    """Return a result's counts by object, slot, type, count, or a field of the gold."""
    task, schema = result.task, result.task.schema
    if by == "object":
        return rows
    if by in ("slot", "role"):
        return _rows(result, counted, "slots")
    if by == "count":
        return by_value(
            (_top_level(message.key.tree, schema), messages[message.id])
            for message in result.messages
        )
    if by == "type" and task.by_type and counted != "whole":
        typed = (
            pair
            for message in result.messages
            for pair in task.by_type(walk(message.roots(counted)))
        )
        return by_value(
            (label, ratios_of(cells_of([cell], schema.root.name))) for label, cell in typed
        )
    records = (task.key.records[name] for name in result.coverage.names)
    return by_field(by, zip(records, messages.values(), strict=True))


def _top_level(node: Node, schema: Schema) -> int:
    """Return how many objects stand in the outermost lists."""
    count = 0
    for name, children in node.children.items():
        is_single = schema.types[name].arrangement is Arrangement.SINGLE
        count += (
            sum(_top_level(child, schema) for child in children) if is_single else len(children)
        )
    return count
