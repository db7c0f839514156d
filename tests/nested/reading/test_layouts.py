"""Less usual layouts: lone objects, lists at the top, dotted options and fields beside answers."""

import pytest

import muc_score
from muc_score import InputError
from tests.support.cases import JAY, OWL, case, check_case

BIRD = {"type": "object", "properties": {"bird": {"type": "string"}}}
BIRDS = {"type": "array", "items": BIRD}
PAIRS = {"type": "array", "items": {"type": "array", "prefixItems": [{}, {}]}}


def one(value):
    return {"$json": value}


def said(content):
    return [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": content}]


ONE_OR_MANY = [
    case("a root list of items", one([OWL, JAY]), one([JAY, OWL]), schema=BIRDS, f=100),
    case("a root list, answered with none", one([OWL]), one([]), schema=BIRDS, f=0),
    case("a root list with other fields", one([OWL]), one([{"a": 1}, OWL]), schema=BIRDS, f=100),
    case("an empty root list", one([]), one([OWL]), schema=BIRDS, f=0),
    case("rows", one([[1, 2], [3, 4]]), one([[3, 4], [1, 2]]), schema=PAIRS, f=100),
    case(
        "rows of two messages",
        one([[[1, 2]], [[3, 4]]]),
        one([[[1, 2]], [[3, 5]]]),
        schema=PAIRS,
        f=75,
        perfect=1,
    ),
    case(
        "root lists in wrappers",
        one([{"data": [OWL]}, {"data": [JAY]}]),
        one([{"output": [OWL]}, {"output": []}]),
        schema=BIRDS,
        perfect=1,
    ),
    case(
        "root lists as completions",
        one([[OWL], [JAY]]),
        one(['[{"bird": "owl"}]', "[]"]),
        schema=BIRDS,
        perfect=1,
    ),
    case("a mapping of one id", [{"id": "label", **OWL}], one({"label": OWL}), f=100),
    case("a mapping of plain answers", [{"id": "a", "label": "x"}], one({"a": "x"}), f=100),
    case("one reply", [OWL], one({"choices": [{"message": said('{"bird": "owl"}')[1]}]}), f=100),
    case("one object of objects", one({"a": OWL, "n": 1}), one({"b": OWL, "a": OWL}), f=50),
    case("one chat", one(OWL), one(said('{"bird": "owl"}')), f=100),
    case(
        "a mapping to lists",
        one({"ann": [OWL], "bo": [JAY]}),
        one({"ann": [OWL], "bo": []}),
        perfect=1,
    ),
    case("a mapping of two", one({"ann": OWL, "bo": JAY}), one({"ann": OWL, "bo": OWL}), perfect=1),
    case(
        "fields that hold lists of values",
        one({"birds": ["owl"], "trees": ["oak"]}),
        one({"birds": ["owl"], "trees": []}),
        perfect=0,
    ),
    case(
        "a dotted option into a lone object",
        one({"v1": {"gold": OWL}, "v2": {"gold": JAY}}),
        one(OWL),
        options=["--key-field", "v1.gold"],
        f=100,
    ),
]

IDS = [
    case(
        "a dotted id",
        [{"meta": {"doc": {"no": n}}, "data": bird} for n, bird in enumerate((OWL, JAY))],
        [{"id": 1, "data": JAY}, {"id": 0, "data": OWL}],
        options=["--id-field", "meta.doc.no", "--key-field", "data"],
        f=100,
    ),
    case(
        "a named record's own id is a value",
        one({"d1": {"id": "x", **OWL}, "d2": {"id": "y", **JAY}}),
        one({"d1": {"id": "z", **OWL}, "d2": {"id": "y", **JAY}}),
        f=75,
    ),
    case(
        "a named record's doc_id is its id",
        one({"0": {"doc_id": "a", **OWL}, "1": {"doc_id": "b", **JAY}}),
        [{"id": "b", **JAY}, {"id": "a", **OWL}],
        f=100,
    ),
    case(
        "file names as text and numbers",
        [{"file": 7, **OWL}, {"file": "b", **JAY}],
        [{"file": "b", **JAY}, {"file": 7, **OWL}],
        f=100,
    ),
    case(
        "a second id beside a wrapper",
        [{"id": 1, "uuid": "u", "data": OWL}],
        [{"id": 1, "uuid": "v", "output": OWL}],
        f=100,
    ),
    case(
        "an id that is a value, beside a wrapper",
        [{"id": 1, "data": OWL}],
        [{"id": 2, "data": OWL}],
        options=["--id-field", ""],
        asks=["--key-field", "."],
        f=50,
    ),
]

TEXTS = [
    case("a value that starts the text", [{"text": "Owl!", **OWL}], [OWL], f=100),
    case("a value after a false start", [{"text": "A bowl, an owl, a howl", **OWL}], [OWL], f=100),
    case("a value before a false end", [{"text": "An owl in a bowl", **OWL}], [OWL], f=100),
    case(
        "a value that starts a word",
        [{"text": "An owlet", **OWL}],
        [OWL],
        asks=["--text-field", "text"],
        f=100,
    ),
    case(
        "empty answers say nothing of the text",
        [{"text": "An owl", **OWL}, *[{"text": "Rain", "bird": blank} for blank in (None, "")]],
        [OWL, {}, {}],
        f=100,
    ),
    case(
        "a chosen text beside the response's wrapper",
        [{"id": 1, "body": "An owl", **OWL}],
        [{"id": 1, "body": "An owl", "output": OWL}],
        options=["--text-field", "body"],
        f=100,
    ),
    case("a prompt of turns", [{"prompt": said("An owl"), **OWL}], [OWL], f=100),
    case("an input that is a number", [{"input": 5, **OWL}], [{"input": 6, **OWL}], f=50),
    case(
        "an input of objects", [{"input": [OWL], "n": "owl"}], [{"input": [JAY], "n": "owl"}], f=50
    ),
]

PARTS = [
    case(
        "the key's option carries over",
        [{"id": 1, "lang": "en", "birds": OWL}],
        [{"id": 1, "lang": "en", "birds": OWL}],
        options=["--key-field", "birds"],
        f=100,
    ),
    case(
        "a dotted option does not carry over",
        [{"id": 1, "data": {"checked": OWL}}],
        [{"id": 1, "data": OWL}],
        options=["--key-field", "data.checked"],
        f=100,
    ),
    case(
        "a prediction inside a wrapper",
        [{"id": 1, "data": {"gold": OWL}}],
        [{"id": 1, "data": {"gold": OWL, "pred": JAY}}],
        options=["--key-field", "data.gold"],
        asks=["--response-field", "data.pred"],
        f=0,
    ),
    case(
        "no option carries past another answer",
        [{"id": 1, "birds": OWL}],
        [{"id": 1, "birds": OWL, "output": JAY}],
        options=["--key-field", "birds"],
        asks=["--response-field", "output"],
        f=0,
    ),
    case(
        "no option carries past a field that the key lacks",
        [{"id": 1, "birds": OWL}],
        [{"id": 1, "birds": OWL, "guess": JAY}],
        options=["--key-field", "birds"],
        asks=["--response-field", "birds"],
        f=100,
    ),
    case(
        "chats with their tools",
        [{"messages": said('{"bird": "owl"}'), "tools": []}] * 2,
        [OWL] * 2,
        asks=["--key-field", "messages.-1.content"],
        f=100,
    ),
    case("a chat beside a value", *[[{"turns": said("Hi"), **bird}] for bird in (OWL, JAY)], f=80),
    case(
        "a wrapper's failed request",
        [{"id": 1, "data": OWL}, {"id": 2, "data": JAY}],
        [{"id": 1, "output": OWL, "error": "slow"}, {"id": 2, "output": None, "error": "timeout"}],
        unreadable=1,
        f=66.67,
    ),
    case(
        "a key's error beside a wrapper",
        *[[{"id": 1, "data": OWL, "error": error}] for error in "ab"],
        asks=["--key-field", "."],
        f=50,
    ),
    case(
        "a null wrapper is an empty answer",
        [{"id": 1, "data": OWL}, {"id": 2, "data": JAY}],
        [{"id": 1, "output": OWL}, {"id": 2, "output": None}],
        f=66.67,
    ),
    case(
        "a copy of the gold beside its prediction",
        [{"id": 1, "bird": "owl", "n": 1}],
        [{"id": 1, "n": 1, "gold_bird": "owl", "pred_bird": "jay"}],
        f=50,
    ),
    case(
        "a likely gold among other fields",
        [{"id": 1, "label": "a", "pred": "b", "lang": "en"}],
        asks=["--key-field", "label", "--response-field", "pred"],
        f=0,
    ),
    case(
        "a likely prediction among other fields",
        [{"id": 1, "gold": "a", "output": "b", "lang": "en"}],
        asks=["--key-field", "gold", "--response-field", "output"],
        f=0,
    ),
    case(
        "a label beside a predicted value",
        *[[{"id": 1, "label": label, "predicted_rain": 2}] for label in "ab"],
        f=50,
    ),
]

POSITIONS = [
    case(
        "one value of another record",
        [{"a": n, "b": -n} for n in (1, 2)],
        [{"a": 1, "b": -1}, {"a": 1, "b": 0}],
        f=50,
    ),
    case("one stray value", [{"a": 1}, {"a": 2}], [{"a": 2}, {"a": 0}], f=0),
    case(
        "two stray values", [{"a": 1}, {"a": 2}], [{"a": 2}, {"a": 1}], asks=["--id-field", ""], f=0
    ),
    case(
        "as many in place as astray",
        [{"a": n} for n in (1, 2, 3, 4)],
        [{"a": n} for n in (1, 2, 4, 3)],
        f=50,
    ),
    case("a lone batch line", [OWL], [{"custom_id": "x", "output": OWL}], f=100),
]

COMPLETIONS = [
    case(
        "an echo of another id",
        [{"id": 1, **OWL}],
        [{"id": 1, "output": '{"id": 7, "bird": "owl"}'}],
        options=["--id-field", "id"],
        f=100,
    ),
    case(
        "an echo of its id",
        [{"id": 1, **OWL}],
        [{"id": 1, "output": '{"id": 1, "bird": "owl"}'}],
        f=100,
    ),
    case(
        "a wrapper that holds a string of JSON",
        [{"id": 1, **OWL}],
        [{"id": 1, "output": {"result": '{"bird": "owl"}'}}],
        f=100,
    ),
    case(
        "a wrapper that holds no answer",
        [{"id": 1, **OWL}, {"id": 2, **OWL}],
        [{"id": 1, "output": OWL}, {"id": 2, "output": {"result": 5}}],
        f=50,
    ),
    case(
        "a map among lists in prose",
        [{"id": 1, "data": {"a": 1}}],
        [{"id": 1, "output": 'I found {"a": 1} in ["b"] there.'}],
        schema={"type": "object", "additionalProperties": {"type": "number"}},
        f=100,
    ),
    case(
        "a tuple among objects in prose",
        [{"id": 1, "data": [1, 2]}],
        [{"id": 1, "output": '```json\n[1, 2]\n```\nI left out {"b": 1} there.'}],
        schema=PAIRS["items"],
        f=100,
    ),
]


@pytest.mark.parametrize("case", ONE_OR_MANY + IDS + TEXTS + PARTS + POSITIONS + COMPLETIONS)
def test_cases(case, tmp_path):
    check_case(case, tmp_path)


def test_the_keys_part_is_not_offered_as_the_response_beside_another_answer():
    record = {"id": 1, "data": OWL, "output": JAY, "reply": JAY}
    with pytest.raises(InputError, match=r"'output' may hold .* beside 'data', 'reply'") as caught:
        muc_score.score([{"id": 1, "data": OWL}], [record])
    assert "--response-field data" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "shown"), [("An  owl\nsat", "An  owl\nsat"), (["An", "owl"], "An owl")]
)
def test_a_text_is_kept_as_written_and_tokens_are_joined(text, shown):
    assert list(muc_score.score([{"text": text, **OWL}], [OWL]).texts.values()) == [shown]


