"""The command ``muc-score ceaf``, which scores role fillers by the CEAF metrics."""

from typing import Any

import click

from muc_score.ceaf import METRICS, CeafScorer
from muc_score.ceaf.reports import ceaf_data, ceaf_records, ceaf_report
from muc_score.cli import options
from muc_score.cli.console import progress, show, show_notes
from muc_score.reports.data import render_csv, render_json
from muc_score.reports.render import render


@click.command("ceaf")
@options.key_option
@click.argument("predictions", nargs=-1, required=True, type=options.FILE, metavar="PREDICTIONS...")
@click.option(
    "--metric",
    type=click.Choice((*METRICS, "all"), case_sensitive=False),
    help="The default is ree, or grit for GRIT's files.",
)
@options.texts_option
@options.record_options
@options.shared_only_option
@options.format_option()
@options.verbose_option
def command(
    key: str,
    predictions: tuple[str, ...],
    metric: str | None,
    output_format: str,
    verbose: bool,
    **settings: Any,
) -> None:
    """Score with the role-filler metrics of today's papers.

    The key is a GTT or GRIT gold file, or a MUC-4 key with its --texts. Predictions may be GTT,
    GRIT, IterX or language-model output, flat templates, or objects.
    """
    scorer = CeafScorer(key, **settings)
    results = []
    for file in progress(predictions, "Scoring"):
        results += scorer.score_all(file) if metric == "all" else [scorer.score(file, metric)]
    show_notes((note for result in results for note in result.notes), verbose)
    if output_format == "json":
        show(render_json({"results": list(map(ceaf_data, results))}))
    elif output_format == "csv":
        show(render_csv([record for result in results for record in ceaf_records(result)]))
    else:
        show(render(ceaf_report(results), output_format))
