import pytest

import muc_score
from tests.support.muc4 import message, template
from tests.support.paths import KEY, RESPONSE
from tests.support.results import counts

ANCHOR = {"perp_org_id": '"RED FRONT"'}


@pytest.fixture
def scored(save):
    def score(key, response, rulings):
        history = save(f'(("M-1" ("1" {rulings})))')
        sides = (message(template(**ANCHOR, **slots)) for slots in (key, response))
        return muc_score.score(*sides, history=history)

    return score


def test_a_match_credits_the_fill_and_the_tags_that_name_it(scored):
    key = {"phys_tgt_id": '"BUS"', "phys_tgt_num": '1: "BUS"'}
    response = {"phys_tgt_id": '"COACH"', "phys_tgt_num": '1: "COACH"'}
    result = scored(key, response, '(phys-tgt-id ("COACH" match "BUS"))')
    assert (result.overall.f1, result.overall.icr) == (1, 1)
    assert result.pseudo_tot["total"].f1 == 1


def test_a_ruling_credits_only_the_key_fill_that_it_names(scored):
    result = scored(
        {"phys_tgt_id": '"CAR"'}, {"phys_tgt_id": '"COACH"'}, '(phys-tgt-id ("COACH" match "BUS"))'
    )
    assert result.pseudo_slots["phys-tgt-id"].inc == 1


def test_of_two_rulings_the_better_wins(scored):
    rulings = '(phys-tgt-id ("COACH" fail) ("COACH" partial "BUS"))'
    result = scored({"phys_tgt_id": '"BUS"'}, {"phys_tgt_id": '"COACH"'}, rulings)
    assert result.pseudo_slots["phys-tgt-id"].par == result.object_slots["phys-tgt-id"].par == 1


def test_a_ruling_overrules_the_judge_but_not_equality(scored):
    rulings = '(phys-tgt-id ("TOY BUS" fail) ("THE BUS" fail))'
    for given, credit in (('"TOY BUS"', 0), ('"THE BUS"', 1)):
        result = scored({"phys_tgt_id": '"BUS"'}, {"phys_tgt_id": given}, rulings)
        assert result.pseudo_slots["phys-tgt-id"].credit == credit
        assert result.object_slots["phys-tgt-id"].credit == credit


def test_a_fail_that_may_be_about_the_tag_does_not_lower_an_object(scored):
    key = {"hum_tgt_name": '"ANA"', "hum_tgt_desc": '"COOK": "ANA"'}
    result = scored(key, {"hum_tgt_desc": '"YOUNG COOK"'}, '(hum-tgt-desc ("YOUNG COOK" fail))')
    assert result.pseudo_slots["hum-tgt-desc"].credit == 0
    assert result.object_slots["hum-tgt-desc"].credit == 1


def test_rulings_on_set_values_count_only_in_flat_scoring(scored):
    rulings = '(inc-stage ("ATTEMPTED" match "THREATENED"))'
    result = scored({"inc_stage": "THREATENED"}, {"inc_stage": "ATTEMPTED"}, rulings)
    assert (result.pseudo_slots["inc-stage"].cor, result.object_slots["inc-stage"].inc) == (1, 1)


@pytest.mark.parametrize(
    ("response", "flat", "nested"),
    [
        (['"STAFF"'], [0, 2, 0, 0, 1], [0, 1, 0, 0, 2]),
        (['"STAFF"', '"COOKS"'], [1, 1, 0, 0, 1], [1, 1, 0, 0, 1]),
    ],
)
def test_all_of_spreads_a_fill_in_flat_scoring_only(scored, response, flat, nested):
    rulings = '(hum-tgt-desc ("STAFF" partial (all-of "COOKS" "MAIDS")))'
    key = {"hum_tgt_desc": ['"COOKS"', '"MAIDS"', '"GUESTS"']}
    result = scored(key, {"hum_tgt_desc": response}, rulings)
    assert counts(result.pseudo_slots["hum-tgt-desc"]) == flat
    assert counts(result.object_slots["hum-tgt-desc"]) == nested


def test_pins_are_used_as_given_whatever_the_condition(save):
    history = save('(("DEMO-0004" (":MAP" ("1" . "1"))) ("DEMO-0001" (":MAP" ("1") (nil . "1"))))')
    result = muc_score.score(KEY, RESPONSE, history=history, condition="target")
    for message_id, expected in (("DEMO-0004", [True]), ("DEMO-0001", [False, False])):
        message = result.message(message_id)
        for root in (message.root, message.flat[0]):
            assert [match.is_aligned for match in root.children] == expected


def test_pins_that_do_not_fit_are_refused(run, save):
    history = save('(("DEMO-0004" (":MAP"\n("1" . "7"))))')
    error = run("score", "-k", KEY, RESPONSE, "--history", history, status=2).stderr
    assert f"{history}:2: :MAP pins response template 7" in error
    assert "several" in run("score", "-k", KEY, KEY, KEY, "--history", history, status=2).stderr
