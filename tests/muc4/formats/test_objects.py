import json
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given
from lxml import etree

import muc_score
from muc_score import InputError
from muc_score.muc4.formats.writing import serialize
from tests.support import strategies
from tests.support.generate import flat
from tests.support.muc4 import document
from tests.support.paths import EXAMPLES, KEY, RESPONSE
from tests.support.results import TABLES, tables
from tests.support.schema_files import shipped_files

SCHEMAS = files("muc_score") / "schemas"
JSON_SCHEMA = jsonschema.Draft202012Validator(
    json.loads((SCHEMAS / "objects.schema.json").read_text())
)
RELAX_NG = etree.RelaxNG(etree.fromstring((SCHEMAS / "objects.rng").read_bytes()))


def round_trip(stories, to):
    text = serialize(stories, to)
    if to == "xml":
        RELAX_NG.assertValid(etree.fromstring(text.encode()))
    else:
        for record in text.splitlines() if to == "jsonl" else [text]:
            JSON_SCHEMA.validate(json.loads(record))
    return document(text)


@pytest.mark.parametrize("to", ["json", "jsonl", "xml"])
@given(strategies.runs)
def test_stories_survive_a_round_trip(to, run):
    stories = muc_score.convert(document(flat(run)))
    assert list(round_trip(stories, to)) == stories


@pytest.mark.parametrize("to", ["json", "xml"])
def test_real_files_keep_their_object_tables(to, real_keys, real_responses):
    for path in real_keys:
        stories = muc_score.convert(muc_score.read(path))
        assert list(round_trip(stories, to)) == stories
    key = muc_score.read("tst3")
    before = muc_score.Scorer(key, history="tst3")
    after = muc_score.Scorer(round_trip(muc_score.convert(key), to), history="tst3")
    for path in real_responses:
        converted = round_trip(muc_score.convert(muc_score.read(path)), to)
        assert tables(after.score(converted), TABLES[:3]) == tables(before.score(path), TABLES[:3])


def test_a_key_written_flat_scores_the_same(tmp_path):
    muc_score.write(muc_score.read(KEY), tmp_path / "key")
    assert tables(muc_score.score(tmp_path / "key", RESPONSE)) == tables(
        muc_score.score(KEY, RESPONSE)
    )


def test_the_example_of_a_models_output_is_valid():
    for line in (EXAMPLES / "model-objects.jsonl").read_text().splitlines():
        JSON_SCHEMA.validate(json.loads(line))


def test_json_is_read_as_a_model_would_write_it():
    loose = """Sure!
```json
[{"Message ID": "M-1", "incidents": {"Type": "attack", "date": "1988-05-04", "stage": null,
  "humanTargets": [{"NAME": "Ana Ruiz", "number": 1.0, "effect": ["death"]}, {"name": null}]}}]
```"""
    (story,) = document(loose)
    target = muc_score.HumanTarget(name="Ana Ruiz", number=1, effect="DEATH")
    assert story.incidents == (
        muc_score.Incident(type="ATTACK", date="04 MAY 88", human_targets=[target]),
    )


STORY = '{"message_id": "M-1", "incidents": []}\n'
XML = '<stories>\n<story message_id="M-1">\n{}\n</story></stories>'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (
            STORY + '{"message_id": "M-2", "incidents": [{\n"human_target": []}]}',
            2,
            r"incidents\[0\]: .* 'human_targets'",
        ),
        (STORY + '{"message_id": "M-2", "incident": []}', 2, "did you mean 'incidents'"),
        (STORY + '{"message_id": "M-2"}', 2, "no incidents"),
        (STORY + '{"message_id": "M-2", "incidents": [{"type": "A", "type": "B"}]}', 2, "twice"),
        (STORY + '{"message_id": "M-2", "incidents": [{"type": true}]}', 2, "takes text"),
        (STORY + '{"message_id": "M-2", "incidents": [{"instruments": ["gun"]}]}', 2, "an object"),
        (STORY + '{"message_id": "M-2", "incidents": [{"type": "ATT', 2, "truncated"),
        ('{"format_version": 2, "stories": []}', 1, "format_version '2'"),
        ('{"format_version": 1, "stories": []}', 1, "no stories"),
        (XML.format("<incident><tpye>ARSON</tpye></incident>"), 2, "did you mean 'type'"),
        (XML.format("<incident>ARSON</incident>"), 3, "holds elements"),
        (XML.format("<incident>"), 4, "not valid XML"),
        (XML.format("<incident><type>&secret;</type></incident>"), 3, "not valid XML"),
        ('<!DOCTYPE stories [<!ENTITY e SYSTEM "key.txt">]>' + XML, 1, "DOCTYPE is refused"),
        ('<stories format_version="2"/>', 1, "format_version '2'"),
    ],
)
def test_a_bad_object_file_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        document(text)
    assert (raised.value.file, raised.value.line) == ("file", line)


def test_a_closing_remark_is_skipped_with_a_note():
    read = document(STORY + "That is all.\n```\n")
    assert (len(read), read.notes) == (
        1,
        ("file:2: skipped text outside the data: 'That is all.'",),
    )


def test_the_shipped_schemas_are_made_from_the_slots():
    for name, content in shipped_files().items():
        assert (SCHEMAS / name).read_text() == content, "run make schemas"


def test_a_repeated_story_is_refused():
    with pytest.raises(InputError, match="file:2: repeated message id M-1"):
        muc_score.score(document(STORY), document(STORY * 2))


def test_xml_may_declare_the_encoding_that_it_was_saved_in(save):
    text = serialize(muc_score.convert(muc_score.read(KEY)), "xml").replace("UTF-8", "UTF-16")
    assert muc_score.score(KEY, save(text.encode("utf-16"))).overall.f1 == 1
