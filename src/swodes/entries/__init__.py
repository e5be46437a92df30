"""Lifts a book's characters, vehicles and species out of its structure and findings.

source -> (records | tables | labels, stat_runs, find_blocks) -> fields -> (characters | vehicles | species)
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from swodes.entries.builder import BlockBuilder
from swodes.entries.characters import CharacterReader
from swodes.entries.fields import StatBlock
from swodes.entries.find_blocks import find_blocks
from swodes.entries.labels import in_order, rated_labels
from swodes.entries.lifted import Cast, Doubt, Lifted
from swodes.entries.records import RecordReader
from swodes.entries.source import Source
from swodes.entries.species import lift_species
from swodes.entries.tables import TableReader
from swodes.entries.vehicles import VehicleReader
from swodes.reading.findings import Finding
from swodes.text.structure import Span, Structure

__all__ = ["Cast", "Doubt", "Lifted", "lift"]


def lift(structure: Structure, findings: Sequence[Finding]) -> Cast:
    """Every character, vehicle and species in the book, in its order."""
    source = Source(structure, findings)
    labels = in_order(rated_labels(source))
    if source.blocks and all(block.kind == "field" and block.path for block in source.blocks):
        records = RecordReader(source, labels)
        blocks, strays = records.blocks(), records.strays
    else:
        tables = TableReader(source, labels)
        labels = in_order([*tables.labels, *labels])
        blocks, strays = find_blocks(source, labels, (0, len(source.text)))
        strays += tables.records.strays if tables.blocks else ()
        blocks = sorted([*blocks, *tables.blocks], key=lambda block: min(block.extent))
    ours = [block for block in blocks if block.family != "foreign"]
    namesakes = Counter(name for name, _ in {(block.name.text, block.name.aside) for block in ours})
    members = tuple(_lifted(source, block, namesakes[block.name.text] > 1) for block in ours)
    return Cast(members, tuple(_warnings(source, blocks, strays)))


def _lifted(source: Source, block: StatBlock, has_namesake: bool) -> Lifted:
    """Namesakes keep the asides that tell them apart."""
    builder, (name, aside, *_) = BlockBuilder(source, block.extent), block.name
    name = f"{name} ({aside})" if has_namesake and aside else name
    name = name[:200].rstrip(" ,;|") or f"Unnamed {block.family}"
    if block.family == "species":
        return lift_species(builder, block, name)
    return (VehicleReader if block.family == "vehicle" else CharacterReader)(builder, block).lifted(name)


def _warnings(source: Source, blocks: list[StatBlock], strays: list[Span]) -> Iterator[str]:
    foreign = [(block.name.text[:60], *min(block.extent)) for block in blocks if block.family == "foreign"]
    if foreign:
        names = (f"{name or 'one with no name'} ({_place(source, start)})" for name, start, _ in foreign)
        yield f"Not lifted, as the statistics of other D6 games are unsupported: {', '.join(names)}."
    for start, end in strays:
        if source.all[start:end].has_finding:
            words = source.all[start : min(end, start + 200)].converted()[:60]
            place = _place(source, start).capitalize()
            yield f'{place}: "{words}..." is in no stat block, and was not lifted.'


def _place(source: Source, start: int) -> str:
    """That of the first code from here on."""
    found = source.all[start : start + 10_000].codes
    page, line = (found[0].finding.page, found[0].finding.line) if found else (None, None)
    return f"page {page}" if page else f"line {line}" if line else "in the book"
