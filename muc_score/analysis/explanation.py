"""One message, with key and response side by side and a reason for everything."""

from attrs import frozen

from muc_score.engine.matches import FillMatch, Match, Outcome
from muc_score.engine.message import MessageResult
from muc_score.engine.scores import Scores
from muc_score.engine.tally import Tally
from muc_score.muc4.analysis.classes import Classifier
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.values import Fill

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
    """An incident or object. ``status`` is aligned, missing, spurious or optional.

    ``key_id`` and ``response_id`` are the ids of the incidents on each side.
    """

    kind: str
    status: str
    key_id: str | None
    response_id: str | None
    fills: tuple[ExplainedFill, ...]


@frozen
class Refusal:
    """Why two incidents are not aligned, where at least one of them has no partner."""

    key_id: str
    response_id: str
    reason: str


@frozen
class Explanation:
    """``objects`` lists each incident and then its objects; free-floating objects come last."""

    message_id: str
    tally: Tally
    cost: float
    objects: tuple[ExplainedObject, ...]
    refusals: tuple[Refusal, ...]


def explain(result: Scores, message_id: str) -> Explanation:
    """Explain the overall score of one message."""
    return explain_message(result.message(message_id))


def explain_message(message: MessageResult) -> Explanation:
    classes = {id(fill): name for fill, name in Classifier(message).losses()}
    objects = tuple(_object(match, classes) for match in message.scored)
    tally = message.overall
    return Explanation(message.id, tally, tally.ratios.lost, objects, _refusals(message))


def _object(match: Match, classes: dict[int, str]) -> ExplainedObject:
    if match.is_aligned:
        status = "aligned"
    else:
        status = "spurious" if match.response else "missing" if match.counts else "optional"
    fills = sorted(match.fills, key=lambda fill: SLOTS[fill.slot].number)
    return ExplainedObject(
        match.kind,
        status,
        match.key.template_id if match.key else None,
        match.response.template_id if match.response else None,
        tuple(_fill(fill, classes.get(id(fill))) for fill in fills),
    )


def _fill(fill: FillMatch, error_class: str | None) -> ExplainedFill:
    reason = fill.verdict.rule if fill.verdict else _WITHOUT_PARTNER[fill.outcome]
    verdict = fill.outcome.name.lower()
    return ExplainedFill(fill.slot, fill.key, fill.response, verdict, reason, error_class)


def _refusals(message: MessageResult) -> tuple[Refusal, ...]:
    gate = message.aligner.gate
    otherwise = (
        "the history pins this message's pairs"
        if message.pair.pins
        else "they may align, but another pairing earns at least as much"
    )
    return tuple(
        Refusal(
            first.key.template_id,
            second.response.template_id,
            gate.refusal(first.key, second.response) or otherwise,
        )
        for first in message.incidents
        if first.key
        for second in message.incidents
        if second.response and not (first.is_aligned and second.is_aligned)
    )
