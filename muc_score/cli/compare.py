"""``muc-score compare``"""

from typing import Any

import click

from muc_score.api.evaluation import compare
from muc_score.cli import options
from muc_score.cli.console import progress, show, show_notes
from muc_score.reports.compare import compare_data, compare_records, compare_report
from muc_score.reports.data import render_csv, render_json
from muc_score.reports.render import render


@click.command("compare")
@options.key_option
@click.argument("responses", nargs=-1, required=True, type=options.FILE, metavar="RESPONSE...")
@options.metric_option
@click.option(
    "--shuffles",
    type=click.IntRange(1, 10**6),
    help="The default is 9999, or more where many systems need them.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--alpha", type=float, default=0.05, show_default=True, help="The level of the tests."
)
@options.history_option
@options.texts_option
@options.scorer_options()
@options.format_option()
@options.verbose_option
def command(
    key: str, responses: tuple[str, ...], output_format: str, verbose: bool, **settings: Any
) -> None:
    """Rank responses, and test which differences are real."""
    comparison = compare(key, responses, progress=progress, **settings)
    show_notes(comparison.notes, verbose)
    if output_format == "json":
        show(render_json(compare_data(comparison)))
    elif output_format == "csv":
        show(render_csv(compare_records(comparison)))
    else:
        show(render(compare_report(comparison), output_format))