@pytest.mark.parametrize(
    ("key", "response", "note"),
    [
        ({"text": "An owl", **OWL}, OWL, "'text' is the message's text"),
        (OWL, {"text": "An owl", **OWL}, "'text' is the message's text"),
        (
            {"gold": OWL, "pred": JAY},
            {"pred": JAY},
            "the key is in 'gold', and no part of it: pred",
        ),
        (OWL, {"pred_bird": "owl"}, "'pred_bird' is scored as 'bird'"),
        (OWL, {"pred_bird": "owl", "gold_bird": "owl"}, "'gold_bird' is left out"),
    ],
)
def test_what_is_set_aside_gets_one_note(key, response, note):
    notes = muc_score.score([{"id": 1, **key}], [{"id": 1, **response}]).notes
    assert sum(note in one for one in notes) == 1


@pytest.mark.parametrize("response", [[OWL], [{"id": 1, **OWL}]])
def test_an_id_field_that_neither_side_has_is_refused(response):
    with pytest.raises(InputError, match="neither side has"):
        muc_score.score([{"id": 1, **OWL}], response, id_field="no")


def test_the_field_that_is_offered_as_the_id_has_the_same_values_on_both_sides():
    key = [{"size": n, "name": name, "city": name * 2} for n, name in enumerate("ab")]
    response = [one | {"size": 9} for one in reversed(key)]
    with pytest.raises(InputError, match="--id-field name"):
        muc_score.score(key, response)
