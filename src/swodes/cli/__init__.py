"""Internal. One small module a command: it parses, calls and prints."""

import errno
import gc
import importlib
import io
import os
import sys

import click

from swodes.rules.errors import SwodesError

# Each command's module loads only when the command is used.
COMMANDS = {
    "convert": "convert",
    "cast": "cast",
    "play": "play",
    "roll": "roll",
    "odds": "odds",
    "level": "chart",
    "bonus": "chart",
    "chart": "chart",
    "character": "character",
}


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

    def invoke(self, ctx: click.Context) -> object:
        try:
            result = super().invoke(ctx)
            if sys.stdout:
                sys.stdout.flush()
        except SwodesError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("The computer ran out of memory. Try a smaller file.") from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly on a closed pipe
                raise
            # Python would try the failed output again on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            raise click.ClickException(f"{error.filename or 'Output'}: {error.strerror}.") from error
        return result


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
    gc.set_threshold(50_000)  # by default a tenth of a conversion goes on sweeps that find nothing
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console that is not UTF-8 must not stop a command
    try:
        swodes(prog_name="swodes")
    finally:
        gc.freeze()  # nor is a last sweep any use
