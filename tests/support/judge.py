"""The measurements behind ``benchmarks/judge.py``, which tests hold to their figures."""

import random

import muc_score
from muc_score import Grade
from muc_score.muc4.scoring.flat_referee import FlatReferee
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
