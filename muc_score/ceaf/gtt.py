"""CEAF-REE as GTT implements it: the type is a slot, and each document's F1 is maximised."""

from muc_score.ceaf.entities import (
    P_DEN,
    R_DEN,
    TYPE_ROW,
    UNTYPED,
    Counts,
    Templates,
    count_entities,
    credit,
    fits,
    is_compatible,
)
from muc_score.ceaf.f1_search import Gain, best_f1_pairs
from muc_score.muc4.objects.roles import RoleTemplate


def _gains(gold: RoleTemplate, predicted: RoleTemplate) -> dict[str, Gain]:
    if not is_compatible(predicted.type, gold.type):
        return {}
    gains = {} if gold.type == UNTYPED else {TYPE_ROW: (1, 1)}
    for role, given in predicted.roles.items():
        pairs = [
            (row, column)
            for column, wanted in enumerate(gold.roles.get(role, ()))
            for row, entity in enumerate(given)
            if fits(entity, wanted)
        ]
        if pairs:
            gains[role] = len({row for row, _ in pairs}), len({column for _, column in pairs})
    return gains


def _total(gains: dict[str, Gain]) -> Gain:
    return sum([p for p, _ in gains.values()]), sum([r for _, r in gains.values()])


def _size(templates: Templates) -> int:
    return sum([(one.type != UNTYPED) + sum(map(len, one.roles.values())) for one in templates])


def gtt(gold: Templates, predicted: Templates, counts: Counts) -> None:
    for templates, column in ((gold, R_DEN), (predicted, P_DEN)):
        for template in templates:
            if template.type != UNTYPED:
                counts[TYPE_ROW, template.type][column] += 1
        count_entities(templates, counts, column)
    if not gold or not predicted:
        return
    table = [[_gains(wanted, given) for wanted in gold] for given in predicted]
    totals = [list(map(_total, row)) for row in table]
    for row, column in best_f1_pairs(totals, _size(predicted), _size(gold)):
        for role, (p_num, r_num) in table[row][column].items():
            credit(counts, role, gold[column], predicted[row], p_num, r_num)
