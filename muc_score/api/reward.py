"""A reward for training a model, which a bad completion can neither break nor game."""

from collections.abc import Iterable
from typing import Any, Unpack

from muc_score.api.key import Key
from muc_score.api.keywords import ScorerSettings
from muc_score.api.metric import Metric
from muc_score.api.scorer import Scorer
from muc_score.core.errors import InputError, unknown
from muc_score.formats.thoughts import (
    closes_an_unopened_thought,
    ends_by_opening_a_thought,
    inside_a_thought,
)
from muc_score.formats.words import IDS, UNIQUE_IDS, among

# Far more than any model writes for one message, and little enough to score in a moment.
_LONGEST_COMPLETION = 500_000


class _TrainingMetric(Metric):
    """A ``Metric`` with the defaults of a reward."""

    _is_for_training = True


class Reward(Scorer):
    """F1 against a key, as a reward function for TRL and its like.

    ``reward(completions, message_id=[...])`` gives a float from 0 to 1 for each. A completion is
    text, a chat, an API's reply or data. One that is unreadable earns 0, and a right "nothing here"
    earns 1. The settings are those of ``Scorer``. For MUC-4 the default condition is ``target``,
    since under ``muc4`` an answer can earn credit without naming anything in the text.

    Without a key, ``key_field`` names the column that has each completion's gold.

    ``starts_in_thought`` says whether the chat template opens a thought, so that a completion which
    never closes one earns 0. By default that is assumed for any batch in which some completion
    closes a thought that it didn't open.

    Example:
        >>> reward = muc_score.Reward([{"id": "a", "vendor": "Alba"}])
        >>> reward(['{"vendor": "Alba"}', "I can't tell."], message_id=["a", "a"])
        [1.0, 0.0]
    """

    __name__ = "muc_score"
    _is_for_training = True

    def __init__(
        self,
        key: Any = None,
        *,
        starts_in_thought: bool | None = None,
        **settings: Unpack[ScorerSettings],
    ) -> None:
        self._starts_in_thought = starts_in_thought
        self._metric, self._column = None, settings.get("key_field")
        if key is not None:
            super().__init__(key, **settings)
        elif not self._column:
            raise InputError("a reward needs a key, or the column that has the gold as key_field")
        else:
            others: dict[str, Any] = dict(settings)
            del others["key_field"]
            self._metric = _TrainingMetric(**others)

    @property
    def key(self) -> Key:
        """The prepared gold, which ``score`` and the other methods of ``Scorer`` need."""
        if self._metric is not None:
            raise InputError(
                f"this reward has no key to score against, as it reads the gold from the column "
                f"'{self._column}'. Call it with completions, or use Scorer or Metric"
            )
        return super().key

    def __call__(
        self, completions: Iterable[Any], message_id: Iterable[Any] | None = None, **columns: Any
    ) -> list[float]:
        """Return a reward from 0 to 1 for each completion.

        The column that ``id_field`` names, or ``id`` or the like, can stand for ``message_id``.

        If one of the ``prompts`` ends by opening a thought, its completion starts inside that.

        Raises:
            InputError: An id is absent or not in the key. No completion raises anything.
        """
        if self._metric is None:
            wanted = self._ids(message_id, columns)
        elif self._column not in columns:
            raise InputError(unknown("column", str(self._column), columns))
        else:
            wanted = list(columns[self._column])
        completions = list(completions)
        if len(wanted) != len(completions):
            raise InputError(
                f"there are {len(completions)} completions but {len(wanted)} ids or golds"
            )
        completions = self._with_open_thoughts(completions, list(columns.get("prompts") or ()))
        return list(map(self._reward, wanted, completions))

    def _with_open_thoughts(self, completions: list[Any], prompts: list[Any]) -> list[Any]:
        """Return the completions, with those marked that were cut off in the template's thought."""
        starts_in_thought = self._starts_in_thought
        if starts_in_thought is None and any(map(closes_an_unopened_thought, completions)):
            starts_in_thought = True
        if starts_in_thought:
            return list(map(inside_a_thought, completions))
        if len(prompts) != len(completions):
            return completions
        return [
            inside_a_thought(completion) if ends_by_opening_a_thought(prompt) else completion
            for prompt, completion in zip(prompts, completions, strict=True)
        ]

    def _ids(self, given: Iterable[Any] | None, columns: dict[str, Any]) -> list[Any]:
        if given is None:
            names = among(columns, [self.key.id_field or "", *IDS, *UNIQUE_IDS])
            given = columns[names[0]] if names else None
        if given is None or isinstance(given, str):
            raise InputError("a reward needs a list of ids: give the data set a column message_id")
        return list(map(self.key.known, given))

    def _reward(self, wanted: Any, completion: Any) -> float:
        """Return one completion's reward.

        ``wanted`` is the id of a message or, without a key, its gold.
        """
        try:
            text = completion if isinstance(completion, str) else repr(completion)
            if len(text) > _LONGEST_COMPLETION:
                return 0.0
            if self._metric is None:
                return self.score_message(wanted, completion).messages[0].ratios.reward
        except (ValueError, RecursionError):
            # An InputError is a ValueError, and so is the refusal to spell out a huge integer.
            return 0.0
        return self._metric(wanted, completion).score
