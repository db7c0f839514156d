"""Digests of every count of the 17 systems of 1992, of the real keys, and of the nested sets.

Renew them with ``make pins``. The lines of the ``literal`` judge and of the keys must never change.
"""

import json
from hashlib import sha256
from pathlib import Path

from attrs import astuple

import muc_score
from tests.support import data

STORED = Path(__file__).with_name("digests.json")
TABLES = (
    *("meta_slot", "object_tot", "ff_object_tot", "pseudo_tot"),
    *("object_slots", "ff_object_slots", "pseudo_slots", "official"),
)
SETTINGS = {
    f"{judge}, {'history' if history else 'no history'}": {"judge": judge, "history": history}
    for judge in ("literal", "guidelines")
    for history in ("tst3", None)
}
NESTED_RUNS = (
    "cord/qwen-vl-72b",
    *("doping/gpt3-json", "doping/llama2-english", "doping/llama2-json", "doping/seq2rel"),
    *("nerre/gpt3", "nerre/gpt3-text", "nerre/llama2"),
    *("reactions/gpt35", "reactions/gpt35-batch"),
)
FILL_COLUMNS = (
    *("message_id", "object", "key_id", "response_id", "slot"),
    *("key", "response", "verdict", "credit", "reason"),
)


def _digest(content):
    return sha256(json.dumps(content).encode()).hexdigest()[:10]


def _counts(result, tables=TABLES):
    return [
        [table, row, astuple(tally)]
        for table in tables
        for row, tally in getattr(result, table).items()
    ]


def _diagnosis(result):
    return sorted(
        [each.name, loss.message_id, loss.fill.slot, loss.fill.outcome.name]
        for each in muc_score.diagnose(result)
        for loss in each.losses
    )


def _fields(signature):
    """Without the release number."""
    return signature.partition("|")[2]


def of_systems(setting):
    """For each system, a digest of its tables under each condition, then one of its diagnoses."""
    scorer = muc_score.Scorer("tst3", config=False, **SETTINGS[setting])
    digests = {}
    for system in data.systems():
        result = scorer.score(system.response)
        results = [result.under(condition) for condition in muc_score.CONDITIONS.values()]
        tables = [_digest(_counts(each)) for each in results]
        digests[system.site] = " ".join([*tables, _digest(list(map(_diagnosis, results)))])
        digests["signature"] = _fields(result.signature)
    return digests


def of_keys():
    return {
        name: _fields(muc_score.score(name, name, judge="literal", config=False).signature)
        for name in ("dev", "tst1", "tst2", "tst3")
    }


def of_nested(run):
    """Under ``--exact`` and each condition, digests of the tables, the fills and the classes."""
    response = data.require() / "nested" / f"{run}.jsonl"
    result = muc_score.score(response.with_name("key.jsonl"), response, exact=True, config=False)
    results = [result.under(condition) for condition in ("id", "any", "free")]
    fills = [
        sorted(json.dumps([fill[name] for name in FILL_COLUMNS]) for fill in each.fills())
        for each in results
    ]
    return {
        "tables": _digest([_counts(each, TABLES[:-1]) for each in results]),
        "fills": _digest(fills),
        "classes": _digest(list(map(_diagnosis, results))),
    }


if __name__ == "__main__":
    data.require()
    renewed = {"keys": of_keys()} | {setting: of_systems(setting) for setting in SETTINGS}
    renewed["nested"] = {run: of_nested(run) for run in NESTED_RUNS}
    STORED.write_text(json.dumps(renewed, indent=2) + "\n")
