"""The questions of a review for MUC-4: the mismatches that no person has ruled on."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

from attrs import evolve, frozen

from muc_score.core.nodes import Fill
from muc_score.core.verdicts import Grade, Verdict
from muc_score.engine.matches import Match
from muc_score.engine.message import MessageResult
from muc_score.formats.files import PathLike
from muc_score.muc4.formats.history import stored_history, write_history
from muc_score.muc4.scoring.nodes import Muc4Node
from muc_score.muc4.scoring.referee import Muc4Referee
from muc_score.muc4.scoring.rulings import rulings_on
from muc_score.muc4.scoring.task import Muc4Task
from muc_score.muc4.templates.history import History, Ruling
from muc_score.muc4.templates.notation import format_fill
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.template import message_key
from muc_score.scoring.review import Question, ReviewQueue
from muc_score.scoring.scores import Scores


@frozen
class Muc4Mismatch:
    """A response fill, the key fills that it could stand for, and the judge's proposal.

    The proposal is about the first of ``keys``.
    """

    message_id: str
    template_id: str
    slot: str
    response: Fill
    keys: tuple[Fill, ...]
    proposal: Verdict

    def ruling(self, key: Fill, grade: Grade, by: str = "") -> Ruling:
        credited = (key,) if grade else ()
        return Ruling(self.message_id, self.template_id, self.slot, self.response, grade, credited)

    @property
    def question(self) -> object:
        return self.ruling(self.keys[0], Grade.INCORRECT).question

    def asked(self) -> Question:
        first, *others = map(self._about, self.keys)
        return evolve(first, proposal=self.proposal, others=others)

    def _about(self, key: Fill) -> Question:
        """Return the question whether the response's fill stands for one fill of the key."""
        spelt = partial(format_fill, self.slot)
        shown = {"key": spelt(key), "response": spelt(self.response)}
        if others := [spelt(fill) for fill in self.keys if fill is not key]:
            shown["also in key"] = f"{'; '.join(others)} (press k to rule against the next)"
        return Question(
            self.question,
            f"{self.message_id}, template {self.template_id}, {self.slot}",
            shown,
            None,
            partial(self.ruling, key),
            message_id=self.message_id,
            words=[*self.response.tags, *self.response.values, *key.values],
        )


class Muc4Queue(ReviewQueue):
    """The open questions about some responses.

    After each ruling its message is aligned again, as that may settle or raise questions.
    """

    def __init__(self, results: Sequence[Scores], path: PathLike) -> None:
        self.path, self.texts = path, {}
        self.runs = [list(result.messages) for result in results]
        self.notes = [note for result in results for note in result.notes]
        self._tasks = [cast(Muc4Task, result.task) for result in results]
        self._open = [
            [_questions(message, task) for message in run]
            for task, run in zip(self._tasks, self.runs, strict=True)
        ]

    def questions(self) -> list[Question]:
        unique: dict[object, Question] = {}
        for mismatch in (
            mismatch for run in self._open for mismatches in run for mismatch in mismatches
        ):
            unique.setdefault(mismatch.id, mismatch)
        return list(unique.values())

    def record(self, ruling: Ruling) -> None:
        stored = stored_history(self.path)
        self._save(evolve(stored, rulings=(*stored.rulings, ruling)), ruling.message_id)

    def withdraw(self, ruling: Ruling) -> None:
        stored = stored_history(self.path)
        rulings = list(stored.rulings)
        answered = [(ruling.question, ruling.answer) for ruling in rulings]
        if (ruling.question, ruling.answer) in answered:
            del rulings[answered.index((ruling.question, ruling.answer))]
        self._save(evolve(stored, rulings=tuple(rulings)), ruling.message_id)

    def _save(self, history: History, message_id: str) -> None:
        """Write the history, and align one message again under it."""
        write_history(history, self.path)
        name = message_key(message_id)
        of_message = [
            ruling for ruling in history.rulings if message_key(ruling.message_id) == name
        ]
        for task, run, waiting in zip(self._tasks, self.runs, self._open, strict=True):
            for position, message in enumerate(run):
                if message.id == message_id:
                    run[position] = task.with_rulings(message, of_message)
                    waiting[position] = _questions(run[position], task)


def _questions(message: MessageResult, task: Muc4Task) -> list[Question]:
    return [mismatch.asked() for mismatch in open_mismatches(message, task.referee)]


def open_mismatches(message: MessageResult, referee: Muc4Referee) -> list[Muc4Mismatch]:
    """Return a message's mismatches: those of the flat alignment, and then any that only objects
    have.

    IDs come before the fills whose tags name them, as a ruling on an ID may settle those too.
    """
    flat = [
        mismatch for match in message.flat for mismatch in _mismatches(message.id, match, referee)
    ]
    asked = {(mismatch.template_id, mismatch.slot, mismatch.response.forms) for mismatch in flat}
    nested = [
        mismatch
        for match in message.scored
        for mismatch in _mismatches(message.id, match, referee)
        if (mismatch.template_id, mismatch.slot, mismatch.response.forms) not in asked
        and SLOTS[mismatch.slot].kind != "set"
        and not _has_ruling_on_value(match, mismatch)
    ]
    return list({mismatch.question: mismatch for mismatch in flat + nested}.values())


def _has_ruling_on_value(match: Match, mismatch: Muc4Mismatch) -> bool:
    rulings = match.key.rulings if isinstance(match.key, Muc4Node) else {}
    return mismatch.response.forms in rulings.get(mismatch.slot, ())


def _mismatches(message_id: str, match: Match, referee: Muc4Referee) -> Iterator[Muc4Mismatch]:
    """Yield the pairs of one match that lost credit and have no ruling."""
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
        yield Muc4Mismatch(message_id, node.label, slot, response, (key, *others), verdict)
