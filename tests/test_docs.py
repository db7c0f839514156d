"""Each example in the docs and in ``examples/`` runs, in a scratch folder.

A block marked ``output`` must be part of what the page's commands have printed so far.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import muc_score
from tests.support.paths import EXAMPLES, KEY, RESPONSE, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
REAL_DATA = re.compile(r"\b(tst\d|dev)\b")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def output_of(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for link, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / link if link else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, request, save):
    printed = ""
    for language, code in BLOCK.findall(page.read_text()):
        if REAL_DATA.search(code):
            request.getfixturevalue("real_data")
        if language == "sh":
            printed += output_of("bash", "-e", "-c", code)
        elif language == "python":
            printed += output_of(sys.executable, "-c", code)
        elif language == "output":
            assert code.rstrip("\n") in printed
        elif language == "shell":
            # The set-up commands, which are how this test comes to run.
            assert page.name == "README.md"
        elif language != "text":
            assert is_usable(language, code, save(code))


def is_usable(language, code, path):
    """Whether a file that a page shows can be used as the page says."""
    if language in ("json", "xml"):
        return muc_score.score(KEY, path).overall.cor
    if language == "jsonl":
        return muc_score.relevancy.read_nodes(path)
    if language == "lisp":
        return muc_score.score(KEY, RESPONSE, history=path).overall.icr
    if language == "toml" and "schema =" in code:
        files = (f"examples/invoices/{name}.jsonl" for name in ("key", "response"))
        return muc_score.score(*files, config=path).object_tot["payment"].f1 == 1
    return (
        language == "toml" and muc_score.score(KEY, RESPONSE, config=path).condition.name != "muc4"
    )


def test_the_training_reward():
    assert output_of(sys.executable, "examples/training_reward.py").split() == [
        "0.31",
        "0.00",
        "0.00",
    ]


def test_the_pytest_example():
    assert "1 passed" in output_of(sys.executable, "-m", "pytest", "examples/test_regression.py")


def test_the_github_actions_example(monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    script = re.search(
        r"run: \|\n(.*?)\n +[-#] ", (EXAMPLES / "github-actions.yml").read_text(), re.S
    )
    output_of("bash", "-e", "-c", script[1])
    assert "PASSED" in Path("summary.md").read_text()
    assert Path("muc-score.xml").exists()
