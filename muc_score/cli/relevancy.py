"""``muc-score relevancy``, which needs an extra that may not be installed."""

import click

from muc_score.errors import InputError


def _unavailable(reason: str) -> click.Command:
    settings = {"ignore_unknown_options": True, "allow_extra_args": True}

    @click.command("relevancy", context_settings=settings, add_help_option=False)
    def command() -> None:
        """Decide which texts report an incident (needs an extra)."""
        raise InputError(reason)

    return command


try:
    from muc_score.cli.relevancy_commands import command
except ImportError as error:
    command = _unavailable(str(error))  # type: ignore[assignment]
