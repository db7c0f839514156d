"""How close PSEUDO TOT comes to the official reports.

Usage: python -m benchmarks.agreement [tst3|tst4] [--systems]
"""

import sys
from statistics import mean

from tabulate import tabulate

from tests.support import data
from tests.support.agreement import gaps, pinned


def main():
    test_set = next((arg for arg in sys.argv[1:] if not arg.startswith("-")), "tst3")
    data.require()
    pinned_gaps, same, different = pinned(test_set)
    settings = {"literal, history, published pairs pinned": pinned_gaps} | {
        f"{judge}, {'history' if history else 'no history'}": gaps(test_set, judge, history)
        for judge in ("literal", "guidelines")
        for history in (test_set, None)
    }
    rows = [
        (name, mean(map(abs, each.values())), max(map(abs, each.values())), mean(each.values()))
        for name, each in settings.items()
    ]
    print(tabulate(rows, ["Setting", "Mean gap", "Largest", "Mean signed"], floatfmt=".2f"))
    total = same.total() + different.total()
    print(f"\nPinned: {same.total()} of {total} non-empty slot rows identical", end=" ")
    print(f"({same.total() / total:.2%}). Rows that differ:", dict(different.most_common()))
    if "--systems" in sys.argv:
        by_site = [(site, *(each[site] for each in settings.values())) for site in pinned_gaps]
        headers = [name.replace(", ", "\n") for name in settings]
        print("", tabulate(by_site, ["System", *headers], floatfmt="+.2f"), sep="\n")


if __name__ == "__main__":
    main()
