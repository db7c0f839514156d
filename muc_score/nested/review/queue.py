"""The questions of a review for a user's schema: groups first, and then single pairs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol, Self, cast

from muc_score.core.errors import listed
from muc_score.core.types import Schema
from muc_score.core.verdicts import Grade, Verdict
from muc_score.engine.message import Aligners, MessageResult
from muc_score.formats.files import PathLike
from muc_score.nested.planning.plan import Branch, leaves_of
from muc_score.nested.review.history import (
    NestedHistory,
    NestedRuling,
    stored_text,
    subject_of,
    write_lines,
)
from muc_score.nested.review.mismatches import Mismatch, MismatchFinder, by_group, near_miss
from muc_score.scoring.judges import Verdicts
from muc_score.scoring.review import Pair, Question, ReviewQueue
from muc_score.scoring.scores import Scores

_ACCEPT = Verdict(Grade.CORRECT, "accept")
_Asked = tuple[str, tuple[str, str]]


class _ReviewedTask(Protocol):
    """What the queue needs of a ``NestedTask``."""

    schema: Schema

    @property
    def root(self) -> Branch: ...

    @property
    def aligners(self) -> Aligners: ...

    def with_history(self, history: NestedHistory) -> Self: ...


class NestedQueue(ReviewQueue):
    """The open questions about some predictions.

    ``score`` reads everything again under a history. The judge only proposes.
    """

    def __init__(
        self,
        score: Callable[[NestedHistory], Sequence[Scores]],
        history: NestedHistory,
        judge: Verdicts,
        path: PathLike,
    ) -> None:
        self.path = path
        self._score, self._judge = score, judge
        self._history = history
        self._changed: list[NestedRuling] = []
        self._score_afresh()

    def _score_afresh(self) -> None:
        """Score every prediction under the history, and index its messages by their values."""
        results = self._score(self._history)
        self.notes = [note for result in results for note in result.notes]
        self.texts = results[0].texts
        self.runs = [list(result.messages) for result in results]
        self._tasks = [cast(_ReviewedTask, result.task) for result in results]
        self._leaves = {leaf.id: leaf for leaf in leaves_of(self._tasks[0].root)}
        finder = MismatchFinder(self._leaves.values(), self._history)
        self._found = [list(map(finder.of, run)) for run in self.runs]
        self._holding: dict[tuple[str, str], set[tuple[int, int]]] = defaultdict(set)
        for number, run in enumerate(self.runs):
            for position, message in enumerate(run):
                for slot, fills in message.response.tree.pooled().items():
                    for value in (value for fill in fills for value in fill.values):
                        self._holding[slot, subject_of(value, value)[0]].add((number, position))

    def record(self, ruling: NestedRuling) -> None:
        write_lines([stored_text(self.path).content.rstrip(), str(ruling)], self.path)
        self._history.rulings.append(ruling)
        self._changed.append(ruling)

    def withdraw(self, ruling: NestedRuling) -> None:
        lines = stored_text(self.path).content.split("\n")
        if str(ruling) in lines:
            lines.remove(str(ruling))
            write_lines(lines, self.path)
        self._history.rulings.remove(ruling)
        self._changed.append(ruling)

    def _catch_up(self) -> None:
        """Score again whatever the latest rulings touch.

        A pair touches only the messages that have its value. A group may change the key too.
        """
        changed, self._changed = self._changed, []
        if not changed:
            return
        self._history = NestedHistory(self._history.rulings)
        if any(isinstance(ruling.subject, str) for ruling in changed):
            self._score_afresh()
            return
        self._tasks = [task.with_history(self._history) for task in self._tasks]
        finder = MismatchFinder(self._leaves.values(), self._history)
        for number, position in {
            at for ruling in changed for at in self._holding[ruling.slot, ruling.subject[1]]
        }:
            old = self.runs[number][position]
            new = MessageResult(
                old.key, old.response, self._tasks[number].aligners, place=old.place
            )
            self.runs[number][position] = new
            self._found[number][position] = finder.of(new)

    def questions(self) -> list[Question]:
        """Return the open questions: groups, then pairs by their cost, then automatic rulings."""
        self._catch_up()
        mismatches = [mismatch for run in self._found for found in run for mismatch in found]
        pairs: dict[_Asked, list[Mismatch]] = defaultdict(list)
        for mismatch in mismatches:
            if mismatch.key and mismatch.response:
                pairs[mismatch.slot, mismatch.subject].append(mismatch)
        at_stake = sum(
            scored.ratios.p_den + scored.ratios.r_den for run in self.runs for scored in run
        )
        ranked = sorted(
            pairs, key=lambda asked: (-sum(mismatch.cost for mismatch in pairs[asked]), asked)
        )
        return [
            *self._about_groups(mismatches, at_stake),
            *(self._about_pair(asked, pairs[asked]) for asked in ranked),
            *self._second_looks(),
        ]

    def _about_groups(self, mismatches: list[Mismatch], at_stake: float) -> Iterator[Question]:
        """Yield a question on each undecided group, which can be split into one for each slot."""

        def is_askable(mismatch: Mismatch) -> bool:
            """Its group is undecided, and enough to take it."""
            leaf = self._leaves.get(mismatch.slot)
            accepted = leaf.accepted.keys() if leaf else set()
            is_decided = (
                mismatch.needed[-1] in self._history.on(mismatch.slot)
                or mismatch.needed[-1] in accepted
            )
            return not is_decided and accepted >= set(mismatch.needed[:-1])

        def question(
            group: str, slot: str, covered: list[Mismatch], parts: Sequence[Question]
        ) -> Question:
            found = near_miss(group, covered, at_stake)
            examples = (
                " and ".join(f'"{text}"' if text else "a blank" for text in pair)
                for pair in found.examples
            )
            shown = {
                "differ in": found.description,
                "fields": listed(found.slots),
                "examples": "; ".join(examples),
                "cost": f"about {100 * found.f1_cost:.2f} points of F, in {found.count} fill(s)",
            }
            place = f"The group {group}, in {'every field' if parts else slot}"
            ruling = partial(_ruling, slot, group, ("", ""))
            return Question(
                (slot, group), place, shown, _ACCEPT, ruling, is_group=True, parts=parts
            )

        askable = (mismatch for mismatch in mismatches if mismatch.needed and is_askable(mismatch))
        for group, of_group in by_group(askable).items():
            by_slot: dict[str, list[Mismatch]] = defaultdict(list)
            for mismatch in of_group:
                by_slot[mismatch.slot].append(mismatch)
            parts = [
                question(group, slot, of_slot, ()) for slot, of_slot in sorted(by_slot.items())
            ]
            yield question(group, "*", of_group, parts)

    def _about_pair(self, asked: _Asked, cases: list[Mismatch]) -> Question:
        """Return the question on one pair of values, with the judge's proposal."""
        first, message_id = cases[0], cases[0].message_id
        slot, values = first.slot, (first.key, first.response)
        described = self._tasks[0].schema.slots[slot]
        proposal = self._judge.raised(first.verdict, described, values[:1], first.response)
        return Question(
            asked,
            f"{slot}, {len(cases)} time(s), as in {message_id}",
            {"key": first.key, "response": first.response},
            proposal,
            partial(_ruling, *asked, values),
            pair=Pair(slot, self._leaves[slot].description, *values),
            message_id=message_id,
            words=values[::-1],
        )

    def _second_looks(self) -> Iterator[Question]:
        """Yield a question on each ruling that no person has seen, with those that give credit
        first.
        """
        seen = {ruling.question for ruling in self._history.rulings if not ruling.automatic}
        unseen = {
            ruling.question: ruling
            for ruling in self._history.rulings
            if ruling.question not in seen
        }
        for ruling in sorted(unseen.values(), key=lambda ruling: -ruling.grade):
            if not isinstance(ruling.subject, str):
                yield Question(
                    ruling.question,
                    f"{ruling.slot}, ruled automatically",
                    dict(zip(("key", "response"), ruling.values, strict=True)),
                    Verdict(ruling.grade, ruling.by or "unnamed"),
                    partial(_ruling, *ruling.question, ruling.values),
                    is_second_look=True,
                )


def _ruling(
    slot: str, subject: str | tuple[str, str], values: tuple[str, str], grade: Grade, by: str
) -> NestedRuling:
    return NestedRuling(slot, subject, grade, values, by, automatic=bool(by))
