"""The chance level: the F1 of a run in which each document gets another's gold as its answer.

Bookkeeping and constant fields push it up, so it shows flattering scores that no rule foresaw.
"""

from collections import Counter
from collections.abc import Sequence

from muc_score.core.errors import InputError
from muc_score.engine.message import Aligners, MessageResult
from muc_score.engine.tally import Ratios
from muc_score.scoring.hints import Chance

_FEWEST_DOCUMENTS = 10
_MOST_FIELDS = 3
# Below this level the report says nothing, so it isn't worth finding what earns the credit.
_LEVEL_TO_EXPLAIN = 0.2


def chance_level(sample: Sequence[MessageResult], aligners: Aligners) -> Chance | None:
    """Return the chance level of some documents, or None if they are too few or too large."""
    if len(sample) < _FEWEST_DOCUMENTS:
        return None
    swapped = [
        MessageResult(message.key, sample[position - 1].key, aligners)
        for position, message in enumerate(sample)
    ]
    try:
        f1 = sum((message.ratios for message in swapped), Ratios()).f1
    except InputError:
        return None
    if f1 is None:
        return None
    return _explained(f1, swapped) if f1 >= _LEVEL_TO_EXPLAIN else Chance(f1)


def _explained(f1: float, swapped: Sequence[MessageResult]) -> Chance:
    """Return a chance level with the fields, and any one value, that earn most of it."""
    earning = [
        (fill.slot, str(fill.key.values[0]))
        for message in swapped
        for match in message.scored
        for fill in match.fills
        if fill.key and fill.verdict and fill.verdict.grade
    ]
    by_field = Counter(sorted(slot for slot, _ in earning)).most_common(_MOST_FIELDS)
    fields = tuple(slot for slot, count in by_field if 10 * count >= len(earning))
    ((value, count),) = Counter(value for _, value in earning).most_common(1)
    return Chance(f1, fields, value if 2 * count > len(earning) else None)
