"""The command ``muc-score score``, which prints the scores of some predictions."""

from typing import Any

import click

from muc_score.api.scorer import Scorer
from muc_score.cli import options
from muc_score.cli.console import progress, show, show_notes
from muc_score.core.jobs import quietly
from muc_score.reports.data import render_csv, render_json
from muc_score.reports.render import render
from muc_score.reports.score import conditions_report, score_data, score_records, score_report


@click.command("score")
@options.key_option
@click.argument("responses", nargs=-1, required=True, type=options.FILE, metavar="RESPONSE...")
@options.history_option
@options.scorer_options(conditions=" all puts them side by side.")
@click.option("--by-slot", is_flag=True, help="Add a row for each slot.")
@click.option(
    "--official", is_flag=True, help="For MUC-4, add the rest of the 1992 reports' summary."
)
@options.format_option()
@options.verbose_option
def command(
    key: str,
    responses: tuple[str, ...],
    condition: str | None,
    by_slot: bool,
    official: bool,
    output_format: str,
    verbose: bool,
    **settings: Any,
) -> None:
    """Score responses, and print the four tables.

    Key and responses may be JSON records of any schema, or MUC-4 in any of its formats. A response
    may also hold a model's completions or batch results. A file named - is standard input.
    """
    side_by_side = condition == "all"
    scorer = Scorer(key, condition=None if side_by_side else condition, **settings)
    runs = []
    for result in progress(scorer.score_many(responses), "Scoring"):
        result.count(progress=progress if len(responses) == 1 else quietly)
        others = [
            result.under(condition_name)
            for condition_name in result.task.schema.conditions
            if side_by_side
        ]
        for other in others:
            other.count()
        runs.append(others or [result])
    results = [result for run in runs for result in run]
    notes = [note for result in results for note in result.notes]
    show_notes(notes, verbose, inferred=scorer.key.task.inferences())

    if output_format in ("json", "csv"):
        data = [score_data(result, by_slot, official) for result in results]
        if output_format == "json":
            show(render_json({"results": data}))
        else:
            show(render_csv([record for entry in data for record in score_records(entry)]))
    elif side_by_side:
        show(render(conditions_report(runs, by_slot, official), output_format))
    else:
        show(render(score_report(results, by_slot, official), output_format))
