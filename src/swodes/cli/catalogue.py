"""swodes catalogue"""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from swodes.books.catalogue import catalogue_collection, catalogue_data
from swodes.cli.book_source import paper_option, read_either, reading_options, source_name
from swodes.cli.convert_report import counted, say
from swodes.entries.results import Catalogue, CatalogueEntry, PrintedCheck, PrintedTable
from swodes.files.character_data import report_fields
from swodes.files.safe import identity, refuse_existing, write_whole
from swodes.printing.wording import joined, thing_text
from swodes.rules.character import Power
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.skills import fitting

# Each kind's heading, and its name for one and for several.
_KINDS = {
    "weapon": ("Weapons", "weapon", "weapons"),
    "armour": ("Armour", "piece of armour", "pieces of armour"),
    "gear": ("Gear", "piece of gear", "pieces of gear"),
    "power": ("Force powers", "Force power", "Force powers"),
}
_LONGEST_LINE = 110


@click.command()
@click.argument("source")
@click.option("-o", "--output", metavar="cards.pdf", help="Write cards to print.")
@click.option("--json", "as_json", is_flag=True, help="Print the items, checks and tables as JSON.")
@paper_option
@click.option("--force", is_flag=True, help="Replace a file that already exists.")
@reading_options
def catalogue(
    source: str, output: str | None, as_json: bool, paper: str, force: bool, **reading: Any
) -> None:
    """List a D6 book's weapons, armour, gear, Force powers and rollable tables.

    SOURCE is any file that convert reads, a folder or zip of them, Foundry VTT items, or - for pasted text.

    \b
    Examples:
      swodes catalogue rulebook.pdf
      swodes catalogue gear.xlsx -o cards.pdf
      swodes catalogue adventure.md --json
    """
    if not source:  # as from an unset shell variable; it would mean the current folder
        raise click.UsageError("A file's name is empty.")
    if output is not None:
        _check_target(output, source, force)  # before the slow part
    name, found = source_name(source), read_either(source, catalogue_collection, catalogue_data, reading)
    wrote = _write_cards(found, Path(output), paper, force) if output and found.items else []
    if as_json:
        click.echo(json.dumps(_report(found), indent=1))
    elif (found.items or found.tables) and not output:
        click.echo("\n".join(_listing(found)).strip())
    for line in (*_summary(name, found), *wrote):
        say(line)
    if output and not found.items:
        raise SwodesError(f"{output}: was not written, as there is nothing to put in it.")


def _check_target(output: str, source: str, force: bool) -> None:
    if not output.lower().endswith(".pdf"):
        raise click.UsageError(f"-o takes a .pdf file for cards, and {quoted(output)} is not one.")
    if identity(Path(output)) == identity(Path(source)):
        raise SwodesError(f"{output}: is the source itself. Choose another name for the result.")
    if not force:
        refuse_existing(Path(output))


def _write_cards(found: Catalogue, target: Path, paper: str, force: bool) -> list[str]:
    from swodes.printing.item_cards import item_cards

    printed = item_cards(((entry.item, list(map(str, entry.doubts))) for entry in found.items), paper=paper)
    write_whole(target, printed.pdf, replace=force)
    return [*(f"  Warning: {warning}" for warning in printed.warnings), f"Wrote {target}"]


def _report(found: Catalogue) -> dict[str, Any]:
    items = [
        {"name": entry.item.name, "kind": entry.kind, **report_fields(entry.item), **_place(entry)}
        | {"doubts": [doubt._asdict() for doubt in entry.doubts]}
        for entry in found.items
    ]
    checks = [
        {name: getattr(check, name) for name in ("skill", "difficulty", "number")}
        | {"alternatives": _alternatives(check)}
        | _place(check)
        for check in found.checks
    ]
    tables = [
        {"title": table.title, "dice": table.dice}
        | {
            "rows": [
                {"low": row.low, "high": row.high, "text": row.text, "gm_text": row.gm_text}
                for row in table.rows
            ]
        }
        | _place(table)
        for table in found.tables
    ]
    return {"items": items, "checks": checks, "tables": tables, "warnings": found.warnings}


def _alternatives(check: PrintedCheck) -> list[str]:
    """Returns the skills that the book allows too, and those that fit any short name among them."""
    fitting_names = (skill for name in (check.skill, *check.alternatives) for skill in fitting(name))
    return list(dict.fromkeys((*check.alternatives, *fitting_names)))


def _place(listed: CatalogueEntry | PrintedCheck | PrintedTable) -> dict[str, Any]:
    return {"page": listed.page, "line": listed.line} | ({"file": listed.book} if listed.book else {})


def _listing(found: Catalogue) -> Iterator[str]:
    for kind, (heading, _, _) in _KINDS.items():
        entries = [entry.item for entry in found.items if entry.kind == kind]
        yield from ("", heading) if entries else ()
        for item in entries:
            cost = None if isinstance(item, Power) else item.cost
            text = joined(cost is not None and counted(cost, "credit"), thing_text(item), between="; ")
            yield _listed_line(item.name, text)
    yield from ("", "Tables") if found.tables else ()
    for table in found.tables:
        yield _listed_line(table.title, joined(table.dice, counted(len(table.rows), "row"), _where(table)))


def _listed_line(name: str, text: str) -> str:
    opening = joined(name, text, between=": ")[: 2 * _LONGEST_LINE]
    line = textwrap.shorten(opening, _LONGEST_LINE, placeholder="...")
    return f"  {''.join(filter(str.isprintable, line))}"


def _where(listed: CatalogueEntry | PrintedTable) -> str:
    return joined(
        listed.book, f"page {listed.page}" if listed.page else listed.line and f"line {listed.line}"
    )


def _summary(name: str, found: Catalogue) -> Iterator[str]:
    kinds = Counter[str](entry.kind for entry in found.items)
    troubled = [entry for entry in found.items if entry.doubts]
    listed = ", ".join(counted(kinds[kind], *names[1:]) for kind, names in _KINDS.items() if kind in kinds)
    doubtful = f"{len(troubled):,}" if troubled else "none"
    yield f"{name}: {listed}; {doubtful} to check." if kinds else f"{name}: no items or Force powers found."
    for entry in troubled:
        place = _where(entry)
        yield f"  {entry.item.name}{f' ({place})' if place else ''}"
        yield from (f"    {doubt}{f' [id {doubt.id}]' if doubt.id else ''}" for doubt in entry.doubts)
    yield from (f"  Warning: {warning}" for warning in found.warnings)
    if found.checks:
        yield f"It calls for {counted(len(found.checks), 'roll')}, which --json lists as checks."
    if found.tables:
        yield f"It has {counted(len(found.tables), 'table')} to roll on, whose rows --json lists."
    if first := next((doubt.id for entry in troubled for doubt in entry.doubts if doubt.id), None):
        yield f"To settle a doubt, add --fix {first}=CODE (the right code, or level, bonus or ignore)."
