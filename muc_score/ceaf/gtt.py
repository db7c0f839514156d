"""The GTT scorer's metric, and the search for the alignment with the best F1 that it needs."""

from collections import Counter
from collections.abc import Callable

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
from muc_score.core.limits import Limit
from muc_score.engine.assignment import Assignment, assign
from muc_score.muc4.objects.roles import RoleTemplate

# What a pair adds to p_num and to r_num.
Gain = tuple[int, int]
Table = list[list[Gain]]
# For each total shortfall, the sets of columns that can be filled with it. Bit m is for the set m.
Reachable = dict[Gain, int]

_GOLD_TEMPLATES = Limit(18, "gold templates in a document, for an exact `gtt` search")


def _gains(gold: RoleTemplate, predicted: RoleTemplate) -> dict[str, Gain]:
    """Return, for each role, what pairing two templates adds to precision and to recall."""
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
    return sum(
        [
            (template.type != UNTYPED) + sum(map(len, template.roles.values()))
            for template in templates
        ]
    )


def gtt(gold: Templates, predicted: Templates, counts: Counts) -> None:
    """Add one document's counts under the GTT scorer's metric."""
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


def best_f1_pairs(table: Table, p_den: int, r_den: int) -> Assignment:
    """Return the pairs of templates that give a document the best F1."""
    pairs = _first_best_sum(table)
    if all(p == r for row in table for p, r in row):
        # F1 then rises with the sum.
        return pairs
    columns = list(zip(*table, strict=True))
    _GOLD_TEMPLATES.check(len(columns))
    tops = [(max(p for p, _ in column), max(r for _, r in column)) for column in columns]
    most_p, most_r = map(sum, zip(*tops, strict=True))

    def f1(p_num: int, r_num: int) -> float:
        return p_num * r_num / (p_num * r_den + r_num * p_den) if p_num > 0 < r_num else 0

    def f1_short_by(shortfall: Gain) -> float:
        return f1(most_p - shortfall[0], most_r - shortfall[1])

    floor = f1(*map(sum, zip(*(table[row][column] for row, column in pairs), strict=True)))
    # With empty rows added, every column is filled, and a pairing is known by its shortfall.
    padded = table + [[(0, 0)] * len(columns)] * (len(columns) - len(table))
    options = _options(padded, tops)
    reachable = _reachable(options, len(columns), lambda short: f1_short_by(short) >= floor)
    everything = (1 << len(columns)) - 1
    complete = [short for short, sets in reachable[0].items() if sets >> everything & 1]
    best = max(map(f1_short_by, complete))
    targets = [short for short in complete if f1_short_by(short) == best]
    return [
        pair
        for pair in _first_pairing(options, reachable, everything, targets)
        if pair[0] < len(table)
    ]


def _first_best_sum(table: Table) -> Assignment:
    """Return the pairs with the largest p_num + r_num.

    The tie rule is one digit a row, below the gain.
    """
    base = len(table[0]) + 1
    scale = base ** len(table)
    digits = [base**place for place in reversed(range(len(table)))]
    return assign(
        [
            [(p + r) * scale + (base - 1 - column) * digit for column, (p, r) in enumerate(row)]
            for row, digit in zip(table, digits, strict=True)
        ]
    )


def _options(table: Table, tops: list[Gain]) -> list[dict[int, Gain]]:
    """Return, for each row, the columns worth trying and how far short of the column's best it
    falls.

    If as many rows as there are columns would do better, or as well and earlier, one of them is
    always free to take the column instead.
    """
    options: list[dict[int, Gain]] = [{} for _ in table]
    for column, (top_p, top_r) in enumerate(tops):
        gains = Counter(row[column] for row in table)
        rivals = {
            (p, r): sum(n for (q, s), n in gains.items() if q >= p and s >= r) - gains[p, r]
            for p, r in gains
        }
        for row, line in enumerate(table):
            p, r = line[column]
            if rivals[p, r] < len(tops):
                options[row][column] = top_p - p, top_r - r
            rivals[p, r] += 1
    return options


def _reachable(
    options: list[dict[int, Gain]], width: int, is_enough: Callable[[Gain], bool]
) -> list[Reachable]:
    """Return what the rows from each one on can do.

    A shortfall only grows, so a hopeless one is cut.
    """
    all_sets = (1 << (1 << width)) - 1
    lacking = [all_sets // ((1 << (1 << column)) + 1) for column in range(width)]
    layers: list[Reachable] = [{(0, 0): 1}]
    for row in reversed(options):
        later = layers[-1]
        layer = dict(later) if row else later
        for column, (p, r) in row.items():
            for (short_p, short_r), sets in later.items():
                short = short_p + p, short_r + r
                if (short in layer or is_enough(short)) and (open_sets := sets & lacking[column]):
                    layer[short] = layer.get(short, 0) | open_sets << (1 << column)
        layers.append(layer)
    return layers[::-1]


def _first_pairing(
    options: list[dict[int, Gain]], reachable: list[Reachable], left: int, targets: list[Gain]
) -> Assignment:
    """Give each row in turn the first column that still lets the rest reach a target."""
    pairs = []
    for row, (choices, later) in enumerate(zip(options, reachable[1:], strict=True)):
        for column, (p, r) in choices.items():
            if not left >> column & 1:
                continue
            rest = left ^ (1 << column)
            remaining = [(target_p - p, target_r - r) for target_p, target_r in targets]
            if still := [short for short in remaining if later.get(short, 0) >> rest & 1]:
                pairs.append((row, column))
                left, targets = rest, still
                break
    return pairs
