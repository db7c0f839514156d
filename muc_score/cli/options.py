"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from muc_score.cli.field_settings import field_settings
from muc_score.formats.files import protect

Function = TypeVar("Function", bound=Callable[..., Any])


class _Input(click.Path):
    """A file that no output may replace, even if the run turns out not to need it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        protect(value)
        return super().convert(value, param, ctx)


# The readers check that a file exists, so that every error is worded the same way.
FILE = _Input(readable=False)
OUTPUT = click.Path(readable=False)
ALL_FORMATS = ("text", "json", "markdown", "latex", "csv")


def _one_or_more(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> Any:
    return given[0] if len(given) == 1 else list(given) or None


def _none_if_absent(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> Any:
    """Return a repeatable option's values, or None so that the settings file can decide."""
    return given or None


def key_files(required: bool) -> Callable[[Function], Function]:
    """Return the option that names the gold."""
    return click.option(
        "-k",
        "--key",
        required=required,
        multiple=True,
        type=FILE,
        callback=_one_or_more,
        help="The answer key: a file, a folder, or a name such as tst3. Several are joined.",
    )


key_option = key_files(required=True)
texts_option = click.option(
    "--texts",
    multiple=True,
    type=FILE,
    callback=_none_if_absent,
    help="The messages: a file, a folder, or a name such as tst3. May be repeated.",
)
shared_only_option = click.option(
    "--shared-only", is_flag=True, help="Score only the messages that key and response both have."
)
verbose_option = click.option(
    "-v", "--verbose", is_flag=True, help="List every note on the input, and what was inferred."
)
METRICS_HELP = (
    "overall (the default), whole (objects), flat (PSEUDO TOT), ree, gtt, rme-phi3, rme-subset "
    "or grit."
)
history_option = click.option(
    "--history",
    multiple=True,
    type=FILE,
    callback=_one_or_more,
    help="Rulings on mismatches: a file, or a name such as tst3. Several are joined.",
)


def format_option(*formats: str) -> Callable[[Function], Function]:
    choices = click.Choice(formats or ALL_FORMATS, case_sensitive=False)
    return click.option("--format", "output_format", type=choices, default="text")


def stacked(*decorators: Callable[[Function], Function]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _flag(name: str, help: str) -> Callable[[Function], Function]:
    """Return a flag that is None when it is not given, so that the settings file can decide."""
    return click.option(name, is_flag=True, default=None, help=help)


strict_option = _flag("--strict", "Exit 2 on an unreadable answer or an odd value.")
key_record_options = stacked(
    click.option("--id-field", metavar="PATH", help='The field that holds the id; "" for none.'),
    click.option(
        "--key-field", metavar="PATH", help="The part of a key's record to score; . is all of it."
    ),
)
record_options = stacked(
    key_record_options,
    click.option("--response-field", metavar="PATH", help="The same for a response."),
    strict_option,
)
schema_options = stacked(
    click.option(
        "--text-field",
        multiple=True,
        metavar="NAME",
        callback=_none_if_absent,
        help='The field that holds the text; "" for none. May be repeated.',
    ),
    click.option(
        "--schema",
        type=FILE,
        metavar="SCHEMA",
        help="A JSON Schema, FILE.py:NAME, MODULE:NAME, muc4 or infer. By default the key decides.",
    ),
    _flag("--exact", "Values must be equal as JSON."),
    click.option(
        "--ignore",
        multiple=True,
        metavar="PATH",
        callback=_none_if_absent,
        help="Leave out a field, such as items.note. May be repeated.",
    ),
    click.option(
        "--blank",
        multiple=True,
        metavar="VALUE",
        callback=_none_if_absent,
        help="A value that means no answer, such as no_relation. May be repeated.",
    ),
    click.option("--locale", metavar="NAME", help="How numbers and dates are written, such as de."),
    click.option(
        "--set",
        "fields",
        multiple=True,
        metavar="PATH:SETTING=VALUE",
        callback=lambda _context, _option, given: field_settings(given) or None,
        help="Give a field a setting, such as total:tolerance=0.01. May be repeated.",
    ),
    click.option(
        "--config", type=FILE, help="Read [tool.muc-score] here, not in the nearest pyproject.toml."
    ),
)


def scorer_options(conditions: str = "") -> Callable[[Function], Function]:
    """Return the settings of ``Scorer``, under the same names. Those not given are None."""
    return stacked(
        schema_options,
        record_options,
        click.option(
            "--condition",
            metavar="NAME",
            help=f"id (the default), any or free. "
            f"For MUC-4: type, muc4 (the default), target, free or your own.{conditions}",
        ),
        click.option(
            "--accept",
            multiple=True,
            metavar="GROUP",
            callback=_none_if_absent,
            help="Credit a group of near misses, which explain lists. May be repeated.",
        ),
        click.option(
            "--judge",
            metavar="NAME",
            help="literal, guidelines (MUC-4's default), MODULE:NAME or FILE.py:NAME.",
        ),
        click.option(
            "--slots",
            metavar="LIST",
            multiple=True,
            callback=lambda _context, _option, given: (
                " ".join(given).replace(",", " ").split() if given else None
            ),
            help="Score only these MUC-4 slots, by id or number, such as inc-type,18.",
        ),
        shared_only_option,
    )
