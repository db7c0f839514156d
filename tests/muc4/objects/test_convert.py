from collections import Counter

import pytest
from hypothesis import given

import muc_score
from muc_score import HumanTarget, Incident, Instrument, Perpetrator, Story
from tests.support import strategies
from tests.support.generate import flat
from tests.support.muc4 import document, incident, message, template
from tests.support.paths import RESPONSE


@pytest.mark.parametrize("tag", ['"THE NURSES"', '"YOUNG NURSES"', '"NURSES" / "STAFF"'])
def test_an_inexact_tag_finds_its_one_referent(tag):
    found, repairs = incident(hum_tgt_desc=['"NURSES"', '"COOKS"'], hum_tgt_effect=f"DEATH: {tag}")
    assert found.human_targets[0] == HumanTarget(description="NURSES", effect="DEATH")
    assert repairs == ["inconsistent-reference"]


def test_a_tag_may_name_a_persons_description():
    found, _ = incident(
        hum_tgt_name=['"ANA"', '"EVA"'], hum_tgt_desc='"COOK": "EVA"', hum_tgt_num='1: "COOK"'
    )
    assert found.human_targets[1] == HumanTarget(name="EVA", description="COOK", number=1)


def test_a_tag_that_fits_two_referents_joins_neither():
    found, _ = incident(
        hum_tgt_desc=['"OLD MEN"', '"YOUNG MEN"'],
        hum_tgt_type='CIVILIAN: "MEN"',
        hum_tgt_num='2: "MEN"',
    )
    assert found.human_targets[2] == HumanTarget(type="CIVILIAN", number=2)


def test_an_untagged_fill_joins_the_only_object_but_a_null_tag_does_not():
    assert incident(inc_instr_id='"RIFLE"', inc_instr_type="GUN")[0].instruments == (
        Instrument(name="RIFLE", type="GUN"),
    )
    found, repairs = incident(inc_instr_id='"RIFLE"', inc_instr_type=['GUN: "-"', "BOMB: -"])
    assert found.instruments[1:] == (Instrument(type="GUN"), Instrument(type="BOMB"))
    assert repairs == []


@pytest.mark.parametrize("tag", ["", ': "-"', ': "GUNMEN"'])
def test_a_stray_confidence_moves_to_the_only_organization(tag):
    found, repairs = incident(
        perp_ind_id='"GUNMEN"', perp_org_id='"RED FRONT"', perp_org_conf=f"POSSIBLE{tag}"
    )
    assert found.perpetrators == (
        Perpetrator(individual="GUNMEN"),
        Perpetrator(organization="RED FRONT", confidence="POSSIBLE"),
    )
    assert repairs == ["filling-rule"]


def test_with_two_organizations_a_confidence_stays_on_the_individual():
    found, _ = incident(
        perp_ind_id='"GUNMEN"', perp_org_id=['"X"', '"Y"'], perp_org_conf='POSSIBLE: "GUNMEN"'
    )
    assert found.perpetrators[0] == Perpetrator(individual="GUNMEN", confidence="POSSIBLE")


def test_an_organization_tagged_with_an_individual_shares_its_object():
    found, _ = incident(
        perp_ind_id='"GUNMEN"', perp_org_id='"X": "GUNMEN"', perp_org_conf='POSSIBLE: "X"'
    )
    assert found.perpetrators == (
        Perpetrator(individual="GUNMEN", organization="X", confidence="POSSIBLE"),
    )


def test_set_values_on_one_line_split_longest_first():
    found, repairs = incident(hum_tgt_effect='NO INJURY OR DEATH NO INJURY DEATH: "-"')
    effects = [str(fill) for target in found.human_targets for fill in target.effect]
    assert effects == ["NO INJURY OR DEATH", "NO INJURY", "DEATH"]
    assert repairs == ["multiple-set-fills"]


def test_both_ways_of_writing_two_groups_give_the_same_objects():
    rest = {
        "hum_tgt_type": 'CIVILIAN: "MEN"',
        "hum_tgt_num": ['3: "MEN"', '2: "MEN"'],
        "hum_tgt_effect": ['DEATH: "MEN"', 'INJURY: "MEN"'],
    }
    once, twice = (incident(hum_tgt_desc=['"MEN"'] * times, **rest)[0] for times in (1, 2))
    assert once == twice
    assert once.human_targets[1] == HumanTarget(
        description="MEN", type="CIVILIAN", number=2, effect="INJURY"
    )


def test_one_number_with_two_effects_is_one_object():
    found, repairs = incident(
        hum_tgt_desc='"MEN"',
        hum_tgt_num='3: "MEN"',
        hum_tgt_effect=['ESCAPED: "MEN"', 'INJURY: "MEN"'],
    )
    assert (len(found.human_targets), repairs) == (1, [])


def test_too_few_effects_are_dealt_in_order_as_a_guess():
    (story,) = muc_score.convert(
        message(template(hum_tgt_desc=['"MEN"'] * 2, hum_tgt_effect='DEATH: "MEN"'))
    )
    assert [bool(target.effect) for target in story.incidents[0].human_targets] == [True, False]
    assert "guess" in story.repairs[-1].action


def test_an_object_is_optional_when_its_ids_are():
    found, _ = incident(
        phys_tgt_id=['? "CAR"', '"BUS"'],
        phys_tgt_num=['1: "CAR"', '? 1: "BUS"'],
        inc_instr_type='? GUN: "-"',
    )
    assert [part.optional for part in found.parts] == [True, True, False]


def test_each_repair_points_at_its_line():
    lines = RESPONSE.read_text().splitlines()
    repairs = muc_score.convert(RESPONSE)[0].repairs
    by_kind = {repair.kind: lines[repair.line - 1] for repair in repairs}
    assert 'ADMITTED: "MASKED MEN"' in by_kind["filling-rule"]
    assert '-: "CUSTOMERS"' in by_kind["blank-effect"]


def test_flattening_keeps_an_effect_with_the_second_of_two_namesakes():
    groups = [HumanTarget(description="MEN"), HumanTarget(description="MEN", effect="DEATH")]
    story = Story("M-1", [Incident(id="1", human_targets=groups)])
    assert muc_score.convert(muc_score.flatten([story])) == [story]


def test_flattening_marks_the_fills_of_an_optional_object():
    target = HumanTarget(name="ANA", number=1, optional=True)
    (found,) = muc_score.flatten([Story("M-1", [Incident(human_targets=[target])])])
    assert all(fill.optional for fills in found.slots.values() for fill in fills)


def assert_nothing_lost(read):
    def lines(holders):
        return Counter(
            (slot, fill.line)
            for holder in holders
            for slot, fills in holder.slots.items()
            for fill in fills
            if fill.values
        )

    incidents = [each for story in muc_score.convert(read) for each in story.incidents]
    assert lines(read).keys() == lines(h for each in incidents for h in (each, *each.parts)).keys()


@given(strategies.runs)
def test_no_fill_is_lost_or_invented(run):
    assert_nothing_lost(document(flat(run)))


def test_every_real_file_converts_whole(real_keys, real_responses):
    assert len(real_keys) >= 16
    assert len(real_responses) == 17
    for path in real_keys + real_responses:
        assert_nothing_lost(muc_score.read(path))
