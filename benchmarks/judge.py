"""How often a judge, given no history, agrees with the people who ruled in 1992.

Usage: python -m benchmarks.judge [tst3|tst4]

The rules were written against the TST3 messages whose number is not 4 modulo 6. The others, and
all of TST4, are held out.
"""

import sys
from collections import Counter

from tabulate import tabulate

from muc_score import Grade
from muc_score.muc4.templates.slots import SLOTS
from tests.support import data
from tests.support.judge import agreement, credit, is_held_out, run_together, verdicts


def main():
    test_set = sys.argv[1] if len(sys.argv) > 1 else "tst3"
    data.require()
    everything = list(verdicts(test_set))
    held_out = [pair for pair in everything if is_held_out(pair[0].message_id)]
    seen = [pair for pair in everything if not is_held_out(pair[0].message_id)]
    literal = [pair for pair in verdicts(test_set, "literal") if is_held_out(pair[0].message_id)]

    def row(name, kinds):
        parts = [
            [pair for pair in pairs if SLOTS[pair[0].slot].kind in kinds]
            for pairs in (held_out, literal, seen)
        ]
        return name, len(parts[0]), *map(agreement, parts[:2]), len(parts[2]), agreement(parts[2])

    kinds = ["date", "location", "number", "set", "string"]
    rows = [row(kind, [kind]) for kind in kinds] + [row("all", kinds)]
    headers = ["Slot kind", "Held out", "guidelines", "literal", "Seen", "guidelines"]
    print(tabulate(rows, headers, floatfmt=".1%"))

    confusion = Counter((ruling.grade, grade) for ruling, grade in held_out)
    table = [(ruled.name.lower(), *(confusion[ruled, grade] for grade in Grade)) for ruled in Grade]
    print("\nHeld out; rows are the rulings and columns the judge")
    print(tabulate(table, ["", *(grade.name.lower() for grade in Grade)]))

    print("\nA key's string run together with an unrelated one, in either order")
    by_key = [run_together(name) for name in (test_set, "dev")]
    rows = [(slot, *(n for each in by_key for n in credit(each[slot]))) for slot in by_key[0]]
    headers = [f"{name}: {what}" for name in (test_set, "dev") for what in ("correct", "credit")]
    print(tabulate(rows, ["Slot", *headers], floatfmt=("", ".1%", ".3f", ".1%", ".3f")))


if __name__ == "__main__":
    main()
