"""Files that a release wrote, from invented inputs, must open whole in every later one."""

import json
from pathlib import Path

import pytest

import muc_score
from muc_score import relevancy
from tests.support.results import TABLES, tables


@pytest.fixture(autouse=True)
def in_the_releases_folder(monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("0.1.0"))


@pytest.mark.parametrize("name", ["key.json", "key.jsonl", "key.xml"])
def test_object_files(name):
    assert muc_score.convert(name) == muc_score.convert("key.txt")
    stored, flat = (muc_score.score(key, "response.txt") for key in (name, "key.txt"))
    assert tables(stored, TABLES[:3]) == tables(flat, TABLES[:3])


@pytest.mark.parametrize(
    ("baseline", "key", "response", "settings"),
    [
        ("baseline.json", "key.txt", "response.txt", {"history": "history.txt"}),
        ("baseline-ree.json", "key.txt", "response.txt", {"metric": "ree", "texts": "texts.txt"}),
        ("baseline-scripts.json", "scripts.jsonl", "scripts.jsonl", {}),
        ("baseline-scripts-ree.json", "scripts.jsonl", "scripts.jsonl", {"metric": "ree"}),
    ],
)
def test_baselines(baseline, key, response, settings):
    result = muc_score.check(key, response, baseline, **settings)
    assert result.passed
    assert round(result.rows[0].before, 2) == json.loads(Path(baseline).read_text())["f1"]


def test_a_history():
    rulings = muc_score.read_history("history.txt").rulings
    assert [ruling.slot for ruling in rulings] == ["hum-tgt-name", "inc-date"]


def test_a_relevancy_model():
    tally = relevancy.evaluate(relevancy.read_model("model.json"), "texts.txt", "key.txt")
    assert (tally.cor, tally.spu, tally.mis) == (3, 1, 0)


def test_a_json_report_keeps_its_fields_and_figures(run):
    arguments = "-k", "key.txt", "response.txt", "--judge", "literal", "--format", "json"
    (now,) = json.loads(run("score", *arguments).stdout)["results"]
    (then,) = json.loads(Path("report.json").read_text())["results"]
    assert now.pop("signature").split("|")[1:] == then.pop("signature").split("|")[1:]
    assert {name: now[name] for name in then} == then
