import json

import pytest
from attrs import astuple
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from tests.support import strategies
from tests.support.generate import flat
from tests.support.muc4 import document, message, template
from tests.support.paths import KEY, RESPONSE
from tests.support.results import counts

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
    assert "target with the same name" in refusal.reason


def test_loss_by_slot_and_confusions():
    key, response = ([{"colour": colour, "size": 1} for colour in side] for side in ("rrg", "bBg"))
    classes = muc_score.diagnose(muc_score.score(key, [*response[:2], {"colour": "g"}]))
    slots = muc_score.loss_by_slot(classes)
    assert [(one.slot, one.cost) for one in slots] == [("colour", 4), ("size", 1)]
    assert sum(one.f1_cost for one in slots) == pytest.approx(sum(one.f1_cost for one in classes))
    assert [astuple(one)[:4] for one in muc_score.confusions(classes)] == [("colour", "r", "B", 2)]


def test_the_pairing_that_won_is_named():
    key = [{"items": [{"a": 1, "b": 2}, {"a": 1, "b": 3}]}]
    explanation = muc_score.explain(muc_score.score(key, [{"items": [{"a": 1, "b": 3}]}]), "1")
    assert [one.key_id for one in explanation.objects] == ["items[0]", "items[1]"]
    assert (
        'pair with response items[0] "1", but that went to key items[1] "1"'
        in explanation.objects[0].reason
    )


def test_what_a_change_fixed_and_broke(run, save):
    sides = {
        "k": {"a": 1, "b": 2, "c": 3},
        "old": {"a": 0, "b": 2, "c": 3, "d": 4},
        "new": {"a": 1, "c": 3},
    }
    key, old, new = (save(json.dumps(content), name) for name, content in sides.items())
    arguments = "explain", "-k", key, new, "--against", old
    against = json.loads(run(*arguments, "--format", "json").stdout)["against"]
    assert [(one["slot"], one["before"], one["after"]) for one in against["fixed"]] == [
        ("a", "0", "1"),
        ("d", "4", None),
    ]
    assert [(one["slot"], one["verdict_after"]) for one in against["broken"]] == [("b", "missing")]
    for extra in ([], ["--message", "1"]):
        assert "2 fill(s) were fixed, and 1 broken" in " ".join(
            run(*arguments, *extra).stdout.split()
        )


@pytest.mark.parametrize("condition", ["muc4", "free"])
def test_changes_account_for_the_whole_difference(real_responses, condition):
    cost = {"incorrect": 1, "missing": 1, "partial": 0.5, "spurious": 1}
    before, after = muc_score.Scorer("tst3", condition=condition).score_many(real_responses[:2])
    found = muc_score.changes(before, after)
    rises = [cost.get(one.verdict_after, 0) - cost.get(one.verdict_before, 0) for one in found]
    assert all({one.verdict_before, one.verdict_after} != {"incorrect", "missing"} for one in found)
    totals = [one.overall.pos - one.overall.credit + one.overall.spu for one in (before, after)]
    assert sum(rises) == totals[1] - totals[0]
    assert not muc_score.changes(after, after)
