"""How often ``check --alpha 0.05`` fails a model that is only noisy, and one that got worse.

Usage: python -m benchmarks.gate [PAIRS]
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tabulate import tabulate

import muc_score
from benchmarks import constants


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


def main():
    pairs = int(sys.argv[1]) if sys.argv[1:] else 200
    rows = {
        "3% again": failures(pairs, 0.03),
        "10%": failures(pairs, 0.1),
        "3%, and one field always": failures(pairs, 0.03, frequent_fields()),
    }
    print(tabulate(rows.items(), ["Wrong in the second run", "Share that fails"], floatfmt=".3f"))


if __name__ == "__main__":
    main()
