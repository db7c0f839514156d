"""The reports of ``compare`` for the terminal and for programs. ``paper.py`` has the others."""

from attrs import asdict

from muc_score.analysis.comparison import Figures, PairedTest, RankedSystem, Ranking
from muc_score.reports.caveats import unreadable_caveats
from muc_score.reports.data import Data, ratios_data
from muc_score.reports.paper import spread_text
from muc_score.reports.render import Block, Code, Heading, Paragraph, Table, percent

# Beyond this many tests, a row for each would bury the ranking.
_MOST_TESTS_IN_FULL = 15


def compare_report(comparison: Ranking) -> list[Block]:
    """Return the ranking, any breakdown and the tests, for each metric."""
    blocks: list[Block] = []
    for name, metric in comparison.metrics.items():
        blocks += [Heading(name)] if comparison.others else []
        blocks += [
            _ranking(metric),
            *([_breakdown(metric, metric.by)] if metric.by else []),
            *_tests(metric),
        ]
        for system in metric.systems:
            blocks += map(Paragraph, unreadable_caveats(system.unreadable_messages, system.label))
        blocks.append(Code(metric.signature))
    return blocks


def _interval_header(comparison: Ranking) -> str:
    return f"{100 * (1 - comparison.alpha):g}% INTERVAL"


def _ranking(comparison: Ranking) -> Table:
    """Return the table of systems from best to worst."""
    rows = []
    for rank, system in enumerate(comparison.systems):
        beaten = [
            t.ranks[1] + 1 for t in comparison.tests if t.is_significant and t.ranks[0] == rank
        ]
        figures = (
            spread_text(system.recall),
            spread_text(system.precision),
            spread_text(system.f1, 2),
        )
        interval = f"{percent(system.low)} to {percent(system.high)}"
        rows.append([f"{rank + 1}. {system.label}", *figures, interval, _spans(beaten)])
    headers = ["SYSTEM", "REC", "PRE", "F", _interval_header(comparison), "BEATS RANKS"]
    return (
        Table(headers, rows)
        if comparison.tests
        else Table(headers[:-1], [row[:-1] for row in rows])
    )


def _breakdown(comparison: Ranking, by: str) -> Table:
    """Return the table of each system's figures in each group."""
    rows = []
    for group in comparison.systems[0].breakdown:
        for place, system in enumerate(comparison.systems):
            in_group = system.breakdown[group]
            figures = (
                spread_text(in_group.recall),
                spread_text(in_group.precision),
                spread_text(in_group.f1, 2),
            )
            rows.append(
                ["" if place else group, system.label, f"{in_group.score.r_den:g}", *figures]
            )
    return Table([by.upper(), "SYSTEM", "POS", "REC", "PRE", "F"], rows, labels=2)


def _tests(comparison: Ranking) -> list[Block]:
    """Return the table of tests and a paragraph on their method."""
    tests = comparison.tests
    if not tests:
        return []
    is_short = len(tests) <= _MOST_TESTS_IN_FULL or comparison.reference is not None
    rows = [
        [
            *(comparison.systems[rank].label for rank in test.ranks),
            percent(test.difference, 2),
            f"{percent(test.low)} to {percent(test.high)}",
            f"{test.p_holm:.4f}",
            "yes" if test.is_significant else "no",
        ]
        for test in tests
        if is_short or test.ranks[1] == test.ranks[0] + 1
    ]
    method = (
        f"Paired randomisation over messages, two-sided, with {comparison.shuffles} shuffles and "
        f"seed {comparison.seed}; Holm-corrected over {len(tests)} pair(s), "
        f"at {comparison.alpha:g}."
    )
    if not is_short:
        method += " Only neighbours are listed; JSON and CSV have every pair."
    headers = ["BETTER", "WORSE", "F GAP", _interval_header(comparison), "HOLM P", "SIGNIFICANT"]
    return [Table(headers, rows, labels=2), Paragraph(method)]


def _spans(ranks: list[int]) -> str:
    """Return some ranks with their runs joined, as ``3,5-7`` for 3, 5, 6 and 7."""
    starts = [rank for rank in ranks if rank - 1 not in ranks]
    ends = [rank for rank in ranks if rank + 1 not in ranks]
    spans = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True)]
    return ",".join(spans) or "none"


def compare_data(comparison: Ranking) -> Data:
    """Return a comparison as data for JSON.

    The first metric's fields stand at the top, and ``metrics`` has those of every one.
    """
    metrics = list(map(_metric_data, comparison.metrics.values()))
    return metrics[0] | {
        "shuffles": comparison.shuffles,
        "seed": comparison.seed,
        "alpha": comparison.alpha,
        "notes": comparison.notes,
        "by": comparison.by,
        "metrics": metrics,
    }


def _metric_data(comparison: Ranking) -> Data:
    """Return the systems and tests of one metric as data."""
    systems = [
        _system_data(rank, system)
        | {"seeds": system.seeds, "unreadable_messages": system.unreadable_messages}
        | {
            "breakdown": {
                name: _figures_data(in_group) for name, in_group in system.breakdown.items()
            }
        }
        for rank, system in enumerate(comparison.systems, start=1)
    ]
    tests = list(map(_test_data, comparison.tests))
    return {
        "metric": comparison.metric,
        "systems": systems,
        "tests": tests,
        "signature": comparison.signature,
    }


def _system_data(rank: int, system: RankedSystem) -> Data:
    """Return one system's rank, figures and interval as data."""
    interval = {"low": system.low, "high": system.high}
    unreadable = len(system.unreadable_messages)
    return {
        "rank": rank,
        "response": system.name,
        **_figures_data(system),
        **interval,
        "unreadable": unreadable,
    }


def _figures_data(figures: Figures) -> Data:
    data = ratios_data(figures.score)
    for name in ("precision", "recall", "f1"):
        data[f"{name}_mean"], data[f"{name}_sd"] = getattr(figures, name)
    return data


def _test_data(test: PairedTest) -> Data:
    return asdict(test, filter=lambda field, _: field.name != "ranks")


def compare_records(comparison: Ranking) -> list[Data]:
    """Return the rows for CSV: one for each test, or for each group, or else for each system."""
    records = []
    for metric in comparison.metrics.values():
        run = {"signature": metric.signature, "metric": metric.metric}
        if metric.by:
            records += [
                {
                    "group": group,
                    "response": system.name,
                    **_figures_data(figures),
                    "unreadable": len(system.unreadable_messages),
                    **run,
                }
                for system in metric.systems
                for group, figures in (*system.breakdown.items(), ("all", system))
            ]
        elif not metric.tests:
            records += [_system_data(1, system) | run for system in metric.systems]
        else:
            records += [_test_record(test, metric, run) for test in metric.tests]
    return records


def _test_record(test: PairedTest, comparison: Ranking, run: Data) -> Data:
    data = _test_data(test)
    interval = {"low": data.pop("low"), "high": data.pop("high")}
    better, worse = (len(comparison.systems[rank].unreadable_messages) for rank in test.ranks)
    return data | run | interval | {"better_unreadable": better, "worse_unreadable": worse}
