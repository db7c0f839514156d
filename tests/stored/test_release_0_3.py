"""A baseline that 0.3.0 wrote. Today's rules would score its run far lower."""

from pathlib import Path

import pytest

import muc_score


@pytest.fixture(autouse=True)
def stored(monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("0.3.0"))


def test_an_unchanged_run_passes_under_the_stored_schema():
    result = muc_score.check("key.jsonl", "response.jsonl", "baseline.json")
    assert result.passed
    assert result.rows[0].after == result.rows[0].before == 87.5
    assert "older rules" in str(result)


def test_a_worse_run_fails(save):
    worse = save(Path("response.jsonl").read_text().replace("wren", "tit"), "worse.jsonl")
    assert not muc_score.check("key.jsonl", worse, "baseline.json").passed
