"""Random gold and predictions of any shape, for tests of properties."""

import random

from hypothesis import strategies as st

import muc_score

VALUES = {"text": ["a", "b", "c"], "number": [0, 1, 2.5], "flag": [True, False]}


def shapes(depth):
    """A shape is a kind of value, a list of one shape, or an object of shapes."""
    leaf = st.sampled_from(list(VALUES))
    # Lists of numbers or flags may keep their order, so only lists of text are free to shuffle.
    field = leaf | st.just(["text"])
    if depth:
        inner = shapes(depth - 1)
        field |= inner | inner.map(lambda shape: [shape]) | inner.map(lambda shape: [shape])
    return st.dictionaries(st.sampled_from("wxyz"), field, min_size=1, max_size=3)


def instance(shape, rng):
    if isinstance(shape, dict):
        return {name: instance(one, rng) for name, one in shape.items() if rng.random() < 0.85}
    if isinstance(shape, list):
        return [instance(shape[0], rng) for _ in range(rng.randint(0, 3))]
    return rng.choice(VALUES[shape])


@st.composite
def cases(draw):
    """A random source, a key and a response, each of three messages. One message is empty."""
    shape, rng = draw(shapes(3)), random.Random(draw(st.integers(0, 10**6)))
    key, response = ([instance(shape, rng) for _ in range(2)] for _ in range(2))
    key[0]["anchor"] = response[0]["anchor"] = "a"
    return rng, [*key, {}], [*response, {}]


conditions = st.sampled_from(["id", "any", "free"])


def score(key, response, **options):
    sides = ([{"id": n, "data": one} for n, one in enumerate(side)] for side in (key, response))
    return muc_score.score(*sides, **options)
