"""Completions, replies, paths and joined files, at the edges of each rule."""

import json

import pytest

import muc_score
from muc_score import InputError, Metric
from muc_score.muc4.formats.texts import read_texts
from tests.support.cases import JAY, OWL
from tests.support.results import counts

OWL_TEXT, JAY_TEXT = json.dumps(OWL), json.dumps(JAY)


@pytest.mark.parametrize(
    ("expected", "completion", "score"),
    [
        ("owl", '"owl"', 1),
        ({"label": "null"}, "null", 0),
        ([1, 2], "The numbers:\n[1, 2]\nThat is all.", 1),
        ([1, 2], "The numbers are **these:** [1, 2]", 1),
        ([1, 2], "The numbers: [1, 2] or so", None),
        ([1, 2], "I looked at [1, 2]", None),
        ([1, 2], "[1, 2]\n[see above]", 1),
        ([1, 2], "[1, 2]\n[1, 2] is what I found, and [3] is not", 1),
        ([1, 2], "[1, 2]\n```json\n[3, oops]\n```", None),
        ([1, 2], "[1, 2]\nAlso\n[3, 4", 1),
        ([OWL], f"{JAY_TEXT}\nNo, rather:\n{OWL_TEXT}", 1),
        ([OWL], f"{JAY_TEXT}\n[{OWL_TEXT}]", 1),
        (OWL, f"{OWL_TEXT}\nI assumed {{x}} there.", 1),
        (OWL, f"{JAY_TEXT}</think>{OWL_TEXT}<think>{JAY_TEXT}</think>", 1),
        (OWL, {"choices": [{"message": {"content": OWL_TEXT}}]}, 1),
        (OWL, {"choices": []}, 0),
    ],
)
def test_what_counts_as_the_answer(expected, completion, score):
    result = Metric()(expected, completion)
    assert (None if result.unreadable else result.score) == score


@pytest.mark.parametrize(("levels", "is_unreadable"), [(20, False), (40, True)])
@pytest.mark.parametrize("nest", ['{"a": [%s]}', "[%s, []]"])
def test_a_completion_with_many_brackets_is_unreadable_only_if_it_is_deep(
    nest, levels, is_unreadable
):
    value = "1"
    for _ in range(levels // (1 + ("a" in nest))):
        value = nest % value
    completion = f'{{"bird": "owl", "more": {value}, "many": {[[]] * 40}}}'
    assert Metric()(OWL, completion).unreadable == is_unreadable


def test_a_dialogue_is_data_where_the_key_has_turns_unless_it_ends_in_json():
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Ho"}]
    reply = [turns[0], {"role": "assistant", "content": json.dumps(turns)}]
    assert Metric()(turns, turns).score == Metric()(turns, reply).score == 1
    assert Metric()([{"role": "user"}], turns).unreadable


@pytest.mark.parametrize(
    ("field", "f1"), [("tries.0", 0), ("tries.1", 1), ("tries.-1", 1), ("tries.-2", 0)]
)
def test_a_path_may_count_from_either_end(field, f1):
    response = [{"id": 1, "tries": [JAY, OWL]}]
    assert muc_score.score([{"id": 1, **OWL}], response, response_field=field).overall.f1 == f1


@pytest.mark.parametrize("field", ["tries.2", "tries.-3", "tries.last", "id.0"])
def test_a_path_to_nothing_is_named(field):
    with pytest.raises(InputError, match=f"unknown field '{field}'"):
        muc_score.score([{"id": 1, **OWL}], [{"id": 1, "tries": [JAY, OWL]}], response_field=field)


def test_options_lead_into_a_vendors_reply():
    def reply(name, *answers):
        choices = [{"message": {"content": json.dumps(one)}} for one in answers]
        return {"id": f"chatcmpl-{name}", "meta": {"no": name}, "choices": choices}

    key = [{"id": "a", **OWL}, {"id": "b", **JAY}]
    response = [reply("b", OWL, JAY), reply("a", JAY, OWL)]
    options = {"id_field": "meta.no", "response_field": "choices.1.message.content"}
    assert muc_score.score(key, response, **options).overall.f1 == 1


def test_a_generator_of_strings_is_completions():
    assert muc_score.score([OWL], (one for one in [OWL_TEXT])).overall.f1 == 1


def test_folders_and_files_are_joined_with_all_their_notes(tmp_path):
    for name, bird in (("a", OWL), ("b", JAY)):
        (tmp_path / name / "inner").mkdir(parents=True)
        (tmp_path / name / f"{name}.json").write_text(json.dumps(bird))
    result = muc_score.score([tmp_path / "a", tmp_path / "b"], {"a": OWL, "b": JAY})
    assert result.overall.cor == 2
    assert sum("inner" in note for note in result.notes) == 2


def test_joined_files_count_whatever_their_suffixes(tmp_path):
    paths = [tmp_path / "a.jsonl", tmp_path / "b.txt"]
    for number, path in enumerate(paths):
        path.write_text(json.dumps({"id": number, **OWL}))
    assert muc_score.score(paths, paths).overall.cor == 2


def test_infinity_is_a_value_and_nan_is_none(save):
    key = save('{"id": 1, "a": Infinity, "b": -Infinity, "c": 1}')
    response = [{"id": 1, "a": float("inf"), "b": float("inf"), "c": float("nan")}]
    assert counts(muc_score.score(key, response).overall) == [1, 0, 1, 0, 1]


@pytest.mark.parametrize("letter", ["e", "\u00e9"])
def test_records_that_start_alike_are_each_on_their_own_line(letter, tmp_path):
    path = tmp_path / "key.jsonl"
    lines = (json.dumps({"note": letter * 50, "id": one}, ensure_ascii=False) for one in "aabc")
    path.write_text("\n".join(lines), "utf-8")
    with pytest.raises(InputError, match=r"key.jsonl:2: repeated message id"):
        muc_score.score(path, path)


def test_a_record_in_memory_is_named_by_its_number():
    with pytest.raises(InputError, match="record 2: repeated message id"):
        muc_score.score([{"id": 1, **OWL}] * 2, [{"id": 1, **OWL}])


@pytest.mark.parametrize("layout", ["{}\n{}", "[{},\n{}]"])
def test_muc4s_texts_may_be_json_lines_or_an_array(layout, save):
    records = ({"docid": f"M-{n}", "doctext": f"Text {n}."} for n in (1, 2))
    assert read_texts(save(layout.format(*map(json.dumps, records)))) == {
        "M-1": "Text 1.",
        "M-2": "Text 2.",
    }
