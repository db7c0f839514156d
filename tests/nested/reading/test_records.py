"""Where records keep their ids, answers and texts, and when the reader asks."""

import json

import pytest

import muc_score
from muc_score import InputError, Reward
from tests.support.cases import JAY, OWL, case, cases_in, check_case


@cases_in("records")
def test_cases(case, tmp_path):
    check_case(case, tmp_path)


ARSON = {"type": "arson", "physical_targets": [{"name": "mill"}]}


@pytest.mark.parametrize(
    "case",
    [
        case(
            "expected and actual", [{"id": 1, "input": "Hi", "expected": "a", "actual": "b"}], f=0
        ),
        case("label and prediction", [{"id": 1, "label": "a", "prediction": "b"}], f=0),
        case(
            "label and output",
            [{"id": 1, "label": "a", "output": "b"}],
            asks=["--key-field", "label", "--response-field", "output"],
            f=0,
        ),
        case(
            "one file with a field and its prediction",
            [{"id": 1, "ner": ["a"], "predicted_ner": ["b"]}],
            asks=["--key-field", "ner", "--response-field", "predicted_ner"],
            f=0,
        ),
        case(
            "a forecast is no prediction of ours",
            [{"id": 1, "mine": "A", "gold_price": 1, "predicted_price": 2}],
            [{"id": 1, "mine": "B", "gold_price": 1, "predicted_price": 2}],
            asks=["--key-field", "."],
            f=66.67,
        ),
        case(
            "another file's gold differs",
            [{"id": 1, "gold": 3, "prediction": "win"}],
            [{"id": 1, "gold": 4, "prediction": "win"}],
            asks=["--key-field", "."],
            f=50,
        ),
        case(
            "a copy of the label",
            [{"id": 1, "label": "a"}],
            [{"id": 1, "label": "a", "pred": "b"}],
            f=0,
        ),
        case(
            "a copy of the data",
            [{"id": 1, "data": OWL}],
            [{"id": 1, "data": OWL, "pred": JAY}],
            f=0,
        ),
        case(
            "a record without its prediction",
            [{"id": 1, "ner": ["a"]}, {"id": 2, "ner": ["b"]}],
            [{"id": 1, "ner": ["a"], "ner_pred": ["a"]}, {"id": 2, "ner": ["b"]}],
            f=66.67,
        ),
        case(
            "a plain prediction beside its score",
            [{"id": 1, "label": "a"}],
            [{"id": 1, "prediction": "a", "score": 0.5}],
            asks=["--response-field", "prediction"],
            f=100,
        ),
        case(
            "a text that only the response has",
            [{"id": 1, **OWL}],
            [{"id": 1, "document": "An OWL, at dusk.", **OWL}],
            f=100,
        ),
        case(
            "a value inside a word",
            [{"id": 1, "text": "A bowl", **OWL}],
            [{"id": 1, **OWL}],
            asks=["--text-field", "text"],
            f=100,
        ),
        case(
            "a text without spaces",
            [{"id": 1, "text": "\u5317\u4eac\u5e02", "city": "\u5317\u4eac"}],
            [{"id": 1, "city": "x"}],
            f=0,
        ),
        case(
            "a text inside the wrapper",
            [{"id": 1, "data": {"text": "owl", **OWL}}],
            [{"id": 1, "data": OWL}],
            f=66.67,
        ),
        case(
            "a file name that repeats is a value",
            [{"file": "a.py", "line": 1}, {"file": "a.py", "line": 2}],
            [{"file": "a.py", "line": 1}, {"file": "b.py", "line": 2}],
            f=75,
        ),
        case(
            "a repeated id",
            [{"id": 1, **OWL}, {"id": 1, **JAY}],
            [{"id": 1, **OWL}] * 2,
            asks=["--id-field", ""],
            f=75,
        ),
        case(
            "the id that the key has",
            [{"doc_id": "a", **OWL}],
            [{"custom_id": "r1", "id": "a", "output": OWL}],
            f=100,
        ),
        case(
            "a failed request",
            [{"id": 1, **OWL}, {"id": 2, **JAY}],
            [{"id": 1, **OWL}, {"id": 2, "error": "timeout"}],
            unreadable=1,
            f=66.67,
        ),
        case(
            "a dialogue",
            [{"id": 1, "data": [{"role": "assistant", "content": "Hi"}]}],
            [{"id": 1, "data": [{"role": "user", "content": "Hi"}]}],
            asks=["--key-field", "."],
            f=50,
        ),
        case(
            "incidents of another kind",
            [{"id": 1, "incidents": [{"type": "flood", "location": "Hall B"}]}],
            [{"id": 1, "incidents": [{"type": "leak", "location": "Hall B"}]}],
            asks=["--schema", "infer"],
            f=50,
        ),
        case(
            "MUC-4 with a field beside it",
            [{"id": 1, "lang": "es", "incidents": [ARSON]}],
            [{"id": 1, "incidents": [ARSON]}],
            asks=["--schema", "muc4"],
            f=100,
        ),
        case(
            "role fillers with a field beside them",
            [{"id": 1, "year": 2020, "templates": [{"Task": [["a", "b"]]}]}],
            [{"id": 1, "templates": [{"Task": ["b"]}]}],
            asks=["--key-field", "templates"],
            f=100,
        ),
        case(
            "a list of names called templates",
            [{"id": 1, "templates": ["a", "b"]}],
            [{"id": 1, "templates": ["a"]}],
            f=66.67,
        ),
        case(
            "namesakes inside a wrapper",
            *[[{"id": 1, "data": {"id": 2, "data": one}}] for one in "ab"],
            f=50,
        ),
    ],
)
def test_more_cases(case, tmp_path):
    check_case(case, tmp_path)


