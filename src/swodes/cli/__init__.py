"""Internal. One small module a command: it parses, calls and prints."""

# ruff: noqa: E402
import sys

_print_error = sys.excepthook
# Set before anything loads: until click is running, Ctrl-C would print a traceback.
sys.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else _print_error(kind, *rest)

import codecs
import errno
import gc
import importlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from swodes.cli.advice import explain
from swodes.rules.errors import SwodesError

# Each command's module loads only when the command is used.
COMMANDS = {
    "app": "app",
    "convert": "convert",
    "cast": "cast",
    "catalogue": "catalogue",
    "play": "play",
    "roll": "roll",
    "odds": "odds",
    "level": "chart",
    "bonus": "chart",
    "chart": "chart",
    "character": "character",
}
_PLAIN_SIGNS = str.maketrans("−–—\u2010\u2011×‘’“”\xa0", "-----x''\"\" ")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"swodes.cli.{COMMANDS[cmd_name]}"), cmd_name
        )
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_errors():  # --help prints from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _plain_errors():
            return super().invoke(ctx)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except SwodesError as error:
        raise click.ClickException(explain(error)) from error
    except MemoryError as error:
        raise click.ClickException("The computer ran out of memory. Try a smaller file.") from error
    except OSError as error:
        from swodes.files.safe import file_error

        if error.filename:
            raise click.ClickException(str(file_error(error.filename, "used", error))) from error
        # click ends quietly on a closed pipe, which Windows calls an invalid argument.
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and os.name == "nt"):
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries the output again on the way out
        raise click.ClickException(str(file_error("The output", "written", error))) from error
    except Exception as error:
        if _interrupted(error):
            raise click.Abort from error
        raise


def _interrupted(error: BaseException | None) -> bool:
    """Ctrl-C while a compiled library loads comes out as a failed import."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _interrupted(error.__cause__))


def _nearest_letters(error: UnicodeError) -> tuple[str, int]:
    """For a console that is not UTF-8. A minus sign must not be lost as a question mark."""
    import unicodedata

    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end].translate(_PLAIN_SIGNS)
    plain = (unicodedata.normalize("NFD", letter)[0] for letter in letters)
    return "".join(letter if letter.isascii() else "?" for letter in plain), error.end


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="swodes")
def swodes() -> None:
    """Play Star Wars D6 with one ten-sided die.

    \b
    Examples:
      swodes convert book.pdf
      swodes roll 4D+2 --stress --vs moderate
      swodes play --demo
    """


def main() -> None:
    gc.set_threshold(500_000)  # by default a tenth of a conversion goes on sweeps that find nothing
    codecs.register_error("nearest", _nearest_letters)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")
    try:
        swodes(prog_name="swodes")
    finally:
        gc.freeze()  # nor is a last sweep any use
