"""The fields of a sheet that can be edited, and how each is written and read as text."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from swodes.rules.character import (
    STATISTICS,
    Ability,
    Armour,
    CastMember,
    Character,
    Gear,
    Power,
    PowerRoll,
    Sensor,
    Skill,
    Species,
    Vehicle,
    Weapon,
)
from swodes.rules.character_rows import Row
from swodes.rules.difficulty import DIFFICULTIES, parse_difficulty
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.notation import parse_level, parse_modifier

LONGEST_NAME = 120
_LONGEST = {"long": 50_000, "name": LONGEST_NAME}
_LONGEST_LINE = 2_000
_LONGEST_BRIEF = 120
_SEPARATORS = {"levels": " / ", "words": ", ", "range": " to "}

FieldKind = Literal[
    "name", "text", "long", "level", "bonus", "count", "flag", "choice", "levels", "words", "range", "rolls"
]


@dataclass(frozen=True)
class Field:
    """A level or a bonus may be typed as a dice code. An optional field left empty is None."""

    name: str
    kind: FieldKind
    optional: bool = False
    title: str = ""
    choices: tuple[str, ...] = ()
    extra: bool = False  # seldom needed, so the editor folds it away

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ").capitalize()


def _extra(*fields: Field) -> list[Field]:
    return [replace(field, extra=True) for field in fields]


_NAME, _NOTES = Field("name", "name"), Field("notes", "long")
_COST, _STOWED = Field("cost", "count", optional=True), Field("stowed", "flag")
_QUANTITY = Field("quantity", "count", title="How many")

_FIELDS: Mapping[type, list[Field]] = {
    Character: [
        _NAME,
        *(Field(name, "text") for name in ("type", "species", "move")),
        Field("skill_points", "count"),
        Field("force_points", "count", title="Force Points"),
        Field("dark_side_points", "count", title="Dark Side Points"),
        Field("credits", "count"),
        _NOTES,
        Field("story", "long"),
        *_extra(
            Field("scale", "text"),
            Field("force_sensitive", "flag", title="Force-sensitive"),
            Field("template", "flag"),
            Field("suggested_skills", "words"),
            Field("starting_skill_levels", "count", optional=True),
        ),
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
        *_extra(
            Field("skill", "text"),
            Field("damage_type", "choice", choices=("energy", "physical")),
            Field("adds_strength", "flag", title="Adds to Strength"),
            _QUANTITY,
            Field("bonus", "bonus", title="Bonus to hit"),
            Field("stun", "level", optional=True),
            Field("stun_adds_strength", "flag", title="Stun adds to Strength"),
            Field("maximum", "level", optional=True, title="Most damage"),
            Field("blast", "levels", title="Blast bands"),
            Field("fire_control", "bonus", optional=True),
            Field("fire_control_level", "level", optional=True, title="In lieu of skill"),
            *(Field(name, "text") for name in ("scale", "ranges", "notes")),
            _COST,
        ),
    ],
    Armour: [
        _NAME,
        *(Field(name, "bonus") for name in ("physical", "energy")),
        *_extra(Field("dexterity", "bonus"), _QUANTITY, Field("notes", "text"), _COST, _STOWED),
    ],
    Gear: [
        _NAME,
        _QUANTITY,
        *_extra(Field("bonus", "bonus"), Field("skills", "words", title="To skills")),
        *_extra(Field("notes", "text"), _COST, _STOWED),
    ],
    Ability: [_NAME, Field("text", "long")],
    Power: [
        _NAME,
        *_extra(
            Field("rolls", "rolls"),
            Field("kept_up", "flag", title="May be kept up"),
            Field("requires", "words"),
            Field("dark_side", "text", title="Dark-side warning"),
            Field("description", "long"),
        ),
    ],
    Sensor: [Field("mode", "name"), Field("range", "text"), Field("bonus", "bonus")],
}

LISTS: Mapping[type, tuple[str, ...]] = {
    Character: ("skills", "weapons", "armour", "gear", "abilities", "powers"),
    Vehicle: ("weapons", "crew_skills", "sensors"),
    Species: ("abilities",),
}

# What is earned, bought or the GM's to decide. A player edits the rest of their own sheet.
GM_ONLY = (
    *("statistics", "skills", "skill_points", "force_points", "dark_side_points", "force_sensitive"),
    *("powers", "credits", "template", "suggested_skills", "starting_skill_levels"),
)
GM_ONLY_IN_ROWS = ("cost",)


def fields_of(record: object) -> list[Field]:
    """Returns the fields of a sheet or of one of its rows. Damage that is added to Strength is a bonus."""
    fields = _FIELDS[type(record)]
    if not isinstance(record, Weapon):
        return fields
    added = {"damage": record.adds_strength, "stun": record.stun_adds_strength}
    return [replace(field, kind="bonus") if added.get(field.name) else field for field in fields]


def keyed_fields(sheet: CastMember) -> dict[str, list[Field]]:
    """Returns the fields of the sheet's tables, by table."""
    if isinstance(sheet, Character):
        return {"statistics": [Field(name, "level", optional=True) for name in STATISTICS]}
    if isinstance(sheet, Species):
        return {"ranges": [Field(name, "range", optional=True) for name in STATISTICS]}
    return {"details": [Field(name, "text", optional=True) for name in sheet.details]}


