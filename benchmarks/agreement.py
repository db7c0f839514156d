"""How close PSEUDO TOT comes to the official reports.

Usage: python -m benchmarks.agreement [tst3|tst4] [--systems]
"""

import sys
from collections import Counter
from statistics import mean

from attrs import evolve
from tabulate import tabulate

import muc_score
from benchmarks import data
from muc_score.engine.fills import tally_fills
from muc_score.muc4.templates.history import Pin
from muc_score.muc4.templates.slots import SLOTS


def counts(tally):
    return tally.cor, tally.par, tally.inc, tally.spu, tally.mis


def gaps(test_set, judge, history):
    """Our F minus the published F, in points, for each system."""
    scorer = muc_score.Scorer(test_set, judge=judge, history=history, config=False)
    return {
        system.site: gap(scorer.score(system.response), data.read_report(system.report)[1])
        for system in data.systems(test_set)
    }


def gap(result, published):
    return 100 * (result.pseudo_tot["total"].f1 - published["ALL TEMPLATES"].f1)


def pinned(test_set):
    """The gaps with the published pairs pinned, and the slot rows that agree and differ."""
    key, history = muc_score.read(test_set), muc_score.read_history(test_set)
    by_system, same, different = {}, Counter(), Counter()
    for system in data.systems(test_set):
        blocks, summary = data.read_report(system.report)
        pins = tuple(Pin(block.message_id, block.key_id, block.response_id) for block in blocks)
        result = muc_score.score(
            key, system.response, judge="literal", history=evolve(history, pins=pins), config=False
        )
        by_system[system.site] = gap(result, summary)
        matches = {
            (
                message.id,
                *(node and node.label for node in (match.key, match.response)),
            ): match
            for message in result.messages
            for match in message.flat[1:]
        }
        for block in blocks:
            match = matches.get(block[:3])
            for slot in SLOTS.keys() & block.rows.keys():
                fills = [fill for fill in match.fills if fill.slot == slot] if match else []
                ours, theirs = counts(tally_fills(fills)), counts(block.rows[slot])
                if any(ours) or any(theirs):
                    (same if ours == theirs else different)[slot] += 1
    return by_system, same, different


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
