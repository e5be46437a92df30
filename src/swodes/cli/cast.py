"""swodes cast"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from swodes.books.cast import cast_collection, cast_data
from swodes.cli.book_source import paper_option, read_either, reading_options, source_name
from swodes.cli.cast_listing import listing
from swodes.cli.convert_report import counted, say
from swodes.entries.results import Cast, Lifted
from swodes.files.safe import file_error, identity, refuse_existing, write_whole
from swodes.rules.errors import SwodesError, quoted

_KINDS = {"character": "characters", "vehicle": "vehicles", "species": "species"}
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]")
_LONGEST_PROBLEM = 200


@click.command()
@click.argument("source")
@click.option("-o", "--output", metavar="FOLDER|cards.pdf", help="Write a file for each, or cards to print.")
@click.option("--json", "as_json", is_flag=True, help="Print the cast as JSON.")
@paper_option
@click.option("--force", is_flag=True, help="Replace files that already exist.")
@reading_options
def cast(source: str, output: str | None, as_json: bool, paper: str, force: bool, **reading: Any) -> None:
    """Lift the characters, ships and species out of a D6 book.

    SOURCE is any file that convert reads, a folder or a zip of them, a Foundry VTT actor or pack,
    or - for pasted text.

    \b
    Examples:
      swodes cast adventure.pdf
      swodes cast adventure.pdf -o cards.pdf
      swodes cast old-character.txt -o party
    """
    cards = _cards_file(output)
    if cards and not force:
        refuse_existing(cards)  # before the slow part
    name, found = source_name(source), read_either(source, cast_collection, cast_data, reading)
    wrote: list[str] = []
    if output and found.members:
        wrote = (
            _write_cards(found, cards, source, paper, force)
            if cards
            else _write_files(found, Path(output), source, force)
        )
    if as_json:
        import json

        click.echo(
            json.dumps({"cast": list(map(_report, found.members)), "warnings": found.warnings}, indent=1)
        )
    elif found.members and not output:
        click.echo("\n\n".join(map(listing, found.members)))
    for line in (*_summary(name, found), *wrote):
        say(line)
    if output and not found.members:
        raise SwodesError(f"{output}: was not written, as there is no cast to put in it.")


def _cards_file(output: str | None) -> Path | None:
    if output is None or os.path.isdir(output):  # noqa: PTH112 - Path.is_dir may raise
        return None
    if output.lower().endswith(".pdf"):
        return Path(output)
    if output in ("", "-") or re.search(r"(?i)\.(?:toml|json|txt|md|html?|docx?|csv|png)\Z", output):
        raise click.UsageError(
            f"-o takes a folder, or a .pdf file for cards, and {quoted(output)} is neither."
        )
    return None


def _write_cards(found: Cast, target: Path, source: str, paper: str, force: bool) -> list[str]:
    from swodes.printing.pages import cards

    _refuse_source(target, source)
    printed = cards([lifted.member for lifted in found.members], paper=paper)
    write_whole(target, printed.pdf, replace=force)
    return [*(f"  Warning: {warning}" for warning in printed.warnings), f"Wrote {target}"]


def _write_files(found: Cast, folder: Path, source: str, force: bool) -> list[str]:
    from swodes.files.character import write_member

    targets = [folder / name for name in _file_names(found)]
    for target in targets:  # all are checked first, so that a refusal writes nothing
        _refuse_source(target, source)
        if not force:
            refuse_existing(target)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise file_error(folder, "made into a folder", error) from error
    for target, lifted in zip(targets, found.members, strict=True):
        write_member(target, lifted.member, replace=force)
    return [f"Wrote {targets[0]}" if len(targets) == 1 else f"Wrote {len(targets):,} files in {folder}"]


def _refuse_source(target: Path, source: str) -> None:
    if identity(target) == identity(Path(source)):
        raise SwodesError(f"{target}: is the source itself. Choose another name for the result.")


def _file_names(found: Cast) -> Iterator[str]:
    """Safe on every system, and different even where two members share a name."""
    taken: set[str] = set()
    copies = Counter[str]()
    for lifted in found.members:
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", lifted.member.name.casefold()))
        stem = "-".join(words)[:50].rstrip("-") or lifted.kind
        name = stem = f"{stem}-{lifted.kind}" if _WINDOWS_DEVICE.fullmatch(stem) else stem
        while name in taken:
            copies[stem] += 1
            name = f"{stem}-{copies[stem] + 1}"
        taken.add(name)
        yield f"{name}.toml"


def _report(lifted: Lifted) -> dict[str, Any]:
    from swodes.files.character_data import to_report

    return to_report(lifted.member) | {
        "page": lifted.page,
        "line": lifted.line,
        "count": lifted.count,
        **({"book": lifted.book} if lifted.book else {}),
        "doubts": [doubt._asdict() for doubt in lifted.doubts],
        "missing": lifted.missing,
        "unread": lifted.unread,
    }


def _summary(name: str, found: Cast) -> Iterator[str]:
    kinds = Counter[str](lifted.kind for lifted in found.members)
    troubled = [lifted for lifted in found.members if lifted.problems]
    if kinds:
        parts = ", ".join(counted(kinds[kind], kind, many) for kind, many in _KINDS.items() if kind in kinds)
        yield f"{name}: {parts}; {f'{len(troubled):,}' if troubled else 'none'} to check."
    else:
        yield f"{name}: no stat blocks found."
    for lifted in troubled:
        yield f"  {lifted.member.name}{f' ({lifted.place})' if lifted.place else ''}"
        ids = [f" [id {doubt.id}]" if doubt.id else "" for doubt in lifted.doubts]
        for rank, problem in enumerate(lifted.problems):
            cut = problem if len(problem) <= _LONGEST_PROBLEM else f"{problem[:_LONGEST_PROBLEM]}..."
            yield f"    {cut}{ids[rank] if rank < len(ids) else ''}"
    yield from (f"  Warning: {warning}" for warning in found.warnings)
    if first := next((doubt.id for lifted in troubled for doubt in lifted.doubts if doubt.id), None):
        yield f"To settle a doubt, add --fix {first}=CODE (the right code, or level, bonus or ignore)."
