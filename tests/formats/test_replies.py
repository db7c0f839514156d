"""Completions, the replies of APIs, and batch files."""

import json

import anthropic.types
import anthropic.types.messages
import openai.types.chat
import openai.types.responses
import pytest

import muc_score
from muc_score import InputError, ceaf
from tests.support.paths import EXAMPLES, KEY, TEXTS

RIGHT, WRONG = '{"city": "Lima", "size": 3}', '{"city": "Quito"}'
GOLD = [{"id": "a", "city": "Lima", "size": 3}, {"id": "b", "city": "Lima", "size": 3}]


def scored(record, **settings):
    return muc_score.score(
        GOLD, [{"custom_id": "a", **record}, {"custom_id": "b", "completion": RIGHT}], **settings
    )


@pytest.mark.parametrize(
    "completion",
    [
        f"Sure {{name}} [1]:\n```json\n{RIGHT}\n```\nSee [the docs](x) :-{{ bye",
        f'<think>{WRONG} or {{"city": </think>{RIGHT}',
        f"maybe {WRONG}</think>{RIGHT}",
        f"{RIGHT}<think>{WRONG}",
        f"{WRONG} No, rather: {RIGHT}",
        f'{{"city": oops}} {RIGHT}',
        f"{RIGHT} Without any I would give {{}} or [] instead.",
        f'{RIGHT} {{"confidence": 0.9}}',
        f"[{RIGHT}]",
        json.dumps(RIGHT),
    ],
)
def test_the_answer_is_found(completion):
    result = scored({"completion": completion})
    assert (result.overall.f1, result.unreadable) == (1, 0)


@pytest.mark.parametrize(
    "completion",
    [
        "",
        "asdf",
        None,
        RIGHT[:-1],
        f'{RIGHT} {{"city": "Li',
        f'{{"answer": {RIGHT}, ',
        f"[{RIGHT},",
        "{'city': 'Lima'}",
        '{"town": "Lima"}',
        f"<think>{RIGHT}",
        "[" * 10**5,
    ],
    ids=range(11),
)
def test_an_unreadable_answer_is_empty_and_counted(completion):
    result = scored({"completion": completion})
    assert (result.overall.cor, result.overall.act, result.unreadable_messages) == (2, 2, ("a",))
    assert [each.name for each in muc_score.diagnose(result)] == ["unreadable"]
    with pytest.raises(InputError, match="a: the answer is unreadable"):
        scored({"completion": completion}, strict=True)


def chat(**message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    fields = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": "m"}
    return openai.types.chat.ChatCompletion.model_validate(fields | {"choices": [choice]})


def response(*output):
    fields = {"id": "resp_1", "object": "response", "created_at": 0, "model": "m", "tools": []}
    fields |= {"parallel_tool_calls": False, "tool_choice": "auto", "output": list(output)}
    return openai.types.responses.Response.model_validate(fields)


def said(part):
    return {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "status": "completed",
        "content": [part],
    }


def claude(*content, stop_reason="end_turn"):
    fields = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "stop_reason": stop_reason,
    }
    usage = {"input_tokens": 1, "output_tokens": 1}
    return anthropic.types.Message.model_validate(
        fields | {"usage": usage, "content": list(content)}
    )


def claude_line(result):
    line = {"custom_id": "a", "result": result}
    return anthropic.types.messages.MessageBatchIndividualResponse.model_validate(line).model_dump()


CALL = {"name": "f", "arguments": RIGHT}
TOOL_USE = {"type": "tool_use", "id": "t", "name": "f", "input": json.loads(RIGHT)}
REPLIES = [
    chat(content=RIGHT),
    chat(content=WRONG, tool_calls=[{"id": "c", "type": "function", "function": CALL}]),
    response(
        {"id": "r", "type": "reasoning", "summary": [{"type": "summary_text", "text": WRONG}]},
        said({"type": "output_text", "text": RIGHT, "annotations": []}),
    ),
    response({"type": "function_call", "call_id": "c", **CALL}),
    claude(
        {"type": "text", "text": RIGHT}, {"type": "thinking", "thinking": WRONG, "signature": ""}
    ),
    claude({"type": "text", "text": WRONG}, TOOL_USE),
]


@pytest.mark.parametrize("reply", REPLIES)
def test_replies_in_memory_in_a_field_and_in_a_batch(reply, save):
    data = reply.model_dump(mode="json")
    line = {"id": "batch_req_1", "response": {"status_code": 200, "body": data}, "error": None}
    if isinstance(reply, anthropic.types.Message):
        line = claude_line({"type": "succeeded", "message": data})
    assert scored(line).overall.f1 == scored({"completion": reply}).overall.f1 == 1
    assert muc_score.score(GOLD, [reply, reply]).overall.f1 == 1
    assert muc_score.score(GOLD, save(f"{json.dumps(data)}\n" * 2)).overall.f1 == 1