def test_a_key_that_is_its_own_response_is_said_to_be_and_fails_no_check(save, run):
    path = save('{"id": 1, "truthy": "a", "guess": "b"}')
    assert "the key itself" in run("score", "-k", path, path).stdout
    assert "--response-field" in run("check", "-k", path, path, "--fail-under", 99, status=2).stderr
    fields = "--key-field", "truthy", "--response-field", "guess"
    run("check", "-k", path, path, "--fail-under", 99, *fields, status=1)


def test_compare_refuses_one_message():
    with pytest.raises(InputError, match="only one"):
        muc_score.compare([OWL], [[OWL], [JAY]])


def test_the_report_names_a_field_that_no_answer_has():
    report = " ".join(str(muc_score.score([{**OWL, "meta": {"page": 1}}], [OWL])).split())
    assert "No answer has 'meta', which costs 33.33 points of F" in report
    assert "--ignore meta" in report


def test_other_files_in_a_folder_are_passed_over(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(OWL))
    (tmp_path / "README.md").write_text(f"For example:\n{json.dumps(JAY)}\n")
    result = muc_score.score(tmp_path, {"a": OWL})
    assert (len(result.messages), result.overall.f1) == (1, 1)
    assert "README.md" in result.notes[0]


def test_a_confidence_is_in_the_fills():
    (fill,) = muc_score.score([OWL], [{"bird": {"value": "owl", "confidence": 0.9}}]).fills()
    assert (fill["verdict"], fill["confidence"]) == ("correct", 0.9)


def test_a_list_of_strings_is_completions(save):
    key = [OWL, JAY]
    assert muc_score.score(key, [json.dumps(OWL), "Sorry, I can't"]).unreadable == 1
    assert muc_score.score(key, [json.dumps(OWL), None]).unreadable == 1
    assert (
        muc_score.score(["owl", "jay"], ["<think>hm</think>\n```\nOwl\n```", "rook"]).overall.f1
        == 0.5
    )
    paths = [save(json.dumps(one), f"{n}.json") for n, one in enumerate(key)]
    assert muc_score.score(key, paths).overall.f1 == 1
    with pytest.raises(InputError, match="Path"):
        muc_score.score(key, list(map(str, paths)))


def test_a_reward_asks_about_a_text_when_it_is_made():
    key = [{"id": 1, "text": "Notice is 30 days.", "notice": "30 days"}]
    with pytest.raises(InputError, match="--text-field"):
        Reward(key)
    answers = [
        {"notice": "30 days"} | text for text in ({}, {"text": key[0]["text"]}, {"text": "x"})
    ]
    assert Reward(key, text_field="")(answers, id=[1] * 3) == pytest.approx([2 / 3, 1, 1 / 2])
    assert Reward(key, text_field="text")(answers, id=[1] * 3) == [1, 1, 1]


def test_a_reward_pays_nothing_for_a_wrong_id():
    answers = [OWL, OWL | {"id": "a"}, OWL | {"id": "b"}]
    assert Reward([{"id": "a", **OWL}])(answers, id=["a"] * 3) == pytest.approx([1, 1, 2 / 3])


def test_a_reward_takes_the_fields_that_are_named():
    reward = Reward([{"sheet": "a", **OWL}], id_field="sheet", response_field="final")
    answers = [json.dumps({"draft": JAY, "final": OWL}), OWL, {"bird": 10**5000}]
    assert reward(answers, sheet=["a"] * 3) == [1, 1, 0]
