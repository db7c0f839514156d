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
