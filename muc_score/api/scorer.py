"""Scoring responses against a key."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from attrs import evolve

from muc_score.api.key import Key, with_schema_read
from muc_score.api.keywords import ConditionName, GoldSettings, GroupName, JudgeName, ScorerSettings
from muc_score.api.result import Result
from muc_score.core.errors import Note
from muc_score.core.jobs import collector_paused
from muc_score.core.types import AnyCondition
from muc_score.formats.sources import Input
from muc_score.scoring.judges import Judge
from muc_score.scoring.settings import ConfigSource, Settings


class Scorer:
    """The gold and the settings, prepared once for any number of predictions.

    Args:
        key: A path or several, a data set's name such as ``"tst3"``, or data in memory: records, a
            mapping of ids to them, a DataFrame, or MUC-4's templates or stories.
        schema: A JSON Schema or its path, a model or other type hint, ``"FILE.py:NAME"``,
            ``"muc4"`` or ``"infer"``. By default the key decides.
        condition: Which objects may align. For MUC-4 it is ``"type"``, ``"muc4"`` (the default),
            ``"target"``, ``"free"`` or a ``Condition``; otherwise ``"id"`` (the default),
            ``"any"`` or ``"free"``.
        judge: ``"guidelines"`` (MUC-4's default), ``"literal"``, or any ``Judge``.
        exact: Values must be equal as JSON, whatever their kind.
        ignore: The paths of fields to leave out.
        fields: A ``Scored`` for each of some paths.
        id_field: The field of a record that holds its id, or ``""`` if none does.
        text_field: The fields that hold the message's text, or ``""`` if none does.
        key_field, response_field: The dotted path of the part of a record to score.
        strict: Refuse a response that has an unreadable answer or an odd value.
        accept: The groups of near misses that are correct in every field.
        history: Rulings on mismatches, as a path or several. For MUC-4 it may be a ``History``.
        blank: The values that mean "no answer" on both sides, such as ``"no_relation"``.
        locale: How numbers and dates are written in text, such as ``"de"``.
        premodifiers: For MUC-4, the leading words that string comparison ignores.
        slots: For MUC-4, the ids or numbers of the slots to score, if not all.
        shared_only: Score only the messages that both key and response have.
        config: The file whose ``[tool.muc-score]`` table fills in the arguments not given. By
            default it is the nearest ``pyproject.toml``; False ignores that.

    Raises:
        InputError: A file or setting can't be used. The message gives file, line and cause.

    Example:
        >>> scorer = muc_score.Scorer([{"id": "a", "vendor": "Alba", "total": 5}])
        >>> scorer.score([{"id": "a", "vendor": "ALBA", "total": 6}]).overall.f1
        0.5
    """

    _is_for_training = False

    @collector_paused()
    def __init__(
        self,
        key: Any,
        *,
        schema: Any = None,
        condition: ConditionName | AnyCondition | None = None,
        judge: JudgeName | Judge | None = None,
        exact: bool | None = None,
        ignore: Iterable[str] | None = None,
        fields: Mapping[str, Any] | None = None,
        id_field: str | None = None,
        key_field: str | None = None,
        response_field: str | None = None,
        text_field: str | Iterable[str] | None = None,
        strict: bool | None = None,
        accept: GroupName | Iterable[GroupName] | None = None,
        history: Any = None,
        blank: str | float | Iterable[str | float] | None = None,
        locale: str | None = None,
        premodifiers: Iterable[str] | None = None,
        slots: Iterable[str | int] | None = None,
        shared_only: bool = False,
        config: ConfigSource = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name not in ("self", "key")}
        self._key = Key(key, evolve(Settings.merged(**given), for_training=self._is_for_training))

    @property
    def key(self) -> Key:
        """The prepared gold."""
        return self._key

    @collector_paused()
    def score(self, response: Any) -> Result:
        """Score a whole response, in any form that a key may have, or as a model's replies.

        A key message that it lacks is scored as empty, and so is an answer that can't be read. A
        message that the key lacks is an error, unless ``shared_only`` is set.
        """
        return self.key.score(response)

    @collector_paused()
    def score_many(self, responses: Iterable[Any]) -> list[Result]:
        """Score several responses. A history with pinned pairs is refused, as they fit only one."""
        return self.key.score_many(list(responses))

    def score_message(self, message_id: str | int, incidents: Any) -> Result:
        """Score one message's answer in memory: data, a model, MUC-4 incidents, or a completion.

        ``result.overall.reward`` is defined even where both sides are empty.

        Raises:
            InputError: The answer is None or unreadable. ``Reward`` gives those 0 instead.
        """
        return self.key.score(Input("", data=incidents, message_id=self.key.known(message_id)))


def score(key: Any, response: Any, **settings: Unpack[ScorerSettings]) -> Result:
    """Score a prediction against the gold, and return the ``Result``.

    To score several responses, make one ``Scorer``, which prepares the key only once.

    Args:
        key: The gold: a path, or records in memory.
        response: The prediction, in any form that the gold may have, or as a model's replies.
        settings: Those of ``Scorer``.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> result.overall.f1
        0.5
    """
    return Scorer(key, **settings).score(response)


def json_schema(
    key: Any = None, *, strict: bool = False, **settings: Unpack[GoldSettings]
) -> dict[str, Any]:
    """Return the JSON Schema that some gold would be scored by: declared, inferred or MUC-4's.

    Args:
        key: As for ``Scorer``. It may be left out if ``schema`` is given, or for MUC-4.
        strict: Give a schema of one answer, for the constrained decoding of a language model.
        settings: Those of ``Scorer``.

    Example:
        >>> list(muc_score.json_schema([{"id": "a", "total": 5}])["properties"])
        ['total']
    """
    return described_schema(key, strict, Settings.merged(**settings))[0]


def described_schema(
    key: Any, strict: bool, settings: Settings
) -> tuple[dict[str, Any], list[Note]]:
    """Return what ``json_schema`` does, and notes that give the reason for each inference."""
    from muc_score.muc4.prompt import shipped_schema
    from muc_score.nested.planning.export import editable_schema
    from muc_score.nested.planning.strict_export import strict_schema
    from muc_score.nested.task import NestedTask, declared_plan

    root, notes = None, settings.notes
    if key is not None:
        opened = Key(key, settings)
        if isinstance(opened.task, NestedTask):
            root, notes = opened.task.root, [*opened.notes, *opened.task.inferences()]
    elif (settings := with_schema_read(settings)).schema not in (None, "muc4"):
        root = declared_plan(settings)
    if root is None:
        return shipped_schema(strict), notes
    return strict_schema(root) if strict else editable_schema(root), notes
