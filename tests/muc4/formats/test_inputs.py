"""Invented files, after those of real users, and the right result for each."""

import json
from pathlib import Path

import pytest

import muc_score


@pytest.fixture(autouse=True)
def among_the_inputs(monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("inputs"))


@pytest.fixture
def result_of(run):
    def invoke(command):
        return json.loads(run(*command.split(), "--format", "json").stdout)["results"][0]

    return invoke


@pytest.mark.parametrize(
    ("command", "f", "note"),
    [
        ("ceaf -k utf8-key.jsonl utf8.jsonl", 100, ""),
        ("ceaf -k untyped-key.jsonl untyped.jsonl --metric gtt", 0, ""),
        ("ceaf -k both-sides.json both-sides.json", 0, ""),
        ("score -k both-sides.json both-sides.json --slots phys-tgt-id", 0, ""),
        ("ceaf -k roles-key.jsonl gold-beside-predictions.jsonl", 0, ""),
        ("ceaf -k gold-beside-predictions.jsonl roles-key.jsonl", 100, ""),
        ("ceaf -k sparse-key.jsonl sparse.jsonl", 66.67, ""),
        ("ceaf -k chinese-key.jsonl chinese.jsonl", 100, ""),
        ("ceaf -k roles-key.jsonl incident-date.jsonl", 100, "'incident_date'"),
        ("ceaf -k roles-key.jsonl inner-docid.json", 100, ""),
        ("ceaf -k roles-key.jsonl slot-named-roles.json --metric grit", 100, ""),
        ("ceaf -k roles-key.jsonl answers.json --response-field answers --metric grit", 100, ""),
        ("score -k bank-key.txt slot-named-templates.jsonl", 100, ""),
        ("score -k bank-key.txt comment.txt", 100, ""),
        ("score -k bank-key.txt prose.txt", 100, "prose.txt:6: skipped text"),
        ("score -k folder-key bank-key.txt", 66.67, "folder-key/a.txt:1: slots left out"),
        ("score -k folder-key/a.txt -k folder-key/b.json bank-key.txt", 66.67, "(A-002)"),
    ],
)
def test_the_score(command, f, note, result_of):
    result = result_of(command)
    total = result["overall"] if "overall" in result else result["rows"]["micro"]
    assert round(100 * total["f1"], 2) == f
    assert note in "\n".join(result["notes"])


def test_untyped_gold_has_no_row_for_a_type(result_of):
    rows = result_of("ceaf -k untyped-key.jsonl untyped.jsonl --metric gtt")["rows"]
    assert list(rows) == ["Task", "Metric", "micro"]


@pytest.mark.parametrize("name", ["digits", "script", "hedge"])
def test_other_names_earn_nothing(name):
    rows = muc_score.score(f"{name}-key.jsonl", f"{name}.jsonl", condition="type").object_tot
    assert rows["perpetrator"].credit == rows["human_target"].credit == 0


@pytest.mark.parametrize("name", ["no-ids.jsonl", "two-descriptions.jsonl"])
def test_converting_to_flat_says_what_it_cannot_hold(name, run, tmp_path):
    assert "can't hold incident 1 of A-001" in run("convert", name, "--to", "flat").stderr
    run("convert", name, "--to", "flat", "--strict", status=1)
    assert [repair.kind for repair in muc_score.write(name, tmp_path / "flat")] == ["flat-limit"]
    assert not muc_score.write("bank-key.txt", tmp_path / "flat")


def test_predictions_that_were_read_beside_gold_are_no_key():
    with pytest.raises(muc_score.InputError, match="side="):
        muc_score.Scorer(muc_score.read("both-sides.json"))
    key = muc_score.read("both-sides.json", side="key")
    assert muc_score.score(key, "roles-key.jsonl").overall.f1 == 1
