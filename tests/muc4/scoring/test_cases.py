import json

import pytest

import muc_score
from tests.support.paths import ROOT
from tests.support.results import counts

CASES = ROOT / "tests/muc4/scoring/cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("condition", muc_score.CONDITIONS)
@pytest.mark.parametrize("case", EXPECTED)
def test_case(case, condition):
    files = CASES / f"{case}.key", CASES / f"{case}.response"
    result = muc_score.score(*files, condition=condition, judge="literal")
    assert counts(result.overall) == EXPECTED[case][condition]
    assert counts(result.pseudo_tot["total"]) == EXPECTED[case]["pseudo"]
