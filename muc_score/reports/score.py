"""The reports of ``score``: the four tables, and runs side by side."""

from collections.abc import Mapping, Sequence

from attrs import asdict

from muc_score.analysis.names import short_names
from muc_score.engine.tables import TOTAL
from muc_score.engine.tally import Tally
from muc_score.reports.caveats import unreadable_caveats, unreadable_data
from muc_score.reports.data import Data, tally_data
from muc_score.reports.hints import worth_checking
from muc_score.reports.render import Block, Code, Heading, Paragraph, Table, percent
from muc_score.scoring.scores import Scores

TITLES = {
    "meta_slot": "META SLOT",
    "object_tot": "OBJECT-TOT",
    "ff_object_tot": "FF-OBJECT TOT",
    "pseudo_tot": "PSEUDO TOT",
}
_SLOT_TITLES = {
    "object_slots": "OBJECT SLOTS",
    "ff_object_slots": "FF-OBJECT SLOTS",
    "pseudo_slots": "PSEUDO SLOTS",
}
_COUNTS = ("pos", "act", "cor", "par", "inc", "spu", "mis")


def tally_table(title: str, rows: Mapping[str, Tally]) -> Table:
    headers = [title, *map(str.upper, _COUNTS), "REC", "PRE", "OVG", "F"]
    return Table(headers, [[name, *_cells(tally)] for name, tally in rows.items()])


def shown_rows(result: Scores, name: str) -> dict[str, Tally]:
    """Return a table without its empty rows, unless the schema has a fixed set of them."""
    rows = result.table(name)
    if result.task.schema.rows:
        return rows
    return {row: tally for row, tally in rows.items() if tally.pos or tally.act or row == TOTAL}


def _cells(tally: Tally) -> list[str]:
    ratios = tally.ratios
    counts = [str(getattr(tally, count)) for count in _COUNTS]
    shares = map(percent, (ratios.recall, ratios.precision, tally.overgeneration))
    return [*counts, *shares, percent(ratios.f1, 2)]


def _official_table(title: str, rows: Mapping[str, Tally]) -> Table:
    """Return the columns of official reports that the four tables leave out."""
    return Table(
        [title, "ICR", "IPA", "NON", "FAL", "P&R", "2P&R", "P&2R"],
        [
            [
                name,
                *map(str, (tally.icr, tally.ipa, tally.non)),
                percent(tally.fallout),
                *(percent(tally.f(beta), 2) for beta in (1, 0.5, 2)),
            ]
            for name, tally in rows.items()
        ],
    )


def headline(result: Scores) -> str:
    overall = result.overall
    table = TITLES["ff_object_tot" if result.condition.free_floating else "object_tot"]
    condition = result.condition.name
    return (
        f"F {percent(overall.f1, 2)}, recall {percent(overall.recall)}, "
        f"precision {percent(overall.precision)} ({table}, condition {condition})"
    )


def caveats(result: Scores) -> list[str]:
    """Return what a reader must know to interpret the score."""
    found = unreadable_caveats(result.unreadable_messages)
    if result.missing_messages:
        found.append(
            f"{result.missing_messages} of {len(result.messages)} messages are missing from the "
            f"response, and are scored as {result.task.schema.empty}."
        )
    if len(result.task.slots) < len(result.task.schema.slots):
        found.append(f"Only these slots are scored: {', '.join(result.task.slots)}.")
    if result.is_against_itself:
        found.append("The response is the key itself: the same part of the same source.")
    return [*found, *result.task.caveats(result.overall_slots)]


def wholly_right(result: Scores) -> list[str]:
    """Return the stricter figures, and where the most is lost."""
    if "whole" not in result.task.counted:
        return []
    lost = {slot: tally.ratios.lost for slot, tally in result.overall_slots.items()}
    costliest = [
        f"{slot} ({percent(lost[slot] / result.overall.ratios.lost, 0)}%)"
        for slot in sorted(lost, key=lambda slot: (-lost[slot], slot))[:3]
        if lost[slot]
    ]
    line = (
        f"Whole objects: F {percent(result.whole[TOTAL].f1, 2)}. "
        f"Perfect messages: {result.perfect} of {len(result.messages)}."
    )
    return [f"{line} Most of the loss: {', '.join(costliest)}." if costliest else line]


