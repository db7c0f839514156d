"""``review`` for a user's schema, by a person, a judge and a model."""

import json
import os
import re
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import muc_score
from tests.support.paths import FILES, KEY, RESPONSE

SECRET = "sk-not-a-real-key-123456"
JUDGE = """
from muc_score import Grade, Verdict

class Judge:
    name = "prefix"
    def compare(self, slot, key, response):
        with open(__file__ + ".log", "a") as log:
            print(key, file=log)
        return Verdict(Grade.CORRECT, "prefix") if response.startswith(key) else None
"""


@pytest.fixture
def history(tmp_path):
    return tmp_path / "history.jsonl"


@pytest.fixture
def review(run, history):
    def start(keys="", *options, files=FILES, status=0):
        typed = "".join(f"{key}\n" for key in keys)
        return run(
            "review", "-k", *files, "--history", history, *options, input=typed, status=status
        )

    return start


def rulings(history):
    return list(map(json.loads, history.read_text().splitlines()[1:])) if history.exists() else []


def places(done):
    return re.findall(r"^(\S.*) \(\d+ left\)$", done.stdout, re.MULTILINE)


def test_groups_come_first_then_pairs_and_f_moves(review, history):
    done = review("ynyc")
    assert [one.split(",")[0] for one in places(done)[:4]] == [
        "The group units",
        "The group punctuation",
        "The group extra-words",
        "date",
    ]
    assert re.findall(r"F is (\d+\.\d+)", done.output)[:5] == [
        "66.67",
        "76.67",
        "76.67",
        "80.00",
        "83.33",
    ]
    assert rulings(history)[:2] == [
        {"slot": "*", "accept": "units"},
        {"slot": "*", "accept": "punctuation", "grade": "incorrect"},
    ]
    assert round(muc_score.score(*FILES, history=history).overall.f1, 4) == 0.8333
    assert not any("group" in one or "date" in one for one in places(review("s" * 20)))


def test_a_group_field_by_field_and_undo(review, history, save):
    key, response = (
        save(json.dumps({"id": 1} | dict.fromkeys("abc", one)), f"{one}.json") for one in (2, "2x")
    )
    history.write_text("# ours\n")
    done = review("fyyun", files=(key, response))
    assert places(done)[1:3] == ["The group units, in a", "The group units, in b"]
    assert rulings(history) == [
        {"slot": "a", "accept": "units"},
        {"slot": "b", "accept": "units", "grade": "incorrect"},
    ]
    assert history.read_text().startswith("# ours\n")


def test_a_pair_is_asked_once_for_all_responses_and_the_costliest_first(review, save):
    def side(name, *values):
        return save("\n".join(json.dumps({"id": n, "v": v}) for n, v in enumerate(values)), name)

    files = (
        side("key", "ant", "owl", "owl"),
        side("a", "bee", "jay", "owl"),
        side("b", "ant", "owl", "JAY"),
    )
    done = review("cs", files=files)
    assert places(done) == ["v, 2 time(s), as in 1", "v, 1 time(s), as in 0"]
    assert "F is 66.67, 100.00" in done.stdout


@pytest.fixture
def long_list(save):
    """Ten of 200 rows have another name, and so are not aligned. One also has another size."""
    rows = [{"name": f"part {chr(97 + n % 26) * 3} {n}", "size": n % 3} for n in range(200)]
    wrong = [row | {"name": row["name"] + " (old stock, no. 1)"} for row in rows[:10]]
    wrong[0]["size"] = 9
    sides = (("key.json", rows), ("response.json", wrong + rows[10:]))
    return [save(json.dumps({"id": 1, "rows": each}), name) for name, each in sides]


def test_aligning_again_raises_new_questions_until_nothing_is_new(review, long_list):
    done = review("c" * 40, files=long_list)
    assert len(places(done)) == 11
    assert "F is 100.00." in done.stderr


