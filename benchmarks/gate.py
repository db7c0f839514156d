"""How often ``check --alpha 0.05`` fails a model that is only noisy, and one that got worse.

Usage: python -m benchmarks.gate [PAIRS]
"""

import sys

from tabulate import tabulate

from tests.support.gate import failures, frequent_fields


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
