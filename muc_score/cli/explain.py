"""``muc-score explain``"""

from typing import Any

import click

from muc_score.analysis.diagnosis import diagnose
from muc_score.analysis.explanation import explain_message
from muc_score.api.scorer import Scorer
from muc_score.cli import options
from muc_score.cli.console import progress, say, show, show_notes, work_through
from muc_score.errors import Note
from muc_score.reports.data import render_json
from muc_score.reports.explain import diagnosis_report, explain_data, message_report
from muc_score.reports.render import MARKUP_FORMATS, render


@click.command("explain")
@options.key_option
@click.argument("response", type=options.FILE)
@click.option("--message", metavar="ID", help="Show this message's fills side by side.")
@options.texts_option
@click.option("--html", type=options.OUTPUT, help="Also write a page to browse the run in.")
@options.history_option
@options.scorer_options()
@options.format_option(*MARKUP_FORMATS, "json")
@options.verbose_option
def command(
    key: str,
    response: str,
    message: str | None,
    texts: tuple[str, ...] | None,
    html: str | None,
    output_format: str,
    verbose: bool,
    **settings: Any,
) -> None:
    """Show where a response loses credit, and why."""
    result = Scorer(key, **settings).score(response)
    chosen = [result.message(message)] if message else result.messages
    bodies, text_notes = _texts(texts, [one.id for one in chosen])
    bodies = {**result.texts, **bodies}
    show_notes([*result.notes, *text_notes], verbose)
    work_through(chosen, "Scoring", lambda one: one.scored_roots)
    in_full = bool(html) or output_format == "json"
    classes = diagnose(result) if in_full or not message else []
    wanted = chosen if in_full or message else []
    explanations = [explain_message(result, one) for one in progress(wanted, "Explaining")]

    if html:
        from muc_score.reports.html.page import page

        show(page(result, classes, explanations, bodies), html)
        if html == "-":
            return
        say(f"Wrote {html}")
    if output_format == "json":
        show(render_json(explain_data(result, classes, explanations)))
    elif message:
        text = bodies.get(chosen[0].id)
        show(render(message_report(result, explanations[0], text), output_format))
    else:
        show(render(diagnosis_report(result, classes), output_format))


def _texts(sources: tuple[str, ...] | None, ids: list[str]) -> tuple[dict[str, str], list[Note]]:
    if sources is None:
        return {}, []
    from muc_score.muc4.formats.texts import texts_for

    return texts_for(sources, ids)
