"""MUC-4 as a model writes it."""

import enum
import json

import pytest

import muc_score
from muc_score import InputError
from tests.support.muc4 import document, incident, message, template, verdict
from tests.support.paths import KEY
from tests.support.results import counts


@pytest.mark.parametrize(
    ("slot", "key", "spellings"),
    [
        ("inc_loc", "PERU: LIMA (CITY)", "Lima, Peru; Peru: Lima; Peru, Lima; Lima (city), Peru"),
        ("inc_loc", "UNITED STATES: MIAMI (CITY)", "Miami, USA; U.S.: Miami"),
        (
            "inc_date",
            "01 NOV 88 - 30 NOV 88",
            "1988-11; November 1988; 1-30 November 1988; November 1-30, 1988",
        ),
        ("inc_date", "- 02 NOV 89", "before 1989-11-02; on or before 2 November 1989"),
        ("hum_tgt_total_num", "2", "two"),
        ("hum_tgt_total_num", "21", "twenty-one"),
        ("hum_tgt_total_num", "4-", "at least 4; 4+; four or more"),
        ("hum_tgt_total_num", "~20", "about 20"),
        ("hum_tgt_total_num", "PLURAL", "several"),
        ("hum_tgt_nation", "UNITED STATES", "USA; U.S."),
        ("hum_tgt_nation", "USSR", "Soviet Union"),
        ("hum_tgt_type", "GOVERNMENT OFFICIAL", "government_official"),
        ("perp_inc_cat", "STATE-SPONSORED VIOLENCE", "state_sponsored_violence"),
    ],
)
def test_natural_spellings(slot, key, spellings):
    for spelling in spellings.split("; "):
        assert verdict(slot, key, spelling, judge="literal")[0] == "correct", spelling
        assert not message(template(**{slot: spelling})).notes


@pytest.mark.parametrize("blank", ["N/A", "unknown", "None", "null"])
def test_words_for_a_blank(blank):
    assert incident(inc_date=blank, hum_tgt_name=blank)[0] == incident()[0]
    assert muc_score.Incident(date=blank) == muc_score.Incident()


def test_flat_templates_in_json_go_through_the_converter():
    flat = {
        "incident_type": "kidnapping",
        "incident_date": None,
        "hum_tgt_name": ["Ana Ruiz", "AC/DC"],
        "hum_tgt_effect_of_incident": ['DEATH: "Ana Ruiz"'],
    }
    (story,) = muc_score.convert(document(json.dumps({"message_id": "M-1", "templates": [flat]})))
    assert story.incidents[0].human_targets == (
        muc_score.HumanTarget(name="Ana Ruiz", effect="DEATH"),
        muc_score.HumanTarget(name="AC/DC"),
    )


ARSON = {"type": "arson", "physical_targets": [{"name": "coffee mill"}]}


def scored(*incidents, **settings):
    return muc_score.score(
        KEY, [{"message_id": "DEMO-0004", "incidents": incidents}], shared_only=True, **settings
    )


@pytest.mark.parametrize(
    ("change", "expected", "note"),
    [
        ({"reasoning": "It burned."}, [2, 0, 0, 0, 9], "left out the unknown field 'reasoning'"),
        ({"date": "05/06/90"}, [2, 0, 1, 0, 8], "ambiguous"),
        ({"stage": True}, [2, 0, 1, 0, 8], "takes text or a number"),
        ({"instruments": ["torch"]}, [2, 0, 0, 1, 9], "must be an object"),
    ],
)
def test_a_models_fault_costs_credit_and_gets_a_note(change, expected, note):
    result = scored(ARSON | change)
    assert counts(result.overall) == expected
    assert note in " ".join(result.notes)
    with pytest.raises(InputError):
        scored(ARSON | change, strict=True)
    with pytest.raises(InputError):
        muc_score.Scorer([{"message_id": "M", "incidents": [ARSON | change]}])


def test_a_misspelling_is_an_error_only_if_the_file_never_has_the_field():
    with pytest.raises(InputError, match="did you mean 'physical_targets'"):
        scored({"type": "arson", "physical_target": []})
    assert scored(ARSON, {"type": "arson", "physical_target": []}).overall.cor == 2


def test_enums_in_memory():
    class Type(str, enum.Enum):  # noqa: UP042
        ARSON = "arson"

    assert scored(ARSON | {"type": Type.ARSON}).overall.cor == 2
    assert muc_score.Incident(type=Type.ARSON) == muc_score.Incident(type="ARSON")


def test_the_prompts_example_is_a_right_answer_in_the_strict_schema(run):
    import jsonschema

    text = run("prompt").stdout
    example = next(line for line in text.splitlines() if line.startswith('{"incidents": [{'))
    jsonschema.validate(json.loads(example), json.loads(run("schema", "--strict").stdout))
    assert muc_score.Reward(KEY)([example], message_id=["DEMO-0001"])[0] > 0.7
    assert "$" not in text
    assert 900 < len(text.split()) < 1200
