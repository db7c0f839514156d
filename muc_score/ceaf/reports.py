"""The reports of ``ceaf``."""

from collections.abc import Sequence

from muc_score.analysis.names import short_names
from muc_score.ceaf.scorer import CeafResult
from muc_score.reports.caveats import unreadable_data
from muc_score.reports.data import Data, ratios_data
from muc_score.reports.ratios import RATIO_COLUMNS, ratio_cells
from muc_score.reports.render import Block, Heading, Table


def ceaf_report(results: Sequence[CeafResult]) -> list[Block]:
    """Return each result's table and, if there are several, a summary."""
    names = short_names([result.name for result in results])
    blocks: list[Block] = []
    for result in results:
        if len(names) > 1:
            blocks.append(Heading(result.name))
        blocks += result.report()
    if len(results) > 1:
        rows = [
            [names[result.name], result.metric, *ratio_cells(result.micro)] for result in results
        ]
        blocks += [Heading("Micro"), Table(["RESPONSE", "METRIC", *RATIO_COLUMNS], rows, labels=2)]
    return blocks


def ceaf_data(result: CeafResult) -> Data:
    """Return a result as data for JSON."""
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
    """Return a result's rows for CSV."""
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
