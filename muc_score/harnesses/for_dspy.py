"""The metric for DSPy, and how it finds the answer in an example and in a module's output."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

from muc_score.api.metric import Metric
from muc_score.core.errors import InputError, listed
from muc_score.formats.python_data import as_data

# DSPy's own modules add these to the outputs of a signature.
_WORKINGS = ("reasoning", "rationale", "trajectory")


class BootstrapScore(float):
    """A score that is true if it passes.

    An optimiser compares it with its own ``metric_threshold``, or else asks whether it is true.
    """

    _passes = False

    def passing_at(self, threshold: float) -> Self:
        self._passes = self >= threshold
        return self

    def __bool__(self) -> bool:
        return self._passes


@dataclass
class DspyMetric:
    """What ``dspy_metric`` returns. It is a class so that it pickles."""

    metric: Metric
    has_schema: bool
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
        result = self.metric(*self._answers(gold, pred))
        if pred_name is not None:
            return import_module("dspy").Prediction(score=result.score, feedback=result.feedback)
        if trace is None:
            return result.score
        return BootstrapScore(result.score).passing_at(self.threshold)

    def _answers(self, example: Any, prediction: Any) -> tuple[Any, Any]:
        """Return the expected answer in an example, and the answer in what the module returned."""
        labels = self._labels(example)
        is_wrapper = self.has_schema and labels.keys().isdisjoint(self.metric.fields)
        is_whole = len(labels) == 1 and (is_wrapper or bool(self.field))
        only_label = next(iter(labels.values())) if len(labels) == 1 else labels
        outputs = _outputs(prediction, labels)
        if not outputs:
            # An empty list says "nothing here", but a failed module returns an empty Prediction.
            return only_label if is_whole else labels, [] if prediction == [] else None
        if type(outputs) is not dict:
            return only_label if is_whole or _is_nested(only_label) else labels, prediction
        if self.field in outputs:
            return only_label, outputs[self.field]
        if labels.keys().isdisjoint(outputs):
            return only_label, _renamed_output(outputs, only_label)
        if is_whole:
            return only_label, outputs[next(iter(labels))]
        return labels, {name: outputs.get(name) for name in (*labels, *self.metric.fields)}

    def _labels(self, example: Any) -> dict[str, Any]:
        if self.field and self.field in example:
            return {self.field: example[self.field]}
        return dict(example.labels().items())


def _outputs(prediction: Any, labels: dict[str, Any]) -> Any:
    """Return the fields of a Prediction, dictionary or model, or else the output as it is."""
    if hasattr(prediction, "items") and hasattr(prediction, "get"):
        fields = prediction.items()
        return {name: value for name, value in fields if name in labels or name not in _WORKINGS}
    try:
        return as_data(prediction)
    except InputError:
        return None


def _is_nested(label: Any) -> bool:
    return type(as_data(label)) in (dict, list)


def _renamed_output(outputs: dict[str, Any], expected: Any) -> Any:
    """Return the answer among outputs of which none has a label's name.

    They are the answer's own fields if they share a name with it. Otherwise there must be only one.
    """
    expected = as_data(expected)
    if type(expected) is dict and not expected.keys().isdisjoint(outputs):
        return outputs
    if len(outputs) == 1:
        return next(iter(outputs.values()))
    raise InputError(
        f"no output is named like the example's labels: the outputs are {listed(outputs)}. "
        "To choose one, give dspy_metric(field=NAME)"
    )
