"""No count on the real data moves unnoticed. After a deliberate change, run ``make pins``."""

import json

import pytest

from tests.support import digests

pytestmark = pytest.mark.usefixtures("real_data")

STORED = json.loads(digests.STORED.read_text())


@pytest.mark.parametrize("setting", digests.SETTINGS)
def test_every_table_and_diagnosis_of_the_17_systems(setting):
    assert digests.of_systems(setting) == STORED[setting]


def test_the_digests_of_the_keys():
    assert digests.of_keys() == STORED["keys"]


@pytest.mark.parametrize("run", digests.NESTED_RUNS)
def test_the_tables_fills_and_classes_of_the_nested_sets(run, nested):
    assert digests.of_nested(run) == STORED["nested"][run]
