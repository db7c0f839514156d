"""Helpers for writing small answers of any schema."""

import muc_score


def score(key, response, **settings):
    return muc_score.score([{"id": 1, "data": key}], [{"id": 1, "data": response}], **settings)


def graph(names, links, labels=None):
    labels = labels or [f"e{n + 1}" for n in range(len(names))]
    return {
        "things": [{"id": label, "name": name} for label, name in zip(labels, names, strict=False)],
        "links": [{"head": labels[head], "tail": labels[tail]} for head, tail in links],
    }


def shuffled(value, rng):
    if isinstance(value, dict):
        return {name: shuffled(value[name], rng) for name in rng.sample(list(value), len(value))}
    if isinstance(value, list):
        return [shuffled(item, rng) for item in rng.sample(value, len(value))]
    return value


def places(value):
    """Each container and position that holds a single value."""
    for at in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[at], dict | list):
            yield from places(value[at])
        else:
            yield value, at
