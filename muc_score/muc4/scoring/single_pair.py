"""Scoring one whole answer to MUC-4 against another."""

from typing import Any

from attrs import evolve

from muc_score.core.errors import InputError
from muc_score.formats.sources import Input
from muc_score.muc4.formats.reading import as_document
from muc_score.muc4.scoring.task import Muc4Task
from muc_score.scoring.settings import Settings
from muc_score.scoring.task import ONLY_MESSAGE, Paired


class Muc4PairScorer:
    """Scores pairs under one set of settings."""

    def __init__(self, settings: Settings) -> None:
        if "history" in settings.arguments:
            raise InputError("MUC-4's rulings go by message ids, which a Metric doesn't have")
        self._settings = evolve(settings, id_field=None, text_field=None, history=())
        self._task = Muc4Task(as_document(_alone([]), settings.key_options), self._settings)

    def paired(self, expected: Any, output: Any) -> Paired:
        is_empty = expected is None or (isinstance(expected, str | dict) and not expected)
        task = self._task.for_key(
            as_document(_alone([] if is_empty else expected), self._settings.key_options)
        )
        try:
            return _paired(task, output, "")
        except (ValueError, RecursionError) as error:
            return _paired(task, [], getattr(error, "cause", "it can't be read as data"))


def _alone(answer: Any) -> Input:
    return Input("", data=answer, message_id=ONLY_MESSAGE)


def _paired(task: Muc4Task, output: Any, fault: str) -> Paired:
    task, parsed = task.read(_alone(output))
    if parsed.unreadable:
        raise InputError(parsed.unreadable[0].note.cause)
    message = task.aligned(task.schema.message_key(ONLY_MESSAGE), parsed)
    message.cells(task.aligners.scored)
    return Paired(task, message, fault)
