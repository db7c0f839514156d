"""Files that 0.2.0 wrote for users' schemas must open whole in every later release."""

import json
from pathlib import Path

import pytest

import muc_score

RUNS = {
    "baseline.json": ("key.jsonl", "response.jsonl", {"schema": "schema.json"}),
    "baseline-roles.json": ("roles-key.jsonl", "roles-response.jsonl", {}),
}


@pytest.fixture(autouse=True)
def in_the_releases_folder(monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("0.2.0"))


@pytest.mark.parametrize("baseline", RUNS)
def test_baselines(baseline):
    key, response, settings = RUNS[baseline]
    stored = json.loads(Path(baseline).read_text())
    result = muc_score.check(key, response, baseline, **settings)
    assert result.passed
    assert round(result.rows[0].before, 2) == stored["f1"]
    assert [row.name for row in result.rows[1:] if row.before is not None] == list(stored["rows"])


@pytest.mark.parametrize("baseline", RUNS)
def test_a_baseline_is_compared_only_with_its_own_messages_condition_and_judge(baseline, save):
    key, response, settings = RUNS[baseline]
    note = muc_score.check(key, response, baseline, **settings).notes[-1]
    assert "could not be verified" in note
    assert "--update" in note
    fewer = save(Path(key).read_text().splitlines()[0])
    for files, other in (
        ([key, response], {"condition": "any"}),
        ([key, response], {"exact": True}),
        ([fewer, save(fewer.read_text(), "copy")], {}),
    ):
        with pytest.raises(muc_score.InputError, match="another key or other settings"):
            muc_score.check(*files, baseline, **settings, **other)


def test_a_json_report_keeps_its_fields_and_figures(run):
    arguments = "-k", "key.jsonl", "response.jsonl", "--schema", "schema.json", "--format", "json"
    (now,) = json.loads(run("score", *arguments).stdout)["results"]
    (then,) = json.loads(Path("report.json").read_text())["results"]
    assert now.keys() >= then.keys()
    assert now["tables"].items() >= then.pop("tables").items()
    figures = then.keys() - {"signature", "notes"}
    assert {name: now[name] for name in figures} == {name: then[name] for name in figures}
