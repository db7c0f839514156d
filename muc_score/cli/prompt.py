"""``muc-score prompt``"""

import click

from muc_score.cli.console import show
from muc_score.muc4.prompt import prompt


@click.command("prompt")
def command() -> None:
    """Print the MUC-4 task for a language model. A message's text goes after it."""
    show(prompt())
