"""The mismatches of a run that no person has ruled on."""

from collections.abc import Iterator

from attrs import frozen

from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.muc4.scoring.nodes import Muc4Node
from muc_score.muc4.scoring.referee import Muc4Referee
from muc_score.muc4.scoring.rulings import rulings_on
from muc_score.muc4.templates.history import Ruling
from muc_score.muc4.templates.slots import SLOTS
from muc_score.schema.node import Fill
from muc_score.schema.verdict import Grade, Verdict


@frozen
class Mismatch:
    """A response fill, the key fills that it could stand for, and the judge's proposal.

    The proposal is about the first of ``keys``.
    """

    message_id: str
    template_id: str
    slot: str
    response: Fill
    keys: tuple[Fill, ...]
    proposal: Verdict

    def ruling(self, grade: Grade, key: Fill) -> Ruling:
        credited = (key,) if grade else ()
        return Ruling(self.message_id, self.template_id, self.slot, self.response, grade, credited)

    @property
    def question(self) -> object:
        return self.ruling(Grade.INCORRECT, self.keys[0]).question


def open_mismatches(message: MessageResult, referee: Muc4Referee) -> list[Mismatch]:
    """Those of the flat alignment, then any more that the objects have.

    IDs come before the fills whose tags name them, as a ruling on an ID may settle those too.
    """
    flat = [one for match in message.flat for one in _mismatches(message.id, match, referee)]
    asked = {(one.template_id, one.slot, one.response.forms) for one in flat}
    nested = [
        one
        for match in message.scored
        for one in _mismatches(message.id, match, referee)
        if (one.template_id, one.slot, one.response.forms) not in asked
        and SLOTS[one.slot].kind != "set"
        and not _has_ruling_on_value(match, one)
    ]
    return list({one.question: one for one in flat + nested}.values())


def _has_ruling_on_value(match: Match, mismatch: Mismatch) -> bool:
    rulings = match.key.rulings if isinstance(match.key, Muc4Node) else {}
    return mismatch.response.forms in rulings.get(mismatch.slot, ())


def _mismatches(message_id: str, match: Match, referee: Muc4Referee) -> Iterator[Mismatch]:
    node = match.key if isinstance(match.key, Muc4Node) else None
    for pair in sorted(match.fills, key=lambda fill: SLOTS[fill.slot].number):
        slot, key, response, verdict = pair.slot, pair.key, pair.response, pair.verdict
        if not (node and key and response and verdict) or rulings_on(node.rulings, slot, response):
            continue
        literal, _ = referee.values(slot, key.forms, response.forms)
        is_tag_settled = verdict.grade == Grade.CORRECT and (
            not verdict.judged or verdict.rule == "tag:ruling"
        )
        if literal.grade == Grade.CORRECT and is_tag_settled:
            continue
        others = [fill for fill in node.slots[slot] if fill != key]
        yield Mismatch(message_id, node.label, slot, response, (key, *others), verdict)
