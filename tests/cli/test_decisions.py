"""What was inferred from the gold is printed with its evidence and its override."""

import json

import pytest

GOLD = [{"id": f"d{n}", "facts": [[f"A{n}", "owns", f"B{n}"]] * 2} for n in range(6)]
DECISION = "facts: its lists are compared position by position, because"


@pytest.fixture
def gold(save):
    return save("\n".join(map(json.dumps, GOLD)), "gold.jsonl")


@pytest.mark.parametrize("command", ["score", "explain"])
def test_verbose_gives_each_decision(run, gold, command):
    assert DECISION not in run(command, "-k", gold, gold).stderr
    printed = run(command, "-k", gold, gold, "--verbose").stderr
    assert DECISION in printed
    assert "give it ordered = false" in printed


def test_the_schema_comes_with_the_decisions_behind_it(run, gold):
    printed = run("schema", "-k", gold)
    assert DECISION in printed.stderr
    assert "facts" in json.loads(printed.stdout)["properties"]
