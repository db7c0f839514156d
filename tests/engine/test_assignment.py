import random
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from muc_score.engine.assignment import assign


def total(weights):
    pairs = assign(weights)
    assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
    assert all(weights[row][column] for row, column in pairs)
    return sum(weights[row][column] for row, column in pairs)


@given(st.data(), st.integers(1, 5), st.integers(1, 5), st.sampled_from([0, 10**40]))
def test_against_brute_force_in_exact_integers(data, height, width, offset):
    cell = st.one_of(st.just(0), st.integers(1, 4).map(lambda weight: offset + weight))
    weights = [[data.draw(cell) for _ in range(width)] for _ in range(height)]
    best = max(
        sum(line[column] for line, column in zip(weights, order, strict=False) if column < width)
        for order in permutations(range(max(height, width)))
    )
    assert total(weights) == best


def test_against_scipy():
    rng = random.Random(0)
    for _ in range(200):
        width, most = rng.randint(1, 25), rng.choice([1, 3, 1000])
        weights = [[rng.randint(0, most) for _ in range(width)] for _ in range(rng.randint(1, 25))]
        rows, columns = linear_sum_assignment(weights, maximize=True)
        assert total(weights) == sum(weights[r][c] for r, c in zip(rows, columns, strict=True))


def test_nothing_to_assign():
    assert assign([]) == assign([[]]) == assign([[0, 0], [0, 0]]) == []
