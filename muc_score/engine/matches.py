"""The record of an alignment, and the tallies that are read off it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from muc_score.engine.judge import Verdict
from muc_score.engine.tally import Tally
from muc_score.muc4.scoring.nodes import TEMPLATE, Unit
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.values import Fill
from muc_score.muc4.templates.vocabularies import VOCABULARY_SIZES


class Outcome(IntEnum):
    """What became of a fill. The first three are the grades of a pair."""

    INCORRECT = 0
    PARTIAL = 1
    CORRECT = 2
    MISSING = 3
    SPURIOUS = 4
    OPTIONAL = 5


class FillMatch(NamedTuple):
    """A pair of fills and its verdict, or a fill that was left alone."""

    slot: str
    outcome: Outcome
    key: Fill | None
    response: Fill | None
    verdict: Verdict | None


class Match(NamedTuple):
    """A pair of templates, incidents or objects, or one that was left alone.

    It does not count if it is optional and unaligned, or inside something that is.
    """

    kind: str
    key: Unit | None
    response: Unit | None
    counts: bool
    fills: tuple[FillMatch, ...]
    parts: tuple["Match", ...]

    @property
    def is_aligned(self) -> bool:
        return self.key is not None and self.response is not None


def with_parts(matches: Iterable[Match]) -> Iterator[Match]:
    for match in matches:
        yield match
        yield from match.parts


def tally_fills(fills: Iterable[FillMatch]) -> Tally:
    """COR, PAR, INC, SPU and MIS alone."""
    inc, par, cor, mis, spu, _ = map(Counter(fill.outcome for fill in fills).__getitem__, Outcome)
    return Tally(cor, par, inc, spu, mis)


def tally_objects(matches: Iterable[Match]) -> dict[str, Tally]:
    """For each kind of object, how many were aligned, spurious and missing."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for match in matches:
        if match.counts:
            counts[match.kind][2 if match.response is None else match.key is None] += 1
    return {kind: Tally(cor=cor, spu=spu, mis=mis) for kind, (cor, spu, mis) in counts.items()}


def tally_slots(matches: Iterable[Match], slots: Iterable[str]) -> dict[str, Tally]:
    """The full tally of each slot, over the matches' own fills."""
    holders: Counter[str] = Counter()
    counters = {slot: _SlotCounter() for slot in slots}
    optional = Outcome.OPTIONAL
    for match in matches:
        if not match.counts:
            continue
        holders[match.kind] += 1
        for slot, outcome, key, _, verdict in match.fills:
            if outcome is optional:
                continue
            counter = counters[slot]
            counter.outcomes[outcome] += 1
            if verdict and verdict.judged:
                counter.judged[outcome] += 1
            if counter.last_used is not match:
                counter.last_used = match
                counter.used += 1
            if key:
                counter.key_alternatives += len(key.forms)
                if counter.last_keyed is not match:
                    counter.last_keyed = match
                    counter.keyed += 1
    return {
        slot: counter.tally(slot, holders[TEMPLATE] + holders[SLOTS[slot].owner])
        for slot, counter in counters.items()
    }


class _SlotCounter:
    def __init__(self) -> None:
        self.outcomes = [0] * 5
        self.judged = [0] * 3
        self.key_alternatives = 0
        # How many templates or objects had any counted fill in the slot, and any in the key.
        self.used = self.keyed = 0
        self.last_used: Match | None = None
        self.last_keyed: Match | None = None

    def tally(self, slot: str, holders: int) -> Tally:
        inc, par, cor, mis, spu = self.outcomes
        _, ipa, icr = self.judged
        wrong = possible = 0
        if slot in VOCABULARY_SIZES:
            chances = cor + par + inc + mis + holders - self.keyed
            wrong = inc + spu
            possible = max(0, chances * VOCABULARY_SIZES[slot] - self.key_alternatives)
        return Tally(cor, par, inc, spu, mis, icr, ipa, holders - self.used, wrong, possible)
