"""The order of preference among alignments, as one integer that an assignment can maximise.

The best alignment has the most credit, then the most pairs, then the least POS, then the most COR.
Each weight is worth more than all those after it can add up to in a file of the largest size.
"""

from collections.abc import Sequence

from muc_score.core.nodes import Fill, Node

COR = 1
POS = COR << 29
PAIR = POS << 29
HALF_CREDIT = PAIR << 29

# Any gain above this has some credit in it.
LEAST_CREDIT = HALF_CREDIT // 2
# By grade.
GAIN = (0, HALF_CREDIT, 2 * HALF_CREDIT + COR)


def has_credit(gain: int) -> bool:
    return gain > LEAST_CREDIT


def parts_of(gain: int) -> tuple[int, int, int]:
    """Return the half credits, the POS and the COR that a gain stands for."""
    credit = (gain + HALF_CREDIT // 2) // HALF_CREDIT
    minus_pos, cor = divmod(gain - credit * HALF_CREDIT, POS)
    return credit, -minus_pos, cor


def is_bulk(keys: Sequence[Node | Fill], responses: Sequence[Node | Fill]) -> bool:
    """Whether there is so much to weigh that arrays are worth their import and set-up."""
    pairs = len(keys) * len(responses)
    return pairs > 36 and (pairs > 10_000 or (_size(keys) * _size(responses) > 250_000))


def _size(side: Sequence[Node | Fill]) -> int:
    nodes = (node for top in side if isinstance(top, Node) for node in top.walk())
    return sum([len(fills) for node in nodes for fills in node.slots.values()])
