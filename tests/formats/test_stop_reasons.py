"""Each stop reason in the vendors' own SDKs, against the few that mean a finished answer."""

from typing import get_args

import anthropic.types.beta
import botocore.session
import openai.types.chat.chat_completion
import openai.types.responses
import pytest
from google.genai import types as gemini
from langchain_core.messages import AIMessage

from muc_score import Metric

ANSWER = '{"city": "Lima"}'
TURN = {"role": "assistant", "content": [{"type": "text", "text": ANSWER}]}
BEDROCK = botocore.session.get_session().get_service_model("bedrock-runtime")

# For each vendor: all its reasons, those that mean finished, and a reply that stopped for one.
VENDORS = {
    "OpenAI chat": (
        get_args(openai.types.chat.chat_completion.Choice.model_fields["finish_reason"].annotation),
        {"stop", "tool_calls", "function_call"},
        lambda reason: {"choices": [{"message": TURN, "finish_reason": reason}]},
    ),
    "OpenAI response": (
        get_args(openai.types.responses.ResponseStatus),
        {"completed"},
        lambda reason: {"object": "response", "output": [TURN], "status": reason},
    ),
    "Anthropic": (
        get_args(anthropic.types.beta.BetaStopReason),
        {"end_turn", "stop_sequence", "tool_use"},
        lambda reason: TURN | {"type": "message", "stop_reason": reason},
    ),
    "Gemini": (
        [reason.value for reason in gemini.FinishReason],
        {"STOP", "FINISH_REASON_UNSPECIFIED"},
        lambda reason: {
            "candidates": [{"content": {"parts": [{"text": ANSWER}]}, "finishReason": reason}]
        },
    ),
    "Bedrock": (
        BEDROCK.shape_for("StopReason").enum,
        {"end_turn", "tool_use", "stop_sequence"},
        lambda reason: {"output": {"message": TURN}, "stopReason": reason},
    ),
}


@pytest.mark.parametrize("vendor", VENDORS)
def test_only_a_finished_reply_is_read(vendor):
    reasons, finished, reply = VENDORS[vendor]
    assert finished < set(reasons)
    scores = {reason: Metric()(ANSWER, reply(reason)).score for reason in [*reasons, "repetition"]}
    assert {reason for reason, score in scores.items() if score} == finished


@pytest.mark.parametrize("field", ["finish_reason", "stop_reason", "stopReason", "status"])
@pytest.mark.parametrize(
    ("reason", "score"),
    [
        *((good, 1) for good in (None, "", "STOP", "stopstop", "FinishReason.STOP", "COMPLETE", 1)),
        *((bad, 0) for bad in ("max_tokens", "in_progress", "stop_early", "something_new", 11)),
    ],
)
def test_langchain_keeps_the_reason_under_each_vendors_name(field, reason, score):
    assert Metric()(ANSWER, AIMessage(ANSWER, response_metadata={field: reason})).score == score
