"""Files and folders as users save them: other encodings, other suffixes, and absent fields."""

import json

import pytest

import muc_score
from muc_score import InputError
from tests.support.paths import KEY, RESPONSE, TEXTS
from tests.support.results import counts

CAFE = [{"id": "a", "shop": "Caf\u00e9"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "id,shop\na,Caf\u00e9\n"), ("a.tsv", "id\tshop\na\tCaf\u00e9\n")]
    + [(name, '{"id": "a", "shop": "Caf\u00e9"}') for name in ("a.jsonl", "folder/a.json")],
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_file_that_is_not_unicode_gets_a_note(name, content, encoding, save, tmp_path):
    (tmp_path / "folder").mkdir()
    path = save(content.encode(encoding), name)
    source = path.parent if "/" in name else path
    for result in (muc_score.score(source, CAFE), muc_score.score(CAFE, source)):
        notes = [note.file for note in result.notes if "read as cp1252" in note]
        assert (result.perfect, notes) == (1, [str(path)] if encoding == "cp1252" else [])


def test_texts_that_are_not_unicode_get_a_note(run, save):
    texts = save(TEXTS.read_bytes() + "Caf\u00e9".encode("cp1252"))
    assert "read as cp1252" in run("explain", "-k", KEY, RESPONSE, "--texts", texts).stderr


PEOPLE = [{"id": "a", "out": {"people": ["Mira"]}}, {"id": "b", "note": "It rained"}]


@pytest.mark.parametrize("field", ["out", "out.people"])
def test_a_chosen_field_is_blank_in_a_record_that_lacks_it(field):
    fields = {"key_field": field, "response_field": field}
    assert muc_score.score(PEOPLE, list(PEOPLE), **fields).perfect == 2
    eager = [PEOPLE[0], PEOPLE[0] | {"id": "b"}]
    assert counts(muc_score.score(PEOPLE, eager, **fields).overall) == [1, 0, 0, 1, 0]


def test_a_chosen_field_is_blank_in_a_record_of_muc_4_that_lacks_it():
    key = [{"id": "M-1", "events": [{"type": "ATTACK"}]}, {"id": "M-2"}]
    assert len(muc_score.score(key, {"M-1": []}, schema="muc4", key_field="events").messages) == 2


def test_a_chosen_field_that_no_record_has_is_an_error():
    with pytest.raises(InputError, match="unknown field 'outs'; did you mean 'out'"):
        muc_score.Scorer(PEOPLE, key_field="outs")


def test_a_record_without_its_completion_is_unreadable():
    given = [{"id": "a", "said": '{"people": ["Mira"]}'}, {"id": "b"}]
    result = muc_score.score(PEOPLE, given, key_field="out", response_field="said")
    assert result.unreadable_messages == ("b",)


@pytest.mark.parametrize("suffix", [".txt", ".md", ""])
def test_any_file_of_json_in_a_folder_is_named_after_its_document(suffix, tmp_path):
    records = {"mill": {"shop": "Alba"}, "yard": {"shop": "Bo"}}
    for name, record in records.items():
        (tmp_path / f"{name}{suffix}").write_text(f"```json\n{json.dumps(record)}\n```")
    for sides in ((tmp_path, records), (records, tmp_path), (tmp_path, tmp_path)):
        result = muc_score.score(*sides)
        assert [message.id for message in result.messages] == list(records)
        assert result.perfect == 2
    (tmp_path / f"yard{suffix}").write_text('{"shop": "B')
    assert muc_score.score(records, tmp_path).unreadable_messages == ("yard",)


@pytest.mark.parametrize(("quoting", "is_text"), [(1, False), (2, False), (3, True)])
def test_a_text_must_hold_another_value_in_most_documents(quoting, is_text):
    texts = ["Mira sailed"] * quoting + ["It rained"] * (4 - quoting)
    key = [{"text": text, "person": "Mira"} for text in texts]
    if is_text:
        assert muc_score.score(key, [{"person": "Mira"}] * 4).perfect == 4
    else:
        with pytest.raises(InputError, match="--text-field text"):
            muc_score.Scorer(key)


@pytest.mark.parametrize("text", ["It costs 12.5", "It costs $12.50.", "Es kostet 12,50"])
def test_a_text_holds_a_number_however_it_is_spelt(text):
    assert muc_score.score([{"text": text, "price": 12.5}], [{"price": 12.5}]).perfect == 1
