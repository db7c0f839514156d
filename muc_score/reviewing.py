"""A review in progress: which mismatch comes next, and the history that it writes."""

import os
from typing import Any

from attrs import evolve

from muc_score.analysis.review import Mismatch, open_mismatches
from muc_score.errors import InputError
from muc_score.formats.archive import is_data_set
from muc_score.formats.files import PathLike
from muc_score.formats.history import read_history, write_history
from muc_score.formats.reading import Source
from muc_score.scorer import Scorer
from muc_score.templates.history import History, Ruling
from muc_score.templates.template import message_key


class Review:
    """After each ruling its message is aligned again, as that may settle or raise questions."""

    def __init__(self, key: Source, response: Source, path: PathLike, **settings: Any) -> None:
        if is_data_set(path, "history"):
            raise InputError("review writes to its history; give a file, such as a copy", str(path))
        self._path = path
        result = Scorer(key, history=self._stored(), **settings).score(response)
        self.notes = result.notes
        self.message_ids = [message.id for message in result.messages]
        self._messages = {message_key(message.id): message for message in result.messages}
        self._open = {name: open_mismatches(message) for name, message in self._messages.items()}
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
        stored = self._stored()
        self._save(evolve(stored, rulings=(*stored.rulings, ruling)), ruling.message_id)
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
            stored = self._stored()
            kept = tuple(ruling for ruling in stored.rulings if ruling.question != step.question)
            self._save(evolve(stored, rulings=kept), step.message_id)
        return True

    def _stored(self) -> History:
        """Read afresh before each change, so that two reviews can share one file."""
        is_new = not os.path.exists(self._path) or not os.path.getsize(self._path)
        return History() if is_new else read_history(self._path)

    def _save(self, history: History, message_id: str) -> None:
        write_history(history, self._path)
        name = message_key(message_id)
        rulings = [ruling for ruling in history.rulings if message_key(ruling.message_id) == name]
        self._open[name] = open_mismatches(self._messages[name].with_rulings(rulings))