def test_yes_records_a_judges_verdicts_and_asks_it_little(review, history, long_list, save):
    judge = save(JUDGE, "judge.py")
    review("", "--judge", f"{judge}:Judge", "--yes", files=long_list)
    assert [(one["by"], one["automatic"]) for one in rulings(history)] == [("prefix", True)] * 10
    assert len(judge.with_suffix(".py.log").read_text().splitlines()) == 11
    assert muc_score.score(*long_list, history=history).overall.inc == 1
    assert "give --judge" in review("", "--yes", status=2).stderr


def test_yes_keeps_muc_4s_scores(review, history):
    review("", "--yes", files=(KEY, RESPONSE))
    assert muc_score.read_history(history).rulings
    scores = (muc_score.score(KEY, RESPONSE, **one) for one in ({}, {"history": history}))
    assert len({one.pseudo_tot["total"].f1 for one in scores}) == 1


def test_cord_takes_three_answers_and_has_few_questions(review, nested):
    files = nested / "cord/key.jsonl", nested / "cord/qwen-vl-72b.jsonl"
    lost = sum(one["verdict"] != "correct" for one in muc_score.score(*files).fills())
    assert len(places(review("s" * 1000, files=files))) <= lost
    assert 85.5 < float(re.findall(r"F is (.*)\.", review("yyy", files=files).stderr)[-1]) < 87


