"""The ``muc-score`` command. Only this package prints or exits."""

import gc
import os
import sys
from importlib import import_module
from typing import Any, NoReturn, TextIO

import click

from muc_score.core.errors import InputError, plain
from muc_score.formats.files import protecting_files
from muc_score.version import __version__

_COMMANDS = (
    "score convert explain compare check schema prompt ceaf review history relevancy fetch".split()
)
_ELSEWHERE = {"prompt": "schema:prompt_command"}
_BAD_INPUT = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_HANDLED_ELSEWHERE = (click.ClickException, click.Abort, click.exceptions.Exit, SystemExit, OSError)


class _Commands(click.Group):
    """Imports only the command that runs, and ends every failure without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, _, name = _ELSEWHERE.get(cmd_name, f"{cmd_name}:command").partition(":")
        try:
            command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        except ImportError as error:
            return _unavailable(cmd_name, str(error))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command, and turn any failure into one line and an exit status."""
        try:
            with protecting_files():
                return super().invoke(ctx)
        except InputError as error:
            _fail(str(error), _BAD_INPUT)
        except KeyboardInterrupt:
            _fail("interrupted", _INTERRUPTED)
        except MemoryError:
            _fail("out of memory", _BAD_INPUT)
        except BrokenPipeError:
            _abandon(sys.stdout, sys.stderr)
            sys.exit(_PIPE_CLOSED)
        except _HANDLED_ELSEWHERE:
            raise
        except BaseException as error:
            # Python would exit with 1, which CI takes for a failed check. A panic in a library
            # written in Rust is not even an Exception.
            _fail(_unexpected(error), _BAD_INPUT)


def _unexpected(error: BaseException) -> str:
    """Describe an exception that no input should cause, with the line of code that raised it."""
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}, line {frame.lineno}"
    return (
        f"unexpected {type(error).__name__} in {place}: {error}. "
        "Unless that is your own code, this is a bug in muc-score; please report it"
    )


def _unavailable(name: str, reason: str) -> click.Command:
    settings = {"ignore_unknown_options": True, "allow_extra_args": True}

    @click.command(name, context_settings=settings, add_help_option=False)
    def command() -> None:
        """Needs an extra that is not installed."""
        raise InputError(reason)

    return command


def _fail(cause: str, status: int) -> NoReturn:
    try:
        click.echo(f"muc-score: error: {plain(cause)}", err=True)
    except OSError:
        _abandon(sys.stderr)
    sys.exit(status)


def _abandon(*streams: TextIO | None) -> None:
    """Point some broken streams at the null device.

    Python flushes the standard streams as it exits, which would fail again.
    """
    for stream in filter(None, streams):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="muc-score")
def cli() -> None:
    """Score structured extraction against an answer key, for any nested schema or MUC-4.

    Exit status is 0, 1 when a check fails, and 2 for bad input or usage.
    """


def main() -> None:
    # The process is ours and short-lived, so it need never collect, not even as it exits.
    gc.disable()
    try:
        cli(prog_name="muc-score")
    except OSError as error:
        _abandon(sys.stdout)
        _fail(f"{error.filename or 'cannot write the output'}: {error.strerror}", _BAD_INPUT)
    finally:
        gc.freeze()
