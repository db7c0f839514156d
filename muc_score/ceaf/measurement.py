"""A CEAF metric, as comparing and checking see it."""

from collections.abc import Sequence
from typing import Any

from muc_score.analysis.measurement import Measurement
from muc_score.ceaf.scorer import CeafScorer
from muc_score.jobs import Progress
from muc_score.muc4.templates.template import message_key


class CeafMetric:
    def __init__(self, scorer: CeafScorer, name: str) -> None:
        self._scorer = scorer
        self._name = name

    def measure(self, responses: Sequence[Any], progress: Progress) -> list[Measurement]:
        results = [self._scorer.score(one, self._name) for one in progress(responses, "Scoring")]
        return [
            Measurement(
                result.name,
                result.micro,
                result.breakdown("role"),
                result.documents,
                result.depends_on,
                result.notes,
                result.missing_messages,
                message_key,
                result.unreadable,
                result.unreadable_messages,
                result.breakdown,
            )
            for result in results
        ]
