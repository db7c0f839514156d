"""The command ``muc-score convert``, which turns MUC-4's templates into objects and back."""

import sys

import click

from muc_score.cli import options
from muc_score.cli.console import say, show, show_notes
from muc_score.core.errors import Note
from muc_score.muc4.formats.reading import read
from muc_score.muc4.formats.writing import OBJECT_FORMATS, flat_losses, format_of, serialize, tree
from muc_score.muc4.objects.document import stories_of
from muc_score.muc4.scoring.settings import chosen_premodifiers
from muc_score.scoring.settings import Settings


@click.command("convert")
@click.argument("file", type=options.FILE)
@click.option(
    "--to",
    type=click.Choice(("tree", *OBJECT_FORMATS), case_sensitive=False),
    help="The default is tree, or the format that the suffix of -o names.",
)
@click.option("-o", "--output", type=options.OUTPUT, help="Write here instead of printing.")
@click.option("--strict", is_flag=True, help="Exit 1, writing nothing, if any repair was needed.")
@options.verbose_option
def command(file: str, to: str | None, output: str | None, strict: bool, verbose: bool) -> None:
    """Convert templates to nested objects, or back."""
    document = read(file)
    config = Settings.merged()
    stories = stories_of(document, chosen_premodifiers(config))
    to = to or format_of(output or "", otherwise="tree")
    needed = [repair for story in stories for repair in story.repairs]
    needed += flat_losses(stories) if to == "flat" else []
    repairs = [
        Note(
            f"repair ({repair.kind}): {repair.action}",
            document.file_of(repair.message_id),
            repair.line,
        )
        for repair in needed
    ]
    # The tree shows the repairs itself.
    noted = repairs if strict or to != "tree" else []
    show_notes([*config.notes, *document.notes, *noted], verbose or strict)
    if strict and repairs:
        say(f"muc-score: {document.name} needed {len(repairs)} repair(s), and --strict allows none")
        sys.exit(1)
    show(tree(stories) if to == "tree" else serialize(stories, to), output)
