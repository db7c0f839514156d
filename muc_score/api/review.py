"""A review in progress, for either task: which question comes next, and taking answers back."""

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from muc_score.api.key import Key
from muc_score.core.errors import InputError
from muc_score.core.verdicts import Grade
from muc_score.engine.tally import Ratios
from muc_score.formats.files import PathLike, locked, refuse_read_only
from muc_score.formats.sources import as_response
from muc_score.muc4.formats.archive import is_data_set
from muc_score.muc4.formats.history import stored_history
from muc_score.muc4.formats.sniffing import load_muc4
from muc_score.muc4.scoring.queue import Muc4Queue
from muc_score.muc4.scoring.task import Muc4Task
from muc_score.nested.review.history import NestedHistory, rulings_in, stored_text
from muc_score.nested.review.queue import NestedQueue
from muc_score.scoring.review import Question, ReviewQueue
from muc_score.scoring.scores import Scores
from muc_score.scoring.settings import Settings


class Review:
    """Asks about the open questions, and records the answers.

    Each ruling is saved at once under the file's lock, so several reviews can share it.
    """

    def __init__(self, key: Any, responses: Sequence[Any], path: PathLike, **given: Any) -> None:
        if is_data_set(path, "history"):
            raise InputError("review writes to its history; give a file, such as a copy", str(path))
        refuse_read_only(os.fspath(path))
        # A pipe can be read only once, however often it is scored.
        key, responses = (
            load_muc4(key),
            [load_muc4(as_response(response)) for response in responses],
        )
        settings = Settings.merged(**given, history=())

        def score(settings: Settings, history: Any) -> Sequence[Scores]:
            return Key(key, evolve(settings, history=history)).score_many(responses)

        task = Key(key, settings).task
        self.judge = task.verdicts
        self.is_muc4 = isinstance(task, Muc4Task)
        self.queue: ReviewQueue
        if self.is_muc4:
            self.queue = Muc4Queue(score(settings, stored_history(path)), path)
        else:
            unjudged = partial(score, evolve(settings, judge="literal"))
            history = NestedHistory(rulings_in(stored_text(path)))
            self.queue = NestedQueue(unjudged, history, self.judge, path)
        self.made = 0
        self._skipped: set[Hashable] = set()
        self._split: set[Hashable] = set()
        self._ways_back: list[Callable[[], object]] = []
        self._questions: list[Question] | None = None

    @property
    def questions(self) -> list[Question]:
        """All the questions that are open, skipped or not."""
        if self._questions is None:
            self._questions = self.queue.questions()
        return self._questions

    def waiting(self) -> Iterator[Question]:
        for whole in self.questions:
            parts = whole.parts if whole.id in self._split else [whole]
            yield from (part for part in parts if part.id not in self._skipped)

    def scores(self) -> list[float | None]:
        """Return each response's F under the rulings so far."""
        _ = self.questions
        return [sum((message.ratios for message in run), Ratios()).f1 for run in self.queue.runs]

    def rule(self, question: Question, grade: Grade, by: str = "") -> None:
        """Record a grade for a question. ``by`` names the model or judge, if no person decided."""
        ruling = question.ruling(grade, by)
        self._edit(self.queue.record, ruling, 1)
        self._ways_back.append(partial(self._edit, self.queue.withdraw, ruling, -1))

    def skip(self, question: Question) -> None:
        self._mark(self._skipped, question)

    def split(self, question: Question) -> None:
        """Ask about a group field by field."""
        self._mark(self._split, question)

    def undo(self) -> bool:
        """Take back the last step of this review, if there is one."""
        if not self._ways_back:
            return False
        self._ways_back.pop()()
        return True

    def _mark(self, marked: set[Hashable], question: Question) -> None:
        marked.add(question.id)
        self._ways_back.append(partial(marked.discard, question.id))

    def _edit(self, edit: Callable[[Any], None], ruling: Any, change: int) -> None:
        with locked(self.queue.path):
            edit(ruling)
        self.made += change
        self._questions = None

    def rounds(self) -> Iterator[list[Question]]:
        """Yield the pairs to put to a model or a judge, and then those that its answers have
        raised.
        """
        while pairs := [
            question
            for question in self.waiting()
            if not (question.is_group or question.is_second_look)
        ]:
            self._skipped.update(pair.id for pair in pairs)
            yield pairs

    def record_proposals(self) -> None:
        """Record the judge's verdict on each open pair. If it adds nothing, nothing is recorded."""
        if self.judge.is_literal and not self.is_muc4:
            raise InputError("--yes records a judge's verdicts, so give --judge too")
        for pairs in self.rounds():
            for pair in pairs:
                if pair.proposal and (self.is_muc4 or pair.proposal.judged) and self._is_open(pair):
                    self.rule(pair, pair.proposal.grade, self.judge.name)

    def _is_open(self, question: Question) -> bool:
        """Whether a question still needs a ruling.

        In MUC-4, a ruling on a name may settle the tags that repeat it.
        """
        return not self.is_muc4 or any(waiting.id == question.id for waiting in self.questions)
