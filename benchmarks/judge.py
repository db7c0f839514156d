"""How often a judge, given no history, agrees with the people who ruled in 1992.

Usage: python -m benchmarks.judge [tst3|tst4]

The rules were written against the TST3 messages whose number is not 4 modulo 6. The others, and
all of TST4, are held out.
"""

import random
import sys
from collections import Counter

from tabulate import tabulate

import muc_score
from benchmarks import data
from muc_score import Grade
from muc_score.muc4.scoring.flat_referee import FlatReferee
from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.vocabularies import PREMODIFIERS
from muc_score.muc4.templates.words import content_words

STUFFED_SLOTS = ("perp-ind-id", "perp-org-id", "phys-tgt-id", "hum-tgt-desc")


def is_held_out(message_id):
    return not message_id.startswith("TST3") or int(message_id[-4:]) % 6 == 4


def verdicts(test_set, judge="guidelines"):
    """Each ruling, with the best verdict that its response fill gets against the key's slot."""
    result = muc_score.score(test_set, test_set, judge=judge, config=False)
    referee = FlatReferee(result.task.referee)
    for ruling in muc_score.read_history(test_set).rulings:
        grades = [
            referee.verdict(ruling.slot, fill, ruling.response, template).grade
            for template in result.message(ruling.message_id).key.templates
            if template.label == ruling.template_id
            for fill in template.slots.get(ruling.slot, ())
        ]
        yield ruling, max(grades, default=Grade.INCORRECT)


def agreement(pairs):
    return sum(ruling.grade == grade for ruling, grade in pairs) / len(pairs) if pairs else None


def run_together(key_name, pairs_per_slot=2000):
    """For each slot, the grades of a key's string run together with an unrelated one."""
    key = muc_score.read(key_name)
    referee = muc_score.Scorer(key, config=False).key.task.referee
    rng, grades = random.Random(0), {}

    def words(fill):
        return {word for form in fill.forms for word in content_words(form, PREMODIFIERS)}

    for slot in STUFFED_SLOTS:
        fills = [fill for one in key for fill in one.slots.get(slot, ()) if fill.values]
        grades[slot] = []
        while len(grades[slot]) < 2 * pairs_per_slot:
            wanted, other = rng.sample(fills, 2)
            if words(wanted).isdisjoint(words(other)):
                strings = [rng.choice(wanted.values), rng.choice(other.values)]
                for order in (strings, strings[::-1]):
                    stuffed = muc_score.make_fill(slot, [" ".join(order)])
                    grades[slot].append(referee.values(slot, wanted.forms, stuffed.forms)[1].grade)
    return grades | {"all": [grade for each in grades.values() for grade in each]}


def credit(grades):
    """The share that is fully correct, and the mean credit."""
    return grades.count(Grade.CORRECT) / len(grades), sum(grades) / 2 / len(grades)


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
