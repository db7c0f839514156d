"""The measurements behind ``benchmarks/near_misses.py``, which tests hold to their figures."""

import json
from collections import Counter

import muc_score
from muc_score.values.groups import GROUPS, RISKY


def verdicts(path):
    """How many answers people accepted and rejected, by the first rule that credits them."""
    cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
    key = {n: {"answer": {"$alternatives": one["key"]}} for n, one in enumerate(cases)}
    response = {n: {"answer": one["response"]} for n, one in enumerate(cases)}
    rules = {}
    for count, rule in enumerate(["default", *GROUPS]):
        result = muc_score.score(key, response, accept=list(GROUPS)[:count], config=False)
        for message in result.messages:
            if message.overall.cor:
                rules.setdefault(int(message.id), rule)
    return Counter((rules.get(n), one["accepted"]) for n, one in enumerate(cases))


def shares(counts):
    """Of what people accepted and the default doesn't, how much the groups take. And of what the
    safe groups take, how much people accepted."""
    named = sum(counts[group, True] for group in GROUPS)
    safe = [sum(counts[one, said] for one in GROUPS if one not in RISKY) for said in (True, False)]
    return named / (named + counts[None, True]), safe[0] / sum(safe)
