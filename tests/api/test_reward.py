import json
import pickle
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError, Reward, ceaf
from tests.support import rewards
from tests.support.paths import EXAMPLES, KEY

STORY = json.loads((EXAMPLES / "model-objects.jsonl").read_text().splitlines()[0])
INVOICE = json.loads((EXAMPLES / "invoices/key.jsonl").read_text().splitlines()[0])
ROLES = [{"Task": ["parsing"]}]
TASKS = [
    (Reward(KEY), "DEMO-0001", json.dumps({"incidents": STORY["incidents"]})),
    (Reward(EXAMPLES / "invoices/key.jsonl"), "inv-1", json.dumps(INVOICE)),
    (Reward([{"docid": "P", "templates": ROLES}]), "P", json.dumps(ROLES)),
]
tasks = pytest.mark.parametrize(
    ("reward", "message_id", "answer"), TASKS, ids=["muc4", "invoice", "roles"]
)

NAMES = """incidents type date location number name human_targets alternatives optional id items
    price Task Victim hum_tgt_name incident_date templates $alternatives $optional role content
    choices""".split()
WORDS = st.sampled_from(
    [
        "bombing",
        "assistant",
        "01/02/03",
        "(" * 40,
        "1e999",
        "\ud800",
        "0000-01",
        "x" * 10_001,
        "9" * 5000,
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | WORDS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=4)
    ),
)
PIECES = st.sampled_from(
    ['{"', "[", "]", "}", '"', "\\", "<think>", "</think>", "{", " ", '{"type":', "[{"]
)


@tasks
@given(completion=st.text() | JSON | JSON.map(json.dumps) | st.lists(PIECES).map("".join))
def test_nothing_makes_it_raise(reward, message_id, answer, completion):
    (value,) = reward([completion], message_id=[message_id])
    assert 0 <= value <= 1


@pytest.mark.slow
@tasks
@given(pieces=st.lists(PIECES, min_size=1, max_size=3), times=st.sampled_from([10**4, 10**6]))
def test_no_text_takes_long(reward, message_id, answer, pieces, times):
    start = time.process_time()
    reward(["".join(pieces) * times], message_id=[message_id])
    # A generous ceiling, which anything quadratic would pass.
    assert time.process_time() - start < 10


@tasks
def test_an_answer_cut_off_inside_its_json_earns_nothing(reward, message_id, answer):
    assert reward([f"Here: {answer}"], message_id=[message_id])[0] > 0.7
    cut = [
        f"{before}{answer[:end]}"
        for end in range(1, len(answer))
        for before in ("Here: ", "[] or ")
    ]
    assert set(reward(cut, message_id=[message_id] * len(cut))) == {0}


def test_only_a_readable_nothing_earns_1_on_an_empty_message():
    completions = [
        '{"incidents": []}',
        "[]",
        [{"role": "assistant", "content": "[]"}],
        "asdf",
        "",
        None,
        [None],
        '{"incidents": [',
        '[{"type": "attack"}]',
    ]
    assert Reward(KEY)(completions, message_id=["DEMO-0003"] * 9, prompts=[]) == [1] * 3 + [0] * 6


def test_an_answer_with_fewer_slots_is_not_scored_on_fewer():
    answer = '[{"incident_type": "arson", "Target": ["coffee mill"]}]'
    assert Reward(KEY)([answer], docid=["DEMO-0004"]) == [pytest.approx(4 / 13)]


@tasks
def test_it_has_a_name_and_pickles(reward, message_id, answer):
    copy = pickle.loads(pickle.dumps(reward))
    assert copy([answer], message_id=[message_id]) == reward([answer], message_id=[message_id])
    assert copy.__name__ == "muc_score"


def test_a_wrong_id_is_the_users_error():
    with pytest.raises(InputError, match="not in the key"):
        Reward(KEY)(["[]"], message_id=["DEMO-9"])


@pytest.mark.parametrize("answer", [None, [None], "asdf"])
def test_a_failed_parse_is_no_empty_answer(answer):
    with pytest.raises(InputError):
        muc_score.Scorer(KEY).score_message("DEMO-0003", answer)


@pytest.mark.parametrize("metric", ceaf.METRICS)
def test_where_neither_side_has_an_entity_the_types_decide(metric):
    attack = [{"incident_type": "attack"}]
    assert ceaf.score_document([], attack * 50, metric).reward == 0
    assert ceaf.score_document(attack, [{"incident_type": "arson"}], metric).reward == 0
    assert ceaf.score_document(attack, attack, metric).reward == 1


def test_answers_that_read_no_text_earn_little(real_data):
    means = rewards.mean_rewards("tst3")
    assert means.pop("always nothing") > 0.3
    assert max(means.values()) < 0.1


@pytest.mark.parametrize(
    ("method", "arguments"), [("score", [[]]), ("score_many", [[]]), ("score_message", ["a", {}])]
)
def test_a_reward_without_a_key_says_why_it_cannot_score_a_file(method, arguments):
    reward = muc_score.Reward(key_field="gold")
    with pytest.raises(muc_score.InputError, match="reads the gold from the column 'gold'"):
        getattr(reward, method)(*arguments)
