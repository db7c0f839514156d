"""No command loses a file, a ruling or part of its output."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import muc_score
from muc_score import Grade
from muc_score.api.review import Review
from tests.support import generate
from tests.support.paths import EXAMPLES, KEY, RESPONSE


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    os.symlink("key.txt", "soft")
    os.link("key.txt", "hard")
    os.mkdir("folder")
    shutil.copy("key.txt", "folder/key.txt")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


CHECK = "check -k key.txt response.txt --baseline baseline.json"


@pytest.mark.parametrize(
    "command",
    [
        "convert key.txt -o key.txt",
        "convert key.txt -o folder/../key.txt",
        "convert key.txt -o soft",
        "convert soft -o hard",
        "convert folder -o folder/key.txt",
        "explain -k key.txt response.txt --html response.txt",
        "explain -k key.txt response.txt --judge spelling_judge.py:SpellingJudge "
        "--html spelling_judge.py",
        f"{CHECK} --junit baseline.json",
        f"{CHECK} --texts texts.txt --markdown texts.txt",
        "check -k key.txt response.txt --baseline key.txt --update",
        "history merge history.txt -o key.txt",
        "review -k key.txt response.txt --history response.txt",
        "relevancy analyse --texts texts.txt -o texts.txt",
    ],
)
def test_no_command_writes_over_an_input(command, run):
    before = contents()
    run(*command.split(), status=2)
    assert contents() == before


def test_a_read_only_file_is_left_alone(run):
    os.chmod("baseline.json", 0o444)
    for command in ("convert key.txt -o baseline.json", f"{CHECK} --update"):
        assert "read-only" in run(*command.split(), status=2).stderr


OTHER = '(("DEMO-0002" ("1" (hum-tgt-name ("\\"{}\\"" fail)))))'


def test_merging_keeps_the_rulings_of_the_output(run, save):
    run("history", "merge", save(OTHER.format("EVA")), "-o", "history.txt")
    assert len(muc_score.read_history("history.txt").rulings) == 3
    run("history", "merge", save(OTHER.format("ANA RUIZ")), "-o", "history.txt", status=2)
    assert len(muc_score.read_history("history.txt").rulings) == 3


def test_repeated_histories_are_joined(run, save):
    histories = "--history", "history.txt", "--history", save(OTHER.format("EVA"))
    joined, first = (
        run("score", "-k", KEY, RESPONSE, *each).stdout for each in (histories, histories[:2])
    )
    assert joined.splitlines()[:-1] == first.splitlines()[:-1]
    assert joined != first


def test_undo_removes_only_ones_own_ruling():
    mine, theirs = (Review(KEY, [RESPONSE], "new") for _ in range(2))
    question = next(mine.waiting())
    theirs.rule(question, Grade.PARTIAL)
    mine.rule(question, Grade.CORRECT)
    mine.undo()
    assert [ruling.grade for ruling in muc_score.read_history("new").rulings] == [Grade.PARTIAL]


def test_reviews_that_run_at_once_lose_no_ruling(executable, save):
    key, response = map(save, map(generate.flat, generate.run(40, 0)), "kr")

    def review(_):
        command = [executable, "review", "-k", key, response, "--history", "new"]
        done = subprocess.run(command, input="i\n" * 25, capture_output=True, text=True, check=True)
        return int(done.stderr.splitlines()[-1].split()[0])

    made = sum(ThreadPoolExecutor().map(review, range(3)))
    assert len(muc_score.read_history("new").rulings) == made > 25


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("ulimit -f 1; $M convert key.txt > out", 2),
        ("$M convert long | head -c 1; exit ${PIPESTATUS[0]}", 141),
        ("$M convert key.txt >&-", 2),
        ("$M convert - <&-", 2),
        ("$M review -k key.txt response.txt --history new <&-", 2),
        ("$M convert response.txt 2> /dev/full", 2),
        ("$M convert absent 2> /dev/full", 2),
        ("$M convert --unknown 2> /dev/full", 2),
        ("$M convert - -o key.txt < key.txt", 2),
    ],
)
def test_broken_streams(script, status, unbuffered, executable, save):
    save(generate.flat(generate.run(500, 0)[0]), "long")
    variables = os.environ | {"M": executable, "PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(["bash", "-c", script], env=variables, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
