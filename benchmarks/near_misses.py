"""The default rules and the groups of near misses, against people's verdicts on short answers.

The verdicts are by the annotators of EVOUNA (Wang et al. 2023).

Usage: python -m benchmarks.near_misses [FILE]
"""

import sys
from pathlib import Path

from tabulate import tabulate

from muc_score.values.groups import GROUPS
from tests.support import data
from tests.support.near_misses import shares, verdicts


def main():
    counts = verdicts(Path(sys.argv[1]) if sys.argv[1:] else data.require() / "evouna/nq.jsonl")
    rows = [
        [one or "none", counts[one, True], counts[one, False]] for one in ("default", *GROUPS, None)
    ]
    print(tabulate(rows, ["First credited by", "Accepted", "Rejected"]))
    named, right = shares(counts)
    print(f"\nThe groups take {named:.1%} of what people accepted and the default doesn't.")
    print(f"People accepted {right:.1%} of what the first seven take.")


if __name__ == "__main__":
    main()
