"""Scoring responses against a key."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from muc_score.api.result import Result
from muc_score.engine.judge import Judge
from muc_score.errors import InputError
from muc_score.formats.answers import Layout
from muc_score.formats.config import ConfigSource, read_config
from muc_score.muc4.formats.history import HistorySource, read_history
from muc_score.muc4.formats.reading import Source, as_document
from muc_score.muc4.objects.model import Incident
from muc_score.muc4.scoring.condition import Condition
from muc_score.muc4.scoring.key import Muc4Key
from muc_score.muc4.scoring.settings import resolve_settings
from muc_score.muc4.templates.history import History


class Scorer:
    """A key and settings, prepared once for any number of responses.

    Args:
        key: A path, a data set's name such as ``"tst3"``, or templates or stories.
        condition: ``"type"``, ``"muc4"`` (the default), ``"target"``, ``"free"``, the name of
            one in the configuration, or a ``Condition``.
        judge: ``"guidelines"`` (the default), ``"literal"``, or any ``Judge``.
        history: Rulings on mismatches, as a path or a ``History``.
        premodifiers: The leading words that string comparison ignores.
        slots: The ids or numbers of the slots to score, if not all.
        shared_only: Score only the messages that both key and response have.
        config: The file whose ``[tool.muc-score]`` table fills in the arguments not given. By
            default it is the nearest ``pyproject.toml``; False ignores that.

    Raises:
        InputError: A file or setting can't be used. The message gives file, line and cause.
    """

    def __init__(
        self,
        key: Source,
        *,
        condition: str | Condition | None = None,
        judge: str | Judge | None = None,
        history: HistorySource | History | None = None,
        premodifiers: Iterable[str] | None = None,
        slots: Iterable[str | int] | None = None,
        shared_only: bool = False,
        config: ConfigSource = None,
    ) -> None:
        file = read_config(config)
        settings = resolve_settings(file, condition, judge, premodifiers, slots)
        document = as_document(key, Layout("key"))
        if not isinstance(history, History):
            history = History() if history is None else read_history(history)
        self.key = Muc4Key(document, settings, history, Layout("response"))
        self.shared_only = shared_only
        self._notes = file.notes

    def score(self, response: Source) -> Result:
        """Score a whole response: a path, or templates or stories.

        A key message that it lacks is scored as having no incident. A message that the key lacks
        is an error, unless ``shared_only`` is set.
        """
        pairing = self.key.pair(response, self.shared_only)
        return Result(evolve(pairing, notes=[*self._notes, *pairing.notes]))

    def score_many(self, responses: Iterable[Source]) -> list[Result]:
        """Score several responses. A history with pinned pairs is refused, as they fit only one."""
        responses = list(responses)
        if len(responses) > 1:
            self.key.check_fits_several()
        return [self.score(response) for response in responses]

    def score_message(
        self, message_id: str, incidents: Iterable[Incident | Mapping[str, Any]]
    ) -> Result:
        """Score one message in memory, as in a training loop.

        ``incidents`` are ``Incident`` objects, or dictionaries in the JSON object format.
        ``result.overall.reward`` is defined even where both sides are empty.
        """
        if message_id not in self.key:
            raise InputError(f"the message {message_id} is not in the key", self.key.name)
        return Result(self.key.pair_message(message_id, incidents))


def score(key: Source, response: Source, **settings: Any) -> Result:
    """Score a response against a key. The settings are those of ``Scorer``.

    To score several responses, make one ``Scorer``, which prepares the key only once.
    """
    return Scorer(key, **settings).score(response)
