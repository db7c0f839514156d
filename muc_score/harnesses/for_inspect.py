"""The scorer and metrics for Inspect.

Importing this module registers them. Inspect does that through the package's entry point when it
scores a log again, and then rebuilds the scorer from the arguments that the log has.
"""

import os
from collections.abc import Callable, Mapping
from typing import Any

from inspect_ai.scorer import SampleScore, Score, metric, scorer

from muc_score.api.metric import Metric
from muc_score.engine.tally import Ratios
from muc_score.nested.planning.scored import Scored
from muc_score.nested.planning.settings import given_schema
from muc_score.scoring.settings import Settings


# A reducer such as max would take each count from another epoch, so both metrics take all epochs.
@metric(scores="unreduced")
def corpus_f() -> Callable[[list[SampleScore]], float]:
    """Return the F of all the answers' counts together, as ``muc_score.score`` gives it."""

    def compute(samples: list[SampleScore]) -> float:
        counts = [sample.score.value for sample in samples]
        ratios = (Ratios(row["credit"], row["act"], row["credit"], row["pos"]) for row in counts)
        return sum(ratios, Ratios()).reward

    return compute


@metric(scores="unreduced")
def mean_f() -> Callable[[list[SampleScore]], float]:
    """Return the mean of the answers' F."""

    def compute(samples: list[SampleScore]) -> float:
        return float(sum(sample.score.value["f1"] for sample in samples) / max(len(samples), 1))

    return compute


def _scorer(schema: Any, **settings: Any) -> Callable[[Any, Any], Any]:
    """Score each sample's output against its target."""
    pair_metric = Metric(schema, **settings)

    async def score(state: Any, target: Any) -> Score:
        result = pair_metric(target.text, _as_reply(state.output))
        counts = {name: getattr(result.tally, name) for name in ("credit", "pos", "act")}
        value = {"f1": result.score, "unreadable": int(result.unreadable), **counts}
        return Score(value=value, answer=state.output.completion, explanation=result.feedback)

    return score


# Inspect registers a scorer under its package's name, but a log has only the bare name, and that
# is what `inspect score` looks up. A function that belongs to no module is registered bare.
_scorer.__module__ = ""
muc_score = scorer(metrics=[corpus_f(), mean_f()], name="muc_score")(_scorer)


def _as_reply(output: Any) -> Any:
    """Return a model's output in OpenAI's shape if it has a tool call or did not finish."""
    if not output.choices:
        return output.completion
    calls = [
        {"function": {"arguments": call.parse_error or call.arguments}}
        for call in output.message.tool_calls or ()
    ]
    if not calls and output.stop_reason in ("stop", "unknown"):
        return output.completion
    message = {"role": "assistant", "content": output.completion, "tool_calls": calls}
    reason = None if output.stop_reason == "unknown" else output.stop_reason
    return {"choices": [{"message": message, "finish_reason": reason}]}


def as_logged(schema: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the scorer's arguments as plain data, since a log keeps only the name of a class."""
    arguments = {name: _as_plain(value) for name, value in settings.items()}
    if schema not in (None, "muc4", "infer"):
        schema = given_schema(Settings.merged(False, schema=schema)).document
    return {"schema": schema, **arguments}


def _as_plain(value: Any) -> Any:
    if isinstance(value, Scored):
        return value.settings()
    if isinstance(value, Mapping):
        return {name: _as_plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_as_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value
