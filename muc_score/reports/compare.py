"""The reports of ``compare``."""

from attrs import asdict

from muc_score.analysis.significance import Comparison
from muc_score.reports.blocks import Block, Code, Paragraph, Table, percent, short_names
from muc_score.reports.data import Data, ratios_data

# Beyond this many systems, a row for every pair would bury the ranking.
_MOST_SYSTEMS_IN_FULL = 6


def compare_report(comparison: Comparison) -> list[Block]:
    names = short_names([system.name for system in comparison.systems])
    count = len(comparison.systems)
    pairs = [(better, worse) for better in range(count) for worse in range(better + 1, count)]
    tests = dict(zip(pairs, comparison.tests, strict=True))
    ranking = [
        [
            f"{rank + 1}. {names[system.name]}",
            percent(system.score.recall),
            percent(system.score.precision),
            percent(system.score.f1, 2),
            f"{percent(system.low)} to {percent(system.high)}",
            _spans([n + 1 for n in range(rank + 1, count) if tests[rank, n].is_significant]),
        ]
        for rank, system in enumerate(comparison.systems)
    ]
    shown = [
        [
            names[test.better],
            names[test.worse],
            percent(test.difference, 2),
            f"{test.p_value:.4f}",
            f"{test.p_holm:.4f}",
            "yes" if test.is_significant else "no",
        ]
        for (better, worse), test in tests.items()
        if count <= _MOST_SYSTEMS_IN_FULL or worse == better + 1
    ]
    level = f"{100 * (1 - comparison.alpha):g}%"
    method = (
        f"Paired randomisation over messages, two-sided, with {comparison.shuffles} shuffles and "
        f"seed {comparison.seed}; Holm-corrected over {len(tests)} pair(s), "
        f"at {comparison.alpha:g}."
    )
    if len(shown) < len(tests):
        method += " Only neighbours are listed; JSON and CSV have every pair."
    return [
        Table(["SYSTEM", "REC", "PRE", "F", f"{level} INTERVAL", "BEATS RANKS"], ranking),
        Table(["BETTER", "WORSE", "F GAP", "P", "HOLM P", "SIGNIFICANT"], shown, labels=2),
        Paragraph(method),
        Code(comparison.signature),
    ]


def _spans(ranks: list[int]) -> str:
    """3, 5, 6, 7 becomes ``3,5-7``."""
    starts = [rank for rank in ranks if rank - 1 not in ranks]
    ends = [rank for rank in ranks if rank + 1 not in ranks]
    spans = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True)]
    return ",".join(spans) or "none"


def compare_data(comparison: Comparison) -> Data:
    systems = [
        {"rank": rank, "response": system.name, **ratios_data(system.score)}
        | {"low": system.low, "high": system.high}
        for rank, system in enumerate(comparison.systems, start=1)
    ]
    return asdict(comparison) | {"systems": systems}


def compare_records(comparison: Comparison) -> list[Data]:
    return [asdict(test) | {"signature": comparison.signature} for test in comparison.tests]
