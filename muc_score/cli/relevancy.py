"""The subcommands of ``muc-score relevancy``."""

import os
from typing import Any

import click

from muc_score import relevancy
from muc_score.cli import options
from muc_score.cli.console import progress, say, show, show_notes
from muc_score.formats.files import write_file
from muc_score.muc4.formats.texts import read_texts
from muc_score.muc4.formats.writing import serialize_as_read
from muc_score.relevancy import reports
from muc_score.relevancy.tasks import METHODS, Texts
from muc_score.reports.data import render_csv, render_json
from muc_score.reports.render import render

_METHODS = click.Choice(METHODS)

_keys = click.option(
    "--keys",
    multiple=True,
    required=True,
    type=options.FILE,
    help="The texts' keys: a file, a folder, or a name such as dev. May be repeated.",
)
_model = click.option("--model", required=True, type=options.FILE, help="A file from train.")
_texts_or_nodes = options.stacked(
    options.texts_option,
    click.option(
        "--nodes", type=options.FILE, help="Concept nodes in JSON Lines, in place of texts."
    ),
)
_vocabulary = options.stacked(
    click.option("--dictionary", type=options.FILE, help="Another dictionary of triggers."),
    click.option("--lexicon", type=options.FILE, help="Another semantic lexicon."),
)

Files = tuple[str, ...]


class _Spreading(click.Command):
    """Lets ``--texts A B`` stand for ``--texts A --texts B``, so that shell patterns work."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        repeatable = {name for param in self.params if param.multiple for name in param.opts}
        spread: list[str] = []
        for arg in args:
            if not arg.startswith("-") and len(spread) > 1 and spread[-2] in repeatable:
                spread.append(spread[-2])
            spread.append(arg)
        return super().parse_args(ctx, spread)


def _source(texts: Files | None, nodes: str | None) -> Texts:
    if texts and not nodes:
        return texts
    if nodes and not texts:
        return relevancy.read_nodes(nodes)
    raise click.UsageError("Give either --texts or --nodes.")


@click.group("relevancy")
def command() -> None:
    """Decide which texts report an incident."""


@command.command(cls=_Spreading)
@_texts_or_nodes
@_keys
@click.option("--method", type=_METHODS, default="augmented", show_default=True)
@click.option(
    "--precision", type=float, help="Aim for this precision, such as 0.9, and not for F1."
)
@click.option("--r", type=float, help="R: the least reliability of a signature.")
@click.option("--m", type=int, help="M: the fewest occurrences of a signature.")
@click.option("--r-slot", type=float, help="Rslot: the least reliability of a triple.")
@click.option("--m-slot", type=int, help="Mslot: the fewest occurrences of a triple.")
@click.option(
    "--open/--closed",
    "open_nodes",
    default=None,
    help="Whether words outside the dictionary trigger nodes.",
)
@_vocabulary
@click.option("-o", "--output", required=True, type=options.OUTPUT, help="The model to write.")
def train(
    texts: Files | None,
    nodes: str | None,
    keys: Files,
    method: Any,
    precision: float | None,
    dictionary: str | None,
    lexicon: str | None,
    output: str,
    **thresholds: Any,
) -> None:
    """Learn a model. Thresholds that aren't given are chosen by cross-validation."""
    model = relevancy.train(
        _source(texts, nodes),
        keys,
        method=method,
        precision=precision,
        thresholds=relevancy.Thresholds(**thresholds),
        analyser=relevancy.Analyser(dictionary, lexicon),
        progress=progress,
    )
    relevancy.write_model(model, output)
    show(render(reports.model_report(model), "text"))


@command.command(cls=_Spreading)
@_model
@_texts_or_nodes
@options.format_option("text", "json")
def classify(model: str, texts: Files | None, nodes: str | None, output_format: str) -> None:
    """Print each decision, with the sentence, signature and triple behind it."""
    decisions = relevancy.classify(relevancy.read_model(model), _source(texts, nodes), progress)
    if output_format == "json":
        show(render_json({"decisions": reports.decisions_data(decisions)}))
    else:
        show(reports.decisions_text(decisions))


@command.command(cls=_Spreading)
@_model
@_texts_or_nodes
@_keys
@options.format_option("text", "json")
def evaluate(
    model: str, texts: Files | None, nodes: str | None, keys: Files, output_format: str
) -> None:
    """Measure a model's precision and recall."""
    tally = relevancy.evaluate(relevancy.read_model(model), _source(texts, nodes), keys, progress)
    if output_format == "json":
        show(render_json(reports.evaluation_data(tally)))
    else:
        show(render(reports.evaluation_report(tally), "text"))


@command.command(cls=_Spreading)
@_texts_or_nodes
@_keys
@click.option(
    "--test-texts",
    multiple=True,
    type=options.FILE,
    help="Score on these, which --keys must cover too, instead of cross-validating.",
)
@click.option("--method", "methods", multiple=True, type=_METHODS, default=("plain", "augmented"))
@click.option(
    "--plot", type=options.OUTPUT, help="Draw recall against precision: .png, .svg or .pdf."
)
@_vocabulary
@options.format_option()
def sweep(
    texts: Files | None,
    nodes: str | None,
    keys: Files,
    test_texts: Files,
    methods: Any,
    plot: str | None,
    dictionary: str | None,
    lexicon: str | None,
    output_format: str,
) -> None:
    """Try every setting. The table has the best ones, and JSON and CSV have all."""
    points = relevancy.sweep(
        _source(texts, nodes),
        keys,
        test_texts=test_texts or None,
        methods=methods,
        analyser=relevancy.Analyser(dictionary, lexicon),
        progress=progress,
    )
    if plot:
        write_file(plot, reports.sweep_plot(points, os.path.splitext(plot)[1][1:].lower() or "png"))
    if output_format == "json":
        show(render_json({"points": reports.sweep_records(points)}))
    elif output_format == "csv":
        show(render_csv(reports.sweep_records(points)))
    else:
        show(render(reports.sweep_report(points, bool(test_texts)), output_format))


@command.command("filter")
@_model
@_texts_or_nodes
@click.argument("response", type=options.FILE)
@click.option("-o", "--output", type=options.OUTPUT, help="Write here instead of printing.")
@options.verbose_option
def filter_command(
    model: str,
    texts: Files | None,
    nodes: str | None,
    response: str,
    output: str | None,
    verbose: bool,
) -> None:
    """Remove from a response the templates of irrelevant texts."""
    decisions = relevancy.classify(relevancy.read_model(model), _source(texts, nodes), progress)
    filtered = relevancy.filter_response(response, decisions)
    show_notes(filtered.notes, verbose)
    show(serialize_as_read(filtered), output)
    rejected = sum(not decision.is_relevant for decision in decisions.values())
    say(f"{rejected} of {len(decisions)} texts are irrelevant, and are left with no incident.")


@command.command(cls=_Spreading)
@click.option("--texts", multiple=True, required=True, type=options.FILE)
@_vocabulary
@click.option("-o", "--output", required=True, type=options.OUTPUT)
def analyse(texts: Files, dictionary: str | None, lexicon: str | None, output: str) -> None:
    """Write the concept nodes of some texts, as --nodes reads them."""
    analyser = relevancy.Analyser(dictionary, lexicon)
    relevancy.write_nodes(analyser.analyse_all(read_texts(texts), progress), output)
