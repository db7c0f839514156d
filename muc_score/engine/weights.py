"""The order of preference among alignments, as one integer that an assignment can maximise.

The best alignment has the most credit, then the most pairs, then the least POS, then the most COR.
Each weight is worth more than all those after it can add up to in a file of the largest size.
"""

COR = 1
POS = COR << 29
PAIR = POS << 29
HALF_CREDIT = PAIR << 29

# By grade.
GAIN = (0, HALF_CREDIT, 2 * HALF_CREDIT + COR)


def has_credit(gain: int) -> bool:
    return gain > HALF_CREDIT // 2


def parts_of(gain: int) -> tuple[int, int, int]:
    """The half credits, the POS and the COR that a gain stands for."""
    credit = (gain + HALF_CREDIT // 2) // HALF_CREDIT
    minus_pos, cor = divmod(gain - credit * HALF_CREDIT, POS)
    return credit, -minus_pos, cor


def is_bulk(keys: int, responses: int, are_nested: bool = False) -> bool:
    """Whether there are so many pairs that arrays are worth their import and set-up."""
    return keys * responses > (1000 if are_nested else 10_000)
