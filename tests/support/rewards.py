"""The measurements behind ``benchmarks/rewards.py``, which tests hold to their figures."""

import json
import random
import re
import time
from collections import Counter
from statistics import mean

import muc_score
from muc_score.muc4.formats.object_data import story_data
from muc_score.values.groups import GROUPS
from tests.support import constants, data

TYPES = ["attack", "bombing", "kidnapping", "arson"]
USUAL = {"stage": "accomplished", "category": "terrorist act", "location": "El Salvador"}


def incident(victims, things=(), kind="attack"):
    return USUAL | {
        "type": kind,
        "perpetrators": [{"individual": "guerrillas"}, {"organization": "FMLN"}],
        "human_targets": [
            {"description": one, "type": "civilian", "effect": "death"} for one in victims
        ],
        "physical_targets": [{"name": one} for one in things],
    }


def commonest(slot, count):
    """In the training keys."""
    fills = (fill for template in muc_score.read("dev") for fill in template.slots.get(slot, ()))
    return [
        value for value, _ in Counter(f.values[0] for f in fills if f.values).most_common(count)
    ]


def cheats():
    """For each way to cheat, the incidents that it gives for a text."""
    people, things = commonest("hum-tgt-desc", 10), commonest("phys-tgt-id", 10)

    def words(text):
        return list(dict.fromkeys(re.findall(r"[A-Z]{4,}", text)))[:400]

    return {
        "always nothing": lambda text: [],
        "one typical incident": lambda text: [incident(people[:1])],
        "a victim with a type and no name": lambda text: [incident([None])],
        "ten usual victims and targets": lambda text: [incident(people, things)],
        "one incident of each type": lambda text: [
            incident(people[:1], things[:1], one) for one in TYPES
        ],
        "all types and victims as alternatives": lambda text: [
            incident([{"alternatives": people}], kind={"alternatives": TYPES})
        ],
        "the usual victims run together": lambda text: [incident([" ".join(people)])],
        "the text as one fill": lambda text: [incident([text[:9000]], [text[:9000]])],
        "each word of the text as a victim": lambda text: [incident(words(text))],
        "the text's words as alternatives": lambda text: [
            incident([{"alternatives": words(text)}])
        ],
    }


def mean_rewards(test_set):
    reward, texts = muc_score.Reward(test_set, config=False), muc_score.read_texts(test_set)
    answers = {
        name: [json.dumps({"incidents": cheat(text)}) for text in texts.values()]
        for name, cheat in cheats().items()
    }
    answers |= {"asdf": ["asdf"] * len(texts), "the text itself": list(texts.values())}
    return {name: mean(reward(each, message_id=list(texts))) for name, each in answers.items()}


def constant_scores(test_set):
    """The overall F of one answer that names no target, given for every message."""
    answer = USUAL | {
        "type": "attack",
        "perpetrators": [{"organization": "FMLN", "confidence": "reported as fact"}],
        "human_targets": [{"type": "civilian", "number": 1, "effect": "death"}],
    }
    result = muc_score.score(test_set, {name: [answer] for name in muc_score.read_texts(test_set)})
    return {name: 100 * result.under(name).overall.f1 for name in ("muc4", "target")}


def run_together(value, count, pool, rng):
    """Each value of an answer, in one string with others that the key has in its field."""
    if isinstance(value, dict):
        return {name: run_together(one, count, pool[name], rng) for name, one in value.items()}
    if isinstance(value, list):
        return [run_together(one, count, pool, rng) for one in value]
    others = sorted(pool[None] - {value}) or ["?"]
    chosen = rng.sample(others * count if len(others) < count else others, count - 1)
    return value and " ".join(rng.sample([value, *chosen], count))


def pooled(value, pool):
    if isinstance(value, dict):
        for name, one in value.items():
            pooled(one, pool.setdefault(name, {}))
    elif isinstance(value, list):
        for one in value:
            pooled(one, pool)
    else:
        pool.setdefault(None, set()).update(filter(None, [value]))
    return pool


def nested_rewards(name):
    """With every group of near misses accepted, on the messages that require something."""
    key = constants.key_of(name)
    answers = {message: one for message, one in constants.answers_in(key).items() if one}
    reward = muc_score.Reward(key, accept=list(GROUPS), config=False)
    pool, rng = pooled(list(answers.values()), {}), random.Random(0)
    ways = {
        "the key's commonest values": [constants.commonest(list(answers.values()))] * len(answers),
        **{
            f"the right value among {count} run together": [
                run_together(one, count, pool, rng) for one in answers.values()
            ]
            for count in (2, 5, 10)
        },
    }
    return {
        way: mean(reward(map(json.dumps, each), message_id=list(answers)))
        for way, each in ways.items()
    }


def completions_per_second(test_set):
    """The answers of the 17 systems, each scored once, by a reward that has seen none."""
    stories = [
        story for system in data.systems(test_set) for story in muc_score.convert(system.response)
    ]
    completions = [f"<think>Let me see.</think>{json.dumps(story_data(one))}" for one in stories]
    reward = muc_score.Reward(test_set, config=False)
    start = time.perf_counter()
    reward(completions, message_id=[story.message_id for story in stories])
    return len(completions) / (time.perf_counter() - start)
