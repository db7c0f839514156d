import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from benchmarks.generate import flat
from tests import strategies
from tests.support import KEY, RESPONSE, counts, document, message, template

BUS, MILL, BOTH = (template(phys_tgt_id=ids) for ids in ('"BUS"', '"MILL"', ['"BUS"', '"MILL"']))
FIRE = template(inc_type="ARSON", perp_org_id='"RED FRONT"')


def bus(**slots):
    return template(phys_tgt_id='"BUS"', **slots)


@pytest.mark.parametrize(
    ("expected", "key", "response"),
    [
        ("missed-incident", [BUS], []),
        ("spurious-incident", [BUS], [BUS, FIRE]),
        ("wrong-incident-type", [BUS], [bus(inc_type="ARSON")]),
        ("wrong-incident-type", [bus(inc_type="ARSON")], [BUS]),
        ("split-incident", [BOTH], [BUS, MILL]),
        ("merged-incident", [BUS, MILL], [BOTH]),
        ("wrong-incident", [BOTH, FIRE], [BUS, FIRE | {12: ['"MILL"']}]),
        ("wrong-role", [bus(perp_ind_id='"COOKS"')], [bus(hum_tgt_desc='"THE COOKS"')]),
        ("wrong-role", [bus(hum_tgt_name='"ANA"')], [bus(hum_tgt_desc='"ANA"')]),
        ("duplicate", [BUS], [BUS, BUS]),
        ("duplicate", [BUS], [template(phys_tgt_id=['"BUS"', '"THE BUS"'])]),
        ("partial-string", [bus(hum_tgt_name='"ANA RUIZ"')], [bus(hum_tgt_name='"RUIZ"')]),
        ("wrong-value", [bus(inc_loc="PERU")], [bus(inc_loc="CHILE")]),
        ("missed-object", [BOTH], [BUS]),
        ("spurious-object", [BUS], [BOTH]),
        ("missed-fill", [bus(inc_loc="PERU")], [BUS]),
        ("spurious-fill", [BUS], [bus(phys_tgt_num='1: "BUS"')]),
    ],
)
def test_each_class(expected, key, response):
    result = muc_score.score(message(*key), message(*response))
    assert [each.name for each in muc_score.diagnose(result)] == [expected]


def assert_adds_up(result):
    classes = muc_score.diagnose(result)
    assert (
        counts(sum((each.tally for each in classes), muc_score.Tally()))[1:]
        == counts(result.overall)[1:]
    )
    assert sum(each.f1_cost for each in classes) == pytest.approx(1 - result.overall.reward)
    costs = [each.cost for each in classes]
    assert costs == sorted(costs, reverse=True)


@given(strategies.runs, strategies.runs, st.sampled_from(list(muc_score.CONDITIONS)))
def test_the_classes_add_up_to_the_lost_credit(key, response, condition):
    assert_adds_up(
        muc_score.score(document(flat(key)), document(flat(response)), condition=condition)
    )


def test_they_add_up_for_all_17_systems(real_responses):
    for result in muc_score.Scorer("tst3", history="tst3").score_many(real_responses):
        for condition in muc_score.CONDITIONS.values():
            assert_adds_up(result.under(condition))


def test_an_explanation_gives_each_verdict_and_why_incidents_did_not_align():
    result = muc_score.score(KEY, RESPONSE)
    fills = [f for each in muc_score.explain(result, "DEMO-0002").objects for f in each.fills]
    (name,) = [fill for fill in fills if str(fill.response) == "ANA RUIZ"]
    assert (name.verdict, name.reason, name.error_class) == (
        "partial",
        "part-of-name",
        "partial-string",
    )
    (refusal,) = muc_score.explain(result, "DEMO-0004").refusals
    assert "types don't match" in refusal.reason
    (refusal,) = muc_score.explain(muc_score.score(message(BUS), message(MILL)), "M-1").refusals
    assert "target.id" in refusal.reason
