"""``Metric`` for evaluation harnesses. Each adapter imports its harness only when it is called.

All take the ``schema`` and settings of ``Metric``.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from muc_score.api.metric import Metric
from muc_score.engine.tally import Ratios

__all__ = ["dspy_metric", "inspect_scorer", "pydantic_evaluator"]


def dspy_metric(
    schema: Any = None, *, field: str | None = None, threshold: float = 1, **settings: Any
) -> Callable[..., Any]:
    """A metric for ``dspy.Evaluate`` and the optimisers. GEPA gets the feedback too.

    Args:
        field: The output field that holds the whole answer. By default the answer is all of an
            example's labels, or its only label if the schema has no such field.
        threshold: The least score that passes, when DSPy is bootstrapping.
    """
    return _DspyMetric(Metric(schema, **settings), schema is not None, field, threshold)


@dataclass
class _DspyMetric:
    metric: Metric
    is_declared: bool
    field: str | None
    threshold: float
    __name__ = "muc_score"

    def __call__(
        self,
        gold: Any,
        pred: Any,
        trace: Any = None,
        pred_name: str | None = None,
        pred_trace: Any = None,
    ) -> Any:
        result = self.metric(*self._answers(gold, pred if hasattr(pred, "get") else None))
        if pred_name is not None:
            return import_module("dspy").Prediction(score=result.score, feedback=result.feedback)
        return result.score if trace is None else result.score >= self.threshold

    def _answers(self, gold: Any, pred: Any) -> tuple[Any, Any]:
        """A prediction's other fields, such as its reasoning, are no part of the answer."""
        names = [self.field] if self.field else list(gold.labels().keys())
        is_wrapper = len(names) == 1 and self.is_declared and names[0] not in self.metric.fields
        if self.field or is_wrapper:
            return gold[names[0]], pred and pred.get(names[0])
        given = dict.fromkeys([*names, *self.metric.fields])
        return {name: gold[name] for name in names}, pred and {
            name: pred.get(name) for name in given
        }


def inspect_scorer(schema: Any = None, **settings: Any) -> Any:
    """A scorer for Inspect, whose targets are strings of JSON.

    It reports ``corpus_f``, which is what ``score`` gives, and ``mean_f`` over the samples.
    """
    inspect, metric = import_module("inspect_ai.scorer"), Metric(schema, **settings)

    def values(samples: list[Any]) -> list[Mapping[str, float]]:
        return [sample.score.value for sample in samples]

    def corpus_f() -> Callable[[list[Any]], float]:
        def compute(samples: list[inspect.SampleScore]) -> float:  # type: ignore[name-defined]
            parts = (
                Ratios(one["credit"], one["act"], one["credit"], one["pos"])
                for one in values(samples)
            )
            return sum(parts, Ratios()).reward

        return compute

    def mean_f() -> Callable[[list[Any]], float]:
        def compute(samples: list[inspect.SampleScore]) -> float:  # type: ignore[name-defined]
            return sum(one["f1"] for one in values(samples)) / max(len(samples), 1)

        return compute

    def muc_score() -> Callable[[Any, Any], Any]:
        async def score(state: Any, target: Any) -> Any:
            result = metric(target.text, state.output.completion)
            counts = {name: getattr(result.tally, name) for name in ("credit", "pos", "act")}
            value = {"f1": result.score, "unreadable": int(result.unreadable), **counts}
            return inspect.Score(
                value=value, answer=state.output.completion, explanation=result.feedback
            )

        return score

    metrics = [inspect.metric(corpus_f)(), inspect.metric(mean_f)()]
    return inspect.scorer(metrics=metrics)(muc_score)()


def pydantic_evaluator(schema: Any = None, **settings: Any) -> Any:
    """An evaluator for pydantic-evals. It gives the score ``muc_score``, with the feedback."""
    evaluators, metric = import_module("pydantic_evals.evaluators"), Metric(schema, **settings)

    @dataclass
    class MucScore(evaluators.Evaluator):  # type: ignore[misc, name-defined]
        def evaluate(self, ctx: Any) -> Any:
            result = metric(ctx.expected_output, ctx.output)
            return {"muc_score": evaluators.EvaluationReason(result.score, result.feedback)}

    return MucScore()
