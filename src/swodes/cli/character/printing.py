"""`swodes character sheet`, `cards` and `reference`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from swodes.cli.character.common import PATH, force_option, rules_option, say
from swodes.cli.rolling import house_rules
from swodes.files.character import read_member
from swodes.files.safe import identity, refuse_existing, write_whole
from swodes.printing import pages
from swodes.rules.character import Character, Vehicle
from swodes.rules.errors import SwodesError

_output_option = click.option("-o", "--output", type=PATH, metavar="FILE", help="The PDF to write.")
_paper_option = click.option(
    "--paper",
    type=click.Choice(list(pages.PAPERS), case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size.",
)


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--blank", is_flag=True, help="A sheet to fill in by hand.")
@_output_option
@_paper_option
@rules_option
@force_option
def sheet(
    file: Path | None, blank: bool, output: Path | None, paper: str, rules_file: str | None, force: bool
) -> None:
    """Print a character sheet as a PDF.

    A vehicle has a sheet of its own, and a species prints as a card.

    \b
    Examples:
      swodes character sheet mara.toml -o mara.pdf
      swodes character sheet --blank --paper letter
    """
    if blank == (file is not None):
        raise click.UsageError("Give either a character's FILE or --blank.")
    member, rules = read_member(file) if file else None, house_rules(rules_file)

    def make() -> pages.Printed:
        if member is None or isinstance(member, Character):
            return pages.sheet(member, paper=paper, rules=rules)
        if isinstance(member, Vehicle):
            return pages.vehicle_sheet(member, paper=paper)
        return pages.cards([member], paper=paper)

    _write(
        make, output, file.with_suffix(".pdf") if file else Path("blank-sheet.pdf"), [file, rules_file], force
    )


@click.command()
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@_output_option
@_paper_option
@force_option
def cards(files: tuple[Path, ...], output: Path | None, paper: str, force: bool) -> None:
    """Print cards, several to a page, as a PDF.

    Each FILE is a character, a vehicle or a species, or a folder of them.

    \b
    Example:
      swodes character cards mara.toml cast -o cards.pdf
    """
    # macOS leaves a hidden ._name.toml beside each file on a memory stick.
    found = [
        path for file in files for path in (sorted(file.glob("[!.]*.toml")) if file.is_dir() else [file])
    ]
    if not found:
        raise SwodesError(f"{files[0]}: holds no .toml files. `swodes cast BOOK -o FOLDER` writes them.")
    _write(lambda: pages.cards(map(read_member, found), paper=paper), output, Path("cards.pdf"), found, force)


@click.command()
@_output_option
@_paper_option
@rules_option
@force_option
def reference(output: Path | None, paper: str, rules_file: str | None, force: bool) -> None:
    """Print the GM's one-page reference as a PDF.

    It has the rolls, the conversion chart and the odds, under your house rules.

    \b
    Example:
      swodes character reference -o reference.pdf
    """
    rules = house_rules(rules_file)
    _write(lambda: pages.reference(rules, paper=paper), output, Path("gm-reference.pdf"), [rules_file], force)


def _write(
    make: Callable[[], pages.Printed],
    output: Path | None,
    usual: Path,
    sources: Sequence[Path | str | None],
    force: bool,
) -> None:
    target = output / usual.name if output and output.is_dir() else output or usual
    if identity(target) in {identity(Path(source)) for source in sources if source}:
        raise SwodesError(f"{target}: is the file being printed from. Name the PDF, as in -o {usual.name}.")
    if not force:
        refuse_existing(target)
    printed = make()
    write_whole(target, printed.pdf, replace=force)
    for warning in printed.warnings:
        say(f"Warning: {warning}", err=True)
    say(f"Wrote {target}.")
