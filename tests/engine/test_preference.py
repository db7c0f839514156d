"""The whole order of preference against brute force, as short and as long lists are solved."""

import random
from collections import Counter
from itertools import combinations, permutations

import pytest

import muc_score
from tests.support.answers import shuffled
from tests.support.results import counts, tables, treat_lists_as_long

# The two of one wood are worth half of each other.
VALUES = ["walnut table", "walnut cable", "mahogany desk", "mahogany disk", "pine"]
FIELDS = ("name", "tags")


@pytest.fixture(params=["plain", "bulk"], autouse=True)
def solver(request, monkeypatch):
    if request.param == "bulk":
        treat_lists_as_long(monkeypatch)


def sides(rng):
    def fill(is_key):
        if not is_key:
            return rng.choice(VALUES)
        options = rng.sample(VALUES, rng.choice([1, 1, 2]))
        return {"$alternatives": options, "$optional": rng.random() < 0.3}

    def row(is_key):
        values = {"name": [fill(is_key)], "tags": [fill(is_key) for _ in range(rng.randint(0, 2))]}
        return values | ({"$optional": rng.random() < 0.3} if is_key else {})

    return [[row(is_key) for _ in range(rng.randint(1, 3))] for is_key in (True, False)]


def pairings(keys, responses, is_ordered):
    choose = combinations if is_ordered else permutations
    for size in range(min(len(keys), len(responses)) + 1):
        for some in combinations(keys, size):
            yield from (list(zip(some, each, strict=True)) for each in choose(responses, size))


def credit(fill, value, has_halves):
    if value in fill["$alternatives"]:
        return 1
    return 0.5 * (has_halves and any(one[:4] == value[:4] for one in fill["$alternatives"]))


def required(row):
    return sum(not fill["$optional"] for field in FIELDS for fill in row[field])


def best_fills(wanted, given, has_halves):
    """Credit, pairs, the POS that they add (negated) and COR."""

    def worth(pairs):
        credits = [credit(*pair, has_halves) for pair in pairs]
        optional = sum(fill["$optional"] for fill, _ in pairs)
        return sum(credits), len(pairs), -optional, credits.count(1)

    return max(map(worth, pairings(wanted, given, is_ordered=False)))


def best_rows(key, response, has_halves, is_ordered, has_id):
    """Credit, pairs, POS (negated) and COR, or nothing for a pairing that is not allowed."""

    def worth(pairs):
        total, pos, cor = 0, sum(required(row) for row in key if not row["$optional"]), 0
        for wanted, given in pairs:
            name, tags = (best_fills(wanted[one], given[one], has_halves) for one in FIELDS)
            if not (name[0] or (tags[0] and not has_id)):
                return ()
            total, cor = total + name[0] + tags[0], cor + name[3] + tags[3]
            pos += wanted["$optional"] * required(wanted) - name[2] - tags[2]
        return total, len(pairs), -pos, cor

    return max(map(worth, pairings(key, response, is_ordered)))


def score(keys, responses, has_halves, is_ordered=False, has_id=False):
    kind = {"kind": "similar" if has_halves else "auto", "common": False}
    fields = {
        "rows": {"ordered": is_ordered},
        "rows.name": kind | {"id": has_id},
        "rows.tags": kind,
    }
    records = (
        [{"id": n, "rows": rows} for n, rows in enumerate(side)] for side in (keys, responses)
    )
    return muc_score.score(*records, fields=fields)


@pytest.mark.parametrize("has_id", [False, True])
@pytest.mark.parametrize("is_ordered", [False, True])
@pytest.mark.parametrize("has_halves", [False, True])
def test_credit_comes_first_then_pairs_then_pos_then_cor(has_halves, is_ordered, has_id):
    rng = random.Random(1)
    cases = [sides(rng) for _ in range(250)]
    result = score(*zip(*cases, strict=True), has_halves, is_ordered, has_id)
    for number, case in enumerate(cases):
        message = result.message(number)
        pairs = sum(match.is_aligned for match in message.root.children)
        found = message.overall.credit, pairs, -message.overall.pos, message.overall.cor
        assert found == best_rows(*case, has_halves, is_ordered, has_id), case


@pytest.mark.parametrize("has_halves", [False, True])
def test_content_breaks_the_ties_that_remain(has_halves):
    rng = random.Random(2)
    keys, responses = zip(*(sides(rng) for _ in range(300)), strict=True)
    first = score(keys, responses, has_halves)
    second = score(
        *([shuffled(one, rng) for one in side] for side in (keys, responses)), has_halves
    )
    assert tables(first) == tables(second)
    assert (first.object_slots, first.whole) == (second.object_slots, second.whole)
    verdicts = Counter(fill["verdict"] for fill in first.fills())
    names = "correct", "partial", "incorrect", "spurious", "missing"
    assert [verdicts[name] for name in names] == counts(first.overall)
