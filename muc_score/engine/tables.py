"""Counting: what became of each object and slot, and the tables made of that."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import attrgetter

from attrs import astuple
from msgspec import Struct

from muc_score.core.limits import CACHE_SIZE
from muc_score.core.types import Schema
from muc_score.engine.tally import Ratios, Tally

Table = dict[str, Tally]

TOTAL = "total"

_NOTHING = (0,) * 8


class Cell(Struct, eq=False, gc=False):
    """What became of one slot of one object or, if ``is_object``, of the object itself.

    A run has millions of these, and few that differ. So equal cells are one object, which makes
    them cheap to keep and to count. ``counts`` are the first eight of a ``Tally``, and ``objects``
    is 0 for an optional object that was left out.
    """

    row: str
    counts: tuple[int, ...]
    key_alternatives: int = 0
    is_object: bool = False
    objects: int = 1
    credit: float = 0
    pos: int = 0
    act: int = 0


class CellsByRow(dict[str, Cell]):
    """One of the commonest cells for each row. Looking one up is far quicker than a call."""

    def __init__(self, make: Callable[[str], Cell]) -> None:
        self._make = make

    def __missing__(self, row: str) -> Cell:
        if len(self) >= CACHE_SIZE:
            self.clear()
        return self.setdefault(row, self._make(row))


@lru_cache(CACHE_SIZE)
def slot_cell(slot: str, key_alternatives: int, *counts: int) -> Cell:
    counts = (*counts, *_NOTHING[len(counts) :])
    cor, par, inc, spu, mis = counts[:5]
    paired = cor + par + inc
    return Cell(
        slot, counts, key_alternatives, credit=cor + par / 2, pos=paired + mis, act=paired + spu
    )


@lru_cache(CACHE_SIZE)
def object_cell(name: str, outcome: str, objects: int = 1) -> Cell:
    """Return the cell of one object. ``outcome`` names a count of a ``Tally``."""
    return Cell(name, astuple(Tally(**{outcome: 1}))[:8], is_object=True, objects=objects)


@lru_cache(CACHE_SIZE)
def whole_cell(name: str, cor: int, spu: int, mis: int, is_in_total: bool) -> Cell:
    cell = Cell(name, (cor, 0, 0, spu, mis, 0, 0, 0), is_object=True)
    if is_in_total:
        cell.credit, cell.pos, cell.act = cor, cor + mis, cor + spu
    return cell


_credit, _pos, _act = map(attrgetter, ("credit", "pos", "act"))


def ratios_of(cells: tuple[Cell, ...]) -> Ratios:
    credit = sum(map(_credit, cells))
    return Ratios(credit, sum(map(_act, cells)), credit, sum(map(_pos, cells)))


def tally_of(cells: Iterable[Cell]) -> Tally:
    """Return the sum of the fills' COR, PAR, INC, SPU and MIS."""
    counts = [cell.counts[:5] for cell in cells if not cell.is_object]
    return Tally(*map(sum, zip(*counts, strict=True)))


def meta_table(cells: Counter[Cell], schema: Schema) -> Table:
    """Return, for each type, how many objects were aligned (COR), spurious and missing."""
    by_type: dict[str, dict[Cell, int]] = {name: {} for name in schema.types}
    for cell, times in cells.items():
        if cell.is_object:
            by_type[cell.row][cell] = times
    return {name: Tally(*_summed(type_counts)) for name, type_counts in by_type.items()}


def whole_table(cells: Counter[Cell], schema: Schema) -> Table:
    """Return, for each type, how many objects are wholly right.

    The total is over the root and the types directly under it, so each fill is in it once.
    """
    table = meta_table(cells, schema)
    return table | {TOTAL: Tally.total(table[name] for name in schema.top_types)}


def _summed(cells: dict[Cell, int]) -> list[int]:
    total = list(_NOTHING)
    for cell, times in cells.items():
        for position, count in enumerate(cell.counts):
            total[position] += count * times
    return total


def slot_table(cells: Counter[Cell], schema: Schema, slots: Iterable[str]) -> Table:
    """Return a tally for each of some slots."""
    objects: Counter[str] = Counter()
    by_slot: dict[str, dict[Cell, int]] = {slot: {} for slot in slots}
    for cell, times in cells.items():
        if cell.is_object:
            objects[cell.row] += cell.objects * times
        else:
            by_slot[cell.row][cell] = times
    owners = {
        slot: objects[name]
        for name, object_type in schema.types.items()
        for slot in object_type.slots
    }
    return {
        slot: _slot_tally(slot_counts, owners[slot], schema.slots[slot].vocabulary_size)
        for slot, slot_counts in by_slot.items()
    }


def _slot_tally(cells: dict[Cell, int], owners: int, vocabulary_size: int) -> Tally:
    cor, par, inc, spu, mis, icr, ipa, _ = _summed(cells)
    wrong = possible = 0
    if vocabulary_size:
        blank_in_key = owners - sum(times for cell, times in cells.items() if cell.pos)
        right = sum(cell.key_alternatives * times for cell, times in cells.items())
        wrong = inc + spu
        possible = max(0, (cor + par + inc + mis + blank_in_key) * vocabulary_size - right)
    return Tally(cor, par, inc, spu, mis, icr, ipa, owners - sum(cells.values()), wrong, possible)


def row_table(by_slot: Table, schema: Schema) -> Table:
    """Return the slots' tallies added up by the schema's rows, and their total."""
    rows = schema.rows or {name: object_type.slots for name, object_type in schema.types.items()}
    table = {
        row: Tally.total(by_slot[slot] for slot in slots if slot in by_slot)
        for row, slots in rows.items()
    }
    return table | {TOTAL: Tally.total(table.values())}
