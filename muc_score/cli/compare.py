"""The command ``muc-score compare``, which ranks systems and tests the gaps between them."""

import os
from typing import Any

import click

from muc_score.api.evaluation import compare
from muc_score.cli import options
from muc_score.cli.console import progress, say, show, show_notes
from muc_score.formats.files import write_file
from muc_score.reports.compare import compare_data, compare_records, compare_report
from muc_score.reports.data import render_csv, render_json
from muc_score.reports.paper import latex_table, markdown_table
from muc_score.reports.plot import comparison_plot, picture_format
from muc_score.reports.render import render


@click.command("compare")
@options.key_option
@click.argument(
    "responses", nargs=-1, required=True, type=options.FILE, metavar="[NAME=]RESPONSE..."
)
@click.option(
    "--metric",
    multiple=True,
    default=["overall"],
    metavar="NAME",
    help=f"{options.METRICS_HELP} May be repeated.",
)
@click.option("--against", metavar="NAME", help="Test only the gaps to this system.")
@click.option(
    "--by",
    metavar="WHAT",
    help="Break the scores down by slot, object, type, count, or a field of the key.",
)
@click.option("--plot", type=options.OUTPUT, help="Also draw the intervals: .png, .svg or .pdf.")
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
    key: str,
    responses: tuple[str, ...],
    plot: str | None,
    output_format: str,
    verbose: bool,
    **settings: Any,
) -> None:
    """Rank systems, test which gaps are real, and make a paper's table.

    NAME=PATH names a system, and a repeated name gives its seeds.
    """
    suffix = plot and picture_format(plot)
    comparison = compare(key, list(map(_named, responses)), progress=progress, **settings)
    show_notes(comparison.notes, verbose)
    if plot and suffix:
        write_file(plot, comparison_plot(comparison, suffix))
        say(f"Wrote {plot}")
    if output_format == "json":
        show(render_json(compare_data(comparison)))
    elif output_format == "csv":
        show(render_csv(compare_records(comparison)))
    elif output_format == "text":
        show(render(compare_report(comparison), output_format))
    else:
        show(latex_table(comparison) if output_format == "latex" else markdown_table(comparison))


def _named(argument: str) -> str | tuple[str, str]:
    """Return an argument as a path, or as a name and a path if it is ``NAME=PATH``.

    A path that exists is a path. Either side of a name's ``=`` may have more of them.
    """
    splits = [
        (argument[:at], argument[at + 1 :]) for at in range(1, len(argument)) if argument[at] == "="
    ]
    if not splits or os.path.exists(argument):
        return argument
    return next((split for split in splits if os.path.exists(split[1])), splits[0])