class Stub(BaseHTTPRequestHandler):
    """Answers by the extracted value. A list has one answer for each time that it is asked."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        data = json.loads(body["messages"][-1]["content"])
        self.server.asked.append(data)
        answer = self.server.answers.get(data["extracted"], self.server.answers["*"])
        answer = answer.pop(0) if isinstance(answer, list) else answer
        if isinstance(answer, threading.Event):
            answer.set()
            self.server.closing.wait(20)
            return
        answer, code = answer if isinstance(answer, tuple) else (answer, None)
        status = answer if isinstance(answer, int) else 200
        message = answer if isinstance(answer, dict) else {"content": answer}
        reply = {"choices": [{"message": message, "finish_reason": "stop"}]}
        reply = (
            reply
            if status == 200
            else {"error": {"message": self.headers["Authorization"], "code": code}}
        )
        content = answer if isinstance(answer, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for header in (("Content-Type", "application/json"), ("retry-after-ms", "1")):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    stub = ThreadingHTTPServer(("127.0.0.1", 0), Stub)
    stub.asked, stub.answers, stub.closing = [], {"*": "Incorrect."}, threading.Event()
    # A client that has given up leaves a broken pipe.
    stub.handle_error = lambda *request: None
    threading.Thread(target=stub.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://ann:{SECRET}@127.0.0.1:{stub.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield stub
    stub.closing.set()
    stub.shutdown()
    stub.server_close()


def test_ask_records_only_grades_and_a_rerun_carries_on(review, history, server):
    server.answers |= {
        "wire": [429, "<think>incorrect?</think> **Correct**"],
        "Handsaw": [{"content": None, "refusal": "I can't help."}, "partial"],
        "2x": ["correct or incorrect", "correct"],
        "1 pc": [b"<html>", b"{}"],
        "10 pcs": 500,
    }
    done = review("", "--ask", "tiny")
    assert f"Sending 10 question(s) to tiny at 127.0.0.1:{server.server_port}\n" in done.stderr
    assert "4 question(s) got no verdict" in done.stderr
    assert {(one["by"], one["automatic"]) for one in rulings(history)} == {("tiny", True)}
    again = review("", "--ask", "tiny")
    assert "Sending 4 question(s)" in again.stderr
    credited = {
        one["response"]: one["grade"] for one in rulings(history) if one["grade"] != "incorrect"
    }
    assert credited == {"wire": "correct", "Handsaw": "partial", "2x": "correct"}
    assert SECRET not in done.output + again.output + history.read_text()


def test_a_person_goes_over_the_models_rulings(review, history, server):
    server.answers["wire"] = "correct"
    review("", "--ask", "tiny")
    done = review("i")
    assert "response wire proposal correct (tiny)" in " ".join(done.stdout.split())
    assert muc_score.score(*FILES, history=history).overall.icr == 0


def test_ask_gives_the_description_and_keeps_to_the_limit(review, server, save):
    properties = {"vendor": {"description": "Who sold it"}, "date": {"description": "When"}}
    schema = save(json.dumps({"properties": properties}), "schema.json")
    review("", "--ask", "tiny", "--limit", "1", "--schema", schema)
    assert server.asked == [
        {
            "field": "date",
            "description": "When",
            "expected": "2026-05-20",
            "extracted": "2026-05-02",
        }
    ]


def test_a_refused_key_stops_at_once_and_is_not_shown(review, history, server):
    server.answers["*"] = 401
    done = review("", "--ask", "tiny", status=2)
    assert "status 401" in done.stderr
    assert (SECRET in done.output, rulings(history), len(server.asked) <= 4) == (False, [], True)


@pytest.mark.parametrize(
    ("answer", "cause", "most_questions"),
    [
        (402, "status 402", 4),
        ((429, "insufficient_quota"), "the quota is used up", 4),
        (400, "5 questions in a row got status 400", 8),
        (threading.Event(), "5 questions in a row got no reply within --timeout", 9),
    ],
)
def test_ask_stops_when_no_question_can_succeed(answer, cause, most_questions, review, server):
    server.answers["*"] = answer
    timeout = 0.3 if isinstance(answer, threading.Event) else 60
    done = review("", "--ask", "tiny", "--timeout", timeout, status=2)
    assert cause in done.stderr
    assert len(set(map(str, server.asked))) <= most_questions


def test_one_slow_question_does_not_hold_up_the_rest(review, history, server):
    server.answers["wire"] = threading.Event()
    done = review("", "--ask", "tiny", "--timeout", 2)
    assert "1 question(s) got no verdict: no reply within --timeout" in done.stderr
    assert len(rulings(history)) == 9


def test_only_ask_sends_anything_and_not_for_muc_4(review, server, tmp_path, run):
    review("yc")
    arguments = "-k", KEY, RESPONSE, "--history", tmp_path / "h", "--ask", "tiny"
    assert "not for MUC-4" in run("review", *arguments, status=2).stderr
    assert server.asked == []


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_keeps_what_has_come_and_waits_for_nothing(executable, history, server):
    server.answers["wire"] = is_waiting = threading.Event()
    arguments = "review", "-k", *FILES, "--history", history, "--ask", "tiny"
    with subprocess.Popen([executable, *arguments], stderr=subprocess.PIPE, text=True) as child:
        assert is_waiting.wait(20)
        os.kill(child.pid, signal.SIGINT)
        _, errors = child.communicate(timeout=10)
    assert (child.returncode, "Traceback" in errors) == (130, False)
    assert f"{len(rulings(history))} ruling(s) saved" in errors
    assert rulings(history)


def test_a_ruling_on_numbers_and_flags_is_saved_as_they_were_given(review, history, save):
    sides = (
        {"id": 1, "size": -2, "open": True, "name": "Ñu"},
        {"id": 1, "size": 1.5, "open": False, "name": "Gnu"},
    )
    files = [save(json.dumps(one), f"{n}.jsonl") for n, one in enumerate(sides)]
    review("ccc", files=files)
    saved = {one["slot"]: (one["key"], one["response"]) for one in rulings(history)}
    assert saved == {"size": (-2, 1.5), "open": (True, False), "name": ("Ñu", "Gnu")}
    assert "Ñu" in history.read_text("utf-8")
    assert muc_score.score(*files, history=history).overall.f1 == 1


def test_a_group_that_needs_another_is_asked_about_once_that_is_accepted(review, history, save):
    sides = (
        {"id": 1, "a": "Wi-Fi café", "b": "Hand saw"},
        {"id": 1, "a": "WiFi cafe", "b": "Handsaw"},
    )
    files = [save(json.dumps(one), f"{n}.jsonl") for n, one in enumerate(sides)]
    assert "about 50.00 points of F" in review("", files=files).output
    review("yy", files=files)
    assert [one["accept"] for one in rulings(history)] == ["punctuation", "accents"]
