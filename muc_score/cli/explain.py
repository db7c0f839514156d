"""The command ``muc-score explain``, which shows where a prediction loses credit."""

from collections.abc import Iterator
from typing import Any

import click
from attrs import evolve

from muc_score.analysis.diagnosis import findings_of
from muc_score.analysis.explanation import ExplainedMessage, explain_message
from muc_score.api.scorer import Scorer
from muc_score.cli import options
from muc_score.cli.console import progress, say, show, show_notes, show_pieces
from muc_score.core.errors import Note
from muc_score.reports.data import render_csv, render_json
from muc_score.reports.explain import diagnosis_report, explain_data, message_report
from muc_score.reports.render import MARKUP_FORMATS, Code, render


@click.command("explain")
@options.key_option
@click.argument("response", type=options.FILE)
@click.option("--message", metavar="ID", help="Show this message's fills side by side.")
@click.option(
    "--against",
    type=options.FILE,
    metavar="OTHER",
    help="Also show what was fixed and broken since this earlier response.",
)
@options.texts_option
@click.option("--html", type=options.OUTPUT, help="Also write a page to browse the run in.")
@options.history_option
@options.scorer_options()
@options.format_option(*MARKUP_FORMATS, "json", "csv")
@options.verbose_option
def command(
    key: str,
    response: str,
    message: str | None,
    against: str | None,
    texts: tuple[str, ...] | None,
    html: str | None,
    output_format: str,
    verbose: bool,
    **settings: Any,
) -> None:
    """Show where a response loses credit, and why. As CSV, it lists every fill."""
    whole, *others = Scorer(key, **settings).score_many([response, *filter(None, [against])])
    result, *earlier = [
        compared.only(message) if message else compared for compared in (whole, *others)
    ]
    bodies, text_notes = _texts(texts, [scored.id for scored in result.messages])
    result.texts = {**result.texts, **bodies}
    notes = [*(note for compared in (whole, *others) for note in compared.notes), *text_notes]
    show_notes(notes, verbose, inferred=whole.task.inferences())
    findings = findings_of(result, *earlier, progress=progress)

    def explanations(*, with_refusals: bool = True) -> Iterator[ExplainedMessage]:
        """One at a time, as a large run's would not fit in memory."""
        for scored in progress(result.messages, "Explaining"):
            yield explain_message(result, scored, with_refusals=with_refusals)

    if html:
        from muc_score.reports.html.page import page

        show_pieces(page(result, findings, explanations(with_refusals=False), notes), html)
        if html == "-":
            return
        say(f"Wrote {html}")
    if output_format == "csv":
        show(render_csv(result.fills()))
    elif output_format == "json":
        of_run = evolve(findings_of(whole), against=findings.against) if message else findings
        show(render_json(explain_data(whole, of_run, explanations())))
    elif message:
        (explanation,) = explanations()
        blocks = message_report(
            result, explanation, result.texts.get(explanation.message_id), findings.against
        )
        show(render([*blocks, Code(whole.signature)], output_format))
    else:
        show(render(diagnosis_report(result, findings), output_format))


def _texts(sources: tuple[str, ...] | None, ids: list[str]) -> tuple[dict[str, str], list[Note]]:
    if sources is None:
        return {}, []
    from muc_score.muc4.formats.texts import texts_for

    return texts_for(sources, ids)
