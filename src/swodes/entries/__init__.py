"""Lifts stat blocks out of a book, from the reader's findings and the text between them.

marked -> (records | markup, tables, cores, bounds) -> fields -> (characters | vehicles | species)
"""

from collections.abc import Sequence
from itertools import accumulate

from swodes.entries.bounds import find_blocks
from swodes.entries.characters import lift_character
from swodes.entries.endings import with_remarks_as_notes
from swodes.entries.lifted import Cast, Doubt, Lifted
from swodes.entries.marked import Marked, cut
from swodes.entries.markup import without_markup
from swodes.entries.records import is_keyed, lift_records
from swodes.entries.species import lift_species
from swodes.entries.tables import lift_tables
from swodes.entries.tally import Tally
from swodes.entries.vehicles import lift_vehicle
from swodes.reading.findings import Cell, Edit, Finding, apply_edits

__all__ = ["Cast", "Doubt", "Lifted", "lift"]

_BUILDERS = {"character": lift_character, "vehicle": lift_vehicle, "species": lift_species}


def lift(text: str, findings: Sequence[Finding], *, cells: Sequence[Cell] = (), spaced: bool = True) -> Cast:
    """Every character, vehicle and species in the text, in the book's order.

    Unless the text is `spaced`, no blank line parts a block from the paragraph after it.
    """
    keyed = is_keyed(text, cells)
    marked = Marked(_unwrapped(text, cells), findings)
    blocks = lift_records(marked.text) if keyed else []
    if keyed and not blocks:  # a value may hold a whole stat block, lines and all
        marked = Marked(text, findings)
    strays: list[str] = []
    if not blocks:
        rows, rest = lift_tables(without_markup(marked.text))
        blocks, strays = find_blocks(rest)
        blocks = [*(blocks if spaced else map(with_remarks_as_notes, blocks)), *rows]
    members = [_BUILDERS[block.family](Tally(marked, block)) for block in blocks]
    # One with no codes has no place of its own, and stays after the one before it.
    places = list(accumulate([lifted.start for lifted in members], _either))
    ordered = (lifted for _, lifted in sorted(zip(places, members, strict=True), key=lambda pair: pair[0]))
    warnings = (_stray(marked, stray) for stray in strays)
    return Cast(tuple(ordered), tuple(filter(None, warnings)))


def _either(before: int, start: int) -> int:
    return start or before


def _unwrapped(text: str, cells: Sequence[Cell]) -> str:
    """With each cell on one line, and every offset as it was."""
    values = ((cell.start, text[cell.start : cell.end].rstrip("\n")) for cell in cells)
    joins = (Edit(at, at + len(value), value.replace("\n", " ")) for at, value in values if "\n" in value)
    return apply_edits(text, joins)


def _stray(marked: Marked, text: str) -> str:
    first = marked.first(text)
    if not first:
        return ""
    place = f"Page {first.page}: " if first.page else f"Line {first.line}: " if first.line else ""
    return f'{place}"{marked.shown(cut(text, 200))[:60]}..." is in no stat block, and was not lifted.'
