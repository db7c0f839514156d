"""The messages of the HTML report as data, from which its script draws only what is looked at."""

import re
from collections.abc import Iterable, Iterator, Mapping

import msgspec

from muc_score.analysis.diagnosis import Findings
from muc_score.analysis.explanation import ExplainedObject, Explanation
from muc_score.errors import plain
from muc_score.reports.explain import emptiness, grouped, is_inner, object_title
from muc_score.schema.node import Fill
from muc_score.schema.types import Schema
from muc_score.scoring.scores import ABSENCES, Scores

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def content_json(
    result: Scores,
    findings: Findings,
    explanations: Iterable[Explanation],
    texts: Mapping[str, str],
) -> Iterator[str]:
    """``model.js`` says what the positions in a fill and a change mean."""
    schema = result.task.schema
    changed: dict[str, list[object]] = {}
    for one in findings.against.changes if findings.against else ():
        sides = (plain(text or "") for text in (one.key, one.before, one.after))
        changed.setdefault(one.message_id, []).append(
            [plain(one.slot), *sides, one.verdict_before, one.verdict_after, one.is_fixed]
        )
    slots = {
        plain(slot.id): {
            "field": plain(slot.field),
            "isQuoted": slot.holds_phrases or schema.labels_are_paths,
        }
        for slot in schema.slots.values()
    }
    run = {
        "pointsPerCost": 100 * findings.f1_per_cost,
        "empty": emptiness(schema),
        "absences": ABSENCES,
    }
    yield _json(run | {"slots": slots}).removesuffix("}") + ',"messages":['
    for position, explanation in enumerate(explanations):
        message = _message(explanation, schema, texts.get(explanation.message_id), changed)
        yield ("," if position else "") + _json(message)
    yield "]}"


def _json(content: object) -> str:
    return msgspec.json.encode(content).decode()


def _message(
    explanation: Explanation, schema: Schema, text: str | None, changed: Mapping[str, list[object]]
) -> dict[str, object]:
    groups = [
        {"title": plain(title), "objects": [_object(one, schema) for one in objects]}
        for title, objects in grouped(explanation, schema)
    ]
    return {
        "id": plain(explanation.message_id),
        "f": explanation.tally.f1,
        "absence": explanation.absence,
        "text": text and "\n".join(map(plain, _PARAGRAPH_BREAK.split(text))),
        "groups": groups,
        "changes": changed.get(explanation.message_id, ()),
    }


def _object(explained: ExplainedObject, schema: Schema) -> dict[str, object]:
    fills = [
        [
            plain(fill.slot),
            _values(fill.key),
            _values(fill.response),
            fill.verdict,
            plain(fill.reason),
            fill.error_class,
        ]
        for fill in explained.fills
    ]
    return {
        "title": plain(object_title(explained, schema)) if is_inner(explained, schema) else "",
        "reason": plain(explained.reason or ""),
        "fills": fills,
    }


def _values(fill: Fill | None) -> list[str]:
    return list(map(plain, fill.values)) if fill else []
