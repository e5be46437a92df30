"""Lifts stat blocks out of a book, from the reader's findings and the text between them.

marked -> (records | tables | cores, bounds) -> fields -> (characters | vehicles | species)
"""

from collections.abc import Sequence

from swodes.reading.blocks.bounds import find_blocks
from swodes.reading.blocks.characters import lift_character
from swodes.reading.blocks.lifted import Cast, Doubt, Lifted
from swodes.reading.blocks.marked import Marked, without_markup
from swodes.reading.blocks.records import is_keyed, lift_records
from swodes.reading.blocks.species import lift_species
from swodes.reading.blocks.tables import lift_tables
from swodes.reading.blocks.tally import Tally
from swodes.reading.blocks.vehicles import lift_vehicle
from swodes.reading.findings import Cell, Finding

__all__ = ["Cast", "Doubt", "Lifted", "lift"]

_BUILDERS = {"character": lift_character, "vehicle": lift_vehicle, "species": lift_species}


def lift(text: str, findings: Sequence[Finding], *, cells: Sequence[Cell] = ()) -> Cast:
    """Every character, vehicle and species in the text, in the book's order."""
    marked = Marked(text, findings)
    blocks = lift_records(marked.text) if is_keyed(text, cells) else []
    strays: list[str] = []
    if not blocks:
        rows, rest = lift_tables(without_markup(marked.text))
        blocks, strays = find_blocks(rest)
        blocks += rows
    members = (_BUILDERS[block.family](Tally(marked, block)) for block in blocks)
    warnings = (_stray(marked, stray) for stray in strays)
    return Cast(tuple(sorted(members, key=lambda lifted: lifted.start)), tuple(filter(None, warnings)))


def _stray(marked: Marked, text: str) -> str:
    first = marked.first(text)
    if not first:
        return ""
    place = f"Page {first.page}: " if first.page else f"Line {first.line}: " if first.line else ""
    return f'{place}"{marked.shown(text[:200])[:60]}..." is in no stat block, and was not lifted.'
