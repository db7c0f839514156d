"""How often a judge, given no history, agrees with the people who ruled in 1992.

Usage: python -m benchmarks.judge [tst3|tst4]

The rules were written against the TST3 messages whose number is not 4 modulo 6. The others, and
all of TST4, are held out.
"""

import sys
from collections import Counter

from tabulate import tabulate

import muc_score
from benchmarks import data
from muc_score import Grade
from muc_score.scoring.key import PreparedKey
from muc_score.scoring.referee import Referee
from muc_score.templates.slots import SLOTS
from muc_score.templates.template import message_key


def is_held_out(message_id):
    return not message_id.startswith("TST3") or int(message_id[-4:]) % 6 == 4


def verdicts(test_set, judge="guidelines"):
    """Each ruling, with the best verdict that its response fill gets against the key's slot."""
    scorer = muc_score.Scorer(test_set, judge=judge, config=False)
    referee = Referee(scorer.settings.judge, scorer.settings.premodifiers)
    key = PreparedKey(scorer.key, muc_score.History(), referee, None)
    for ruling in muc_score.read_history(test_set).rulings:
        grades = [
            referee.in_templates(ruling.slot, fill, ruling.response, template).grade
            for template in key.messages[message_key(ruling.message_id)].templates
            if template.template_id == ruling.template_id
            for fill in template.slots.get(ruling.slot, ())
        ]
        yield ruling, max(grades, default=Grade.INCORRECT)


def agreement(pairs):
    return sum(ruling.grade == grade for ruling, grade in pairs) / len(pairs) if pairs else None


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


if __name__ == "__main__":
    main()
