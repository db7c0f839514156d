"""A review in progress: which mismatch comes next, and the history that it writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from muc_score.api.scorer import Scorer
from muc_score.errors import InputError
from muc_score.formats.files import PathLike, locked, refuse_read_only
from muc_score.muc4.formats.archive import is_data_set
from muc_score.muc4.formats.history import stored_history, write_history
from muc_score.muc4.formats.reading import Source
from muc_score.muc4.scoring.mismatches import Mismatch, open_mismatches
from muc_score.muc4.scoring.task import Muc4Task
from muc_score.muc4.templates.history import Ruling
from muc_score.muc4.templates.template import message_key


class Review:
    """After each ruling its message is aligned again, as that may settle or raise questions."""

    def __init__(self, key: Source, response: Source, path: PathLike, **settings: Any) -> None:
        if is_data_set(path, "history"):
            raise InputError("review writes to its history; give a file, such as a copy", str(path))
        refuse_read_only(os.fspath(path))
        self._path = path
        scorer = Scorer(key, history=stored_history(path), **settings)
        result = scorer.score(response)
        assert isinstance(result.task, Muc4Task), "any other task refuses a history"
        self._task, self._referee = result.task, result.task.referee
        self.notes = result.notes
        self.message_ids = [message.id for message in result.messages]
        self._messages = {message_key(message.id): message for message in result.messages}
        self._open = {
            name: open_mismatches(message, self._referee)
            for name, message in self._messages.items()
        }
        self._skipped: set[object] = set()
        self._steps: list[Ruling | Mismatch] = []

    @property
    def made(self) -> int:
        return sum(isinstance(step, Ruling) for step in self._steps)

    @property
    def remaining(self) -> int:
        return sum(map(len, self._open.values()))

    def current(self) -> Mismatch | None:
        waiting = (one for mismatches in self._open.values() for one in mismatches)
        return next((one for one in waiting if one.question not in self._skipped), None)

    def rule(self, ruling: Ruling) -> None:
        with self._editing(ruling.message_id) as rulings:
            rulings.append(ruling)
        self._steps.append(ruling)

    def skip(self, mismatch: Mismatch) -> None:
        self._skipped.add(mismatch.question)
        self._steps.append(mismatch)

    def undo(self) -> bool:
        """Take back the last ruling or skip of this review, if there is one."""
        if not self._steps:
            return False
        step = self._steps.pop()
        if isinstance(step, Mismatch):
            self._skipped.remove(step.question)
        else:
            with self._editing(step.message_id) as rulings:
                # Another review may have ruled on the same question, and that ruling stays.
                said = [(ruling.question, ruling.answer) for ruling in rulings]
                if (step.question, step.answer) in said:
                    del rulings[said.index((step.question, step.answer))]
        return True

    @contextmanager
    def _editing(self, message_id: str) -> Iterator[list[Ruling]]:
        """The file is read afresh under a lock, so that several reviews can share it."""
        with locked(self._path):
            stored = stored_history(self._path)
            rulings = list(stored.rulings)
            yield rulings
            write_history(evolve(stored, rulings=tuple(rulings)), self._path)
        name = message_key(message_id)
        own = [ruling for ruling in rulings if message_key(ruling.message_id) == name]
        afresh = self._task.with_rulings(self._messages[name], own)
        self._open[name] = open_mismatches(afresh, self._referee)
