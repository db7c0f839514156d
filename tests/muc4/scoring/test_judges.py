import pickle
import subprocess
import sys

import pytest

import muc_score
from muc_score import Grade, HumanTarget, Incident, Story, Verdict
from tests.support.muc4 import verdict
from tests.support.paths import EXAMPLES, KEY, RESPONSE


@pytest.mark.parametrize(
    ("slot", "key", "response", "expected"),
    [
        ("perp_ind_id", '"GUNMEN"', '"some of the Gunmen"', "correct"),
        ("perp_ind_id", '"U.S. AIDES"', '"U . S . AIDES"', "correct"),
        ("perp_ind_id", '"SOME"', '"MANY"', "incorrect"),
        ("perp_ind_id", '"GANG OF FOUR"', '"GANG"', "incorrect"),
        ("hum_tgt_desc", '"5-YEAR-OLD BOY"', '"9-YEAR-OLD BOY"', "incorrect"),
        ("perp_ind_id", '"MEN" / "GUNMEN"', '"GUNMEN" / "MEN"', "correct"),
        ("perp_ind_id", '"GUNMEN"', '"GUNMEN" / "POLICE"', "incorrect"),
        ("inc_instr_type", "DYNAMITE", "EXPLOSIVE", "partial"),
        ("inc_instr_type", "EXPLOSIVE", "DYNAMITE", "incorrect"),
        ("inc_loc", "PERU: LIMA (CITY)", "PERU", "partial"),
        ("inc_loc", "PERU", "PERU: LIMA (CITY)", "incorrect"),
        ("inc_instr_type", 'GUN: "-"', "GUN", "correct"),
        ("inc_instr_type", 'GUN: "-"', 'GUN: "SHOTS"', "partial"),
        ("hum_tgt_num", '2: "MEN"', '2: "TWO MEN"', "correct"),
        ("hum_tgt_num", '2: "MEN"', '2: "COOKS"', "incorrect"),
        ("hum_tgt_desc", '"COOK": "ANA"', '"COOK"', "incorrect"),
    ],
)
def test_literal(slot, key, response, expected):
    assert verdict(slot, key, response, judge="literal")[0] == expected


ORG, NAME, DESC, THING = "perp_org_id", "hum_tgt_name", "hum_tgt_desc", "phys_tgt_id"
WRONG = ("incorrect", "different")


