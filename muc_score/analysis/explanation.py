"""One message, with key and response side by side and a reason for everything."""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from muc_score.analysis.diagnosis import classified
from muc_score.analysis.run import Run
from muc_score.collector import collector_paused
from muc_score.engine.matches import FillMatch, Match, Outcome
from muc_score.engine.message import MessageResult
from muc_score.engine.tally import Tally
from muc_score.schema.fill import Fill
from muc_score.schema.types import Schema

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
    for an object that floats, and otherwise one more than its parent's.
    """

    kind: str
    status: str
    key_id: str | None
    response_id: str | None
    fills: tuple[ExplainedFill, ...]
    depth: int


@frozen
class Refusal:
    """Why two top-level objects are not aligned, where at least one of them has no partner."""

    key_id: str
    response_id: str
    reason: str
    kind: str


@frozen
class Explanation:
    """``objects`` lists each object and then those inside it; free-floating ones come last."""

    message_id: str
    tally: Tally
    cost: float
    objects: tuple[ExplainedObject, ...]
    refusals: tuple[Refusal, ...]


def explain(result: Run, message_id: str) -> Explanation:
    """Explain the overall score of one message."""
    return explain_message(result, result.message(message_id))


def explain_message(result: Run, message: MessageResult) -> Explanation:
    classes = {id(fill): name for fill, name in classified(result, message)}
    schema = result.method.schema
    position = {kind: number for number, kind in enumerate(schema.types)}
    objects = []

    def visit(match: Match, depth: int) -> None:
        if match.fills or match.kind != schema.root.name:
            objects.append(_object(match, depth, schema, classes))
        for child in sorted(match.children, key=lambda child: position[child.kind]):
            visit(child, depth + 1)

    for root in message.scored_roots:
        visit(root, 0)
    tally = message.overall
    refusals = tuple(_refusals(message, message.root))
    return Explanation(message.id, tally, tally.ratios.lost, tuple(objects), refusals)


@collector_paused()
def fill_records(result: Run) -> list[dict[str, Any]]:
    records = []
    for message in result.messages:
        classes = {id(fill): name for fill, name in classified(result, message)}
        for match in message.scored:
            place = {
                "message_id": message.id,
                "object": match.kind,
                "key_id": match.key.label if match.key else None,
                "response_id": match.response.label if match.response else None,
            }
            for fill in match.fills:
                explained = _fill(fill, classes.get(id(fill)))
                records.append(
                    place
                    | {
                        "slot": fill.slot,
                        "key": " / ".join(fill.key.values) if fill.key else None,
                        "response": " / ".join(fill.response.values) if fill.response else None,
                        "verdict": explained.verdict,
                        "credit": fill.verdict.grade / 2 if fill.verdict else 0.0,
                        "reason": explained.reason,
                        "error_class": explained.error_class,
                    }
                )
    return records


def _object(match: Match, depth: int, schema: Schema, classes: dict[int, str]) -> ExplainedObject:
    if match.is_aligned:
        status = "aligned"
    else:
        status = "spurious" if match.response else "missing" if match.counts else "optional"
    fills = sorted(match.fills, key=lambda fill: schema.slots[fill.slot].number)
    return ExplainedObject(
        match.kind,
        status,
        match.key.label if match.key else None,
        match.response.label if match.response else None,
        tuple(_fill(fill, classes.get(id(fill))) for fill in fills),
        depth,
    )


def _fill(fill: FillMatch, error_class: str | None) -> ExplainedFill:
    reason = fill.verdict.rule if fill.verdict else _WITHOUT_PARTNER[fill.outcome]
    verdict = fill.outcome.name.lower()
    return ExplainedFill(fill.slot, fill.key, fill.response, verdict, reason, error_class)


def _refusals(message: MessageResult, parent: Match) -> Iterator[Refusal]:
    otherwise = (
        "the history pins this message's pairs"
        if message.pair.pins
        else "they may align, but another pairing earns at least as much"
    )
    for first in parent.children:
        for second in parent.children if first.key else ():
            key, response = first.key, second.response
            if (
                key
                and response
                and key.kind == response.kind
                and not (first.is_aligned and second.is_aligned)
            ):
                reason = message.aligner.refusal(key, response) or otherwise
                yield Refusal(key.label, response.label, reason, key.kind)
