"""Scoring one pair at a time, as evaluation harnesses do."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Any, Unpack

from attrs import evolve

from muc_score.api.key import with_schema_read
from muc_score.api.keywords import AnswerSettings
from muc_score.core.errors import InputError
from muc_score.engine.tables import slot_table
from muc_score.engine.tally import Tally
from muc_score.formats.thoughts import inside_a_thought
from muc_score.reports.printed import Printed
from muc_score.reports.render import Block, Code, percent
from muc_score.scoring.settings import Settings
from muc_score.scoring.task import Paired

_OF_RECORDS = ("id_field", "key_field", "text_field", "shared_only")


class PairResult(Printed):
    """The outcome of one pair.

    ``score`` is F1 from 0 to 1. It is 1 where both sides are empty, and 0 if the output is
    ``unreadable``. ``feedback`` says what was wrong, and ``tally`` and ``by_slot`` have the counts.

    Example:
        >>> print(muc_score.Metric()({"total": 5}, {"total": 6}).feedback)
        total: expected 5, got 6
    """

    def __init__(self, paired: Paired) -> None:
        self._paired = paired
        self.unreadable = bool(paired.fault)
        self.score = 0.0 if paired.fault else paired.message.ratios.reward

    @cached_property
    def by_slot(self) -> dict[str, Tally]:
        task, message, _ = self._paired
        return slot_table(Counter(message.cells(task.aligners.scored)), task.schema, task.slots)

    @cached_property
    def tally(self) -> Tally:
        """The pair's counts.

        Add them up for the F1 of a whole run. An unreadable output counts as empty.
        """
        return Tally.total(self.by_slot.values())

    @cached_property
    def feedback(self) -> str:
        """A few plain lines on what was wrong, costliest first."""
        from muc_score.reports.feedback import feedback

        return feedback(self._paired)

    def report(self) -> list[Block]:
        return [Code("F1 " + percent(self.score)), *map(Code, self.feedback.splitlines())]

    def __float__(self) -> float:
        return self.score

    def __repr__(self) -> str:
        return f"<PairResult score={self.score:.4f}{' unreadable' if self.unreadable else ''}>"


class Metric:
    """``metric(expected, output)`` scores one whole answer against another, as a ``PairResult``.

    It opens no file, looks for no id or text, and never raises on an output. It pickles, and is
    safe in threads.

    Args:
        schema: As for ``Scorer``. Without one, it is inferred from each ``expected``, and a setting
            that fits no slot of a pair is passed over.
        starts_in_thought: The chat template opens a thought, so a completion that never closes one
            was cut off, and is unreadable.
        settings: Those of ``Scorer``, but for the ones that say where records keep things.

    Example:
        >>> metric = muc_score.Metric()
        >>> metric({"vendor": "Alba", "total": 5}, '{"vendor": "Alba", "total": 6}').score
        0.5
    """

    __name__ = "muc_score"
    _is_for_training = False

    def __init__(
        self,
        schema: Any = None,
        *,
        starts_in_thought: bool = False,
        **settings: Unpack[AnswerSettings],
    ) -> None:
        self._starts_in_thought = starts_in_thought
        for name in settings.keys() & _OF_RECORDS:
            raise InputError(f"a Metric takes whole answers, so it has no {name}")
        merged = with_schema_read(Settings.merged(schema=schema, **settings))
        # A settings file's are for the records in files.
        merged = evolve(merged, id_field="", key_field=None, text_field="", strict=False)
        merged = evolve(
            merged,
            response_field=settings.get("response_field"),
            for_training=self._is_for_training,
        )
        self.fields: Collection[str]
        if merged.schema == "muc4":
            from muc_score.muc4.scoring.single_pair import Muc4PairScorer

            self._paired, self.fields = Muc4PairScorer(merged).paired, ["incidents"]
        else:
            from muc_score.nested.single_pair import PairScorer

            pairs = PairScorer(merged)
            self._paired, self.fields = pairs.paired, pairs.fields

    def __call__(self, expected: Any, output: Any) -> PairResult:
        """Score one output against what was expected.

        Either may be data, a model or a string of JSON, and the output may also be a model's reply.

        Raises:
            InputError: ``expected`` can't be read.
        """
        if self._starts_in_thought:
            output = inside_a_thought(output)
        return PairResult(self._paired(expected, output))
