"""``muc-score schema`` and ``prompt``: what to ask a model for."""

import json
from typing import Any

import click

from muc_score.api.scorer import described_schema
from muc_score.cli import options
from muc_score.cli.console import show, show_notes
from muc_score.muc4.prompt import prompt
from muc_score.scoring.settings import Settings


@click.command("schema")
@options.key_files(required=False)
@click.option(
    "--strict", is_flag=True, help="Print a schema of one answer, for constrained decoding."
)
@options.schema_options
@options.key_record_options
@click.option("-o", "--output", type=options.OUTPUT, help="Write here instead of printing.")
def command(key: str | None, strict: bool, output: str | None, **settings: Any) -> None:
    """Print the schema in use as JSON Schema, to edit and pass back.

    Without a key or --schema, it is MUC-4's.
    """
    schema, notes = described_schema(key, strict, Settings.merged(**settings))
    show_notes(notes, verbose=True)
    show(json.dumps(schema, indent=2, ensure_ascii=False), output)


@click.command("prompt")
def prompt_command() -> None:
    """Print the MUC-4 task for a language model. A message's text goes after it."""
    show(prompt())
