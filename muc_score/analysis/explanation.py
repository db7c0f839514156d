"""One message, with key and response side by side and a reason for everything."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from muc_score.analysis.reasons import Refusal, reasons, refusals
from muc_score.core.jobs import collector_paused
from muc_score.core.nodes import Fill
from muc_score.core.types import Arrangement
from muc_score.engine.fills import FillMatch, Outcome
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.engine.tally import Tally
from muc_score.formats.completions import where_broken
from muc_score.scoring.scores import Scores
from muc_score.values.passages import Passages

# A match that is yet to be listed, its depth, and why it has no partner.
_Waiting = tuple[Match, int, str | None]

_NUMBER = re.compile(r"\d+")
_VERDICTS = {outcome: outcome.name.lower() for outcome in Outcome}
_WITHOUT_PARTNER = {
    Outcome.MISSING: "not in the response",
    Outcome.SPURIOUS: "not in the key",
    Outcome.OPTIONAL: "left out at no cost",
}


@frozen
class ExplainedFill:
    """``verdict`` is correct, partial, incorrect, missing, spurious or optional.

    For a lost fill of a message with a text, ``in_text`` says whether the text has its value: the
    response's or, if it is missing, the key's. Both are None where that can't be told.
    """

    slot: str
    key: Fill | None
    response: Fill | None
    verdict: str
    reason: str
    error_class: str | None
    in_text: bool | None = None
    key_in_text: bool | None = None


@frozen
class ExplainedObject:
    """An object, or a pair of them. ``status`` is aligned, missing, spurious or optional.

    ``key_id`` and ``response_id`` say where it stands on each side. ``depth`` is 0 for the root and
    for an object that floats, and otherwise one more than its parent's. ``reason`` says why it has
    no partner, unless that is only because its parent has none. One that is not wholly right has
    its most telling value as a ``caption``.
    """

    kind: str
    status: str
    key_id: str | None
    response_id: str | None
    fills: tuple[ExplainedFill, ...]
    depth: int
    reason: str | None = None
    caption: str = ""


@frozen
class UnreadableAnswer:
    """What a model wrote, and the offset at which it broke, if that is known."""

    reason: str
    written: str
    broke_at: int | None


@frozen
class ExplainedMessage:
    """``objects`` lists each object and then those inside it; free-floating ones come last.

    ``absence`` is ``unreadable`` or ``missing-message`` if the response has no answer to score.
    """

    message_id: str
    tally: Tally
    cost: float
    objects: tuple[ExplainedObject, ...]
    refusals: tuple[Refusal, ...]
    absence: str | None = None
    unreadable: UnreadableAnswer | None = None


def explain_message(
    result: Scores, message: MessageResult, *, with_refusals: bool = True
) -> ExplainedMessage:
    """Return one message's objects in reading order, with a verdict and reason for each fill."""
    explainer, schema = _Explainer(result, message), result.task.schema
    position = {kind: number for number, kind in enumerate(schema.types)}
    absence, elsewhere = result.absence(message), result.task.whereabouts(message)

    def place(match: Match) -> tuple[object, ...]:
        """By type, then the key's in their order, then the spurious ones in theirs."""
        return position[match.type], match.key is None, _NUMBER.sub(_padded, match.node.label)

    def listed(siblings: Sequence[Match], depth: int, where: str | None) -> list[_Waiting]:
        why = reasons(message, siblings, where) if where and not absence else {}
        ordered = sorted(siblings, key=place) if len(siblings) > 1 else siblings
        return [
            (entry, depth, elsewhere.get(entry) or why.get(id(entry)))
            for entry in reversed(ordered)
        ]

    root, *floating = message.scored_roots
    waiting = listed(floating, 0, "in the message") + listed([root], 0, None)
    objects = []
    while waiting:
        match, depth, reason = waiting.pop()
        if match.fills or match.type != schema.root.name:
            objects.append(explainer.object(match, depth, reason))
        if match.children:
            waiting += listed(match.children, depth + 1, "here" if match.is_aligned else None)
    tally, unreadable = message.overall, None
    if absence and (fault := result.coverage.faults.get(schema.message_key(message.id))):
        reason = fault.answer.unreadable
        unreadable = UnreadableAnswer(reason, fault.written, where_broken(fault.written, reason))
    return ExplainedMessage(
        message.id,
        tally,
        tally.ratios.lost,
        tuple(objects),
        tuple(refusals(message)) if with_refusals else (),
        absence,
        unreadable,
    )


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(9)


@collector_paused()
def fill_records(result: Scores) -> list[dict[str, Any]]:
    """Return every verdict of a run as a plain record."""
    records = []
    for message in result.messages:
        explainer = _Explainer(result, message)
        for match in message.scored:
            place = {
                "message_id": message.id,
                "object": match.type,
                "key_id": match.key.label if match.key else None,
                "response_id": match.response.label if match.response else None,
            }
            for fill in match.fills:
                explained = explainer.fill(fill)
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
                        "confidence": _confidence(fill, match, message),
                        "in_text": explained.in_text,
                        "key_in_text": explained.key_in_text,
                    }
                )
    return records


def _confidence(fill: FillMatch, match: Match, message: MessageResult) -> object:
    """Return the confidence of a predicted value, or of the blank that stands in its place."""
    if fill.response is None and match.response:
        return message.response.confidence_of_blank(match.response.label, fill.slot)
    return getattr(fill.response, "confidence", None)


class _Explainer:
    """Explains the objects and fills of one message."""

    def __init__(self, result: Scores, message: MessageResult) -> None:
        self._schema = result.task.schema
        self._classes = {id(fill): name for fill, name in result.losses(message)}
        text = result.texts.get(message.id)
        self._passages = Passages(text) if text else None

    def object(self, match: Match, depth: int, reason: str | None) -> ExplainedObject:
        """Return an object, or a pair of them, with its fills explained."""
        if match.is_aligned:
            status = "aligned"
        else:
            status = "spurious" if match.response else "missing" if match.counts else "optional"
        slots = self._schema.slots
        fills = tuple(map(self.fill, sorted(match.fills, key=lambda fill: slots[fill.slot].number)))
        is_named = self._schema.types[match.type].arrangement is not Arrangement.SINGLE and (
            not match.is_aligned
            or match.children
            or any(fill_row.error_class for fill_row in fills)
        )
        return ExplainedObject(
            match.type,
            status,
            match.key.label if match.key else None,
            match.response.label if match.response else None,
            fills,
            depth,
            reason,
            match.node.caption(self._schema) if is_named and self._classes else "",
        )

    def fill(self, fill: FillMatch) -> ExplainedFill:
        """Return a fill with its verdict, its class of error, and whether the text has it."""
        reason = fill.verdict.rule if fill.verdict else _WITHOUT_PARTNER[fill.outcome]
        error_class, in_text, key_in_text = self._classes.get(id(fill)), None, None
        if error_class and self._passages and fill.slot in self._schema.quoted_slots:
            key_in_text = self._passages.has(fill.key) if fill.key else None
            in_text = self._passages.has(fill.response) if fill.response else key_in_text
        verdict = _VERDICTS[fill.outcome]
        return ExplainedFill(
            fill.slot, fill.key, fill.response, verdict, reason, error_class, in_text, key_in_text
        )
