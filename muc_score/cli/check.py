"""The command ``muc-score check``, which fails a run that scores worse than a baseline."""

import sys
from typing import Any

import click

from muc_score.api.checking import check
from muc_score.cli import options
from muc_score.cli.console import progress, say, show, show_notes
from muc_score.formats.files import write_file
from muc_score.reports.check import check_data, check_report, junit
from muc_score.reports.data import render_json
from muc_score.reports.render import render


@click.command("check")
@options.key_option
@click.argument("response", type=options.FILE)
@click.option("--baseline", type=options.FILE, help="The file that holds the score to keep up.")
@click.option("--update", is_flag=True, help="Write the baseline from this response.")
@click.option(
    "--max-drop",
    type=float,
    default=0,
    show_default=True,
    metavar="POINTS",
    help="How far the overall F, or any object's or slot's, may fall.",
)
@click.option(
    "--alpha",
    type=float,
    metavar="A",
    help="Fail only on a fall that is significant at this level.",
)
@click.option("--fail-under", type=float, metavar="F", help="The lowest overall F, such as 55.")
@click.option("--junit", "junit_file", type=options.OUTPUT, help="Also write JUnit XML here.")
@click.option("--markdown", type=options.OUTPUT, help="Also write a Markdown summary here.")
@click.option("--metric", default="overall", metavar="NAME", help=options.METRICS_HELP)
@options.history_option
@options.texts_option
@options.scorer_options()
@options.format_option("text", "json", "markdown")
@options.verbose_option
def command(
    key: str,
    response: str,
    junit_file: str | None,
    markdown: str | None,
    output_format: str,
    verbose: bool,
    **settings: Any,
) -> None:
    """Exit 1 if a response scores worse than a baseline."""
    result = check(key, response, progress=progress, **settings)
    show_notes(result.notes, verbose)
    if settings["update"]:
        say(f"{'Wrote' if result.passed else 'Did not write'} {settings['baseline']}")
    if junit_file:
        write_file(junit_file, junit(result))
    if markdown:
        show(render(check_report(result, with_notes=True), "markdown"), markdown)
    if output_format == "json":
        show(render_json(check_data(result)))
    else:
        show(render(check_report(result, output_format == "markdown"), output_format))
    if not result.passed:
        sys.exit(1)
