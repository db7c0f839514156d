"""A reward for training a model, which a bad completion can neither break nor game."""

from collections.abc import Iterable
from typing import Any

from muc_score.api.scorer import Scorer
from muc_score.errors import InputError
from muc_score.formats.answers import ID_FIELDS

# Far more than any model writes for one message, and little enough to score in a moment.
_LONGEST_COMPLETION = 500_000


class Reward(Scorer):
    """F1 against a key, as a reward function for TRL and its like.

    ``reward(completions, message_id=[...])`` gives a float from 0 to 1 for each. A completion is
    text, a chat, an API's reply or data. One that is unreadable earns 0, and a right "nothing here"
    earns 1. The settings are those of ``Scorer``. For MUC-4 the default condition is ``target``,
    since under ``muc4`` an answer can earn credit without naming anything in the text.
    """

    __name__ = "muc_score"
    _is_for_training = True

    def __call__(
        self, completions: Iterable[Any], message_id: Iterable[Any] | None = None, **others: Any
    ) -> list[float]:
        """Of the other columns, ``id``, ``docid`` and the like can stand in for ``message_id``.

        Raises:
            InputError: An id is absent or not in the key. No completion raises anything.
        """
        if message_id is None:
            message_id = next((others[name] for name in ID_FIELDS if name in others), None)
        if message_id is None or isinstance(message_id, str):
            raise InputError("a reward needs a list of ids: give the data set a column message_id")
        ids, completions = list(map(self.key.known, message_id)), list(completions)
        if len(ids) != len(completions):
            raise InputError(f"there are {len(completions)} completions but {len(ids)} ids")
        return list(map(self._reward, ids, completions))

    def _reward(self, message_id: str, completion: Any) -> float:
        try:
            if (
                len(completion if isinstance(completion, str) else repr(completion))
                > _LONGEST_COMPLETION
            ):
                return 0.0
            return self.score_message(message_id, completion).messages[0].ratios.reward
        except (InputError, RecursionError):
            return 0.0
