"""The reader's four promises, on schemas made of every word that it reacts to."""

import copy
import json
import random
import re
import shlex

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

import muc_score
from muc_score import InputError, Reward
from muc_score.formats import replies, words
from tests.support.answers import places
from tests.support.results import counts

NAMES = sorted(
    {
        *(*words.IDS, *words.UNIQUE_IDS, *words.TEXTS, *words.WRAPPERS, *words.ORDINARY),
        *(
            name
            for table in (words.SIDES, words.LIKELY_SIDES)
            for each in table.values()
            for name in each
        ),
        *replies.ENVELOPE_FIELDS,
        *"content value confidence error status pred_name gold_name name items".split(),
        *"incidents templates extracts stories incident_type".split(),
    }
)
VALUES = "assistant user message response ai stop length succeeded owl jay".split()
OFFER = re.compile(r"""give ((?:--[\w-]+ (?:""|[\w.-]+?(?=[.;]?(?: |$))) ?)+)""")


@st.composite
def keys(draw):
    """A random source, and the answers of three messages. ``anchor`` tells them apart."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    shapes = ("value", "value", "list", "object", "objects")
    fields = {name: rng.choice(shapes) for name in rng.sample(NAMES, rng.randint(1, 3))}
    inner = rng.sample(NAMES, 2)

    def make(shape):
        if shape in ("value", "list"):
            return rng.choice(VALUES) if shape == "value" else rng.sample(VALUES, 2)
        return {name: make("value") for name in inner} if shape == "object" else [make("object")]

    return rng, [
        {"anchor": f"m{n}"} | {name: make(one) for name, one in fields.items()} for n in range(3)
    ]


def spoilt(answers, rng):
    answers = copy.deepcopy(answers)
    holder, at = rng.choice(list(places(answers)))
    holder[at] = "plainly wrong"
    return answers


def attempt(key, response, **options):
    """The result, or the error if the run asks or refuses."""
    try:
        return muc_score.score(key, response, **options)
    except InputError as error:
        return error


def is_set_aside(result, name):
    """Whether a note reports the field as the id, the text or one side."""
    return any(
        f"by {name};" in note or f"'{name}'" in note or "is in '" in note for note in result.notes
    )


@settings(max_examples=400)
@given(keys())
def test_names_do_not_score(case):
    rng, key = case
    response = spoilt(key, rng)
    # Which fields are common does go by their names.
    result = attempt(key, response, condition="any")
    if isinstance(result, InputError) or any(is_set_aside(result, name) for name in key[0]):
        return

    def renamed(value):
        if isinstance(value, dict):
            return {
                f"f{NAMES.index(name)}" if name in NAMES else name: renamed(value[name])
                for name in value
            }
        return list(map(renamed, value)) if isinstance(value, list) else value

    assert counts(result.overall) == counts(
        muc_score.score(renamed(key), renamed(response), condition="any").overall
    )


@settings(max_examples=400)
@given(keys())
def test_nothing_wrong_is_free(case):
    rng, key = case
    result = attempt(key, spoilt(key, rng))
    assert isinstance(result, InputError) or result.overall.f1 < 1


def vendors_replies(text):
    turn = {"role": "assistant", "content": text}
    blocks = [{"type": "text", "text": text}]
    return [
        {
            "id": "c",
            "object": "chat.completion",
            "choices": [{"message": turn, "finish_reason": "stop"}],
        },
        {
            "id": "r",
            "object": "response",
            "output": [{"type": "message", "content": blocks}],
            "usage": {},
        },
        {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "content": blocks,
            "stop_reason": "end_turn",
        },
        {
            "candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}],
            "usageMetadata": {},
        },
        {"output": {"message": turn | {"content": [{"text": text}]}}, "stopReason": "end_turn"},
        {"model": "m", "done": True, "message": turn},
        {"type": "ai", "content": text, "response_metadata": {}},
    ]


@given(keys())
def test_routes_agree(tmp_path_factory, case):
    rng, answers = case
    given = dict(zip("abc", spoilt(answers, rng), strict=True))
    key = [{"custom_id": name, "data": one} for name, one in zip("abc", answers, strict=True)]
    records = [{"custom_id": name, "data": one} for name, one in given.items()]
    folder = tmp_path_factory.mktemp("answers")
    for name, one in given.items():
        (folder / f"{name}.json").write_text(json.dumps(one))
    lines = folder.with_suffix(".jsonl")
    lines.write_text("\n".join(map(json.dumps, records)))
    texts = [f"Here it is:\n```json\n{json.dumps(one)}\n```" for one in given.values()]
    routes = [
        lines,
        folder,
        given,
        pd.DataFrame(records),
        texts,
        *zip(*map(vendors_replies, texts), strict=True),
    ]

    scorer = muc_score.Scorer(key, schema="infer")
    expected = scorer.score(records)
    for route in routes:
        assert counts(scorer.score(route).overall) == counts(expected.overall), route
    rewards = Reward(key, schema="infer")(texts, message_id=list(given))
    assert rewards == [message.overall.reward for message in expected.messages]


@settings(max_examples=400)
@given(keys())
def test_advice_works(case):
    rng, key = case
    response = spoilt(key, rng)
    error = attempt(key, response)
    for offer in OFFER.findall(str(error)) if isinstance(error, InputError) else ():
        parts = shlex.split(offer)
        options = {
            name[2:].replace("-", "_"): value
            for name, value in zip(parts[::2], parts[1::2], strict=True)
        }
        try:
            result = muc_score.score(key, response, **options)
        except InputError as other:
            assert other.cause != error.cause
            continue
        if field := options.get("key_field", ".").strip("."):
            assert result.overall.pos == len(list(places([[one[field]] for one in key])))
        elif field := options.get("text_field") or options.get("id_field"):
            assert field not in result.object_slots
        else:
            assert result.overall.f1 < 1 or any(is_set_aside(result, name) for name in key[0])
