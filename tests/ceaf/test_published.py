import json

import pytest
from attrs import astuple

from muc_score import ceaf


@pytest.fixture(scope="module")
def published(real_data):
    if not (real_data / "ceaf").is_dir():
        pytest.skip("needs the published CEAF files in MUC_SCORE_DATA/ceaf")
    return real_data / "ceaf"


def test_counts_equal_the_published_scorers(published):
    expected = json.loads((published / "expected.json").read_text())
    assert len(expected) == 9
    for file, metrics in expected.items():
        gold = "grit-test.json" if "grit" in metrics else "gtt-test.json"
        scorer = ceaf.CeafScorer(published / "gold" / gold)
        results = {one.metric: one for one in scorer.score_all(published / "predictions" / file)}
        for metric, rows in metrics.items():
            # Under ree, equally good alignments may share the credit among roles differently.
            for row in ["micro"] if metric == "ree" else rows:
                assert list(astuple(results[metric].rows[row])) == rows[row], (file, metric, row)


def records(path):
    return {record["docid"]: record for record in map(json.loads, path.read_text().splitlines())}


@pytest.mark.parametrize(("name", "file"), [("tst1", "dev"), ("tst2", "dev"), ("tst3", "test")])
def test_gold_from_the_keys_equals_the_published_gold(published, name, file):
    def without_offsets(value):
        return value if isinstance(value, str) else [[text for text, _ in one] for one in value]

    expected = records(published / f"gold/gtt-{file}.json")
    built = ceaf.gold_from_key(name, name)
    assert len(built) == 100
    for document_id, templates in built.items():
        wanted = expected[document_id]["templates"]
        assert templates == [{role: without_offsets(t[role]) for role in t} for t in wanted]


def test_pooled_gold_from_the_key_equals_grits(published):
    predictions = published / "predictions/grit.json"
    from_key = ceaf.score("tst3", predictions, shared_only=True)
    from_file = ceaf.score(published / "gold/grit-test.json", predictions)
    assert len(from_key.documents) == 100
    assert from_key.documents.items() <= from_file.documents.items()


def test_scirex_has_no_type_slot_and_holds_both_sides(published):
    for file, metrics in json.loads((published / "scirex/expected.json").read_text()).items():
        path = published / "scirex" / file
        assert list(astuple(ceaf.score(path, path, "gtt").micro)) == metrics["gtt"]["micro"]
