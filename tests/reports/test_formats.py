import csv
import io
import json
import re

import pytest
from lxml import etree, html

import muc_score
from muc_score import Tally
from muc_score.reports.render import render
from muc_score.reports.score import tally_table
from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS

ID = "=1+1<b>|*x*\\input{a}\x1b[31m"
FILL = "</td><script>alert(1)</script> [a](b) $x$ & \\def \x1b]0;title\x07 \u202e"


@pytest.fixture
def hostile(save):
    """Markup, a formula and escape codes, in a message id, a fill and a file's name."""

    def story(name):
        incident = {"id": ID, "type": name, "human_targets": [{"name": name}]}
        return json.dumps({"message_id": ID, "incidents": [incident]})

    return "-k", save(story(FILL), "key"), save(story(FILL + " JR"), "=cmd|<i>_a_\x1b[1m")


def reports(run, hostile, output_format):
    commands = [["score", *hostile, hostile[1]], ["compare", *hostile, hostile[1]]]
    if output_format != "csv":
        commands += [
            ["explain", *hostile],
            ["explain", *hostile, "--message", muc_score.read(hostile[1]).items[0].message_id],
        ]
    results = [run(*command, "--format", output_format) for command in commands]
    assert not any(re.search("[\x1b\x07\u202e]", result.output) for result in results)
    return [result.stdout for result in results]


def test_escape_codes_are_spelt_out(run, hostile):
    assert "\\x1b[31m" in reports(run, hostile, "text")[-1]
    assert all(map(json.loads, reports(run, hostile, "json")))
    assert "\x1b" not in run("convert", hostile[1]).output + run("convert", ID, status=2).output


def test_markdown_is_escaped(run, hostile):
    for report in reports(run, hostile, "markdown"):
        assert not re.search(r"(?<!\\)[<>$\[]|(?<!\\)\*x|(?<!\\)\|<", report)


def test_latex_is_escaped(run, hostile):
    for report in reports(run, hostile, "latex"):
        assert not re.search(r"\\input|\\def|(?<!\\)[$_]|[<>]", report)


def test_csv_runs_no_formula(run, hostile, monkeypatch):
    monkeypatch.chdir(hostile[1].parent)
    for report in reports(run, ("-k", hostile[1], hostile[2].name), "csv"):
        cells = [cell for row in csv.reader(io.StringIO(report)) for cell in row]
        assert any(cell.startswith("'=cmd") for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)


def test_html_and_xml_hold_the_text_as_text(run, hostile, tmp_path):
    page = html.fromstring(run("explain", *hostile, "--html", "-").stdout)
    assert [len(page.findall(f".//{tag}")) for tag in ("script", "b", "i")] == [1, 0, 0]
    assert "<script>alert(1)</script>" in page.text_content()
    xml = etree.fromstring(run("convert", hostile[1], "--to", "xml").stdout_bytes)
    assert xml.findtext(".//name").startswith("</td><script>")
    baseline = "--baseline", tmp_path / "baseline"
    run("check", *hostile[:2], hostile[1], *baseline, "--update")
    run("check", *hostile, *baseline, "--junit", tmp_path / "junit", status=1)
    assert "=1+1<b>" in etree.parse(tmp_path / "junit").findtext(".//failure")


@pytest.mark.parametrize(
    "command",
    [
        ["score", RESPONSE, "--by-slot", "--official"],
        ["score", RESPONSE, "--condition", "all", "--by-slot", "--official"],
        ["explain", RESPONSE, "--message", "DEMO-0001", "--texts", TEXTS],
        ["compare", RESPONSE, EXAMPLES / "model-objects.jsonl"],
        ["ceaf", RESPONSE, "--texts", TEXTS, "--metric", "all"],
    ],
)
def test_text_fits_80_columns(run, command):
    assert max(map(len, run(*command, "-k", KEY).stdout.splitlines())) <= 80


def test_huge_counts_and_long_names_fit_too():
    table = tally_table("TITLE", {"a/long/path/" * 9: Tally(*[12_345_678] * 5)})
    text = render([table], "text")
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("12345678") == 5


def test_an_undefined_ratio_is_a_star_or_null(run):
    arguments = "score", "-k", KEY, RESPONSE, "--slots", "inc-type"
    assert re.search(r"instrument( +0){7}( +\*){4}", run(*arguments).stdout)
    (result,) = json.loads(run(*arguments, "--format", "json").stdout)["results"]
    assert result["tables"]["object_tot"]["instrument"]["recall"] is None


def test_a_notebook_gets_the_four_tables():
    assert len(html.fromstring(muc_score.score(KEY, RESPONSE)._repr_html_()).findall("table")) == 4
