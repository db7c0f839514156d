import json

import pytest
from lxml import etree

import muc_score
from muc_score.testing import assert_no_regression
from tests.support.paths import EXAMPLES, KEY, RESPONSE, ROOT, TEXTS


@pytest.fixture
def check(run, tmp_path):
    def invoke(response, *options, key=KEY, status=0):
        arguments = "-k", key, response, "--baseline", tmp_path / "baseline.json", *options
        return run("check", *arguments, status=status)

    invoke(RESPONSE, "--update")
    return invoke


@pytest.fixture
def worse(save):
    """Better overall, and worse on instruments."""
    text = RESPONSE.read_text().replace('"A POWERFUL CAR BOMB"', '"A KNIFE"')
    return save("ARSON".join(text.rsplit("BOMBING", 1)))


def test_the_same_or_a_better_score_passes(check):
    assert "PASSED" in check(RESPONSE).stdout
    assert "PASSED" in check(KEY).stdout


def test_a_drop_in_one_object_fails_and_is_named(check, worse, tmp_path):
    files = "--junit", tmp_path / "junit.xml", "--markdown", tmp_path / "summary.md"
    output = check(worse, *files, status=1).stdout
    assert "FAILED instrument: F fell from 60.00 to 20.00" in output
    assert "DEMO-0001" in output
    assert "DEMO-0004" not in output
    (failure,) = etree.parse(tmp_path / "junit.xml").iter("failure")
    assert failure.getparent().get("name") == "instrument"
    assert "DEMO-0001" in failure.text
    assert "| instrument" in (tmp_path / "summary.md").read_text()
    check(worse, "--max-drop", 40)


def test_fail_under(check, run):
    check(RESPONSE, "--fail-under", 66)
    assert "under 67" in check(RESPONSE, "--fail-under", 67, status=1).stdout
    assert "write 55, not 0.55" in check(RESPONSE, "--fail-under", 0.7, status=2).stderr
    run("check", "-k", KEY, RESPONSE, status=2)


def test_another_key_or_other_settings_exit_2(check):
    assert "key was" in check(RESPONSE, key=RESPONSE, status=2).stderr
    assert "judge was guidelines" in check(RESPONSE, "--judge", "literal", status=2).stderr
    assert "metric was" in check(RESPONSE, "--metric", "ree", "--texts", TEXTS, status=2).stderr


def test_a_baseline_that_cannot_be_read_exits_2(check, tmp_path):
    path = tmp_path / "baseline.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 3}))
    assert "format_version '3'" in check(RESPONSE, status=2).stderr
    path.unlink()
    assert "--update" in check(RESPONSE, status=2).stderr


def test_a_ceaf_metric_is_checked_by_role(tmp_path):
    options = {"baseline": tmp_path / "baseline.json", "metric": "ree", "texts": TEXTS}
    muc_score.check(KEY, KEY, update=True, **options)
    assert "Victim: F fell" in " ".join(muc_score.check(KEY, RESPONSE, **options).failures)


def test_a_stored_baseline_still_opens_and_is_written_the_same(check, tmp_path):
    assert (tmp_path / "baseline.json").read_text() == (EXAMPLES / "baseline.json").read_text()


def test_the_assertion(worse, tmp_path, monkeypatch):
    with pytest.raises(AssertionError, match="FAILED instrument"):
        assert_no_regression(KEY, worse, EXAMPLES / "baseline.json")
    monkeypatch.setenv("MUC_SCORE_UPDATE", "1")
    assert_no_regression(KEY, worse, tmp_path / "new.json")
    assert (tmp_path / "new.json").exists()


def test_update_replaces_only_a_baseline_and_only_when_the_check_passes(check, run, save, tmp_path):
    before = (tmp_path / "baseline.json").read_text()
    check(EXAMPLES / "model-objects.jsonl", "--update", "--fail-under", 99, status=1)
    assert (tmp_path / "baseline.json").read_text() == before
    for content in ("my notes", '{"format_version": 1, "stories": []}'):
        other = save(content)
        run("check", "-k", KEY, RESPONSE, "--baseline", other, "--update", status=2)
        assert other.read_text() == content


@pytest.fixture
def without_an_empty_message():
    return [each for each in muc_score.read(RESPONSE) if each.message_id != "DEMO-0003"]


def test_more_missing_messages_fail_and_every_report_says_why(
    check, without_an_empty_message, tmp_path
):
    muc_score.write(without_an_empty_message, tmp_path / "short")
    files = "--junit", tmp_path / "junit.xml", "--markdown", tmp_path / "summary.md"
    check(tmp_path / "short", "--max-drop", 100, *files, status=1)
    (failure,) = etree.parse(tmp_path / "junit.xml").iter("failure")
    for text in (failure.text, (tmp_path / "summary.md").read_text()):
        assert "1 message(s) are missing from the response, against 0" in text
        assert "(DEMO-0003)" in text


def test_a_baseline_of_0_1_0_is_compared_and_said_to_be_older(without_an_empty_message):
    stored = ROOT / "tests/stored/0.1.0"
    settings = {"baseline": stored / "baseline.json", "history": stored / "history.txt"}
    result = muc_score.check(KEY, without_an_empty_message, **settings)
    assert result.passed
    assert "older rules" in result.notes[-1]
    assert "--update" in result.notes[-1]
