"""Copies a sheet as a SWODES stat block, and makes sure that the block reads back with the same figures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from swodes.books.cast import cast_data
from swodes.printing.stat_block import stat_block
from swodes.rules.character import Armour, CastMember, Character, Gear, Power, Sensor, Skill, Vehicle, Weapon

Sheet = TypeVar("Sheet", bound=CastMember)

# A stat block has no place for these: where a number came from, what it cost, and words about it.
_UNCOMPARED = frozenset(
    ("source", "shields_source", "id", "cost", "ledger", "credit_ledger", "creation", "hold", "prerequisites")
) | {"notes", "story", "details", "abilities", "description", "text", "dark_side"}
_ROWS = (Armour, Gear, Power, Sensor, Skill, Weapon)


class CopiedBlock(NamedTuple):
    text: str
    lacks_notes: bool  # some of the sheet's words would have been misread as figures, and are left out
    differences: tuple[str, ...]  # the names of all that reads back otherwise than the sheet has it


def copy_as_block(sheet: CastMember) -> CopiedBlock:
    """Returns the fullest block that reads back the same, or else the one that comes nearest."""
    tried = []
    for shorter, lacks_notes in _ways_to_write(sheet):
        text = stat_block(shorter)
        tried.append(CopiedBlock(text, lacks_notes, differences(sheet, text)))
        if not tried[-1].differences:
            break
    return min(tried, key=lambda block: len(block.differences))


def differences(sheet: CastMember, text: str) -> tuple[str, ...]:
    """Returns the names of the sheet's figures and rows that a text does not give back."""
    read = [lifted.member for lifted in cast_data(text.encode(errors="replace"), "block.md").members]
    own = _figures(sheet)
    if len(read) != 1 or type(read[0]) is not type(sheet):
        return tuple(own)
    other = _figures(read[0])
    return tuple(name for name in own | other if own.get(name) != other.get(name))


def _ways_to_write(sheet: CastMember) -> Iterator[tuple[CastMember, bool]]:
    """Yields the sheet with ever less of its words, and says whether any are missing."""
    if isinstance(sheet, Character) and sheet.abilities:
        yield _without_natural_kit(sheet), False
    yield sheet, False
    plain = replace(sheet, notes="")
    yield plain, plain != sheet
    yield (plain := _without_remarks(plain)), plain != sheet
    if not isinstance(plain, Vehicle):
        yield replace(plain, abilities=tuple(replace(one, text="") for one in plain.abilities)), True
        yield replace(plain, abilities=()), True


def _without_natural_kit(character: Character) -> Character:
    """Returns the character without the claws and hide that its abilities describe already."""
    described = {ability.name for ability in character.abilities}
    return replace(
        character,
        weapons=tuple(one for one in character.weapons if one.name not in described),
        armour=tuple(one for one in character.armour if one.name not in described),
    )


def _without_remarks(sheet: Sheet) -> Sheet:
    """Returns the sheet without the notes on its items, its story or a vehicle's details."""
    parts = (part for part in ("weapons", "armour", "gear") if hasattr(sheet, part))
    changes: dict[str, Any] = {
        part: tuple(replace(item, notes="") for item in getattr(sheet, part)) for part in parts
    }
    if isinstance(sheet, Character):
        changes["story"] = ""
    if isinstance(sheet, Vehicle):
        changes["details"] = {"Craft": sheet.details.get("Craft", sheet.name)}
    return replace(sheet, **changes)


def _figures(sheet: CastMember) -> dict[str, object]:
    """Returns each field by its name in words, and each row of a list by the row's own name."""
    figures: dict[str, Any] = {}
    for name, value in _compared(sheet).items():
        if isinstance(value, tuple) and all(isinstance(row, _ROWS) for row in value):
            for row in value:
                figures.setdefault(row.mode if isinstance(row, Sensor) else row.name, []).append(_row(row))
        else:
            figures[name.replace("_", " ")] = sorted(value) if isinstance(value, tuple) else value
    return figures


def _row(row: object) -> dict[str, Any]:
    figures = _compared(row)
    if isinstance(row, Power):
        figures["rolls"] = [(roll.skill, roll.difficulty) for roll in row.rolls]
    return figures


def _compared(record: object) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if name not in _UNCOMPARED}
