"""Agreement with the official reports and rulings must not slip."""

from statistics import mean

import pytest

from tests.support import agreement, judge

pytestmark = pytest.mark.usefixtures("real_data")


@pytest.mark.parametrize(
    ("name", "history", "average", "largest"),
    [
        ("literal", "tst3", 0.85, 2.5),
        ("guidelines", None, 0.75, 2.5),
        ("guidelines", "tst3", 1, 2.9),
    ],
)
def test_gap_to_the_published_scores(name, history, average, largest):
    gaps = list(map(abs, agreement.gaps("tst3", name, history).values()))
    assert len(gaps) == 17
    assert mean(gaps) <= average
    assert max(gaps) <= largest


def test_slot_rows_with_the_published_pairs_pinned():
    _, same, different = agreement.pinned("tst3")
    assert same.total() / (same.total() + different.total()) >= 0.98


def test_agreement_with_held_out_rulings():
    held_out = [pair for pair in judge.verdicts("tst3") if judge.is_held_out(pair[0].message_id)]
    assert judge.agreement(held_out) >= 0.835


@pytest.mark.parametrize("key", ["tst3", "dev"])
def test_strings_that_are_run_together_earn_little(key):
    correct, credit = judge.credit(judge.run_together(key, pairs_per_slot=500)["all"])
    assert correct <= 0.02
    assert credit <= 0.1
