"""The fields of a sheet that can be edited, and how each is written and read as text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from swodes.rules import dice
from swodes.rules.character import Ability, Armour, Character, Gear, Sensor, Skill, Species, Vehicle, Weapon
from swodes.rules.errors import SwodesError, quoted

_LONGEST = {"long": 50_000, "name": 120}
_LONGEST_LINE = 2_000


@dataclass(frozen=True)
class Field:
    """A level or a bonus may be typed as a dice code. An optional field left empty is None."""

    name: str
    kind: Literal[
        "name", "text", "long", "level", "bonus", "count", "flag", "choice", "levels", "words", "range"
    ]
    optional: bool = False
    title: str = ""
    choices: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ").capitalize()


_NAME, _NOTES = Field("name", "name"), Field("notes", "long")

FIELDS: Mapping[type, list[Field]] = {
    Character: [
        _NAME,
        *(Field(name, "text") for name in ("type", "species", "scale", "move")),
        Field("skill_points", "count"),
        Field("force_points", "count", title="Force Points"),
        Field("dark_side_points", "count", title="Dark Side Points"),
        Field("force_sensitive", "flag", title="Force-sensitive"),
        _NOTES,
    ],
    Vehicle: [
        _NAME,
        *(Field(name, "text") for name in ("type", "scale")),
        Field("skill", "text", title="Piloted with"),
        Field("hull", "level", optional=True),
        *(Field(name, "bonus", optional=True) for name in ("maneuverability", "shields")),
        _NOTES,
    ],
    Species: [_NAME, Field("statistic_total", "count", optional=True), Field("move", "text"), _NOTES],
    Skill: [Field("level", "level")],
    Weapon: [
        _NAME,
        Field("damage", "level", optional=True),
        Field("adds_strength", "flag", title="Adds to Strength"),
        Field("skill", "text"),
        Field("damage_type", "choice", choices=("energy", "physical")),
        Field("bonus", "bonus", title="Bonus to hit"),
        Field("stun", "level", optional=True),
        Field("maximum", "level", optional=True, title="Most damage"),
        Field("blast", "levels", title="Blast bands"),
        Field("fire_control", "bonus", optional=True),
        Field("fire_control_level", "level", optional=True, title="In lieu of skill"),
        *(Field(name, "text") for name in ("scale", "ranges", "notes")),
    ],
    Armour: [
        _NAME,
        *(Field(name, "bonus") for name in ("physical", "energy", "dexterity")),
        Field("notes", "text"),
    ],
    Gear: [
        _NAME,
        Field("bonus", "bonus"),
        Field("skills", "words", title="To skills"),
        Field("notes", "text"),
    ],
    Ability: [_NAME, Field("text", "long")],
    Sensor: [Field("mode", "name"), Field("range", "text"), Field("bonus", "bonus")],
}

LISTS: Mapping[type, tuple[str, ...]] = {
    Character: ("skills", "weapons", "armour", "gear", "abilities"),
    Vehicle: ("weapons", "crew_skills", "sensors"),
    Species: ("abilities",),
}

# What is earned or bought. A player edits the rest of their own sheet.
GM_ONLY = ("statistics", "skills", "skill_points", "force_points", "dark_side_points", "force_sensitive")


def spelt(field: Field, value: Any) -> str:
    if value is None or value is False:
        return ""
    if field.kind in ("levels", "words", "range"):
        return {"levels": " / ", "words": ", ", "range": " to "}[field.kind].join(map(str, value))
    return f"{value:+}" if field.kind == "bonus" and value else str(value)


def parsed(field: Field, text: str) -> Any:
    if len(text) > (most := _LONGEST.get(field.kind, _LONGEST_LINE)):
        raise SwodesError(f"{field.label} is past the limit of {most:,} letters.")
    if field.kind != "long":
        text = " ".join(text.split())
    if not text and field.optional:
        return None
    if field.kind == "name" and not text:
        raise SwodesError("Give a name.")
    if field.kind == "choice" and text not in field.choices:
        raise SwodesError(f"{field.label} must be {' or '.join(field.choices)}.")
    if field.kind == "flag":
        return bool(text)
    if field.kind == "words":
        return tuple(word.strip().lower() for word in text.split(",") if word.strip())
    if field.kind in ("levels", "range"):
        levels = tuple(_number(field, part.strip()) for part in re.split("/|,|to", text) if text)
        if field.kind == "range" and (len(levels) != 2 or levels[0] > levels[1]):
            raise SwodesError(f"Write the range of {field.label} as its least and its most, like 2 to 9.")
        return levels
    return _number(field, text) if field.kind in ("level", "bonus", "count") else text


def _number(field: Field, text: str) -> int:
    text = text.replace("−", "-") or ("0" if field.kind == "bonus" else "")
    if re.fullmatch(r"[-+]?[0-9]{1,12}", text):
        return int(text)
    if field.kind == "count" or not re.match(r"[-+]? ?[0-9]+ ?[dD]", text):
        raise SwodesError(f"{field.label} must be a whole number, not {quoted(text)}.")
    return dice.bonus(text) if field.kind == "bonus" else dice.level(text)
