"""The measurements behind ``benchmarks/constants.py``, which tests hold to their figures."""

import json
from collections import Counter
from statistics import fmean, median_high

import muc_score
from muc_score.core.data import is_blank
from tests.support import data

# For each set, a model's answers and the settings.
SETS = {
    "cord": ("qwen-vl-72b", {}),
    "nerre": ("gpt3", {}),
    "doping": ("llama2-json", {}),
    "reactions": ("gpt35", {"fields": {"inputs": muc_score.Scored(ignore_keys=True)}}),
}


def key_of(name):
    return data.require() / "nested" / name / "key.jsonl"


def answers_in(path):
    """By id, without the texts."""
    records = map(json.loads, path.read_text("utf-8").splitlines())
    return {
        one["id"]: one.get("data", {name: one[name] for name in one.keys() - {"id", "text"}})
        for one in records
    }


def commonest(values):
    """The fields that half of the objects have, with lists of the usual length."""
    if all(isinstance(one, dict) for one in values):
        names = Counter(name for one in values for name in one)
        return {
            name: commonest([one[name] for one in values if name in one])
            for name, count in sorted(names.items())
            if 2 * count >= len(values)
        }
    if all(isinstance(one, list) for one in values):
        items = [item for one in values for item in one]
        length = median_high([len(one) for one in values if one] or [0])
        if any(isinstance(item, dict | list) for item in items):
            return [commonest(items)] * length
        return [value for value, _ in Counter(items).most_common(length)]
    return json.loads(Counter(map(json.dumps, values)).most_common(1)[0][0])


def figures(name):
    """The F of the model, of the best of the key's first eight records, and of its commonest."""
    model, settings = SETS[name]
    scorer = muc_score.Scorer(key_of(name), config=False, **settings)
    answers = answers_in(key_of(name))

    def f_of(constant):
        response = [{"id": message, "data": constant} for message in answers]
        return 100 * scorer.score(response).overall.f1

    return (
        100 * scorer.score(key_of(name).with_stem(model)).overall.f1,
        max(map(f_of, list(answers.values())[:8])),
        f_of(commonest(list(answers.values()))),
    )


def mean_rewards(name):
    """What the same two constants earn from ``Metric`` with no key and no schema.

    It is their mean over the documents whose gold isn't empty.
    """
    answers = list(answers_in(key_of(name)).values())
    metric = muc_score.Metric(config=False)
    golds = [gold for gold in answers if not is_blank(gold)]

    def mean_of(constant):
        return fmean(metric(gold, constant).score for gold in golds)

    return max(map(mean_of, answers[:8])), mean_of(commonest(answers))
