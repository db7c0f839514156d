"""What answers that understand nothing earn from ``Reward``, and how fast it scores.

Usage: python -m benchmarks.rewards [tst3|tst4]
"""

import sys

from tabulate import tabulate

from tests.support import data
from tests.support.rewards import (
    completions_per_second,
    constant_scores,
    mean_rewards,
    nested_rewards,
)


def main():
    test_set = sys.argv[1] if len(sys.argv) > 1 else "tst3"
    data.require()
    speed = completions_per_second(test_set)
    print(tabulate(mean_rewards(test_set).items(), ["Answer", "Mean reward"], floatfmt=".3f"))
    for condition, f in constant_scores(test_set).items():
        print(f"A constant answer gets F {f:.1f} under {condition}")
    for name in ("cord", "nerre"):
        print("\n" + tabulate(nested_rewards(name).items(), [name, "Mean reward"], floatfmt=".3f"))
    print(f"\n{speed:,.0f} completions a second")


if __name__ == "__main__":
    main()
