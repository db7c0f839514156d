"""Trying every setting of a method on held-out texts, and choosing one."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import evolve, frozen

from muc_score.core.errors import InputError
from muc_score.core.jobs import Progress
from muc_score.engine.tally import Tally
from muc_score.relevancy import signatures
from muc_score.relevancy.labels import Flags, Labels
from muc_score.relevancy.model import Estimate, Method, Model, Thresholds
from muc_score.relevancy.occurrences import Occurrences

_CUT_OFFS = np.linspace(-6, 6, 241).round(2)


@frozen
class Point:
    """One setting, and how it did. For ``weighted`` the setting is a cut-off on the margin.

    Example:
        >>> muc_score.relevancy.sweep("examples/texts.txt", "examples/key.txt")[0].setting.m
        1
    """

    method: Method
    setting: Thresholds | float
    tally: Tally


class Search:
    """The settings of one method, on one corpus."""

    def __init__(
        self, method: Method, corpus: Occurrences, labels: Labels, fixed: Thresholds
    ) -> None:
        self._method = method
        self._labels = labels
        self._settings: Sequence[Thresholds | float]
        self._decide: Callable[[Flags], Flags]
        self._corpus = corpus
        if method == "weighted":
            # scikit-learn takes a second to import, and only this method needs it.
            from muc_score.relevancy.weighted import Regression

            self._regression = regression = Regression(corpus, labels.relevant)
            self._settings = _CUT_OFFS.tolist()
            self._decide = lambda held_out: regression.margins(held_out) >= _CUT_OFFS[:, None]
        else:
            grid = signatures.grid_for(method, fixed, corpus)
            self._settings = signatures.settings_of(method, grid)
            self._decide = lambda held_out: signatures.decisions(
                method, grid, corpus, labels.relevant, held_out
            )

    def points(self, splits: Sequence[Flags], progress: Progress) -> list[Point]:
        """Return each setting's counts, added up over some splits.

        A split marks the texts it holds out.
        """
        counts = sum(
            self._labels.among(held_out).counts(self._decide(held_out))
            for held_out in progress(splits, f"Trying {self._method}")
        )
        return [
            Point(self._method, setting, Tally(cor=cor, spu=spu, mis=mis, non=non))
            for setting, (cor, spu, mis, non) in zip(
                self._settings, np.asarray(counts).tolist(), strict=True
            )
        ]

    def model(self, point: Point) -> Model:
        """Train on all the texts with one setting."""
        if isinstance(point.setting, Thresholds):
            model = signatures.fit(self._method, point.setting, self._corpus, self._labels.relevant)
        else:
            model = self._regression.model(point.setting)
        tally = point.tally
        return evolve(model, estimate=Estimate(tally.precision, tally.recall, tally.f1))


def best_point(points: Sequence[Point], precision: float | None) -> Point:
    """Return the best F1 or, among the points that reach a precision, the best recall."""
    if precision is None:
        return max(points, key=lambda point: point.tally.f1 or 0)
    reaching = [point for point in points if (point.tally.precision or 0) >= precision]
    if not reaching:
        best = max(point.tally.precision or 0 for point in points)
        raise InputError(
            f"no setting reaches a precision of {precision:g} in cross-validation; "
            f"the best is {best:.3f}"
        )
    return max(reaching, key=lambda point: (point.tally.recall or 0, point.tally.precision))


def frontier(points: Sequence[Point]) -> list[Point]:
    """Return the points that no other beats in both recall and precision, by rising recall."""
    ranked = sorted(points, key=lambda p: (-(p.tally.recall or 0), -(p.tally.precision or 0)))
    kept: list[Point] = []
    for point in ranked:
        if (point.tally.precision or 0) > ((kept[-1].tally.precision or 0) if kept else 0):
            kept.append(point)
    return kept[::-1]
