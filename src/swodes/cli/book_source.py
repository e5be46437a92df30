"""What `convert`, `cast` and `catalogue` share: their options, and getting at the book that is named."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from swodes.books.convert import read_source
from swodes.cli.convert_report import progress_bar
from swodes.files.safe import file_error
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MB, MOST_PDF

T = TypeVar("T")

paper_option = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The paper for cards.",
)


def parse_fixes(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    fixes: dict[str, str] = {}
    for fix in given:
        key, _, value = (part.strip() for part in fix.partition("="))
        if not (key and value):
            raise click.BadParameter(f"{quoted(fix)} should be ID=KIND, ID=CODE or ID=ignore.")
        if fixes.setdefault(key, value) != value:
            raise click.BadParameter(
                f"{quoted(key)} is fixed twice. For both a kind and a code: ID=level:5D."
            )
    return fixes


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Those of every command that reads a book. They are passed on to `read_book`."""
    options = (
        click.option(
            "--fix",
            "fixes",
            metavar="ID=KIND|CODE|ignore",
            multiple=True,
            callback=parse_fixes,
            help="Overrule a finding. The kinds are level, bonus, points, budget and amount.",
        ),
        click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as mac-roman."),
        click.option("--password", metavar="TEXT", help="The password of a locked PDF."),
        click.option("--ocr", is_flag=True, help="Read a PDF's scanned pages."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def standard_input() -> bytes:
    data = bytearray()
    try:
        while sys.stdin and (block := sys.stdin.buffer.read(MB)):
            data += block
            if len(data) > MOST_PDF:
                raise SwodesError(f"standard input: is past the limit of {MOST_PDF // MB} MB.")
            if len(block) < MB:  # at a terminal, another read would wait for a second Ctrl-D
                break
    except OSError as error:
        raise file_error("standard input", "read", error) from error
    return bytes(data)


def source_name(source: str) -> str:
    return "standard input" if source == "-" else source


def read_either(
    source: str, of_folder: Callable[..., T], of_data: Callable[..., T], reading: dict[str, Any]
) -> T:
    """The result of one function for a folder, or of the other for a file or standard input."""
    if source not in ("", "-") and os.path.isdir(source):  # noqa: PTH112 - Path.is_dir may raise
        return of_folder(source, **reading)
    name, data = source_name(source), standard_input() if source == "-" else read_source(Path(source))
    with progress_bar(1, wanted=source.lower().endswith(".pdf")) as advance:
        return of_data(
            data, name, progress=lambda done, whole: advance(name, done / max(whole, 1)), **reading
        )
