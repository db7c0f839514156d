import pytest

import muc_score
from muc_score import Condition, Incident, InputError, PhysicalTarget, Story
from tests.support.muc4 import document, flat_text, message, template
from tests.support.paths import EXAMPLES, KEY, RESPONSE
from tests.support.results import counts


def test_the_example():
    result = muc_score.score(KEY, RESPONSE)
    assert counts(result.overall) == [35, 4, 0, 14, 19]
    assert counts(result.meta_slot["incident"]) == [3, 0, 0, 1, 1]
    assert result.ff_object_tot["incident"] == result.object_tot["incident"]
    free = result.under(muc_score.CONDITIONS["free"])
    assert free.overall == result.ff_object_tot["total"]
    assert counts(free.meta_slot["human_target"]) == [4, 0, 0, 0, 0]


def test_a_message_with_only_optional_incidents_is_right_either_way():
    key = [Story("M-1", [Incident(type="ARSON", optional=True)])]
    for incidents in ([], [Incident(type="ARSON")]):
        result = muc_score.score(key, [Story("M-1", incidents)])
        assert result.meta_slot["story"].reward == result.overall.reward == 1


def test_objects_of_an_unaligned_optional_incident_are_optional_when_floating():
    targets = [PhysicalTarget(name="MILL"), PhysicalTarget(name="BARN")]
    key = [Story("M-1", [Incident(type="ARSON", physical_targets=targets, optional=True)])]
    response = [Story("M-1", [Incident(type="BOMBING", physical_targets=targets[:1])])]
    assert counts(muc_score.score(key, response, condition="free").overall) == [1, 0, 0, 1, 0]


def test_leaving_the_type_out_does_not_align():
    key = message(template(phys_tgt_id='"BUS"'))
    assert (
        muc_score.score(key, message(template(inc_type="-", phys_tgt_id='"BUS"'))).overall.cor == 0
    )


def test_incidents_without_a_type_are_no_silent_zero():
    response = [
        Story("DEMO-0004", [Incident(physical_targets=[PhysicalTarget(name="COFFEE MILL")])])
    ]
    assert "1 incident(s) have no type" in muc_score.score(KEY, response).notes[-2]
    assert muc_score.score(KEY, response, slots=["phys-tgt-id"]).overall.cor == 1


def test_non_and_fallout():
    key = message(template(phys_tgt_id='"BUS"', inc_stage="ATTEMPTED"))
    response = message(template(phys_tgt_id='"BUS"', inc_stage="THREATENED"), template())
    result = muc_score.score(key, response)
    # One wrong stage, of two that the first template allowed and three that the second did.
    assert result.pseudo_slots["inc-stage"].fallout == 1 / 5
    assert result.pseudo_slots["phys-tgt-id"].fallout is None
    assert (result.official["matched only"].non, result.official["all templates"].non) == (20, 42)


def test_a_missing_message_has_no_incident_and_is_counted():
    response = [each for each in muc_score.read(KEY) if each.message_id != "DEMO-0004"]
    result = muc_score.score(KEY, response)
    assert (result.missing_messages, result.meta_slot["story"].mis) == (1, 1)
    assert "1 of 4 messages are missing" in str(result)
    shared = muc_score.score(KEY, response, shared_only=True)
    assert shared.overall.f1 == 1
    assert shared.signature != result.signature


def test_a_message_that_the_key_lacks_is_an_error_unless_asked():
    response = document(flat_text(template()) + KEY.read_text())
    with pytest.raises(InputError, match=r"file:1: not in the key: 1 message \(M-1\)"):
        muc_score.score(KEY, response)
    assert muc_score.score(KEY, response, shared_only=True).overall.f1 == 1
    with pytest.raises(InputError, match="none of the response's ids"):
        muc_score.score(KEY, message(template()), shared_only=True)


def test_swapped_files_are_noticed():
    assert any("swapped" in note for note in muc_score.score(RESPONSE, KEY).notes)
    assert not any("swapped" in note for note in muc_score.score(KEY, KEY).notes)


def test_one_message_in_memory_scores_as_in_a_file():
    scorer = muc_score.Scorer(KEY)
    story = muc_score.convert(muc_score.read(RESPONSE))[1]
    alone = scorer.score_message("demo-0002", story.incidents).overall
    assert counts(alone) == counts(scorer.score(RESPONSE).message("DEMO-0002").overall)
    assert scorer.score_message("DEMO-0003", []).overall.reward == 1
    with pytest.raises(InputError, match="not in the key"):
        scorer.score_message("DEMO-9", [])


