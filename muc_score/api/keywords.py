"""The types of the settings that the public functions take as keywords.

``Scorer`` says what each setting means.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from muc_score.core.types import AnyCondition
from muc_score.scoring.judges import Judge
from muc_score.scoring.settings import ConfigSource

if TYPE_CHECKING:
    from muc_score.muc4.formats.texts import TextSource
    from muc_score.nested.planning.scored import Scored

GroupName = Literal[
    "number-format",
    "units",
    "punctuation",
    "accents",
    "inflection",
    "word-order",
    "placeholders",
    "typo",
    "extra-words",
]
MetricName = Literal["overall", "whole", "flat", "ree", "gtt", "rme-phi3", "rme-subset", "grit"]
# Any string is allowed too, since a settings file may define conditions and name a judge's code.
ConditionName = Literal["id", "any", "free", "type", "muc4", "target"] | str
JudgeName = Literal["guidelines", "literal"] | str


class AnswerSettings(TypedDict, total=False):
    """The settings that say how two answers are compared. ``Metric`` takes these."""

    condition: ConditionName | AnyCondition | None
    judge: JudgeName | Judge | None
    exact: bool | None
    ignore: Iterable[str] | None
    fields: "Mapping[str, Scored | Mapping[str, Any]] | None"
    accept: GroupName | Iterable[GroupName] | None
    history: Any
    blank: str | float | Iterable[str | float] | None
    locale: str | None
    premodifiers: Iterable[str] | None
    slots: Iterable[str | int] | None
    response_field: str | None
    config: ConfigSource


class GoldSettings(AnswerSettings, total=False):
    """Those, the schema, and the settings that say where the gold's records keep things."""

    schema: Any
    id_field: str | None
    key_field: str | None
    text_field: str | Iterable[str] | None


class ScorerSettings(GoldSettings, total=False):
    """All the settings of ``Scorer``."""

    strict: bool | None
    shared_only: bool


class MeasureSettings(ScorerSettings, total=False):
    """The settings of ``compare`` and ``check``. ``texts`` is for the CEAF metrics."""

    texts: "TextSource | None"


class MetricSettings(AnswerSettings, total=False):
    """The settings that the adapters for harnesses pass on to ``Metric``."""

    starts_in_thought: bool


class CheckSettings(MeasureSettings, total=False):
    """The options that ``assert_no_regression`` passes on to ``check``."""

    update: bool
    max_drop: float
    fail_under: float | None
    alpha: float | None
    metric: MetricName
