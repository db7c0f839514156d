"""``review``, driven through a real terminal."""

import sys

import pexpect
import pytest

import muc_score
from muc_score import Grade
from tests.support.paths import KEY, RESPONSE, TEXTS


@pytest.fixture
def history(tmp_path):
    return tmp_path / "history"


class Terminal:
    def __init__(self, executable, *arguments):
        self.child = pexpect.spawn(
            executable, list(map(str, arguments)), encoding="utf-8", timeout=20
        )

    def question(self):
        self.child.expect_exact("[q]uit")
        # Keys that come before the terminal is in raw mode are discarded.
        self.child.waitnoecho()
        return " ".join(self.child.before.split())

    def press(self, key):
        self.child.send(key)
        return self.question()

    def leave(self, key):
        self.child.send(key)
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert "Traceback" not in self.child.before
        return self.child.exitstatus


@pytest.fixture
def start(executable, history):
    return lambda: Terminal(
        executable, "review", "-k", KEY, RESPONSE, "--history", history, "--texts", TEXTS
    )


def ruled(history):
    return [(ruling.slot, ruling.grade) for ruling in muc_score.read_history(history).rulings]


def test_accept_overrule_undo_skip_interrupt_and_carry_on(start, history):
    terminal = start()
    assert "proposal partial (same-country)" in terminal.question()
    second = terminal.press("\r")
    assert 'key "CAR BOMB" response "A POWERFUL CAR BOMB"' in second
    assert ">>A POWERFUL CAR BOMB<<" in second
    terminal.press("i")
    assert ruled(history) == [("inc-loc", Grade.PARTIAL), ("inc-instr-id", Grade.INCORRECT)]
    assert "inc-instr-id" in terminal.press("u")
    assert ruled(history) == [("inc-loc", Grade.PARTIAL)]
    assert "inc-instr-type" in terminal.press("s")
    terminal.press("c")
    assert terminal.leave("\x03") == 130
    assert ruled(history) == [("inc-loc", Grade.PARTIAL), ("inc-instr-type", Grade.CORRECT)]

    terminal = start()
    assert "inc-instr-id" in terminal.question()
    assert terminal.leave("q") == 0
    assert [path.name for path in history.parent.iterdir()] == ["history"]


def review(run, history, keys):
    return run("review", "-k", KEY, RESPONSE, "--history", history, input=keys)


def test_accepting_every_proposal_keeps_the_scores_and_leaves_nothing_to_ask(run, history):
    assert "0 mismatch(es) left" in review(run, history, "\n" * 50).stderr
    before, after = muc_score.score(KEY, RESPONSE), muc_score.score(KEY, RESPONSE, history=history)
    assert after.overall.f1 == before.overall.f1
    assert after.pseudo_tot["total"].f1 == before.pseudo_tot["total"].f1
    assert review(run, history, "").stdout == ""


def test_a_ruling_on_a_name_settles_the_tags_that_repeat_it(run, history):
    review(run, history, "c\n" * 50)
    on_ana = [
        r.slot for r in muc_score.read_history(history).rulings if r.message_id == "DEMO-0002"
    ]
    assert on_ana == ["inc-date", "hum-tgt-name"]


def test_progress_is_drawn_on_a_terminal_once_a_job_is_long():
    code = "import time; from muc_score.cli.console import progress\n"
    code += "for _ in progress(range(8), 'Scoring'): time.sleep(0.1)"
    assert b"100%" in pexpect.spawn(sys.executable, ["-c", code]).read()
