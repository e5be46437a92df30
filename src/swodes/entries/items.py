"""Reads one weapon, armour or piece of gear, from a book or from a typed line."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from swodes.entries.armour import read_armour
from swodes.entries.equipment import Belongings, split_item
from swodes.entries.fields import Block, Field
from swodes.entries.lifted import Doubt
from swodes.entries.marked import Marked
from swodes.entries.source import Source
from swodes.entries.tally import Tally
from swodes.entries.weapons import read_weapon
from swodes.reading.reader import read
from swodes.rules.character import Armour, Gear, Species, Weapon
from swodes.rules.errors import SwodesError, quoted

Section = Literal["equipment", "weapons", "armour"]


class LiftedItem(NamedTuple):
    item: Weapon | Armour | Gear
    doubts: tuple[Doubt, ...]


def lift_item(
    source: Source, name: str, parts: Sequence[tuple[str, int, int]], section: Section = "equipment"
) -> LiftedItem:
    """`parts` are its fields: each a label, header or key (or none), and its value's offsets in the book."""
    text, findings = "", []
    for label, start, end in parts:
        text += f"{'; ' * bool(text)}{label}{': ' * bool(label)}"
        shift = len(text) - start
        findings += [
            replace(one, start=one.start + shift, end=one.end + shift)
            for one in source.findings
            if start <= one.start < end and one.kind in ("level", "bonus", "amount")
        ]
        text += source.structure.text[start:end]
    tally, line = _tally(Marked(text, findings))
    kit = Belongings(tally)
    kit.add(f"Item ({line})" if not name else f"{name} ({line})", section)
    item: Weapon | Armour | Gear = next(iter((*kit.weapons, *kit.armour, *kit.gear)), Gear(name))
    return LiftedItem(replace(item, name=name), tally.lifted(Species("", {}), ()).doubts)


def parse_weapon(line: str, *, mounted: bool = False) -> Weapon:
    """A typed `Vibro-ax (STR+3D, max 7D)`, or its figures alone, in which case it has no name."""
    tally, text = _tally(Marked(line, read(line)))
    name, description = split_item(text)
    return replace(read_weapon(tally, name, description, mounted=mounted), name=tally.shown(name))


def parse_armour(line: str) -> Armour:
    """A typed `Blast vest (+1D physical, +1 energy)`, or its figures alone, in which case it has no name."""
    tally, text = _tally(Marked(line, read(line)))
    name, description = split_item(text)
    armour = read_armour(tally, name, description)
    if description and not armour:
        raise SwodesError(f"{quoted(line)} gives no protection. Write it as +1D physical, +1 energy.")
    return replace(armour or Armour(""), name=tally.shown(name))


def _tally(marked: Marked) -> tuple[Tally, str]:
    text = " ".join(marked.text.split())
    return Tally(marked, Block("character", "item", [Field("", "", text)])), text
