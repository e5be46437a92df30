"""Rows typed as a book prints them, such as `Blast vest (+1D physical, +1 energy)`."""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any

from swodes.books.convert import convert_text
from swodes.entries.read.typed_lines import (
    parse_armour,
    parse_item,
    parse_sensor,
    parse_weapon,
    split_quantity,
)
from swodes.rules import advancement, skills
from swodes.rules.character import (
    Ability,
    Armour,
    CastMember,
    Character,
    Gear,
    Item,
    Power,
    Sensor,
    Skill,
    Weapon,
)
from swodes.rules.character_rows import Row, row_name
from swodes.rules.checks import usual
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.gear import ITEM_LISTS
from swodes.rules.notation import parse_level
from swodes.rules.weapons import weapon_skill_and_type
from swodes.table.members.sheet_fields import Field, parse_value

_ANYONE = Character("", {})  # reads an item as one that is carried, and not mounted
_DICE = re.compile(r"(?<!\w)[0-9]+ ?[DdWw]6?(?![^\W\d])")
_SKILL_AND_LEVEL = re.compile(r"(.*?[^\s:=])[\s:=]+([-+−]?[0-9][0-9DdWw+\-− ]*)")

# A field that may be given a whole description, and the fields that the description then sets.
_DAMAGE = ("damage", "adds_strength", "maximum", "stun", "stun_adds_strength", "blast", "source")
_PROTECTION = ("physical", "energy", "dexterity", "source")
_DESCRIBED = {
    (Weapon, "damage"): _DAMAGE,
    (Weapon, "stun"): ("stun", "stun_adds_strength"),
    (Armour, "physical"): _PROTECTION,
    (Armour, "energy"): _PROTECTION,
    (Gear, "bonus"): ("bonus", "skills"),
}


def new_row(sheet: CastMember, part: str, line: str) -> Row:
    """Returns the row that a line typed into that list means. Under gear, it may be a weapon or armour."""
    line = parse_value(Field("name", "text"), line)
    if "skills" in part:
        return _skill(sheet, line)
    if part == "abilities":
        name, _, text = line.partition(": ")
        return Ability(_name(name), convert_text(text, show_original=True, bare_numbers=True).text)
    if isinstance(sheet, Character) and part in ITEM_LISTS.values():
        return new_item(part, line)
    return _figured(sheet, part, line) or _bare(part, _name(line))


def new_item(part: str, line: str) -> Item:
    """Returns what a line such as `3 grenades (5D)` means in one of the lists of belongings."""
    line, count = split_quantity(parse_value(Field("name", "text"), line))
    item = _figured(_ANYONE, part, line) or _bare(part, _name(line))
    assert isinstance(item, Weapon | Armour | Gear)
    return replace(item, quantity=count)


def renamed_row(sheet: CastMember, part: str, row: Row, line: str) -> Row | None:
    """Returns the row with the name and figures of that line; None if the line is only a name."""
    if not isinstance(row, Weapon | Armour | Gear):
        return None
    is_counted = isinstance(sheet, Character) and split_quantity(line)[1] > 1
    typed = new_item(part, line) if is_counted else _figured(sheet, part, line)
    if typed is None or type(typed) is not type(row):
        return None
    blank = _bare(part, row_name(typed))
    given = {field.name for field in fields(row) if getattr(typed, field.name) != getattr(blank, field.name)}
    for (model, _), together in _DESCRIBED.items():
        if model is type(row) and given & {*together}:
            given |= {*together}
    return _copied(row, typed, {"name", *given})


def described_row(sheet: CastMember, part: str, row: Row, field: Field, text: str) -> Row | None:
    """Returns the row with a text like `STR+3D (max 7D)` typed in a field, or None if it takes none."""
    together = _DESCRIBED.get((type(row), field.name))
    text += " stun" if field.name == "stun" and "stun" not in text.lower() else ""
    typed = _figured(sheet, part, f"Item ({text})") if together else None
    if not together or typed is None or type(typed) is not type(row):
        return None
    named = {"notes"} if getattr(typed, "notes", "") and not getattr(row, "notes", "") else set()
    return _copied(row, typed, {*together, *named})


def _figured(sheet: CastMember, part: str, line: str) -> Row | None:
    """Returns the row that a line describes, or None if it is only a name, such as `DL-44 (modified)`."""
    if part == "powers" or not re.search("[0-9]", line):
        return None
    parsers: dict[str, Callable[[str], Row]] = {
        "weapons": partial(parse_weapon, mounted=not isinstance(sheet, Character)),
        "armour": parse_armour,
        "gear": parse_item,
        "sensors": parse_sensor,
    }
    try:
        row = parsers[part](line)
    except SwodesError:
        if _DICE.search(line) or re.search(r"[(,:].*[-+−] ?[0-9]", line):
            raise
        return None
    if not _has_figures(row) and not _DICE.search(line):
        return None
    if not row_name(row):
        raise SwodesError(f"Put a name before {quoted(line)}.")
    _name(row_name(row))
    return row


def _has_figures(row: Row) -> bool:
    values = (getattr(row, field.name) for field in fields(row) if field.name != "quantity")
    return any(type(value) is int and value for value in values) or getattr(row, "adds_strength", False)


def _bare(part: str, name: str) -> Row:
    if part == "weapons":
        return Weapon(name, damage_type="energy" if weapon_skill_and_type(name)[1] else "physical")
    rows: dict[str, Row] = {
        "armour": Armour(name),
        "gear": Gear(name),
        "powers": Power(name),
        "sensors": Sensor(name, "", 0),
    }
    return rows[part]


def _skill(sheet: CastMember, line: str) -> Skill:
    """Reads `dodge`, `dodge 9` or `dodge 4D+2`. A number that ends a specialisation is part of its name."""
    typed = _SKILL_AND_LEVEL.fullmatch(line)
    if typed and ":" in typed[1] and not _DICE.search(typed[2]):
        typed = None
    name = _name(typed[1] if typed else line)
    if isinstance(sheet, Character):
        skill = advancement.skill_to_raise(sheet, name)
        skill = skill if skill.statistic else replace(skill, level=max(skill.level, advancement.FIRST_LEVEL))
    else:
        skill = usual(skills.canonical(name)) or Skill(skills.tidy(name), 0)
    return replace(skill, level=parse_level(typed[2]).level) if typed else skill


def _name(text: str) -> str:
    name: str = parse_value(Field("name", "name"), text)
    return name


def _copied(row: Any, typed: Row, names: set[str]) -> Row:
    changed: Row = replace(row, **{name: getattr(typed, name) for name in names})
    return changed