def score_report(
    results: Sequence[Scores], by_slot: bool = False, official: bool = False
) -> list[Block]:
    """Return the tables of each result and, if there are several, a summary."""
    blocks: list[Block] = []
    for result in results:
        if len(results) > 1:
            blocks.append(Heading(result.name))
        blocks += [tally_table(title, shown_rows(result, name)) for name, title in TITLES.items()]
        blocks += _requested(result, by_slot, official)
        blocks += map(Paragraph, [*caveats(result), *wholly_right(result), headline(result)])
        blocks += [*worth_checking(result), Code(result.signature)]
    if len(results) > 1:
        names = short_names([result.name for result in results])
        rows = [[names[result.name], *_cells(result.overall)] for result in results]
        blocks += [Heading("Overall"), tally_table("RESPONSE", {})._replace(rows=rows)]
    return blocks


def _requested(result: Scores, by_slot: bool, official: bool) -> list[Block]:
    """Return the tables that only an option asks for."""
    blocks: list[Block] = []
    if by_slot:
        blocks += [
            tally_table(title, shown_rows(result, name)) for name, title in _SLOT_TITLES.items()
        ]
    if by_slot and "whole" in result.task.counted:
        blocks.append(tally_table("WHOLE", shown_rows(result, "whole")))
    if official:
        rows = {name.upper(): tally for name, tally in result.table("official").items()}
        slots = result.table("pseudo_slots") if by_slot else {}
        blocks += [tally_table("OFFICIAL", rows), _official_table("OFFICIAL", slots | rows)]
    return blocks


def conditions_report(
    runs: Sequence[Sequence[Scores]], by_slot: bool = False, official: bool = False
) -> list[Block]:
    """Return the conditions side by side. Each run is one prediction under all of them."""
    names = short_names([run[0].name for run in runs])
    blocks: list[Block] = []
    if len(runs) == 1:
        blocks += _tables_by_condition(runs[0], by_slot, official)
    elif by_slot or official:
        for run in runs:
            blocks += [Heading(run[0].name), *_tables_by_condition(run, by_slot, official)]
    summary = []
    for run in runs:
        tallies = [run[0].table("pseudo_tot")[TOTAL], *(result.overall for result in run)]
        summary.append([names[run[0].name], *(percent(tally.f1, 2) for tally in tallies)])
    conditions = [result.condition.name for result in runs[0]]
    blocks.append(Table(["OVERALL (F)", "flat", *conditions], summary))
    for first, *_ in runs:
        blocks += [Paragraph(f"{names[first.name]}: {caveat}") for caveat in caveats(first)]
    signatures = dict.fromkeys(result.signature for run in runs for result in run)
    return [*blocks, *map(Code, signatures)]


def _tables_by_condition(run: Sequence[Scores], by_slot: bool, official: bool) -> list[Block]:
    """Return each table with the conditions side by side."""
    conditions = [result.condition.name for result in run]
    blocks: list[Block] = []
    for name, title in (TITLES | (_SLOT_TITLES if by_slot else {})).items():
        tables = [result.table(name) for result in run]
        rows = [
            [row, *(percent(table[row].f1, 2) for table in tables)]
            for row in shown_rows(run[0], name)
        ]
        blocks.append(Table([f"{title} (F)", *conditions], rows))
    overall = {result.condition.name: result.overall for result in run}
    return [*blocks, *_requested(run[0], False, official), tally_table("OVERALL", overall)]


def score_data(result: Scores, by_slot: bool = False, official: bool = False) -> Data:
    """Return a result as data for JSON."""
    has_whole = "whole" in result.task.counted
    names = list(TITLES)
    if has_whole:
        names.append("whole")
    if by_slot:
        names += _SLOT_TITLES
    if official:
        names.append("official")
    return {
        "response": result.name,
        "condition": result.condition.name,
        "signature": result.signature,
        "overall": tally_data(result.overall),
        "tables": {
            name: {row: tally_data(tally) for row, tally in result.table(name).items()}
            for name in names
        },
        "messages": len(result.messages),
        **(_for_own_schemas(result) if has_whole else {}),
        "missing_messages": result.missing_messages,
        **unreadable_data(result.unreadable_messages),
        "slots": result.task.slots,
        "caveats": caveats(result),
        "notes": result.notes,
    }


def _for_own_schemas(result: Scores) -> Data:
    hints = [asdict(hint) for hint in result.hints]
    return {"perfect": result.perfect, "hints": hints, "chance": result.chance}


def score_records(data: Data) -> list[Data]:
    """Return one record a row of a table."""
    run = {"response": data["response"], "condition": data["condition"]}
    tables = {"overall": {TOTAL: data["overall"]}, **data["tables"]}
    return [
        {
            **run,
            "table": table,
            "row": row,
            **cells,
            "signature": data["signature"],
            "unreadable": data["unreadable"],
        }
        for table, rows in tables.items()
        for row, cells in rows.items()
    ]
