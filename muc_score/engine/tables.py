"""Counting matches: the tallies of fills, objects and slots, and the tables made of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from muc_score.engine.matches import FillMatch, Match, Outcome
from muc_score.engine.tally import Tally
from muc_score.schema.node import Fill, Node
from muc_score.schema.types import Schema

Table = dict[str, Tally]

TOTAL = "total"

_RIGHT, _SPURIOUS, _MISSED, _NEITHER = Tally(cor=1), Tally(spu=1), Tally(mis=1), Tally(non=1)


def tally_fills(fills: Iterable[FillMatch]) -> Tally:
    """COR, PAR, INC, SPU and MIS alone."""
    counts = [0] * len(Outcome)
    for fill in fills:
        counts[fill.outcome] += 1
    inc, par, cor, mis, spu, _ = counts
    return Tally(cor, par, inc, spu, mis)


def meta_table(matches: Iterable[Match], schema: Schema) -> Table:
    """For each type, how many objects were aligned (COR), spurious and missing.

    The root's row says whether the response was right that a message has anything in it at all.
    """
    tallies: dict[str, list[Tally]] = defaultdict(list)
    for match in matches:
        if match.type == schema.root.name and match.key and match.response:
            tallies[match.type].append(_has_anything(match.key, match.response))
        elif match.counts:
            outcome = _RIGHT if match.is_aligned else _MISSED if match.key else _SPURIOUS
            tallies[match.type].append(outcome)
    return {kind: Tally.total(tallies[kind]) for kind in schema.types}


def _has_anything(key: Node, response: Node) -> Tally:
    """A message with only optional answers is right either way."""
    if response.slots or response.children:
        return _RIGHT if key.slots or key.children else _SPURIOUS
    answers: list[Iterable[Fill | Node]] = [*key.slots.values(), *key.children.values()]
    is_optional = key.optional or all(one.optional for each in answers for one in each)
    return _NEITHER if is_optional else _MISSED


def slot_table(matches: Iterable[Match], schema: Schema, slots: Iterable[str]) -> Table:
    """The full tally of each slot, over the matches' own fills."""
    objects: Counter[str] = Counter()
    counters = {slot: _SlotCounter() for slot in slots}
    optional = Outcome.OPTIONAL
    for match in matches:
        if not match.counts:
            continue
        objects[match.type] += 1
        for fill in match.fills:
            outcome = fill.outcome
            if outcome is optional:
                continue
            counter = counters[fill.slot]
            counter.outcomes[outcome] += 1
            if fill.verdict and fill.verdict.judged:
                counter.judged[outcome] += 1
            if counter.last_used is not match:
                counter.last_used = match
                counter.used += 1
            if fill.key:
                counter.key_alternatives += len(fill.key.forms)
                if counter.last_keyed is not match:
                    counter.last_keyed = match
                    counter.keyed += 1
    holders = {slot: objects[kind] for kind, one in schema.types.items() for slot in one.slots}
    return {
        slot: counter.tally(holders[slot], schema.slots[slot].vocabulary_size)
        for slot, counter in counters.items()
    }


def row_table(by_slot: Table, schema: Schema) -> Table:
    """Slots added up by the schema's rows, and their total."""
    rows = schema.rows or {kind: one.slots for kind, one in schema.types.items()}
    table = {
        row: Tally.total(by_slot[slot] for slot in slots if slot in by_slot)
        for row, slots in rows.items()
    }
    return table | {TOTAL: Tally.total(table.values())}


class _SlotCounter:
    def __init__(self) -> None:
        self.outcomes = [0] * 5
        self.judged = [0] * 3
        self.key_alternatives = 0
        # How many objects had any counted fill in the slot, and any in the key.
        self.used = self.keyed = 0
        self.last_used: Match | None = None
        self.last_keyed: Match | None = None

    def tally(self, holders: int, choices: int) -> Tally:
        inc, par, cor, mis, spu = self.outcomes
        _, ipa, icr = self.judged
        wrong = possible = 0
        if choices:
            chances = cor + par + inc + mis + holders - self.keyed
            wrong = inc + spu
            possible = max(0, chances * choices - self.key_alternatives)
        return Tally(cor, par, inc, spu, mis, icr, ipa, holders - self.used, wrong, possible)
