"""The sizes past which MUC-4 input is refused. Real data stays far below each."""

from muc_score.limits import Limit

TEMPLATES = Limit(500, "templates in a message")
FILLS = Limit(500, "fills in a slot")

# A list or element with more children than this is past some limit, whatever they are.
SURELY_TOO_MANY = 50 * FILLS.most
