"""Any input gives a result or our own error. ``exercise`` asserts that a result is sound."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.fuzz import exercise, seeds

pytestmark = pytest.mark.slow

PIECES = st.one_of(
    st.sampled_from([*'"\\/:()[]{}<>,?-*;\n ', "null", "1", "[]", "{}", "nil", "\x1b", "\u0130"]),
    st.text(max_size=3),
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), PIECES), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "input"


@pytest.mark.parametrize("seed", seeds(), ids=range(len(seeds())))
@settings(max_examples=60)
@given(edits=EDITS)
def test_damaged_files(path, seed, edits):
    for place, length, piece in edits:
        start = int(place * len(seed))
        seed = seed[:start] + piece + seed[start + length :]
    path.write_text(seed, "utf-8")
    exercise(path)


@given(content=st.binary(max_size=40))
def test_any_bytes(path, content):
    path.write_bytes(content)
    exercise(path)
