"""Reads one weapon, armour or piece of gear, from a book or from a typed line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from swodes.entries.builder import BlockBuilder
from swodes.entries.equipment import read_armour, read_item, split_item
from swodes.entries.labels import Field, field_key
from swodes.entries.lifted import Doubt
from swodes.entries.source import Source
from swodes.entries.vehicles import read_sensors
from swodes.entries.weapons import STRENGTH_PLUS, read_weapon
from swodes.reading.reader import read
from swodes.rules.character import Armour, Item, Sensor, Weapon
from swodes.rules.errors import SwodesError, quoted
from swodes.text.structure import Block, Structure

Section = Literal["equipment", "weapons", "armour", "gear"]

# SWODES numbers, which a sheet shows and no book has.
_TYPED_LEVELS = re.compile(
    r"(?i)(?:\A|\b(damage|stun|max|at most)(?:imum)?[ :.]*)(-?[0-9]{1,3}(?:/-?[0-9]{1,2})*)( stun| damage)?"
    r"(?=[,;)]| \(|\Z)"
)


class LiftedItem(NamedTuple):
    item: Item
    doubts: tuple[Doubt, ...]


def lift_item(
    source: Source, name: str, parts: Sequence[tuple[str, int, int]], section: Section = "equipment"
) -> LiftedItem:
    """`parts` are its fields: each a label, header or key (or none), and its value's offsets in the book."""
    spans = [(source.offset(start), source.offset(end)) for _, start, end in parts]
    builder = BlockBuilder(source, spans)
    fields = [
        Field(field_key(label), label, source.line(*span))
        for (label, _, _), span in zip(parts, spans, strict=True)
    ]
    return LiftedItem(replace(read_item(builder, name, fields, section), name=name), builder.doubts())


def parse_item(line: str) -> Item:
    """A typed line of equipment, such as `Macrobinoculars (+1D to search)`."""
    builder, name, parts = _typed("Equipment", line)
    return replace(read_item(builder, name, parts, "equipment"), name=name)


def parse_weapon(line: str, *, mounted: bool = False) -> Weapon:
    """A typed `Vibro-ax (STR+3D, max 7D)`, or its figures alone, in which case it has no name."""
    builder, name, parts = _typed("Weapons", line)
    weapon = replace(read_weapon(builder, name, parts, mounted=mounted), name=name)
    if parts and not name and _TYPED_LEVELS.fullmatch(weapon.ranges):  # "13/9/6" alone is a blast
        weapon = weapon if weapon.damage else replace(weapon, ranges="", notes=weapon.ranges)
    for found in _TYPED_LEVELS.finditer(weapon.notes):  # SWODES numbers, which no book has
        word = (found[1] or found[3] or "damage").strip().lower()
        field, levels = (
            word if word in ("damage", "stun") else "maximum",
            tuple(map(int, found[2].split("/"))),
        )
        if getattr(weapon, field) is None:
            given: dict[str, Any] = {field: levels[0]} | ({"blast": levels} if levels[1:] else {})
            weapon = replace(weapon, notes=weapon.notes.replace(found[0], "", 1).strip(" ,;"), **given)
    if weapon.damage is None and weapon.stun is None and re.search(r"[0-9]", weapon.notes):
        raise SwodesError(f"{quoted(line)} gives no damage. Write it as 4D, STR+1D or 5D stun.")
    return weapon


def parse_armour(line: str) -> Armour:
    """A typed `Blast vest (+1D physical, +1 energy)`, or its figures alone, in which case it has no name."""
    builder, name, parts = _typed("Armour", line)
    armour = read_armour(builder, name, parts)
    said = parts[0].text.converted() if parts else ""
    if (not armour and re.search(r"[0-9]", said)) or any(not doubt.id for doubt in builder.doubts()):
        raise SwodesError(
            f"{quoted(line)} does not say what it protects against. Write +1D physical, +1 energy."
        )
    return replace(armour or Armour("", notes=said), name=name)


def parse_sensor(line: str) -> Sensor:
    """A typed `Passive: 10/0D`, or a mode alone."""
    builder = _typed("Sensors", line)[0]
    sensors, _ = read_sensors(builder, builder.source.line(*builder.extent[0]))
    if not sensors and re.search(r"[0-9]", line):
        raise SwodesError(f"{quoted(line)} is not a sensor. Write it as Scan: 50/1D.")
    return sensors[0] if sensors else Sensor(line.strip().lower(), "", 0)


def _typed(label: str, line: str) -> tuple[BlockBuilder, str, list[Field]]:
    """The line is read under its label, as it would stand in a stat block."""
    text = f"{label}: {' '.join(line.split())}"
    findings = read(text)
    if unreadable := next(
        (one for one in findings if one.value is None and one.kind in ("level", "bonus")), None
    ):
        raise SwodesError(f"{quoted(unreadable.original)} is not a dice code. Write one like 4D or 4D+2.")
    source = Source(Structure(text, [Block("paragraph", 0, len(text))]), findings)
    span = (source.offset(len(label) + 2), len(source.text))
    builder, typed = BlockBuilder(source, [span]), source.line(*span)
    figures = _TYPED_LEVELS.match(typed.shape) or STRENGTH_PLUS.match(typed.shape)
    name, description = (typed[:0], typed) if figures else split_item(typed)
    return builder, builder.keep(name), [Field("", "", description)] if description else []