def test_role_predictions_are_scored_on_their_slots_with_optional_fills_honoured():
    result = muc_score.score(KEY, EXAMPLES / "model-roles.jsonl")
    assert "slots:4,6,9,10,12,18" in result.signature
    assert "Only these slots are scored" in str(result)
    assert result.message("DEMO-0001").overall.f1 == 1


def test_a_condition_of_ones_own():
    lenient = Condition("any-type", incidents=["target.id"], same_type=False)
    result = muc_score.score(KEY, RESPONSE, condition=lenient)
    assert counts(result.meta_slot["incident"]) == [4, 0, 0, 0, 0]
    assert "condition:any-type@" in result.signature
    assert "condition:muc4@" in result.under(Condition("muc4", incidents=[])).signature
    with pytest.raises(InputError, match=r"did you mean 'target\.id'"):
        Condition("typo", incidents=["targets.id"])


CONFIG = """[tool.muc-score]
condition = "any-type"
judge = "literal"
premodifiers = ["a", "powerful"]
slots = ["inc-type", 6]

[tool.muc-score.conditions.any-type]
incidents = []
same-type = false
"""


def test_settings_come_from_the_nearest_pyproject(save, tmp_path, monkeypatch):
    save(CONFIG, "pyproject.toml")
    (tmp_path / "deeper").mkdir()
    monkeypatch.chdir(tmp_path / "deeper")
    result = muc_score.score(KEY, RESPONSE)
    assert counts(result.overall) == [4, 0, 1, 0, 0]
    assert list(result.depends_on) == ["condition", "judge", "premodifiers", "slots", "key"]
    assert muc_score.score(KEY, RESPONSE, condition="type").condition.name == "type"
    assert list(muc_score.score(KEY, RESPONSE, config=False).depends_on) == [
        "condition",
        "judge",
        "key",
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("judge =", "jugde =", 3, "did you mean 'judge'"),
        ('"inc-type"', '"inc-typ"', 5, "did you mean 'inc-type'"),
        ("false", '"no"', 9, "must be true or false"),
        ("conditions.any-type", "conditions.muc4", 7, "built in"),
    ],
)
def test_a_bad_setting_is_refused_with_its_line(old, new, line, cause, save):
    with pytest.raises(InputError, match=cause) as raised:
        muc_score.Scorer(KEY, config=save(CONFIG.replace(old, new)))
    assert raised.value.line == line


def test_every_public_name_exists_and_is_documented():
    reference = (EXAMPLES.parent / "docs/api.md").read_text()
    for name in muc_score.__all__:
        assert getattr(muc_score, name).__doc__
        assert f"`{name}" in reference


@pytest.fixture
def found(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda content: save(content, "pyproject.toml")


@pytest.mark.parametrize(
    "spelling",
    [
        'tool.muc-score.judge = "literal"',
        'tool = {muc-score = {judge = "literal"}}',
        '[ "tool" . \'muc-score\' ]\njudge = "literal"',
        '[tool]\n"muc\\u002dscore".judge = "literal"',
    ],
)
def test_every_spelling_of_the_table_is_read_and_its_file_named(spelling, found):
    path = found(spelling)
    result = muc_score.score(KEY, KEY)
    assert "judge:literal" in result.signature
    assert result.notes == (f"{path}: settings are read from this file: judge",)


def test_an_underscore_in_the_tables_name_gets_a_hint(found):
    found('[tool.muc_score]\njudge = "literal"')
    with pytest.raises(InputError, match=r"write \[tool.muc-score\]"):
        muc_score.Scorer(KEY)


def test_anothers_broken_pyproject_is_passed_over(found):
    found("[project")
    assert muc_score.score(KEY, KEY).notes == ()


def test_a_pyproject_that_is_merely_found_runs_no_code(found, save, tmp_path):
    path = found('[tool.muc-score]\njudge = "mine.py:Judge"')
    save("open('ran', 'w').close()\nclass Judge:\n  name = 'mine'\n  compare = print", "mine.py")
    with pytest.raises(InputError, match="--config"):
        muc_score.Scorer(KEY)
    muc_score.Scorer(KEY, judge="literal")
    assert not (tmp_path / "ran").exists()
    assert muc_score.Scorer(KEY, config=path).key.task.verdicts.name == "mine"
