"""One message, with key and response side by side and a reason for everything."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from muc_score.analysis.diagnosis import classified
from muc_score.analysis.reasons import Refusal, reasons, refusals
from muc_score.engine.fills import FillMatch, Outcome
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.engine.tally import Tally
from muc_score.jobs import collector_paused
from muc_score.schema.node import Fill
from muc_score.schema.types import Schema
from muc_score.scoring.scores import Scores

# A match that is yet to be listed, its depth, and why it has no partner.
_Waiting = tuple[Match, int, str | None]

_NUMBER = re.compile(r"\d+")
_WITHOUT_PARTNER = {
    Outcome.MISSING: "not in the response",
    Outcome.SPURIOUS: "not in the key",
    Outcome.OPTIONAL: "left out at no cost",
}


@frozen
class ExplainedFill:
    """``verdict`` is correct, partial, incorrect, missing, spurious or optional."""

    slot: str
    key: Fill | None
    response: Fill | None
    verdict: str
    reason: str
    error_class: str | None


@frozen
class ExplainedObject:
    """An object, or a pair of them. ``status`` is aligned, missing, spurious or optional.

    ``key_id`` and ``response_id`` say where it stands on each side. ``depth`` is 0 for the root and
    for an object that floats, and otherwise one more than its parent's. ``reason`` says why it has
    no partner, unless that is only because its parent has none.
    """

    kind: str
    status: str
    key_id: str | None
    response_id: str | None
    fills: tuple[ExplainedFill, ...]
    depth: int
    reason: str | None = None


@frozen
class Explanation:
    """``objects`` lists each object and then those inside it; free-floating ones come last.

    ``absence`` is ``unreadable`` or ``missing-message`` if the response has no answer to score.
    """

    message_id: str
    tally: Tally
    cost: float
    objects: tuple[ExplainedObject, ...]
    refusals: tuple[Refusal, ...]
    absence: str | None = None


def explain(result: Scores, message_id: str) -> Explanation:
    """Explain the overall score of one message."""
    return explain_message(result, result.message(message_id))


def explain_message(result: Scores, message: MessageResult) -> Explanation:
    classes = {id(fill): name for fill, name in classified(result, message)}
    schema = result.task.schema
    position = {kind: number for number, kind in enumerate(schema.types)}
    absence = result.absence(message)

    def place(match: Match) -> tuple[object, ...]:
        """By type, then the key's in their order, then the spurious ones in theirs."""
        return position[match.type], match.key is None, _NUMBER.sub(_padded, match.node.label)

    def listed(siblings: Sequence[Match], depth: int, where: str | None) -> list[_Waiting]:
        why = reasons(message, siblings, where) if where and not absence else {}
        ordered = sorted(siblings, key=place) if len(siblings) > 1 else siblings
        return [(match, depth, why.get(id(match))) for match in reversed(ordered)]

    root, *floating = message.scored_roots
    waiting = listed(floating, 0, "in the message") + listed([root], 0, None)
    objects = []
    while waiting:
        match, depth, reason = waiting.pop()
        if match.fills or match.type != schema.root.name:
            objects.append(_object(match, depth, reason, schema, classes))
        if match.children:
            waiting += listed(match.children, depth + 1, "here" if match.is_aligned else None)
    tally = message.overall
    return Explanation(
        message.id, tally, tally.ratios.lost, tuple(objects), tuple(refusals(message)), absence
    )


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(9)


@collector_paused()
def fill_records(result: Scores) -> list[dict[str, Any]]:
    records = []
    for message in result.messages:
        classes = {id(fill): name for fill, name in classified(result, message)}
        for match in message.scored:
            place = {
                "message_id": message.id,
                "object": match.type,
                "key_id": match.key.label if match.key else None,
                "response_id": match.response.label if match.response else None,
            }
            for fill in match.fills:
                explained = _fill(fill, classes.get(id(fill)))
                records.append(
                    place
                    | {
                        "slot": fill.slot,
                        "key": fill.key.text if fill.key else None,
                        "response": fill.response.text if fill.response else None,
                        "verdict": explained.verdict,
                        "credit": fill.verdict.grade / 2 if fill.verdict else 0.0,
                        "reason": explained.reason,
                        "error_class": explained.error_class,
                        "confidence": getattr(fill.response, "confidence", None),
                    }
                )
    return records


def _object(
    match: Match, depth: int, reason: str | None, schema: Schema, classes: dict[int, str]
) -> ExplainedObject:
    if match.is_aligned:
        status = "aligned"
    else:
        status = "spurious" if match.response else "missing" if match.counts else "optional"
    fills = sorted(match.fills, key=lambda fill: schema.slots[fill.slot].number)
    return ExplainedObject(
        match.type,
        status,
        match.key.label if match.key else None,
        match.response.label if match.response else None,
        tuple(_fill(fill, classes.get(id(fill))) for fill in fills),
        depth,
        reason,
    )


def _fill(fill: FillMatch, error_class: str | None) -> ExplainedFill:
    reason = fill.verdict.rule if fill.verdict else _WITHOUT_PARTNER[fill.outcome]
    verdict = fill.outcome.name.lower()
    return ExplainedFill(fill.slot, fill.key, fill.response, verdict, reason, error_class)
