"""Files and folders as users save them: other encodings, other suffixes, and absent fields."""

import pytest

import muc_score
from tests.support import KEY, RESPONSE, TEXTS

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
