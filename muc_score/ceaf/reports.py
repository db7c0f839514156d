"""The reports of ``ceaf``."""

from collections.abc import Sequence

from muc_score.analysis.names import short_names
from muc_score.ceaf.scorer import CeafResult
from muc_score.engine.tally import Ratios
from muc_score.reports.caveats import unreadable_caveats, unreadable_data
from muc_score.reports.data import Data, ratios_data
from muc_score.reports.render import Block, Code, Heading, Paragraph, Table, percent

_COLUMNS = ("P_NUM", "P_DEN", "R_NUM", "R_DEN", "PRE", "REC", "F")


def _cells(ratios: Ratios) -> list[str]:
    counts = (ratios.p_num, ratios.p_den, ratios.r_num, ratios.r_den)
    shares = (ratios.precision, ratios.recall, ratios.f1)
    return [*map(str, counts), *(percent(share, 2) for share in shares)]


def ceaf_report(results: Sequence[CeafResult]) -> list[Block]:
    names = short_names([result.name for result in results])
    blocks: list[Block] = []
    for result in results:
        if len(names) > 1:
            blocks.append(Heading(result.name))
        rows = [[role, *_cells(ratios)] for role, ratios in result.rows.items()]
        blocks += [Table([result.metric, *_COLUMNS], rows)]
        blocks += map(Paragraph, unreadable_caveats(result.unreadable_messages))
        blocks.append(Code(result.signature))
    if len(results) > 1:
        rows = [[names[result.name], result.metric, *_cells(result.micro)] for result in results]
        blocks += [Heading("Micro"), Table(["RESPONSE", "METRIC", *_COLUMNS], rows, labels=2)]
    return blocks


def ceaf_data(result: CeafResult) -> Data:
    return {
        "response": result.name,
        "metric": result.metric,
        "signature": result.signature,
        "rows": {role: ratios_data(ratios) for role, ratios in result.rows.items()},
        "missing_messages": result.missing_messages,
        **unreadable_data(result.unreadable_messages),
        "notes": result.notes,
    }


def ceaf_records(result: CeafResult) -> list[Data]:
    run = {"response": result.name, "metric": result.metric}
    return [
        {
            **run,
            "row": role,
            **ratios_data(ratios),
            "signature": result.signature,
            "unreadable": result.unreadable,
        }
        for role, ratios in result.rows.items()
    ]
