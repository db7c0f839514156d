"""CEAF-REE as defined, and GRIT's version of it without templates."""

from collections.abc import Callable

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
from muc_score.muc4.objects.roles import Entity, Roles


def match_entities(
    gold: Roles, predicted: Roles, similarity: Callable[[Entity, Entity], int] = fits
) -> dict[str, int]:
    """For each role, the most that its entities can score when matched one to one."""
    totals = {}
    for role, given in predicted.items():
        if wanted := gold.get(role):
            if len(given) == 1 == len(wanted):
                totals[role] = similarity(given[0], wanted[0])
            else:
                totals[role] = best_total(
                    [[similarity(one, other) for other in wanted] for one in given]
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
    """Each side is one pooled template, or none."""
    count_entities(gold, counts, R_DEN)
    count_entities(predicted, counts, P_DEN)
    if gold and predicted:
        credit_best(gold, predicted, [[match_entities(gold[0].roles, predicted[0].roles)]], counts)
