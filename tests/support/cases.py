"""Running the cases in ``case_files/``: two files, a completion or a pair, and their scores."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import muc_score
from muc_score.cli import cli
from muc_score.values.groups import GROUPS, RISKY

SAFE = [group for group in GROUPS if group not in RISKY]


def all_cases(name):
    lines = Path(__file__).with_name("case_files").joinpath(f"{name}.jsonl").read_text("utf-8")
    return list(map(json.loads, lines.splitlines()))


def cases_in(name):
    cases = all_cases(name)
    names = [str(case.get("name") or case["pair"]) for case in cases]
    return pytest.mark.parametrize("case", cases, ids=names)


def written(folder, name, content):
    """A list is JSON Lines, and ``{"$SUFFIX": ...}`` a file of that type."""
    if isinstance(content, list):
        suffix, text = "jsonl", "".join(json.dumps(record) + "\n" for record in content)
    else:
        ((suffix, value),) = content.items()
        suffix, text = suffix[1:], json.dumps(value) if suffix == "$json" else value
    path = folder / f"{name}.{suffix}"
    path.write_bytes(text.encode())
    return str(path)


def is_correct(key, response, **settings):
    sides = ([{"id": 1, "anchor": "x", "v": value}] for value in (key, response))
    return muc_score.score(*sides, **settings).overall.f1 == 1


def reward_of(completion, answer, other=None, **columns):
    key = [{"id": "a", "data": answer}, {"id": "b", "data": other or answer}]
    return round(muc_score.Reward(key)([completion], message_id=["a"], **columns)[0], 2)


def check_case(case, folder):
    if "pair" in case:
        check_pair(*case["pair"], case["verdict"])
    elif "expected" in case:
        assert round(muc_score.Metric()(case["expected"], case["output"]).score, 2) == case["score"]
    elif "completion" in case:
        columns = {"prompts": [case["prompt"]]} if "prompt" in case else {}
        earned = reward_of(case["completion"], case["answer"], case.get("other"), **columns)
        assert earned == case["reward"]
    else:
        check_files(case, folder)


def check_pair(first, second, verdict):
    for pair in ((first, second), (second, first)):
        assert is_correct(*pair) == (verdict == "correct")
        if verdict == "wrong":
            assert not is_correct(*pair, accept=SAFE)
        elif verdict in GROUPS:
            assert is_correct(*pair, accept=[verdict])


def check_files(case, folder):
    """One that ``may_ask`` or ``may_refuse`` may exit 2, and one that ``asks`` must."""
    key = written(folder, "key", case["key"])
    response = written(folder, "response", case["response"]) if "response" in case else key
    command = ["score", "-k", key, response, "--format", "json", *case.get("options", [])]
    if "schema" in case:
        command += ["--schema", written(folder, "schema", {"$json": case["schema"]})]
    done = CliRunner().invoke(cli, command, catch_exceptions=False)
    if done.exit_code == 2 and case.get("may_refuse"):
        return
    assert done.exit_code == 2 or "asks" not in case
    if done.exit_code == 2 and (answer := case.get("asks") or case.get("may_ask")):
        assert " ".join(one or '""' for one in answer) in done.stderr
        done = CliRunner().invoke(cli, command + answer, catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    (result,) = json.loads(done.stdout)["results"]
    whole = result["tables"].get("whole", {}).get("total", {}).get("f1")
    figures = {
        "f": round(100 * (result["overall"]["f1"] or 0), 2),
        "whole": round(100 * (whole or 0), 2),
        "perfect": result.get("perfect"),
        "unreadable": result["unreadable"],
    }
    wanted = {"unreadable": 0} | {name: case[name] for name in figures if name in case}
    assert {name: figures[name] for name in wanted} == wanted


def case(name, key, response=None, **expected):
    sides = {"key": key} | ({} if response is None else {"response": response})
    return pytest.param(sides | expected, id=name)


OWL, JAY = {"bird": "owl"}, {"bird": "jay"}
