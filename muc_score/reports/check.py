"""The reports of ``check``, JUnit XML among them."""

from attrs import asdict

from muc_score.analysis.regression import Change, CheckOutcome
from muc_score.core.errors import plain
from muc_score.reports.caveats import abridged, unreadable_caveats
from muc_score.reports.data import Data
from muc_score.reports.render import UNDEFINED, Block, Code, Paragraph, Table

_MOST_MESSAGES, _MOST_SLOTS = 20, 10


def _cells(change: Change) -> list[str]:
    if change.before is None:
        return [change.name, UNDEFINED, f"{change.after:.2f}", UNDEFINED]
    difference = change.after - change.before
    return [change.name, f"{change.before:.2f}", f"{change.after:.2f}", f"{difference:+.2f}"]


def check_report(result: CheckOutcome, with_notes: bool = False) -> list[Block]:
    """Return the report of a check.

    One that is read away from the terminal needs the notes in it.
    """
    columns = ["BASELINE", "NOW", "CHANGE"]
    blocks: list[Block] = []
    failed = sum(bool(slot.failure) for slot in result.slots)
    for title, changes in (
        ("F", result.rows),
        ("FALLEN SLOT", result.slots[: max(failed, _MOST_SLOTS)]),
    ):
        rows = [[*_cells(row), "FAIL" if row.failure else "ok"] for row in changes]
        blocks += [Table([title, *columns, "RESULT"], rows)] if rows else []
    if worse := result.worse_messages:
        blocks.append(Table(["WORSE MESSAGE", *columns], list(map(_cells, worse[:_MOST_MESSAGES]))))
        if len(worse) > _MOST_MESSAGES:
            rest = len(worse) - _MOST_MESSAGES
            blocks.append(Paragraph(f"{rest} more messages got worse; JSON and JUnit list them."))
    verdicts = [f"FAILED {failure}" for failure in result.failures] or ["PASSED"]
    if others := result.not_compared:
        verdicts.append(
            f"Only messages whose gold is unchanged were compared. Since the baseline, "
            f"{others.new} are new, {others.changed} changed and {others.removed} removed."
        )
    notes = _notes(result) if with_notes else unreadable_caveats(result.unreadable_messages)
    return [*blocks, *map(Paragraph, verdicts + notes), Code(result.signature)]


def _notes(result: CheckOutcome) -> list[str]:
    return [f"Note: {note}" for note in abridged(result.notes)]


def check_data(result: CheckOutcome) -> Data:
    data = asdict(result)
    return {
        "response": data.pop("name"),
        "passed": result.passed,
        "unreadable": result.unreadable,
        **data,
    }


def junit(result: CheckOutcome) -> bytes:
    """Return a check as JUnit XML, with a test for each row and each field that failed."""
    from lxml import etree

    rows = [*result.rows, *(slot for slot in result.slots if slot.failure)]
    counts = {"tests": str(len(rows)), "failures": str(len(result.failures)), "errors": "0"}
    suites = etree.Element("testsuites", counts)
    suite = etree.SubElement(suites, "testsuite", counts, name=plain(f"muc-score {result.name}"))
    properties = etree.SubElement(suite, "properties")
    etree.SubElement(properties, "property", name="signature", value=result.signature)
    worse = [
        "{}: F {} to {}".format(*map(plain, _cells(message))) for message in result.worse_messages
    ]
    for row in rows:
        case = etree.SubElement(suite, "testcase", classname="muc-score", name=plain(row.name))
        if row.failure:
            failure = etree.SubElement(case, "failure", message=row.failure)
            # GitLab shows only the text.
            listed = ["Messages that got worse:", *worse] if worse else []
            failure.text = "\n".join([row.failure, *listed, *_notes(result)])
    if result.notes:
        etree.SubElement(suite, "system-err").text = "\n".join(_notes(result))
    return etree.tostring(suites, xml_declaration=True, encoding="UTF-8", pretty_print=True)
