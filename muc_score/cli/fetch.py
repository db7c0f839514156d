"""The command ``muc-score fetch``, which downloads the public MUC-3/4 archive."""

import click

from muc_score.cli import options
from muc_score.cli.console import say, show
from muc_score.core.errors import plain


@click.command("fetch")
@click.option("--from", "source", metavar="URL_OR_FILE", help="Another URL, or a local copy.")
@click.option("--sha256", metavar="HEX", help="The checksum, if it is not the public archive's.")
@click.option(
    "--to",
    "folder",
    type=options.OUTPUT,
    help="The folder to unpack into. The default is $MUC_SCORE_DATA, or else your cache.",
)
def command(folder: str | None, **origin: str | None) -> None:
    """Download the public MUC-3/4 archive, so that -k tst3 works.

    It prints the folder. No other command uses the network.
    """
    from muc_score.muc4.formats.download import fetch

    root = fetch(folder, **{name: value for name, value in origin.items() if value})
    show(plain(str(root)))
    if folder:
        say("Set MUC_SCORE_DATA to this folder to use names such as tst3.")
