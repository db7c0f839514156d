"""The fast paths of the fill aligner agree with its reference, ``matches``."""

from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import Scored
from muc_score.engine.fills import Outcome, tally_fills
from muc_score.engine.tables import tally_of
from muc_score.engine.weights import parts_of

values = st.sampled_from(["hammer", "hamer", "saw", "12.50", 12.5, 3])
alternatives = st.fixed_dictionaries(
    {"$alternatives": st.lists(values, min_size=1, max_size=2), "$optional": st.booleans()}
)
records = st.fixed_dictionaries(
    {"anchor": st.just("x")} | dict.fromkeys("ab", st.lists(values | alternatives, max_size=4))
)
settings = st.sampled_from(
    [
        {},
        {"exact": True},
        {"accept": ["typo"]},
        {"fields": {"a": Scored(kind="similar"), "b": Scored(ordered=True)}},
    ]
)
SCHEMA = {"properties": {"anchor": {}} | {name: {"type": "array"} for name in "ab"}}


@given(records, records, settings)
def test_gain_count_and_lose_nothing_agree_with_matches(key, response, settings):
    root = muc_score.score([key], [response], schema=SCHEMA, **settings).messages[0].root
    aligner, sides = root.pairer, (root.key, root.response)
    fills = aligner.matches(*sides)
    reference = tally_fills(fills)

    aligner.count(*sides, cells := [])
    assert tally_of(cells) == reference

    optional_pairs = sum(bool(fill.key and fill.response and fill.key.optional) for fill in fills)
    assert parts_of(aligner.gain(*sides)) == (2 * reference.credit, optional_pairs, reference.cor)

    is_right = all(fill.outcome in (Outcome.CORRECT, Outcome.OPTIONAL) for fill in fills)
    assert aligner.lose_nothing(*sides) == is_right