@pytest.mark.parametrize(
    ("slot", "key", "response", "expected"),
    [
        (THING, "CO-OP STORE", "COOP STORE", ("correct", "spelling")),
        (NAME, "JOSE MORA", "JOS\u00c9 MORA", ("correct", "spelling")),
        (DESC, "NURSES", "AT LEAST 14 CHILEAN NURSES", ("correct", "inessential-modifiers")),
        (NAME, "DR. ANA RUIZ", "ANA RUIZ", ("correct", "inessential-modifiers")),
        (DESC, "FRENCH NURSES", "CHILEAN NURSES", WRONG),
        (ORG, "RDF", "RED DAWN FRONT [RDF]", ("correct", "name-and-acronym")),
        (ORG, "RED DAWN FRONT", "RDF (RED DAWN FRONT)", ("correct", "name-and-acronym")),
        (ORG, "RED DAWN FRONT", "RDF", ("partial", "acronym")),
        (THING, "MILL", "OLD MILL", ("correct", "added-modifier")),
        (THING, "MILL", "THE MILL NEAR THE RIVER", ("correct", "added-modifier")),
        (DESC, "COOKS", "COOKS WHO WERE WALKING HOME", ("partial", "extra-words")),
        (NAME, "ANA RUIZ MOLINA", "RUIZ", ("partial", "part-of-name")),
        (NAME, "ANA RUIZ", "ANA SOTO", WRONG),
        (THING, "COFFEE MILL", "MILL", ("partial", "vaguer-phrase")),
        (THING, "COFFEE MILL", "COFFEE", WRONG),
        (THING, "COFFEE MILL", "STEEL MILL", WRONG),
        (THING, "MILL", "COFFEE MILL", ("partial", "extra-words")),
        (DESC, "MAYOR", "FORMER MAYOR", ("partial", "extra-words")),
        (ORG, "RED FRONT", "MAOIST RED FRONT", ("partial", "extra-words")),
        (NAME, "N\u00da\u00d1EZ", "NU\u00d1EZ", ("correct", "spelling")),
        (NAME, "DR. RUIZ", "DOCTOR RUIZ", ("correct", "inessential-modifiers")),
        (DESC, "12 NURSES", "TWELVE NURSES", ("correct", "inessential-modifiers")),
        (DESC, '"MAYOR": "RUIZ"', '"MAYOR"', ("partial", "right-value-wrong-tag")),
        (DESC, '"MAYOR": "RUIZ"', '"MAYOR": "SOTO"', ("partial", "right-value-wrong-tag")),
        (DESC, '"MAYOR": "ANA RUIZ"', '"MAYOR ANA RUIZ"', ("partial", "includes-name")),
        (DESC, '"MAYOR": "ANA RUIZ"', '"ANA RUIZ"', WRONG),
        ("inc_date", "01 MAY 88 - 09 MAY 88", "04 MAY 88", ("partial", "inside-range")),
        ("inc_date", "- 09 MAY 88", "08 MAY 88", ("partial", "inside-range")),
        ("inc_date", "- 09 MAY 88", "09 MAY 87", WRONG),
        ("inc_date", "09 MAY 88", "- 09 MAY 88", ("partial", "on-or-before")),
        ("inc_date", "09 MAY 88", "01 JAN 80 - 01 JAN 99", WRONG),
        ("inc_loc", "PERU", "PERU: LIMA (CITY)", ("partial", "extra-place")),
        ("inc_loc", "PERU: LIMA (CITY)", "CHILE: LIMA (CITY)", WRONG),
        ("hum_tgt_num", "6-8", "8", ("partial", "end-of-range")),
        ("hum_tgt_num", "~7", "7", ("partial", "end-of-range")),
        ("hum_tgt_num", "17", "7", WRONG),
        ("hum_tgt_num", '2: "MEN"', '2: "COOKS"', ("partial", "right-value-wrong-tag")),
        ("hum_tgt_num", '2: "MEN"', '2: "OLD MEN"', ("correct", "tag:added-modifier")),
        ("inc_instr_type", "MACHINE GUN", "machine-gun", ("correct", "spelling")),
        ("inc_loc", "PERU: ATE (NEIGHBORHOOD)", "Peru: Ate (district)", ("correct", "near-kind")),
        ("inc_loc", "PERU: LIMA (CITY)", "PERU: LIMA (DEPARTMENT)", ("partial", "same-country")),
    ],
)
def test_guidelines(slot, key, response, expected):
    assert verdict(slot, key, response) == expected


@pytest.mark.parametrize("slot", [NAME, DESC, THING])
@pytest.mark.parametrize(
    "stuffed",
    [
        "LUIS MORA, ANA RUIZ, RAUL VEGA",
        "ANA RUIZ AND LUIS MORA",
        "ANA RUIZ LUIS MORA RAUL VEGA",
        "LUIS MORA RAUL VEGA ANA RUIZ",
        "LUIS MORA (ANA RUIZ)",
        "ANA RUIZ (LUIS MORA) (RAUL VEGA)",
        "LUIS MORA / ANA RUIZ",
        "POLICE SAID THAT GUNMEN SHOT ANA RUIZ ON MONDAY",
        "ANA RUIZ WAS SHOT BY GUNMEN ON MONDAY",
    ],
)
def test_stuffing_earns_nothing(slot, stuffed):
    assert verdict(slot, '"ANA RUIZ"', f'"{stuffed}"') == WRONG


def test_credit_from_the_judge_is_counted_as_icr_and_ipa():
    literal, judged = (muc_score.score(KEY, RESPONSE, judge=j).overall for j in ("literal", None))
    assert (literal.icr, literal.ipa) == (0, 0)
    assert (judged.icr, judged.ipa) == (2, 2)


