"""CEAF-REE as defined, and GRIT's version of it without templates."""

from collections.abc import Callable

from muc_score.ceaf.entities import (
    P_DEN,
    P_NUM,
    R_DEN,
    R_NUM,
    Counts,
    Templates,
    count_entities,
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


def credit_best(table: list[list[dict[str, int]]], counts: Counts) -> None:
    """Align templates for the most credit, and add it to both numerators."""
    for row, column in assign([[sum(cell.values()) for cell in line] for line in table]):
        for role, credit in table[row][column].items():
            counts[role][P_NUM] += credit
            counts[role][R_NUM] += credit


def ree(gold: Templates, predicted: Templates, counts: Counts) -> None:
    count_entities(gold, counts, R_DEN)
    count_entities(predicted, counts, P_DEN)
    predicted = in_order(predicted)
    table = [
        [
            match_entities(wanted.roles, given.roles)
            if is_compatible(given.type, wanted.type)
            else {}
            for given in predicted
        ]
        for wanted in in_order(gold)
    ]
    credit_best(table, counts)


def grit(gold: Templates, predicted: Templates, counts: Counts) -> None:
    """Each side is one pooled template, or none."""
    count_entities(gold, counts, R_DEN)
    count_entities(predicted, counts, P_DEN)
    if gold and predicted:
        credit_best([[match_entities(gold[0].roles, predicted[0].roles)]], counts)
