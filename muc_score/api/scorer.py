"""Scoring responses against a key."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from muc_score.api.result import Result
from muc_score.engine.coverage import coverage
from muc_score.engine.judge import Judge
from muc_score.errors import InputError, located
from muc_score.muc4.formats.history import HistorySource, read_history
from muc_score.muc4.formats.reading import Source, as_document, as_story
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.model import Incident
from muc_score.muc4.scoring.condition import Condition
from muc_score.muc4.scoring.key import PreparedKey, contents
from muc_score.muc4.scoring.referee import Referee
from muc_score.muc4.scoring.settings import ConfigSource, Settings, resolve_settings
from muc_score.muc4.scoring.suspicions import suspicions
from muc_score.muc4.templates.history import History
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.template import message_key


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
        self.settings = resolve_settings(condition, judge, premodifiers, slots, config)
        self.key = as_document(key, "key")
        if not self.key.items:
            raise InputError("the key has no messages", self.key.name)
        if history is None:
            history = History()
        self.history = history if isinstance(history, History) else read_history(history)
        self.shared_only = shared_only
        self._referee = Referee(self.settings.judge, self.settings.premodifiers)
        self._prepared: dict[frozenset[str] | None, PreparedKey] = {}

    def score(self, response: Source) -> Result:
        """Score a whole response: a path, or templates or stories.

        A key message that it lacks is scored as having no incident. A message that the key lacks
        is an error, unless ``shared_only`` is set.
        """
        document = as_document(response)
        settings, key = self._prepare(document)
        messages = {name: key.response(content) for name, content in contents(document).items()}
        covered = coverage(
            {name: message.id for name, message in key.messages.items()},
            {name: message.id for name, message in messages.items()},
            document.name,
            lambda name: (document.file_of(name), messages[name].line),
            self.shared_only,
        )
        pairs = [key.pair(name, messages.get(name)) for name in covered.names]
        notes = [
            *settings.notes,
            *self.key.notes,
            *key.history_notes(),
            *document.notes,
            *covered.notes,
        ]
        notes += suspicions(self.key, document, key.type_is_scored and settings.condition.same_type)
        if settings.slots != self.settings.slots:
            scored = ", ".join(slot for slot in SLOTS if slot in (settings.slots or ()))
            cause = f"only the slots that a role-filler format has are scored: {scored}"
            notes.append(located(cause, document.name))
        return Result(document.name, pairs, key, settings, notes, covered.lacking)

    def score_many(self, responses: Iterable[Source]) -> list[Result]:
        """Score several responses. A history with pinned pairs is refused, as they fit only one."""
        responses = list(responses)
        if self.history.pins and len(responses) > 1:
            cause = ":MAP pins the templates of one response, so it can't be used with several"
            raise InputError(cause, self.history.name, self.history.pins[0].line)
        return [self.score(response) for response in responses]

    def score_message(
        self, message_id: str, incidents: Iterable[Incident | Mapping[str, Any]]
    ) -> Result:
        """Score one message in memory, as in a training loop.

        ``incidents`` are ``Incident`` objects, or dictionaries in the JSON object format.
        ``result.overall.reward`` is defined even where both sides are empty.
        """
        response = as_story(message_id, incidents)
        settings, key = self._prepare(response)
        name = message_key(message_id)
        if name not in key.messages:
            raise InputError(f"the message {message_id} is not in the key", self.key.name)
        pair = key.pair(name, key.response(contents(response)[name]))
        return Result(message_id, [pair], key, settings, response.notes)

    def _prepare(self, response: Document) -> tuple[Settings, PreparedKey]:
        """Only the slots that both formats can fill are scored."""
        limits = [self.settings.slots, self.key.slots, response.slots]
        chosen = [slots for slots in limits if slots is not None]
        slots = frozenset.intersection(*chosen) if chosen else None
        if slots is not None and not slots:
            raise InputError("its format has none of the slots to score", response.name)
        if slots not in self._prepared:
            self._prepared[slots] = PreparedKey(self.key, self.history, self._referee, slots)
        return evolve(self.settings, slots=slots), self._prepared[slots]


def score(key: Source, response: Source, **settings: Any) -> Result:
    """Score a response against a key. The settings are those of ``Scorer``.

    To score several responses, make one ``Scorer``, which prepares the key only once.
    """
    return Scorer(key, **settings).score(response)
