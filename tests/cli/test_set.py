"""The option --set gives any field's setting."""

import json

import pytest


@pytest.fixture
def files(save):
    gold = save('{"id": 1, "total": 5, "name": "Caf\u00e9"}', "gold.jsonl")
    return "-k", gold, save('{"id": 1, "total": 5.01, "name": "Cafe"}', "model.jsonl")


def f1(run, *arguments):
    return json.loads(run("score", *arguments, "--format", "json").stdout)["results"][0]["overall"][
        "f1"
    ]


def test_settings_of_any_type(run, files):
    assert f1(run, *files) == 0
    assert f1(run, *files, "--set", "total:tolerance=0.01") == 0.5
    assert f1(run, *files, "--set", "total:ignore=True", "--set", "name:accept=units,accents") == 1


def test_it_adds_to_the_settings_in_a_file(run, files, save):
    config = save("[tool.muc-score.fields.total]\ntolerance = 0.01", "settings.toml")
    assert f1(run, *files, "--config", config, "--set", "total:single=false") == 0.5


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("total=1", "PATH:SETTING=VALUE"),
        ("totl:tolerance=1", "did you mean 'total'"),
        ("total:tolerence=1", "did you mean 'tolerance'"),
        ("total:kind=numbr", "did you mean 'number'"),
        ("total:ignore=maybe", "must be true or false"),
    ],
)
def test_a_bad_one_is_refused(run, files, option, message):
    assert message in run("score", *files, "--set", option, status=2).stderr
