"""Broken lines, repeated fields and answers past a limit: what is kept, and what is said."""

import json

import pytest

import muc_score
from muc_score import InputError
from tests.support.cases import cases_in, check_case

KEY = [{"id": 1, "size": 1}, {"id": 2, "size": 2}, {"id": 3, "size": 3}]
LINES = list(map(json.dumps, KEY))


@pytest.mark.parametrize("broken", ['{"id": 2, "size": ', '{"id": "2", "rest": {"id": 3, "size'])
def test_a_broken_line_is_known_by_its_id_and_its_number(broken, save):
    path = save("\n".join([LINES[0], "", broken, LINES[2]]))
    result = muc_score.score(KEY, path)
    assert (result.unreadable_messages, result.overall.cor) == (("2",), 2)
    assert any(note.startswith(f"{path}:3: 2: ") for note in result.notes)


def test_most_lines_may_be_broken_if_all_start_as_objects(save):
    path = save("\n".join([LINES[0], LINES[1][:-3], LINES[2][:-3]]))
    assert muc_score.score(KEY, path).unreadable_messages == ("2", "3")


@pytest.mark.parametrize(("start", "end"), [("[\n", "\n]"), ('{"all": [\n', "\n]}"), ("[", "\n]")])
def test_a_broken_array_is_not_read_as_lines(start, end, save):
    text = start + LINES[0] + ",\n" + "\n".join(LINES[1:] * 3) + end
    with pytest.raises(InputError, match=r":\d: not valid JSON"):
        muc_score.score(KEY, save(text))


def test_a_repeated_field_is_found_after_an_inner_object_that_has_it_too(save):
    text = '{"id": 1, "a": {"b": 1, "id": 2},\n"c": {"b": 1},\n"a": 2}'
    with pytest.raises(InputError, match=":3: 'a' is given twice"):
        muc_score.score(save(text), KEY)


def test_a_completion_that_repeats_a_field_gets_a_note_with_its_place(save):
    path = save(json.dumps({"id": 1, "output": '{"size": 5, "size": 1}'}))
    note = f"{path}:1: 1: its JSON gives a field twice; the last is used"
    assert note in muc_score.score(KEY[:1], path).notes


def test_a_completion_past_a_limit_is_unreadable():
    endless = json.dumps({"size": {"$alternatives": list(range(600))}})
    result = muc_score.score(KEY, [endless, '{"size": 2}', '{"size": 3}'])
    assert (result.unreadable_messages, result.overall.cor) == (("1",), 2)
    assert "over the limit" in muc_score.explain(result, "1").unreadable.reason


@pytest.mark.parametrize(
    ("written", "rest"),
    [('{"a": oops} or [{"size": 1 "b": 2}]', '"b": 2}]'), ('So {"size": 1', "")],
)
def test_an_unreadable_answer_says_where_it_broke(written, rest):
    result = muc_score.score(KEY[:2], [written, '{"size": 2}'])
    assert written[muc_score.explain(result, "1").unreadable.broke_at :] == rest


@pytest.mark.parametrize("ids", [("n2", "n3"), ("n0", "n2")])
def test_only_a_count_from_0_or_1_pairs_by_number(ids):
    response = [{"custom_id": name, "output": {"size": 1}} for name in ids]
    with pytest.raises(InputError, match="may be in any order"):
        muc_score.score([{"size": 1}, {"size": 2}], response)


def test_tool_calls_are_joined_inside_the_chosen_field():
    calls = "".join(
        f"<tool_call>{json.dumps({'name': 'f', name: json.dumps({'answer': part})})}</tool_call>"
        for name, part in (("arguments", {"a": 1}), ("parameters", {"b": 2}))
    )
    assert muc_score.Metric(response_field="answer")({"a": 1, "b": 2}, calls).score == 1


def test_a_plain_value_may_stand_inside_the_chosen_field():
    assert muc_score.Metric(response_field="answer")("Lima", 'So {"answer": "Lima"}').score == 1


def test_an_undeclared_date_with_two_readings_is_noted_once_and_for_the_key():
    records = [{"day": "03/04/2026"}, {"day": "05/06/2026"}]
    notes = muc_score.score(records, [dict(one) for one in records]).notes
    assert sum("two readings" in note for note in notes) == 1


@cases_in("faults")
def test_cases(case, tmp_path):
    check_case(case, tmp_path)
