"""A regression check as a test: pytest examples/test_regression.py"""

from pathlib import Path

from muc_score.testing import assert_no_regression

HERE = Path(__file__).parent


def test_extraction_is_no_worse():
    assert_no_regression(HERE / "key.txt", HERE / "response.txt", HERE / "baseline.json")
