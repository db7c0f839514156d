"""A comparison as a picture: each system's F with its interval, in a panel for each metric."""

import io
import os
from importlib.util import find_spec
from typing import Any

from muc_score.analysis.comparison import Ranking
from muc_score.core.errors import InputError, plain, unknown

_FORMATS = ("png", "svg", "pdf")
_COLOUR = "#2b5cad"


def picture_format(path: str) -> str:
    """Check at once that a picture can be drawn into this file."""
    suffix = os.path.splitext(path)[1][1:].lower() or "png"
    if suffix not in _FORMATS:
        raise InputError(unknown("format of picture", suffix, _FORMATS), path)
    if find_spec("matplotlib") is None:
        raise InputError(
            '--plot needs the extra muc-score[plot]: in its folder, run pip install ".[plot]"'
        )
    return suffix


def comparison_plot(comparison: Ranking, suffix: str) -> bytes:
    """Return the picture, in the format that a file's suffix names."""
    from matplotlib.figure import Figure

    metrics, count = comparison.metrics, len(comparison.systems)
    figure = Figure(figsize=(1.8 + 2.8 * len(metrics), 1.1 + 0.3 * count), layout="constrained")
    panels: Any = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    # Every panel lists the systems as the first metric ranks them.
    given = [comparison.order.index(place) for place in range(count)]
    for panel, (name, metric) in zip(panels, metrics.items(), strict=True):
        systems = [metric.systems[metric.order[position]] for position in given]
        lows, highs = [100 * s.low for s in systems], [100 * s.high for s in systems]
        panel.hlines(range(count), lows, highs, color=_COLOUR)
        panel.plot([100 * system.f1.mean for system in systems], range(count), "o", color=_COLOUR)
        if metric.reference is not None:
            panel.axvline(
                100 * metric.systems[metric.reference].f1.mean, color="grey", linestyle=":"
            )
        panel.set(title=name, xlabel=f"F, with its {100 * (1 - metric.alpha):g}% interval")
        panel.grid(axis="x", alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    labels = [plain(system.label) for system in comparison.systems]
    panels[0].set_yticks(range(count), labels, parse_math=False)
    panels[0].set_ylim(count - 0.5, -0.5)
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix, dpi=150)
    return picture.getvalue()
