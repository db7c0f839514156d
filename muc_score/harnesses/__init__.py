"""``Metric`` for evaluation harnesses. Each adapter imports its harness only when it is called.

All take the ``schema`` and settings of ``Metric``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Unpack

from muc_score.api.keywords import MetricSettings
from muc_score.api.metric import Metric
from muc_score.harnesses.for_dspy import DspyMetric

__all__ = ["dspy_metric", "inspect_scorer", "pydantic_evaluator"]


def dspy_metric(
    schema: Any = None,
    *,
    field: str | None = None,
    threshold: float = 1,
    **settings: Unpack[MetricSettings],
) -> Callable[..., Any]:
    """Return a metric for ``dspy.Evaluate`` and the optimisers. GEPA gets the feedback too.

    Args:
        field: The output field that holds the whole answer. By default the answer is all of an
            example's labels, or its only label if the schema has no such field.
        threshold: The least score that passes when DSPy is bootstrapping, unless the optimiser
            has a ``metric_threshold`` of its own.

    Example:
        >>> dspy.Evaluate(devset=examples, metric=dspy_metric(Invoice))  # doctest: +SKIP
    """
    return DspyMetric(Metric(schema, **settings), schema is not None, field, threshold)


def inspect_scorer(schema: Any = None, **settings: Unpack[MetricSettings]) -> Any:
    """Return a scorer for Inspect, whose targets are strings of JSON.

    It reports ``corpus_f``, which is what ``score`` gives, and ``mean_f`` over the samples.

    Example:
        >>> Task(dataset=samples, scorer=inspect_scorer(Invoice))  # doctest: +SKIP
    """
    from muc_score.harnesses.for_inspect import as_logged, muc_score

    return muc_score(**as_logged(schema, dict(settings)))


def pydantic_evaluator(schema: Any = None, **settings: Unpack[MetricSettings]) -> Any:
    """Return an evaluator for pydantic-evals, which gives the score ``muc_score`` with feedback.

    A case without an expected output gets no score.

    Example:
        >>> Dataset(cases=cases, evaluators=[pydantic_evaluator(Invoice)])  # doctest: +SKIP
    """
    evaluators, metric = import_module("pydantic_evals.evaluators"), Metric(schema, **settings)

    @dataclass
    class MucScore(evaluators.Evaluator):  # type: ignore[misc, name-defined]
        def evaluate(self, ctx: Any) -> Any:
            if ctx.expected_output is None:
                return {}
            result = metric(ctx.expected_output, ctx.output)
            return {"muc_score": evaluators.EvaluationReason(result.score, result.feedback)}

    return MucScore()
