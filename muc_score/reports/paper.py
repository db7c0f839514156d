"""A comparison as one table for a paper, in LaTeX or Markdown."""

from typing import NamedTuple

from muc_score.analysis.comparison import Ranking, Spread
from muc_score.core.errors import plain
from muc_score.reports.caveats import unreadable_caveats
from muc_score.reports.render import Code, Paragraph, escape_latex, escape_markdown, percent, render

_COLUMNS = ("P", "R", "F")
_ALL = "all"


class PaperCell(NamedTuple):
    """A figure in percent. ``differs`` if the system's gap to the reference is significant."""

    spread: Spread | None
    is_best: bool = False
    differs: bool = False
    interval: str = ""


class PaperRow(NamedTuple):
    """One row of the table: its labels, and then its figures."""

    labels: list[str]
    cells: list[PaperCell]


def rows_of(comparison: Ranking) -> list[list[PaperRow]]:
    """Return, for each group of the breakdown and then the whole, a row for each system as it was
    given.
    """
    metrics = list(comparison.metrics.values())
    groups = dict.fromkeys(name for metric in metrics for name in metric.systems[0].breakdown)
    blocks = []
    for group in (*groups, None):
        rows = []
        for given, place in enumerate(comparison.order):
            labels = [_ALL if group is None else group] if comparison.by else []
            cells = [
                cell for metric in metrics for cell in _cells(metric, metric.order[given], group)
            ]
            rows.append(PaperRow([*labels, comparison.systems[place].label], cells))
        blocks.append(rows)
    return blocks


def _cells(comparison: Ranking, place: int, group: str | None) -> list[PaperCell]:
    """Return one system's precision, recall and F1, marked where it is best or differs."""
    rivals = [
        system if group is None else system.breakdown.get(group) for system in comparison.systems
    ]
    cells = []
    for ratio in ("precision", "recall", "f1"):
        spreads = [getattr(rival, ratio) for rival in rivals if rival is not None]
        if not spreads:
            return [PaperCell(None)] * len(_COLUMNS)
        # Figures that print the same are equally good.
        shown = [round(100 * spread.mean, 1) for spread in spreads]
        cells.append(PaperCell(spreads[place], len(shown) > 1 and shown[place] == max(shown) > 0))
    if group is None:
        system, pair = comparison.systems[place], {place, comparison.reference or 0}
        differs = any(test.is_significant and set(test.ranks) == pair for test in comparison.tests)
        interval = f"({percent(system.low)}, {percent(system.high)})"
        cells[-1] = cells[-1]._replace(differs=differs, interval=interval)
    return cells


def legend(comparison: Ranking, mark: str) -> list[str]:
    """Return what the table's marks mean, and what a reader must know to trust it."""
    level = f"{100 * (1 - comparison.alpha):g}%"
    lines = [f"Parentheses hold the {level} bootstrap interval of F over messages."]
    if any(len(system.seeds) > 1 for system in comparison.systems):
        lines.append("Figures with a standard deviation are means over seeds.")
    if comparison.tests:
        place = comparison.reference
        reference = "the best system" if place is None else comparison.systems[place].label
        lines.append(
            f"The best is in bold, and {mark} marks an F that differs from that of {reference} "
            f"(paired randomisation, {comparison.shuffles} shuffles, seed {comparison.seed}, "
            f"Holm-corrected at {comparison.alpha:g})."
        )
    for system in comparison.systems:
        lines += unreadable_caveats(system.unreadable_messages, system.label)
    return lines


def _label_headers(comparison: Ranking) -> list[str]:
    return [*([comparison.by.capitalize()] if comparison.by else []), "System"]


def latex_table(comparison: Ranking) -> str:
    """Return one tabular, which needs the package booktabs, and then the legend as comments."""
    headers = [escape_latex(plain(header)) for header in _label_headers(comparison)]
    metrics, width = comparison.metrics, len(_COLUMNS)
    starts = range(len(headers) + 1, len(headers) + 1 + width * len(metrics), width)
    spans = [rf"\multicolumn{{{width}}}{{c}}{{{escape_latex(name)}}}" for name in metrics]
    lines = [
        rf"\begin{{tabular}}{{{'l' * len(headers)}{'lll' * len(metrics)}}}",
        r"\toprule",
        _latex_row([""] * len(headers) + spans),
        " ".join(rf"\cmidrule(lr){{{start}-{start + width - 1}}}" for start in starts),
        _latex_row([*headers, *_COLUMNS * len(metrics)]),
    ]
    for rows in rows_of(comparison):
        lines.append(r"\midrule")
        for position, (labels, cells) in enumerate(rows):
            # A group is named once.
            shown = [""] * (len(labels) - 1) + labels[-1:] if position else labels
            names = [escape_latex(plain(label)) for label in shown]
            lines.append(_latex_row([*names, *map(_latex_cell, cells)]))
    lines += [r"\bottomrule", r"\end{tabular}"]
    comments = [
        *map(escape_latex, legend(comparison, "a dagger")),
        *(metric.signature for metric in metrics.values()),
    ]
    return "\n".join([*lines, *(f"% {plain(comment)}" for comment in comments)])


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_cell(cell: PaperCell) -> str:
    """Return one figure in LaTeX."""
    if cell.spread is None:
        return "--"
    text = percent(cell.spread.mean)
    text = rf"\textbf{{{text}}}" if cell.is_best else text
    text += (
        "" if cell.spread.sd is None else rf"{{\scriptsize\(\,\pm\,\){percent(cell.spread.sd)}}}"
    )
    text += r"\textsuperscript{\dag}" if cell.differs else ""
    return text + (rf" {{\scriptsize {cell.interval}}}" if cell.interval else "")


def markdown_table(comparison: Ranking) -> str:
    """Return the table, its legend and the signatures in Markdown."""
    from tabulate import tabulate

    headers = _label_headers(comparison)
    headers += [f"{name} {column}" for name in comparison.metrics for column in _COLUMNS]
    rows = [
        [*(escape_markdown(plain(label)) for label in labels), *map(_markdown_cell, cells)]
        for block in rows_of(comparison)
        for labels, cells in block
    ]
    escaped = [escape_markdown(plain(header)) for header in headers]
    table = tabulate(rows, escaped, "pipe", colalign=["left"] * len(headers), disable_numparse=True)
    notes = [Paragraph(" ".join(legend(comparison, "\u2020")))]
    signatures = [Code(metric.signature) for metric in comparison.metrics.values()]
    return f"{table}\n\n{render([*notes, *signatures], 'markdown')}"


def spread_text(spread: Spread, decimals: int = 1) -> str:
    mean = percent(spread.mean, decimals)
    return mean if spread.sd is None else f"{mean} \u00b1 {percent(spread.sd, decimals)}"


def _markdown_cell(cell: PaperCell) -> str:
    if cell.spread is None:
        return "\u2013"
    mean, space, rest = spread_text(cell.spread).partition(" ")
    text = (f"**{mean}**" if cell.is_best else mean) + space + rest
    if cell.differs:
        text += "\u2020"
    return f"{text} {cell.interval}".strip()
