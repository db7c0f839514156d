"""CEAF-REE as defined, GRIT's version of it without templates, and IterX's CEAF-RME."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from muc_score.ceaf.entities import (
    P_DEN,
    R_DEN,
    Counts,
    Templates,
    count_entities,
    credit,
    fits,
    in_order,
    is_compatible,
)
from muc_score.engine.assignment import assign, best_total
from muc_score.muc4.objects.roles import Entity, Roles, RoleTemplate, type_labels

ByRole = TypeVar("ByRole")

# More than any r_num, so that r_num only breaks ties.
_P_NUM_WEIGHT = 1 << 32


def match_entities(
    gold: Roles, predicted: Roles, similarity: Callable[[Entity, Entity], int] = fits
) -> dict[str, int]:
    """Return, for each role, the most that its entities can score when matched one to one."""
    totals = {}
    for role, given in predicted.items():
        if wanted := gold.get(role):
            if len(given) == 1 == len(wanted):
                totals[role] = similarity(given[0], wanted[0])
            else:
                totals[role] = best_total(
                    [[similarity(entity, other) for other in wanted] for entity in given]
                )
    return totals


def credit_best(
    gold: Templates, predicted: Templates, table: list[list[dict[str, int]]], counts: Counts
) -> None:
    """Align templates for the most credit, and add it to both numerators."""
    for row, column in assign([[sum(cell.values()) for cell in line] for line in table]):
        for role, earned in table[row][column].items():
            if earned:
                credit(counts, role, gold[row], predicted[column], earned, earned)


def ree(gold: Templates, predicted: Templates, counts: Counts) -> None:
    """Add one document's counts under CEAF-REE."""
    count_entities(gold, counts, R_DEN)
    count_entities(predicted, counts, P_DEN)
    gold, predicted = in_order(gold), in_order(predicted)
    table = [
        [
            match_entities(wanted.roles, given.roles)
            if is_compatible(given.type, wanted.type)
            else {}
            for given in predicted
        ]
        for wanted in gold
    ]
    credit_best(gold, predicted, table, counts)


def grit(gold: Templates, predicted: Templates, counts: Counts) -> None:
    """Add one document's counts under GRIT's metric. Each side is one pooled template, or none."""
    count_entities(gold, counts, R_DEN)
    count_entities(predicted, counts, P_DEN)
    if gold and predicted:
        credit_best(gold, predicted, [[match_entities(gold[0].roles, predicted[0].roles)]], counts)


def _shared_mentions(predicted: Entity, gold: Entity) -> int:
    if len(predicted) == 1:
        return int(predicted[0] in gold)
    # Respelling a mention must not earn it more often than the gold has it.
    return (Counter(predicted) & Counter(gold)).total()


def _phi3(gold: Roles, predicted: Roles) -> dict[str, int]:
    return match_entities(gold, predicted, _shared_mentions)


def _marks(gold: Roles, predicted: Roles) -> dict[str, list[int]]:
    """Return, for each role, the gold entity that each predicted one marks, if it marks any."""
    marks: dict[str, list[int]] = {}
    for role in predicted.keys() & gold.keys():
        position_of: dict[str, int] = {}
        for position, entity in enumerate(gold[role]):
            for mention in entity:
                position_of.setdefault(mention, position)
        found = (
            [position_of[mention] for mention in entity if mention in position_of]
            for entity in predicted[role]
        )
        marks[role] = [owners[0] for owners in found if owners]
    return marks


def _row(
    gold: RoleTemplate,
    predicted: Templates,
    compare: Callable[[Roles, Roles], dict[str, ByRole]],
    worth: Callable[[dict[str, ByRole]], int],
) -> list[dict[str, ByRole]]:
    """Return a gold template's scores against each prediction, under the best of its labels."""
    rows = [
        [
            compare(gold.roles, given.roles) if given.type == label != "" else {}
            for given in predicted
        ]
        for label in type_labels(gold.type)
    ]
    return rows[0] if len(rows) == 1 else max(rows, key=lambda row: sum(map(worth, row)))


def rme_phi3(gold: Templates, predicted: Templates, counts: Counts) -> None:
    """Add one document's counts under CEAF-RME with the similarity phi-3."""
    for label, roles in gold:
        times = label.count("/") + 1 if predicted else 1
        for role, entities in roles.items():
            counts[role, label][R_DEN] += times * sum(map(len, entities))
    for label, roles in predicted:
        for role, entities in roles.items():
            counts[role, label][P_DEN] += sum(map(len, entities))
    if gold and predicted:
        gold, predicted = in_order(gold), in_order(predicted)
        table = [_row(wanted, predicted, _phi3, _total) for wanted in gold]
        credit_best(gold, predicted, table, counts)


def rme_subset(gold: Templates, predicted: Templates, counts: Counts) -> None:
    count_entities(gold, counts, R_DEN)
    count_entities(predicted, counts, P_DEN)
    gold, predicted = in_order(gold), in_order(predicted)
    table = [_row(wanted, predicted, _marks, _marking) for wanted in gold]
    weights = [[_P_NUM_WEIGHT * _marking(cell) - _marked(cell) for cell in row] for row in table]
    for row, column in assign(weights):
        for role, marks in table[row][column].items():
            credit(counts, role, gold[row], predicted[column], len(marks), len(set(marks)))


def _total(cell: dict[str, int]) -> int:
    return sum(cell.values())


def _marking(cell: dict[str, list[int]]) -> int:
    return sum(map(len, cell.values()))


def _marked(cell: dict[str, list[int]]) -> int:
    return sum(len(set(marks)) for marks in cell.values())
