"""A table of the counts behind precision and recall, as the CEAF metrics report them."""

from collections.abc import Mapping

from muc_score.engine.tally import Ratios
from muc_score.reports.render import Table, percent

RATIO_COLUMNS = ("P_NUM", "P_DEN", "R_NUM", "R_DEN", "PRE", "REC", "F")


def ratio_cells(ratios: Ratios) -> list[str]:
    counts = (ratios.p_num, ratios.p_den, ratios.r_num, ratios.r_den)
    shares = (ratios.precision, ratios.recall, ratios.f1)
    return [*map(str, counts), *(percent(share, 2) for share in shares)]


def ratios_table(title: str, rows: Mapping[str, Ratios]) -> Table:
    cells = [[name, *ratio_cells(ratios)] for name, ratios in rows.items()]
    return Table([title, *RATIO_COLUMNS], cells)