class Generous:
    name = "generous"

    def compare(self, slot, key, response):
        return Verdict(Grade.CORRECT, "anything-goes") if slot.kind == "string" else None


def test_a_users_judge_decides_and_is_named_in_the_signature():
    assert verdict(NAME, "ANA", "EVA", judge=Generous()) == ("correct", "anything-goes")
    assert "|judge:generous|" in muc_score.score(KEY, RESPONSE, judge=Generous()).signature


def test_the_example_judge():
    judge = f"{EXAMPLES}/spelling_judge.py:SpellingJudge"
    assert verdict(NAME, "ANA VELAZQUEZ", "ANA VELASQUEZ", judge=judge) == (
        "partial",
        "near-spelling",
    )


@pytest.mark.parametrize("judge", ["literl", "no_such_module:Judge", "json:dumps"])
def test_a_judge_that_cannot_be_used_is_refused(judge):
    with pytest.raises(muc_score.InputError, match="judge"):
        muc_score.Scorer(KEY, judge=judge)


@pytest.mark.parametrize(
    ("slot", "key", "response"),
    [
        (NAME, "\u0930\u093e\u092e", "\u0930\u0940\u092e\u093e"),
        (NAME, "\u30ac\u30b9", "\u30ab\u30b9"),
        (NAME, "\u0e1b\u0e39", "\u0e1b\u0e35"),
        (NAME, "\u0411\u041e\u0419", "\u0411\u041e\u0418"),
        (NAME, "H\u00d9NG", "H\u01afNG"),
        (NAME, "MR. RUIZ", "MRS. RUIZ"),
        (NAME, "COLONEL RUIZ", "GENERAL RUIZ"),
        (ORG, "19 APRIL MOVEMENT", "26 APRIL MOVEMENT"),
        (ORG, "5 MAY FRONT", "1 MAY FRONT"),
        (ORG, "ARMY", "ARMY OF NATIONAL LIBERATION"),
        (THING, "81 MM MORTAR", "60 MM MORTAR"),
        (THING, "ROUTE 3.5", "ROUTE 35"),
        (DESC, "GUERRILLAS", "NO GUERRILLAS"),
        (DESC, "NON-COMBATANTS", "COMBATANTS"),
        (DESC, "SOLDIERS", "SOLDIERS GUERRILLAS"),
        (DESC, "GUERRILLAS", "SOLDIERS GUERRILLAS"),
        (DESC, "PEASANTS", "PRESIDENT AND PEASANTS"),
        (THING, "BANK", "BANK MILL"),
    ],
)
def test_another_name_or_thing_earns_nothing(slot, key, response):
    assert verdict(slot, f'"{key}"', f'"{response}"') == WRONG


def test_a_description_that_includes_the_name_is_partial_in_objects_too():
    key, response = (
        [Story("M-1", [Incident(human_targets=[HumanTarget(name="ANA RUIZ", description=text)])])]
        for text in ("MAYOR", "MAYOR ANA RUIZ")
    )
    assert muc_score.score(key, response).overall.par == 1
    assert muc_score.score(key, response, judge="literal").overall.inc == 1


class Unnamed(muc_score.GuidelinesJudge):
    pass


class Impostor(Generous):
    name = "literal"


@pytest.mark.parametrize(
    ("judge", "name"),
    [
        (muc_score.GuidelinesJudge(), "guidelines-2"),
        (muc_score.GuidelinesJudge(frozenset()), "GuidelinesJudge@guidelines-2"),
        (Unnamed(), "Unnamed@guidelines-2"),
        (Impostor(), "Impostor@literal"),
    ],
)
def test_only_our_judges_have_our_names(judge, name):
    assert f"|judge:{name}|" in muc_score.score(KEY, RESPONSE, judge=judge).signature


def test_a_judge_from_a_file_pickles_into_another_process():
    scorer = muc_score.Scorer(KEY, judge=f"{EXAMPLES}/spelling_judge.py:SpellingJudge")
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).signature)"
    pickled = pickle.dumps(scorer.score(RESPONSE))
    assert b"judge:spelling" in subprocess.check_output([sys.executable, "-c", code], input=pickled)
