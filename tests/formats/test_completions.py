"""The answer in a model's text, and in the replies of each vendor as its own types give them."""

import json

import botocore.session
import botocore.validate
import ollama
import pytest
from google.genai import types as gemini
from langchain_core import load, messages

import muc_score
from tests.support import cases as support
from tests.support.cases import cases_in, check_case

PEOPLE = {"people": ["Ann", "Bob"]}
RIGHT, WRONG = json.dumps(PEOPLE), '{"people": ["Cy"]}'


def reward_of(completion, answer=PEOPLE, other=None, **columns):
    return support.reward_of(completion, answer, other, **columns)


@cases_in("completions")
def test_cases(case, tmp_path):
    check_case(case, tmp_path)


@pytest.mark.parametrize(
    ("completion", "reward"),
    [
        (f'{RIGHT} I left out ["Acme"], a firm.', 1),
        (f'{WRONG} No, rather: ["Ann", "Bob"]', 1),
        (f'{RIGHT} Sources: ["a.pdf"]', 1),
        (f'{RIGHT}\n\n## Files read\n```json\n["a.pdf"]\n```', 1),
        (f"{RIGHT}\nPages used: [1, 2]", 1),
        (f"{RIGHT}\nProblems: []", 1),
        (f"{RIGHT}\nWarnings: {{}}", 1),
        ('["Ann", "Bob"]\nSources: ["a.pdf"]', 1),
        ('["Ann"]\nI missed one: ["Ann", "Bob"]', 1),
        (f'{WRONG}\nThe people, by the sources: ["Ann", "Bob"]', 1),
        (f"{RIGHT}\nFinal answer: []", 0),
        (f"{RIGHT}\n[]", 0),
        (f"{RIGHT}\n[1] The second paragraph.", 1),
        (f"{RIGHT}\n- [ ] check", 1),
        (f'{RIGHT} Without any: {{"people": null}}', 0),
        (f"{RIGHT}\n```json\n{{'people': ['Cy']}}\n```", 0),
        (f"{RIGHT}<reasoning>{WRONG}</reasoning>", 1),
        (f"<reasoning>{RIGHT}", 0),
        (f"<seed:think>{WRONG}</seed:think>{RIGHT}", 1),
        (f"<|channel>thought\n{RIGHT}", 0),
        (f'<|channel>thought\n{{"a<channel|>{RIGHT}', 1),
        (f'analysisMaybe {{"people": ...assistantfinal{RIGHT}', 1),
        (f"{RIGHT}<|end|>", 1),
        (
            f'<tool_call>{{"name": "f", "arguments": {WRONG}}}</tool_call>' * 5
            + f"<tool_call>{RIGHT}",
            0.44,
        ),
        (f'<tool_call>{{"name": "f", "arguments": {RIGHT}}}</tool_call><tool_call>{{"name', 0),
        (f'<tool_call>{{"name": "search", "arguments": {{"query": "x"}}}}</tool_call>{RIGHT}', 1),
    ],
)
def test_more_texts(completion, reward):
    assert reward_of(completion) == reward


def test_tuples_in_a_sentence():
    assert reward_of('It is [["a", "b"], ["c", "d"]] I think.', [["a", "b"], ["c", "d"]]) == 1


def test_a_chat_may_start_inside_a_thought():
    prompt = [{"role": "user", "content": "Who?"}, {"role": "assistant", "content": "<think>"}]
    assert reward_of([{"role": "assistant", "content": RIGHT}], prompts=[prompt]) == 0


def from_gemini(*parts, reason="STOP"):
    content = gemini.Content(role="model", parts=parts)
    return gemini.GenerateContentResponse(
        candidates=[gemini.Candidate(content=content, finish_reason=reason)]
    )


def from_bedrock(*content, reason="end_turn"):
    usage = {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}
    message = {"role": "assistant", "content": list(content)}
    reply = {
        "output": {"message": message},
        "stopReason": reason,
        "usage": usage,
        "metrics": {"latencyMs": 1},
    }
    service = botocore.session.Session().get_service_model("bedrock-runtime")
    botocore.validate.validate_parameters(reply, service.operation_model("Converse").output_shape)
    return reply


def from_ollama(reason="stop", **message):
    message = ollama.Message(role="assistant", **message)
    return ollama.ChatResponse(model="m", done=True, done_reason=reason, message=message)


