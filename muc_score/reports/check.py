"""The reports of ``check``, JUnit XML among them."""

from attrs import asdict

from muc_score.analysis.regression import Change, CheckResult
from muc_score.errors import plain
from muc_score.reports.blocks import UNDEFINED, Block, Code, Paragraph, Table
from muc_score.reports.data import Data

_MOST_MESSAGES = 20


def _cells(change: Change) -> list[str]:
    if change.before is None:
        return [change.name, UNDEFINED, f"{change.after:.2f}", UNDEFINED]
    difference = change.after - change.before
    return [change.name, f"{change.before:.2f}", f"{change.after:.2f}", f"{difference:+.2f}"]


def check_report(result: CheckResult) -> list[Block]:
    columns = ["BASELINE", "NOW", "CHANGE"]
    rows = [[*_cells(row), "FAIL" if row.failure else "ok"] for row in result.rows]
    blocks: list[Block] = [Table(["F", *columns, "RESULT"], rows)]
    if worse := result.worse_messages:
        blocks.append(Table(["WORSE MESSAGE", *columns], list(map(_cells, worse[:_MOST_MESSAGES]))))
        if len(worse) > _MOST_MESSAGES:
            rest = len(worse) - _MOST_MESSAGES
            blocks.append(Paragraph(f"{rest} more messages got worse; JSON and JUnit list them."))
    verdicts = [f"FAILED {failure}" for failure in result.failures] or ["PASSED"]
    return [*blocks, *map(Paragraph, verdicts), Code(result.signature)]


def check_data(result: CheckResult) -> Data:
    data = asdict(result)
    return {"response": data.pop("name"), "passed": result.passed, **data}


def junit(result: CheckResult) -> bytes:
    from lxml import etree

    counts = {"tests": str(len(result.rows)), "failures": str(len(result.failures)), "errors": "0"}
    suites = etree.Element("testsuites", counts)
    suite = etree.SubElement(suites, "testsuite", counts, name=plain(f"muc-score {result.name}"))
    properties = etree.SubElement(suite, "properties")
    etree.SubElement(properties, "property", name="signature", value=result.signature)
    worse = ["{}: F {} to {}".format(*map(plain, _cells(one))) for one in result.worse_messages]
    for row in result.rows:
        case = etree.SubElement(suite, "testcase", classname="muc-score", name=plain(row.name))
        if row.failure:
            failure = etree.SubElement(case, "failure", message=row.failure)
            failure.text = "\n".join(["Messages that got worse:", *worse]) if worse else row.failure
    return etree.tostring(suites, xml_declaration=True, encoding="UTF-8", pretty_print=True)
