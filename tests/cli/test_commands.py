import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import muc_score
from muc_score.reports.data import tally_data
from tests.support import strategies
from tests.support.generate import flat
from tests.support.paths import KEY, RESPONSE, TEXTS
from tests.support.results import TABLES


@settings(max_examples=25)
@given(key=strategies.runs, response=strategies.runs, name=st.sampled_from([None, "type", "free"]))
def test_cli_and_api_agree(run, save, key, response, name):
    files = save(flat(key), "key"), save(flat(response), "response")
    arguments = ["score", "-k", *files, *(["--condition", name] if name else [])]
    result = muc_score.score(*files, condition=name)
    assert run(*arguments).stdout == f"{result}\n"
    (data,) = json.loads(run(*arguments, "--format", "json").stdout)["results"]
    assert (data["signature"], data["overall"]) == (result.signature, tally_data(result.overall))
    assert data["tables"] == {
        table: {row: tally_data(tally) for row, tally in getattr(result, table).items()}
        for table in TABLES
    }


def test_all_conditions_for_several_responses(run):
    arguments = "score", "-k", KEY, RESPONSE, KEY, "--condition", "all"
    output = json.loads(run(*arguments, "--format", "json").stdout)
    assert output["format_version"] == 1
    assert [one["condition"] for one in output["results"]] == [*muc_score.CONDITIONS] * 2
    assert "response.txt 58.33 66.67 66.67 66.67 81.08" in " ".join(run(*arguments).stdout.split())


def test_explain_in_json_has_the_classes_and_every_message(run):
    data = json.loads(run("explain", "-k", KEY, RESPONSE, "--format", "json").stdout)
    assert data["error_classes"][0]["name"] == "wrong-incident-type"
    assert sum(each["cost"] for each in data["error_classes"]) == 37
    assert sum(each["cost"] for each in data["messages"]) == 37
    assert data["messages"][0]["objects"][0]["fills"][0]["key"] == "14 MAR 90"


def test_ceaf_in_json_has_the_four_counts(run):
    output = run("ceaf", "-k", KEY, RESPONSE, "--texts", TEXTS, "--format", "json").stdout
    (result,) = json.loads(output)["results"]
    assert (result["metric"], result["rows"]["micro"]["r_den"]) == ("ree", 12)


def test_strict_conversion_fails_on_a_repair_and_writes_nothing(run, tmp_path):
    result = run("convert", RESPONSE, "--strict", "-o", tmp_path / "out.json", status=1)
    assert f"{RESPONSE}:14: repair (filling-rule)" in result.stderr
    assert not (tmp_path / "out.json").exists()
    run("convert", RESPONSE, "-o", tmp_path / "out.json")
    assert "Repair" not in run("convert", tmp_path / "out.json", "--strict").stdout


def test_many_notes_are_cut_short_unless_asked_for(run, save):
    path = save(flat({"M-1": [{14: [f"LOTS{n}" for n in range(20)]}]}))
    assert "12 more like these" in run("convert", path).stderr
    assert run("convert", path, "--verbose").stderr.count("is not a number") == 20


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "-k", "absent", RESPONSE], "absent: cannot be read"),
        (["score", "-k", KEY, TEXTS], f"{TEXTS}:1: not MUC-4 templates"),
        (["score", "-k", KEY, RESPONSE, "--history", RESPONSE], f"{RESPONSE}:"),
        (["score", "-k", KEY, RESPONSE, "--condition", "muc"], "did you mean 'muc4'"),
        (["explain", "-k", KEY, RESPONSE, "--message", "DEMO-9"], "unknown message"),
        (["compare", "-k", KEY, RESPONSE, "--against", "GE"], "unknown system"),
        (
            ["compare", "-k", KEY, RESPONSE, KEY, "--metric", "ree", "--judge", "literal"],
            "does not use",
        ),
        (["convert", KEY, "-o", KEY / "out"], "cannot be written"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, arguments, cause):
    result = run(*arguments, status=2)
    assert cause in result.stderr
    assert result.stdout == ""


def shell(executable, script):
    variables = {"M": executable, "KEY": str(KEY), "RESPONSE": str(RESPONSE)}
    return subprocess.run(
        ["bash", "-c", script], env=os.environ | variables, capture_output=True, text=True
    )


def test_standard_input_and_pipes(executable):
    done = shell(executable, 'cat "$RESPONSE" | "$M" score -k <(cat "$KEY") -')
    assert done.stdout == f"{muc_score.score(KEY, RESPONSE)}\n"


def test_a_closed_pipe_is_silent(executable):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([executable, "convert", KEY], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_disk_leaves_the_old_file_whole(executable, save, tmp_path):
    old = save("old", "out.json")
    done = shell(executable, f'ulimit -f 1; "$M" convert "$KEY" -o "{old}"')
    assert (done.returncode, "cannot be written" in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    done = shell(executable, '"$M" convert "$KEY" > /dev/full')
    assert done.returncode == 2
    assert done.stderr == "muc-score: error: cannot write the output: No space left on device\n"


@pytest.mark.usefixtures("interruptible")
def test_an_interrupt_leaves_no_traceback(executable, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    process = subprocess.Popen([executable, "convert", tmp_path / "pipe"], stderr=subprocess.PIPE)
    # Opening returns once the command is reading.
    with open(tmp_path / "pipe", "w"):
        process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == b"muc-score: error: interrupted\n"
    assert process.returncode == 130


def test_scoring_imports_no_heavy_library():
    arguments = [sys.executable, "-X", "importtime", "-m", "muc_score", "score", "-k", KEY, KEY]
    imported = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr.split()
    assert not {"numpy", "lxml", "pooch", "sklearn", "simplemma"} & set(imported)


def test_shell_completion(executable):
    done = shell(
        executable, 'COMP_WORDS="muc-score sc" COMP_CWORD=1 _MUC_SCORE_COMPLETE=bash_complete "$M"'
    )
    assert done.stdout == "plain,score\nplain,schema\n"


@pytest.mark.parametrize("error", ["ZeroDivisionError", "BaseException"])
def test_an_unexpected_exception_is_not_taken_for_a_failed_check(error, run, save):
    code = f"class Judge:\n name = 'j'\n def compare(self, *values): raise {error}('oops')\n"
    judge = f"{save(code, 'faulty.py')}:Judge"
    done = run("check", "-k", KEY, RESPONSE, "--fail-under", 1, "--judge", judge, status=2)
    assert f"unexpected {error} in faulty.py, line 3: oops" in done.stderr
