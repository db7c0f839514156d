"""What a change to a system fixed and what it broke, fill by fill."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from attrs import frozen

from muc_score.core.errors import InputError
from muc_score.core.forms import Forms
from muc_score.core.jobs import collector_paused
from muc_score.engine.fills import FillMatch, Outcome
from muc_score.engine.message import MessageResult
from muc_score.scoring.scores import Scores

# From best to worst. An optional fill that is left out is as good as a right one, and a wrong
# value that has gone missing is not fixed.
_RANKS = {
    Outcome.CORRECT: 0,
    Outcome.OPTIONAL: 0,
    Outcome.PARTIAL: 1,
    Outcome.MISSING: 2,
    Outcome.SPURIOUS: 2,
    Outcome.INCORRECT: 2,
}

# A key's fill by its object, slot and values; or a spurious one, which has no object, by the rest.
_Subject = tuple[str | None, str, Forms]


@frozen
class FillChange:
    """A key's fill whose verdict changed, or a spurious fill that came or went.

    ``before`` and ``after`` are the responses' values. A verdict is None where a fill that is
    spurious on one side is absent from the other.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> muc_score.changes(result, muc_score.score(gold, [*gold]))[0].is_fixed
        True
    """

    message_id: str
    slot: str
    key: str | None
    before: str | None
    after: str | None
    verdict_before: str | None
    verdict_after: str | None
    is_fixed: bool


@collector_paused()
def changes(before: Scores, after: Scores) -> list[FillChange]:
    """Return the differences between two results under one key and the same settings.

    Raises:
        InputError: Their signatures differ.
    """
    if before.depends_on != after.depends_on:
        signatures = f"{before.signature}, against {after.signature}"
        cause = f"it is scored on other slots or messages ({signatures})"
        raise InputError(cause, before.name)
    found = []
    for new in after.messages:
        old_fills, new_fills = _by_subject(before.message(new.id)), _by_subject(new)
        for subject in {**new_fills, **old_fills}:
            olds, news = old_fills.get(subject, []), new_fills.get(subject, [])
            if list(map(_rank, olds)) == list(map(_rank, news)):
                continue
            key = (olds or news)[0].key
            for old, now in _differing(olds, news):
                values, verdicts = (_value(old), _value(now)), (_verdict(old), _verdict(now))
                is_fixed = _rank(now) < _rank(old)
                found.append(
                    FillChange(
                        new.id, subject[1], str(key) if key else None, *values, *verdicts, is_fixed
                    )
                )
    return found


def _by_subject(message: MessageResult) -> dict[_Subject, list[FillMatch]]:
    fills: dict[_Subject, list[FillMatch]] = {}
    for match in message.scored:
        for fill in match.fills:
            if fill.key:
                fills.setdefault((match.node.label, fill.slot, fill.key.forms), []).append(fill)
            elif fill.response:
                fills.setdefault((None, fill.slot, fill.response.forms), []).append(fill)
    return fills


def _differing(
    old: list[FillMatch], new: list[FillMatch]
) -> Iterator[tuple[FillMatch | None, FillMatch | None]]:
    """Return the pairs of an old and a new fill whose verdicts differ.

    Equal fills can't be told apart, so those with equal verdicts cancel out first.
    """
    common = Counter(map(_rank, old)) & Counter(map(_rank, new))

    def left(fills: list[FillMatch]) -> Iterator[FillMatch]:
        cancelled: Counter[int] = Counter()
        for fill in sorted(fills, key=_rank):
            cancelled[_rank(fill)] += 1
            if cancelled[_rank(fill)] > common[_rank(fill)]:
                yield fill

    return zip_longest(left(old), left(new))


def _rank(fill: FillMatch | None) -> int:
    return 0 if fill is None else _RANKS[fill.outcome]


def _value(fill: FillMatch | None) -> str | None:
    return fill.response.text if fill and fill.response else None


def _verdict(fill: FillMatch | None) -> str | None:
    return fill.outcome.name.lower() if fill else None
