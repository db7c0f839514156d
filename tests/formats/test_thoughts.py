"""Completions that were cut off inside a thought which the chat template opened."""

import pytest

from muc_score import Metric, Reward

ANSWER = '{"city": "Lima"}'
DRAFT, FINISHED = f"Draft: {ANSWER} but wait", f"Hmm.</think>{ANSWER}"


def rewards(completions, **settings):
    with_key = Reward([{"id": "a", "city": "Lima"}], **settings)(
        completions, ["a"] * len(completions)
    )
    by_column = Reward(key_field="gold", **settings)(completions, gold=[ANSWER] * len(completions))
    assert with_key == by_column
    return with_key


def as_chat(text, **fields):
    return [{"role": "assistant", "content": text, **fields}]


@pytest.mark.parametrize("shape", [str, as_chat])
def test_one_completion_that_closes_an_unopened_thought_speaks_for_its_batch(shape):
    assert rewards([shape(DRAFT), shape(FINISHED), shape(ANSWER)]) == [0, 1, 0]


@pytest.mark.parametrize("other", [f"<think>{FINISHED}", '{"city": "</think>"}', DRAFT])
def test_other_completions_show_nothing(other):
    assert rewards([ANSWER, other])[0] == 1


def test_a_turn_whose_thought_was_parsed_out_is_finished():
    assert rewards([as_chat(ANSWER, reasoning_content="Hmm."), as_chat(FINISHED)]) == [1, 1]


def test_the_setting_decides_for_any_batch():
    assert rewards([DRAFT], starts_in_thought=True) == [0]
    assert rewards([ANSWER, FINISHED], starts_in_thought=False) == [1, 1]


def test_a_metric_needs_the_setting():
    metric = Metric(starts_in_thought=True)
    assert "cut off inside a thought" in metric(ANSWER, DRAFT).feedback
    assert metric(ANSWER, FINISHED).score == Metric()(ANSWER, DRAFT).score == 1
