"""CEAF-RME with phi3, built on metametric: the peer that ``rme-phi3`` is timed against.

Usage: python -m benchmarks.peers.ceaf GOLD PREDICTIONS [--no-gc]

It reads GTT's formats, and prints the four micro counts.
"""

import gc
import json
import re
import string
import sys
from dataclasses import dataclass

import metametric.dsl as mm

ROLES = ["PerpInd", "PerpOrg", "Target", "Victim", "Weapon"]
PUNCTUATION = str.maketrans("", "", string.punctuation)
ARTICLE = re.compile(r"\b(a|an|the)\b")


@dataclass
class Entity:
    role: str
    mentions: list


@dataclass
class Template:
    type: str
    entities: list


entity = mm.dataclass[Entity](
    {"role": mm.discrete[str], "mentions": mm.set_matching[str](mm.discrete[str])}
)
template = mm.dataclass[Template](
    {"type": mm.discrete[str], "entities": mm.set_matching[Entity](entity)}
)
document = mm.set_matching[Template](template)


def normalise(mention):
    text = mention if isinstance(mention, str) else mention[0]
    return " ".join(ARTICLE.sub(" ", text.lower().translate(PUNCTUATION)).split())


def distinct(listed):
    return [one for position, one in enumerate(listed) if one not in listed[:position]]


def templates(listed):
    return [
        Template(
            one["incident_type"],
            [Entity(role, list(map(normalise, each))) for role in ROLES for each in one[role]],
        )
        for one in listed
    ]


def size(one):
    return sum(len(each.mentions) for each in one.entities)


def with_best_label(gold, predicted):
    options = [Template(label, gold.entities) for label in gold.type.split(" / ")]
    if len(options) == 1:
        return gold
    return max(options, key=lambda option: sum(template.score(one, option) for one in predicted))


def main():
    if "--no-gc" in sys.argv:
        gc.disable()
    with open(sys.argv[1]) as file:
        records = map(json.loads, file)
        gold = {record["docid"]: templates(distinct(record["templates"])) for record in records}
    with open(sys.argv[2]) as file:
        predictions = json.load(file)
    shared = given = wanted = 0
    for name, record in predictions.items():
        predicted = templates(record["pred_templates"])
        given += sum(map(size, predicted))
        wanted += sum(
            size(one) * (one.type.count("/") + 1 if predicted else 1) for one in gold[name]
        )
        # metametric scores two empty sets as 1.
        predicted = [one for one in predicted if one.entities]
        if predicted and gold[name]:
            labelled = [with_best_label(one, predicted) for one in gold[name]]
            shared += document.score(predicted, labelled)
    print(json.dumps([round(shared), given, round(shared), wanted]))


if __name__ == "__main__":
    main()
