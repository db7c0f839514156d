"""The measurements behind ``benchmarks/fuzz.py``, which tests hold to their figures."""

import json
from contextlib import suppress
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
INVOICES = EXAMPLES / "invoices"
SCHEMA = {
    "type": "object",
    "properties": {
        "date": {"type": ["string", "null"], "format": "date"},
        "lines": {"type": "array", "items": {"$ref": "#/$defs/line"}},
    },
    "$defs": {"line": {"properties": {"unit": {"enum": ["kg"]}, "quantity": {"type": "number"}}}},
}

_CALL = {"name": "save", "args": {"vendor": "Alba"}}
REPLIES = [
    {
        "key": "inv-1",
        "response": {
            "candidates": [
                {"content": {"parts": [{"functionCall": _CALL}]}, "finishReason": "STOP"}
            ]
        },
    },
    {
        "custom_id": "inv-1",
        "result": {
            "type": "succeeded",
            "message": {
                "role": "assistant",
                "content": [{"type": "tool_use", "input": {"date": "2 May 2026"}}],
                "stop_reason": "tool_use",
            },
        },
    },
]


def seeds():
    """A small valid file of each format."""
    import muc_score
    from muc_score.muc4.formats.writing import OBJECT_FORMATS, serialize

    stories = muc_score.convert(muc_score.read(EXAMPLES / "key.txt"))[:1]
    names = ("history.txt", "model-roles.jsonl", "model-objects.jsonl", "texts.txt")
    return [
        *(serialize(stories, to) for to in OBJECT_FORMATS),
        *((EXAMPLES / name).read_text() for name in names),
        (EXAMPLES / "response.txt").read_text()[:1800].rpartition("\n\n")[0],
        *((INVOICES / name).read_text() for name in ("key.jsonl", "response.jsonl", "batch.jsonl")),
        (INVOICES / "key.csv").read_text(),
        json.dumps(SCHEMA),
        *map(json.dumps, REPLIES),
        '{"slot": "items.*", "accept": "units"}\n'
        '{"slot": "vendor", "key": "Serena Tools", "response": "Serena", "grade": "partial"}',
        '{"id": 1, "text": "Ana met Bo", "gold": {"who": [{"id": "e1", "name": "Ana"}, '
        '{"id": "e2", "name": "Bo"}], "met": [["e1", "e2"]]}, "pred": {"met": [["e2", "e3"]]}}',
        '{"id": "a", "completion": "<think>{</think>```json\\n{\\"lines\\": [{\\"n\\": 1,}]}```"}',
        '[{"a": {"$alternatives": [1, "b"], "$optional": true}, "c": [[1, 2], {"d": null}]}]',
        '{"30001": {"pred_extracts": {"Target": [[["bus", 3]]]}}, "30002": {"pred_extracts": {}}}',
        '{"M-1": [{"incident_type": "attack / arson", "victim": [["ana", "ruiz"]]}]}\n{"M-1": []}',
    ]


def exercise(path):
    """Put a file through every reader, and what is read through scoring and writing."""
    import muc_score
    from muc_score.muc4.formats.writing import OBJECT_FORMATS, serialize

    with suppress(muc_score.InputError):
        read = muc_score.read(path)
        result = muc_score.score(read, read, config=False)
        assert result.overall.f1 in (1, None)
        assert result.pseudo_tot["total"].f1 in (1, None)
        str(result)
        for to in OBJECT_FORMATS:
            serialize(muc_score.convert(read), to).encode()
    with suppress(muc_score.InputError):
        muc_score.ceaf.CeafScorer(path).score_all(path)
    with suppress(muc_score.InputError):
        history = muc_score.read_history(path)
        str(muc_score.score(EXAMPLES / "key.txt", EXAMPLES / "response.txt", history=history))
    with suppress(muc_score.InputError):
        muc_score.read_texts(path)
    exercise_own_schemas(path)
    exercise_tables_and_rulings(path)


def exercise_own_schemas(path):
    """The file as a key, a response, a schema and a completion."""
    import muc_score

    key = INVOICES / "key.jsonl"
    with suppress(muc_score.InputError):
        result = muc_score.score(path, path, schema="infer", config=False)
        assert result.pseudo_tot["total"].inc == 0 or not result.coverage.is_the_key
        muc_score.diagnose(result)
        str(result)
    for schema in (None, SCHEMA):
        with suppress(muc_score.InputError):
            muc_score.score(key, path, schema=schema, config=False).fills()
    with suppress(muc_score.InputError):
        str(muc_score.score(key, key, schema=path, config=False))
    (reward,) = muc_score.Reward(key, config=False)(
        [path.read_text("utf-8", "replace")], id=[json.loads(key.read_text().splitlines()[0])["id"]]
    )
    assert 0 <= reward <= 1
    text = path.read_text("utf-8", "replace")
    result = muc_score.Metric(config=False)({"vendor": "Alba", "lines": [{"n": 1}]}, text)
    assert 0 <= result.score <= 1 and result.feedback


def exercise_tables_and_rulings(path):
    """The file as a table, as a history, and against near misses of every group."""
    import muc_score
    from muc_score.values.groups import GROUPS

    key, table = INVOICES / "key.jsonl", path.with_suffix(".csv")
    table.write_bytes(path.read_bytes())
    for sides in ((table, table), (key, table)):
        with suppress(muc_score.InputError):
            str(muc_score.score(*sides, config=False))
    with suppress(muc_score.InputError):
        muc_score.score(key, INVOICES / "near-misses.jsonl", history=path, config=False).fills()
    with suppress(muc_score.InputError):
        muc_score.near_misses(muc_score.score(key, path, accept=GROUPS, config=False))
