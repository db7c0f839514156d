"""Whole objects: those that the other side has, anywhere in the message, with nothing lost."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache

from muc_score.core import limits
from muc_score.core.errors import InputError
from muc_score.core.nodes import Fill, Node
from muc_score.core.verdicts import Grade
from muc_score.engine.alignment import Aligner
from muc_score.engine.assignment import extend_pairs
from muc_score.engine.matches import Match
from muc_score.engine.protocols import Referee
from muc_score.engine.tables import Cell, whole_cell

_FEW_PAIRS = 400


class _Objects:
    """A message's objects of one type, and the whole pairs that the nested alignment has."""

    __slots__ = ("key_of", "optional", "required", "responses")

    def __init__(self) -> None:
        self.required: list[Node] = []
        self.optional: list[Node] = []
        self.responses: list[Node] = []
        self.key_of: dict[Node, Node] = {}


def whole_cells(root: Match, aligner: Aligner) -> tuple[Cell, ...]:
    """Return a cell for each type, from the nested alignment. The root's is about its own fills."""
    by_type: dict[str, _Objects] = defaultdict(_Objects)
    for child in root.children:
        _gather(child, aligner, by_type)
    cells = [_record_cell(root, aligner)]
    for name, objects in by_type.items():
        mis = len(objects.required) - len(objects.key_of)
        if len(objects.key_of) < len(objects.responses) and (mis or objects.optional):
            try:
                _pair_the_rest(objects, aligner)
            except InputError as error:
                raise error.placed(about=name) from None
            mis = len(set(objects.required).difference(objects.key_of.values()))
        cor = len(objects.key_of)
        is_top = name in aligner.schema.top_types
        cells.append(whole_cell(name, cor, len(objects.responses) - cor, mis, is_top))
    return tuple(cells)


def _record_cell(root: Match, aligner: Aligner) -> Cell:
    key, response = root.key, root.response
    assert key and response
    if response.slots and aligner.fills.lose_nothing(key, response):
        return whole_cell(root.type, 1, 0, 0, True)
    is_due = root.counts and not all(
        fill.optional for fills in key.slots.values() for fill in fills
    )
    return whole_cell(root.type, 0, int(bool(response.slots)), int(is_due), True)


def _gather(match: Match, aligner: Aligner, by_type: dict[str, _Objects]) -> bool:
    """Sort the objects of a match by type, and say whether it loses nothing."""
    key, response, objects = match.key, match.response, by_type[match.type]
    is_whole = True
    for child in match.children:
        is_whole &= _gather(child, aligner, by_type)
    is_required = key is not None and match.counts and not key.optional
    if key:
        (objects.required if is_required else objects.optional).append(key)
    if response:
        objects.responses.append(response)
    if not (key and response):
        return not response and not is_required
    is_whole = is_whole and aligner.fills.lose_nothing(key, response)
    if is_whole and is_required:
        objects.key_of[response] = key
    return is_whole


def _pair_the_rest(objects: _Objects, aligner: Aligner) -> None:
    """Pair the objects that are wholly equal but stand under different parents.

    Required objects go first, so that an optional one never takes the place of one.
    """
    keys, responses = objects.required + objects.optional, objects.responses
    paired = set(objects.key_of.values())
    waiting = [key for key in keys if key not in paired]
    if len(waiting) * len(responses) <= _FEW_PAIRS:
        extend_pairs(objects.key_of, waiting, lambda key: responses, aligner.loses_nothing)
        return
    tried = 0

    def fits(key: Node, response: Node) -> bool:
        nonlocal tried
        tried += 1
        limits.WEIGHINGS.check(tried)
        return aligner.loses_nothing(key, response)

    extend_pairs(objects.key_of, waiting, _shortlists(keys, responses, aligner.referee), fits)


def _shortlists(
    keys: Sequence[Node], responses: Sequence[Node], referee: Referee[Node]
) -> Callable[[Node], Collection[Node]]:
    """Return a function that finds the predicted objects with something right for each fill of a
    gold one.
    """
    wanted, given = _owners(keys), _owners(responses)

    @cache
    def holding(slot: str) -> dict[Fill, set[Node]]:
        rows, columns = list(wanted[slot]), list(given[slot].items())
        found: dict[Fill, set[Node]] = defaultdict(set)
        for linked, others, grade in referee.links(slot, rows, [column for column, _ in columns]):
            if grade is Grade.CORRECT:
                for row in linked:
                    found[rows[row]].update(*(columns[column][1] for column in others))
        return found

    def shortlist(key: Node) -> Collection[Node]:
        fills = ((slot, fill) for slot, pooled in key.pooled().items() for fill in pooled)
        sets = sorted((holding(slot)[fill] for slot, fill in fills if not fill.optional), key=len)
        return set.intersection(*sets) if sets else responses

    return shortlist


def _owners(nodes: Sequence[Node]) -> dict[str, dict[Fill, list[Node]]]:
    owners: dict[str, dict[Fill, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for node in nodes:
        for slot, fills in node.pooled().items():
            for fill in fills:
                owners[slot][fill].append(node)
    return owners