HALVES = [{"people": ["Ann"]}, {"people": ["Bob"]}]
GEMINI = from_gemini(gemini.Part(text=RIGHT), gemini.Part(text=WRONG, thought=True))
LANGCHAIN = messages.AIMessage(RIGHT, id="run-1")
GOOD = [
    GEMINI,
    GEMINI.model_dump(mode="json", exclude_none=True),
    from_gemini(*(gemini.Part.from_function_call(name="f", args=one) for one in HALVES)),
    from_bedrock({"text": RIGHT}, {"reasoningContent": {"reasoningText": {"text": WRONG}}}),
    from_bedrock(*({"toolUse": {"toolUseId": "t", "name": "f", "input": one}} for one in HALVES)),
    {"generation": RIGHT, "generation_token_count": 9, "stop_reason": "stop"},
    from_ollama(content=RIGHT, thinking=WRONG),
    from_ollama(tool_calls=[{"function": {"name": "f", "arguments": one}} for one in HALVES]),
    ollama.GenerateResponse(model="m", done=True, response=RIGHT),
    LANGCHAIN,
    load.dumpd(LANGCHAIN),
    messages.message_to_dict(LANGCHAIN),
    {"raw": LANGCHAIN, "parsed": None, "parsing_error": None},
    messages.AIMessage("", tool_calls=[{"name": "f", "args": one, "id": "c"} for one in HALVES]),
]
BAD = [
    from_gemini(gemini.Part(text=RIGHT), reason="MAX_TOKENS"),
    from_gemini(gemini.Part(text=RIGHT), reason="RECITATION"),
    gemini.GenerateContentResponse(prompt_feedback={"block_reason": "SAFETY"}),
    from_bedrock({"text": RIGHT}, reason="guardrail_intervened"),
    from_ollama("length", content=RIGHT),
    messages.AIMessage(RIGHT, response_metadata={"finish_reason": "length"}),
    messages.AIMessage(RIGHT, invalid_tool_calls=[{"name": "f", "args": RIGHT[:-1], "id": "c"}]),
]


@pytest.mark.parametrize("reply", GOOD, ids=range(len(GOOD)))
def test_a_vendors_reply(reply):
    assert reward_of(reply) == 1
    assert muc_score.score([PEOPLE] * 2, [reply] * 2).overall.f1 == 1
    assert muc_score.score([{"id": 1, **PEOPLE}], [{"id": 1, "output": reply}]).overall.f1 == 1


@pytest.mark.parametrize("reply", BAD, ids=range(len(BAD)))
def test_a_reply_that_was_stopped_is_unreadable(reply):
    assert muc_score.score([PEOPLE] * 2, [GEMINI, reply]).unreadable_messages == ("2",)


@pytest.mark.parametrize(
    ("good", "failed"),
    [
        ({"key": "b", "response": GEMINI}, {"key": "a", "error": {"code": 8, "message": "Quota"}}),
        (
            {"key": "b", "request": {"contents": []}, "response": GEMINI, "status": ""},
            {"key": "a", "request": {"contents": []}, "response": {}, "status": "Quota"},
        ),
        (
            {"recordId": "b", "modelInput": {}, "modelOutput": GOOD[3]},
            {
                "recordId": "a",
                "modelInput": {},
                "error": {"errorCode": 429, "errorMessage": "Quota"},
            },
        ),
    ],
    ids=["Gemini", "Vertex", "Bedrock"],
)
def test_a_batch_with_a_failed_request(good, failed):
    result = muc_score.score([{"id": name, **PEOPLE} for name in "ab"], [good, failed])
    assert (result.overall.cor, result.unreadable_messages) == (2, ("a",))
    assert "Quota" in " ".join(result.notes)


def test_a_plain_answer_may_stand_in_tags_after_the_reasoning():
    assert reward_of("<reasoning>Not Rome.</reasoning>\n<answer>\nOslo\n</answer>", "Oslo") == 1


@pytest.mark.parametrize(
    "stored", [list, messages.messages_to_dict, load.dumpd], ids=["objects", "to_dict", "dumpd"]
)
def test_a_list_of_langchains_messages_is_a_chat(stored):
    call = {"name": "look_up", "args": json.loads(WRONG), "id": "c"}
    chat = [
        messages.SystemMessage("List the people."),
        messages.HumanMessage(WRONG),
        messages.AIMessage("", tool_calls=[call]),
        messages.ToolMessage(WRONG, tool_call_id="c"),
        messages.AIMessage(RIGHT),
    ]
    assert reward_of(stored(chat)) == reward_of({"messages": stored(chat)}) == 1
    assert muc_score.score([PEOPLE] * 2, [stored(chat)] * 2).perfect == 2
    assert muc_score.score([PEOPLE] * 2, stored([chat[-1]] * 2)).perfect == 2


def test_the_golds_own_speakers_are_no_chat():
    turns = [{"type": "human", "content": "Hello"}, {"type": "ai", "content": "Good day"}]
    assert muc_score.Metric()(turns, turns[::-1]).score == 1