def test_a_chat():
    turns = [{"role": "user", "content": WRONG}, {"role": "assistant", "content": RIGHT}]
    assert scored({"messages": turns}).overall.f1 == scored({"completion": turns}).overall.f1 == 1


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({"completion": chat(refusal="No.")}, "refused"),
        ({"completion": response(said({"type": "refusal", "refusal": "No."}))}, "refused"),
        ({"completion": claude(TOOL_USE, stop_reason="max_tokens")}, "cut off"),
        ({"response": None, "error": {"code": "batch_expired", "message": "Late"}}, "'Late'"),
        ({"response": {"status_code": 429, "body": {"error": {"message": "Slow"}}}}, "'Slow'"),
        (claude_line({"type": "expired"}), "expired"),
    ],
)
def test_failures(record, reason):
    result = scored(record)
    assert result.unreadable == 1
    assert reason in " ".join(result.notes)


def test_a_broken_line_among_good_ones(save):
    good = json.dumps(GOLD[1])
    for broken in ('{"id": "a", "city": "Li', "Traceback (most recent call last)"):
        for text in (f"{good}\n{broken} {{\n", f'{good}\n{broken}"\n'):
            result = muc_score.score(GOLD, save(text))
            assert (result.unreadable_messages, result.missing_messages) == (("a",), 0)
            with pytest.raises(InputError, match="not valid JSON"):
                muc_score.Scorer(save(text))


def test_a_file_with_nothing_readable_is_an_error():
    with pytest.raises(InputError, match="no answer in it is readable"):
        muc_score.score(GOLD, [{"id": "a", "completion": "asdf"}])


def test_a_batch_in_any_order_needs_ids_to_pair_by():
    key = [{"city": "Lima"}, {"city": "Quito"}]
    lines = [
        {"custom_id": "request-2", "completion": WRONG},
        {"custom_id": "request-1", "completion": '{"city": "Lima"}'},
    ]
    assert muc_score.score(key, lines).overall.f1 == 1
    with pytest.raises(InputError, match="any order"):
        muc_score.score(
            key, [line | {"custom_id": name} for line, name in zip(lines, "xy", strict=True)]
        )


@pytest.fixture
def muc4_batch(save):
    stories = map(json.loads, (EXAMPLES / "model-objects.jsonl").read_text().splitlines())
    texts = {
        one["message_id"]: json.dumps({"reasoning": "...", "incidents": one["incidents"]})
        for one in stories
    }
    texts["DEMO-0004"] = texts["DEMO-0004"][:-9]
    return save(
        "".join(
            json.dumps({"custom_id": name, "completion": text}) + "\n"
            for name, text in texts.items()
        )
    )


@pytest.mark.parametrize(
    "command",
    ["score", "explain", "check --fail-under 1", f"ceaf --texts {TEXTS}", f"compare {KEY}"],
)
def test_every_report_says_which_answers_are_unreadable(command, muc4_batch, run):
    arguments = *command.split(), "-k", KEY, muc4_batch
    assert "1 message (DEMO-0004)" in " ".join(run(*arguments).stdout.split())
    assert '"unreadable": 1' in run(*arguments, "--format", "json").stdout
    run(*arguments, "--strict", status=2)


def test_check_fails_on_more_unreadable_answers(muc4_batch, tmp_path):
    muc_score.check(KEY, EXAMPLES / "model-objects.jsonl", tmp_path / "baseline", update=True)
    result = muc_score.check(KEY, muc4_batch, tmp_path / "baseline", max_drop=100)
    assert result.failures == ["overall: 1 answer(s) are unreadable, against 0 in the baseline"]


def test_role_fillers_as_completions():
    gold = {"D": [{"incident_type": "arson", "Target": ["mill"]}], "E": []}
    text = 'Done: {"templates": [{"incident_type": "arson", "Target": ["mill", {"a": 1}]}]}'
    result = ceaf.score(
        gold, [{"docid": "D", "completion": text}, {"docid": "E", "completion": "[{"}]
    )
    assert (result.micro.p_num, result.micro.p_den, result.unreadable) == (1, 2, 1)


def output_text(text, **fields):
    return said({"type": "output_text", "text": text, "annotations": []}) | fields


def bedrock(*content):
    return {"output": {"message": {"role": "assistant", "content": list(content)}}}


def anthropic_turn(*content):
    return {"type": "message", "role": "assistant", "content": list(content)}


SEARCH = {"id": "s", "name": "weather", "input": json.loads(WRONG)}
TEXT = {"type": "text", "text": RIGHT}


@pytest.mark.parametrize(
    "reply",
    [
        *(
            {
                "object": "response",
                "output": [{"type": kind, "arguments": WRONG}, output_text(RIGHT)],
            }
            for kind in ("mcp_call", "mcp_approval_request", "tool_search_call", "a_future_call")
        ),
        *(
            turn(SEARCH | {"type": kind}, TEXT)
            for kind in ("server_tool_use", "mcp_tool_use")
            for turn in (anthropic_turn, bedrock)
        ),
        bedrock({"toolUse": SEARCH | {"type": "server_tool_use"}}, {"text": RIGHT}),
        response(output_text(RIGHT, phase="final_answer"), output_text(WRONG, phase="commentary")),
        bedrock(
            {"text": RIGHT[:10]},
            {"citationsContent": {"content": [{"text": RIGHT[10:14]}], "citations": []}},
            {"text": RIGHT[14:]},
        ),
    ],
    ids=range(11),
)
def test_only_the_blocks_that_hold_the_answer_are_read(reply):
    assert scored({"completion": reply}).overall.f1 == 1
