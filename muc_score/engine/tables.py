"""Counting: what became of each object and slot, and the tables made of that."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from muc_score.engine.tally import Ratios, Tally
from muc_score.limits import CACHE_SIZE
from muc_score.schema.types import Schema

Table = dict[str, Tally]

TOTAL = "total"


class Cell(Struct, eq=False, gc=False):
    """What became of one slot of one object or, if ``is_object``, of the object itself.

    A run has millions of these, and few that differ. So equal cells are one object, which makes
    them cheap to keep and to count. ``objects`` is 0 for an optional one that was left out.
    """

    row: str
    tally: Tally
    key_alternatives: int = 0
    is_object: bool = False
    objects: int = 1
    credit: float = 0
    pos: int = 0
    act: int = 0


@lru_cache(CACHE_SIZE)
def slot_cell(slot: str, key_alternatives: int, *counts: int) -> Cell:
    """``counts`` are those of a ``Tally``."""
    tally = Tally(*counts)
    return Cell(slot, tally, key_alternatives, credit=tally.credit, pos=tally.pos, act=tally.act)


@lru_cache(CACHE_SIZE)
def object_cell(name: str, outcome: str, objects: int = 1) -> Cell:
    """``outcome`` names a count of a ``Tally``."""
    return Cell(name, Tally(**{outcome: 1}), is_object=True, objects=objects)


_credit, _pos, _act = map(attrgetter, ("credit", "pos", "act"))


def ratios_of(cells: tuple[Cell, ...]) -> Ratios:
    credit = sum(map(_credit, cells))
    return Ratios(credit, sum(map(_act, cells)), credit, sum(map(_pos, cells)))


def tally_of(cells: Iterable[Cell]) -> Tally:
    """The fills' COR, PAR, INC, SPU and MIS alone."""
    total = Tally.total([cell.tally for cell in cells if not cell.is_object])
    return Tally(total.cor, total.par, total.inc, total.spu, total.mis)


def meta_table(cells: Counter[Cell], schema: Schema) -> Table:
    """For each type, how many objects were aligned (COR), spurious and missing."""
    tallies = defaultdict(list)
    for cell, times in cells.items():
        if cell.is_object:
            tallies[cell.row].append(cell.tally * times)
    return {name: Tally.total(tallies[name]) for name in schema.types}


def slot_table(cells: Counter[Cell], schema: Schema, slots: Iterable[str]) -> Table:
    objects: Counter[str] = Counter()
    by_slot: dict[str, dict[Cell, int]] = {slot: {} for slot in slots}
    for cell, times in cells.items():
        if cell.is_object:
            objects[cell.row] += cell.objects * times
        else:
            by_slot[cell.row][cell] = times
    holders = {slot: objects[name] for name, one in schema.types.items() for slot in one.slots}
    return {
        slot: _slot_tally(own, holders[slot], schema.slots[slot].vocabulary_size)
        for slot, own in by_slot.items()
    }


def _slot_tally(cells: dict[Cell, int], holders: int, vocabulary_size: int) -> Tally:
    tally = Tally.total([cell.tally * times for cell, times in cells.items()])
    wrong = possible = 0
    if vocabulary_size:
        blank_in_key = holders - sum(times for cell, times in cells.items() if cell.pos)
        right = sum(cell.key_alternatives * times for cell, times in cells.items())
        wrong = tally.inc + tally.spu
        possible = max(0, (tally.pos + blank_in_key) * vocabulary_size - right)
    unused = holders - sum(cells.values())
    return tally + Tally(non=unused, wrong_set_fills=wrong, possible_wrong_set_fills=possible)


def row_table(by_slot: Table, schema: Schema) -> Table:
    """Slots added up by the schema's rows, and their total."""
    rows = schema.rows or {name: one.slots for name, one in schema.types.items()}
    table = {
        row: Tally.total(by_slot[slot] for slot in slots if slot in by_slot)
        for row, slots in rows.items()
    }
    return table | {TOTAL: Tally.total(table.values())}
