"""What an answer that reads no text scores on each real set, beside a real model.

Usage: python -m benchmarks.constants
"""

from tabulate import tabulate

from tests.support.constants import SETS, figures, mean_rewards


def main():
    headers = ["Set", "Model", "Best of eight records", "Commonest values"]
    print(tabulate([(name, *figures(name)) for name in SETS], headers, floatfmt=".1f"))
    headers = ["Metric, with no key or schema", *headers[2:]]
    print(tabulate([(name, *mean_rewards(name)) for name in SETS], headers, floatfmt=".3f"))


if __name__ == "__main__":
    main()