def format_value(field: Field, value: Any) -> str:
    if value is None or value is False:
        return ""
    if field.kind == "rolls":
        return ", ".join(
            f"{one.skill} {'' if one.difficulty is None else one.difficulty}".strip() for one in value
        )
    if field.kind in _SEPARATORS:
        return _SEPARATORS[field.kind].join(map(str, value))
    return f"{value:+}" if field.kind == "bonus" and value else str(value)


def extras_in_brief(row: Row) -> list[str]:
    """Returns a few words for each of a row's folded fields that is not as it usually is."""
    usual, words = {field.name: field.default for field in dataclasses.fields(row)}, []
    for field in fields_of(row):
        value = getattr(row, field.name)
        if not field.extra or value == usual[field.name] or field.name in ("adds_strength", "cost"):
            continue
        text = "" if field.kind == "flag" else format_value(field, value)[:_LONGEST_BRIEF]
        needs_label = field.kind not in ("text", "long", "choice", "rolls")
        words.append(f"{field.label} {text}".strip() if needs_label else text)
    return words


def parse_value(field: Field, text: str) -> Any:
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
    if field.name == _QUANTITY.name and field.kind == "count" and _number(field, text) < 1:
        raise SwodesError("There must be 1 or more. If none are left, remove the item.")
    if field.kind == "flag":
        return bool(text)
    if field.kind in ("words", "rolls"):
        words = tuple(word.strip().lower() for word in text.split(",") if word.strip())
        return words if field.kind == "words" else tuple(map(_power_roll, words))
    if field.kind in ("levels", "range"):
        levels = tuple(_number(field, part.strip()) for part in re.split("/|,|to", text) if text)
        if field.kind == "range" and (len(levels) != 2 or levels[0] > levels[1]):
            raise SwodesError(f"Write the range of {field.label} as its least and its most, like 2 to 9.")
        return levels
    return _number(field, text) if field.kind in ("level", "bonus", "count") else text


def parse_credits(text: str) -> int | None:
    """Reads an amount such as `1,500`, or None where nothing was typed."""
    amount: int | None = parse_value(Field("amount", "count", optional=True, title="The amount"), text)
    return amount


def _number(field: Field, text: str) -> int:
    text = text.replace("−", "-") or ("0" if field.kind == "bonus" else "")
    if re.fullmatch(r"[-+]?(?:[0-9]{1,15}|[0-9]{1,3}(?:[, ][0-9]{3}){1,4})", text):
        return int(re.sub("[, ]", "", text))
    if field.kind == "count" or not re.match(r"[-+]? ?[0-9]+ ?[dDwW]", text):
        raise SwodesError(f"{field.label} must be a whole number, not {quoted(text)}.")
    return parse_modifier(text, several=False).bonus if field.kind == "bonus" else parse_level(text).level


def _power_roll(text: str) -> PowerRoll:
    """Reads `control moderate`, `sense 12`, or `alter` alone where the difficulty depends on the case."""
    skill, _, difficulty = " ".join(text.replace(":", " ").split()).partition(" ")
    if skill in ("control", "sense", "alter") and not difficulty:
        return PowerRoll(skill)
    if skill not in ("control", "sense", "alter"):
        raise SwodesError(
            f"{quoted(text)} is not a power's roll. Write them like: control moderate, sense 12."
        )
    number = parse_difficulty(difficulty)
    named = {value: name.lower() for name, value in DIFFICULTIES.items()}
    return PowerRoll(skill, number if difficulty[-1].isdigit() else named[number])
