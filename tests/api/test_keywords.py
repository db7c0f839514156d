"""The settings are typed, and only the public ones are taken."""

import inspect
from typing import get_args

import pytest
from mypy import api as mypy

import muc_score
from muc_score.api import keywords
from muc_score.values.groups import GROUPS
from tests.support.paths import KEY, RESPONSE, ROOT

CALLS = {
    "score": lambda **settings: muc_score.score(KEY, RESPONSE, **settings),
    "compare": lambda **settings: muc_score.compare(KEY, [RESPONSE], **settings),
    "check": lambda **settings: muc_score.check(KEY, RESPONSE, fail_under=0, **settings),
    "json_schema": muc_score.json_schema,
    "Metric": muc_score.Metric,
    "Reward": lambda **settings: muc_score.Reward(key_field="gold", **settings),
}


@pytest.mark.parametrize("name", ["excat", "for_training", "grouped_by"])
@pytest.mark.parametrize("call", CALLS)
def test_only_public_settings_are_taken(call, name):
    with pytest.raises(TypeError, match=name):
        CALLS[call](**{name: True})


def test_the_types_name_what_the_code_takes():
    arguments = inspect.signature(muc_score.Scorer).parameters.keys() - {"key"}
    assert keywords.ScorerSettings.__optional_keys__ == arguments
    assert get_args(keywords.GroupName) == tuple(GROUPS)
    assert get_args(keywords.MetricName)[3:] == muc_score.ceaf.METRICS


@pytest.mark.slow
def test_mypy_rejects_a_misspelt_setting_or_name(save, monkeypatch):
    program = """import muc_score
muc_score.score("a", "b", exact=True, accept=["units"])
muc_score.score("a", "b", excat=True)
muc_score.Metric(accept="unit")
muc_score.compare("a", ["b"], metric="hole")
"""
    monkeypatch.chdir(ROOT)
    report, _, _ = mypy.run([str(save(program, "program.py"))])
    lines = [line.split(":")[1] for line in report.splitlines() if ": error:" in line]
    assert lines == ["3", "4", "5"]
