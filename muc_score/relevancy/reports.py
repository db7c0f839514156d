"""The reports of ``relevancy``."""

import io
from collections.abc import Mapping, Sequence

from attrs import asdict

from muc_score.core.errors import InputError, plain
from muc_score.engine.tally import Tally
from muc_score.relevancy.model import Decision, Model, Thresholds
from muc_score.relevancy.search import Point, frontier
from muc_score.reports.data import Data
from muc_score.reports.render import Block, Paragraph, Table, percent

_FIGURES = {
    "plain": "Figure 1: relevancy signatures",
    "augmented": "Figure 2: augmented relevancy signatures",
    "weighted": "Weighted signatures and triples",
}
_THRESHOLD_NAMES = {"r": "R", "m": "M", "r_slot": "Rslot", "m_slot": "Mslot"}


def setting_text(setting: Thresholds | float) -> str:
    if not isinstance(setting, Thresholds):
        return f"cut-off {setting:+.2f}"
    values = {name: getattr(setting, field) for field, name in _THRESHOLD_NAMES.items()}
    given = " ".join(f"{name}={value:g}" for name, value in values.items() if value is not None)
    return f"{given} {'open' if setting.open_nodes else 'closed'}"


def model_report(model: Model) -> list[Block]:
    setting = f" ({setting_text(model.thresholds)})" if model.thresholds else ""
    sizes = f"{len(model.signatures)} signatures and {len(model.triples)} triples"
    blocks: list[Block] = [Paragraph(f"Trained {model.method}{setting}: {sizes}.")]
    if model.estimate:
        precision, recall, f1 = map(percent, model.estimate)
        figures = f"precision {precision}, recall {recall}, F1 {f1}"
        blocks.append(Paragraph(f"Cross-validated on the training texts: {figures}."))
    return blocks


def decisions_text(decisions: Mapping[str, Decision]) -> str:
    """Return each decision with its evidence, for the terminal."""
    lines = []
    for name, decision in decisions.items():
        lines.append(f"{plain(name)}  {'relevant' if decision.is_relevant else 'irrelevant'}")
        evidence = {
            "signature": ", ".join(decision.signature or ()),
            "triple": ", ".join(decision.triple or ()),
            "sentence": decision.sentence,
        }
        lines += [f"  {label:<10} {plain(text)}" for label, text in evidence.items() if text]
    return "\n".join(lines)


def decisions_data(decisions: Mapping[str, Decision]) -> list[Data]:
    return [{"message_id": name, **asdict(decision)} for name, decision in decisions.items()]


def evaluation_data(tally: Tally) -> Data:
    names = ("precision", "recall", "f1", "cor", "spu", "mis", "non")
    return {name: getattr(tally, name) for name in names}


def _figures(tally: Tally) -> list[str]:
    return [percent(tally.precision), percent(tally.recall), percent(tally.f1)]


def evaluation_report(tally: Tally) -> list[Block]:
    counts = map(str, (tally.cor, tally.spu, tally.mis, tally.non))
    headers = ["", "COR", "SPU", "MIS", "NON", "PRE", "REC", "F"]
    return [Table(headers, [["texts", *counts, *_figures(tally)]])]


def _by_method(points: Sequence[Point]) -> dict[str, list[Point]]:
    grouped: dict[str, list[Point]] = {}
    for point in points:
        grouped.setdefault(point.method, []).append(point)
    return grouped


def sweep_report(points: Sequence[Point], on_test_set: bool) -> list[Block]:
    """Return a table of each method's best settings."""
    tables = [
        Table(
            [method, "PRE", "REC", "F"],
            [[setting_text(p.setting), *_figures(p.tally)] for p in frontier(method_points)],
        )
        for method, method_points in _by_method(points).items()
    ]
    origin = (
        "Picked on the test set, as the paper's points were, so they flatter the method."
        if on_test_set
        else "Cross-validated on the training texts."
    )
    note = f"Of {len(points)} settings, these are the ones that no other beats on both counts."
    return [*tables, Paragraph(f"{note} {origin}")]


def sweep_records(points: Sequence[Point]) -> list[Data]:
    """Return a record for each setting."""
    records = []
    for point in points:
        setting = point.setting
        thresholds = setting if isinstance(setting, Thresholds) else Thresholds()
        cut_off = None if isinstance(setting, Thresholds) else setting
        figures = evaluation_data(point.tally)
        records.append(
            {"method": point.method, **asdict(thresholds), "cut_off": cut_off, **figures}
        )
    return records


def sweep_plot(points: Sequence[Point], file_type: str) -> bytes:
    """Return a picture of recall against precision, with a panel for each method."""
    from matplotlib.figure import Figure

    def coordinates(chosen: Sequence[Point]) -> tuple[list[float], list[float]]:
        pairs = sorted(
            {(p.tally.recall or 0, p.tally.precision or 0) for p in chosen if p.tally.cor}
        )
        return [100 * recall for recall, _ in pairs], [100 * precision for _, precision in pairs]

    methods = _by_method(points)
    figure = Figure(figsize=(4.6 * len(methods), 4.2), layout="constrained")
    if file_type not in figure.canvas.get_supported_filetypes():
        raise InputError(f"a plot can't be saved as '{file_type}'; use .png, .svg or .pdf")
    for position, (method, method_points) in enumerate(methods.items(), start=1):
        axes = figure.add_subplot(1, len(methods), position)
        axes.scatter(*coordinates(method_points), s=6, alpha=0.4, linewidths=0, label="one setting")
        axes.plot(
            *coordinates(frontier(method_points)), color="black", linewidth=1, label="best settings"
        )
        axes.set(title=_FIGURES[method], xlabel="Recall", ylabel="Precision")
        axes.set(xlim=(0, 102), ylim=(0, 102))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower left")
    image = io.BytesIO()
    figure.savefig(image, format=file_type, dpi=110)
    return image.getvalue()
