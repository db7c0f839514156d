"""The measurements behind ``benchmarks/gate.py``, which tests hold to their figures."""

import random
import tempfile
from collections import Counter
from pathlib import Path

import muc_score
from tests.support import constants


def spoilt(value, share, rng, field=None, path=""):
    """With a share of its values wrong, and all of those in one field."""
    if isinstance(value, dict):
        return {
            name: spoilt(one, share, rng, field, f"{path}.{name}") for name, one in value.items()
        }
    if isinstance(value, list):
        return [spoilt(one, share, rng, field, path) for one in value]
    return f"wrong {rng.random()}" if rng.random() < share or path[1:] == field else value


def failures(pairs, share, fields=(None,), seed=0):
    """The share of pairs of runs on CORD that fail, where the first has 3% of its values wrong."""
    key, rng = constants.key_of("cord"), random.Random(seed)
    answers, failed = constants.answers_in(key), 0
    with tempfile.TemporaryDirectory() as folder:
        baseline = Path(folder, "baseline.json")
        for number in range(pairs):
            field = fields[number % len(fields)]
            before = {name: spoilt(one, 0.03, rng) for name, one in answers.items()}
            after = {name: spoilt(one, share, rng, field) for name, one in answers.items()}
            muc_score.check(key, before, baseline, update=True, config=False)
            failed += not muc_score.check(key, after, baseline, alpha=0.05, config=False).passed
    return failed / pairs


def frequent_fields():
    """Those that five or more messages have."""
    key = constants.key_of("cord")
    filled = {(one["slot"], one["message_id"]) for one in muc_score.score(key, key).fills()}
    return sorted(slot for slot, count in Counter(slot for slot, _ in filled).items() if count >= 5)
