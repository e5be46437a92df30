"""A sheet as a stat block in SWODES numbers: Markdown that a GM can paste into an adventure."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from swodes.printing.wording import Pairs, filled, gear_text, joined, power_text, skill_name, skills_under
from swodes.rules.character import (
    STATISTICS,
    Ability,
    Armour,
    CastMember,
    Character,
    Gear,
    Item,
    Power,
    Skill,
    Species,
    Vehicle,
    Weapon,
)
from swodes.rules.quantities import counted_name
from swodes.rules.weapons import weapon_skill_and_type


def stat_block(sheet: CastMember) -> str:
    """Returns the sheet as a heading and the lines under it."""
    if isinstance(sheet, Character):
        lines = _character(sheet)
    else:
        lines = _vehicle(sheet) if isinstance(sheet, Vehicle) else _species(sheet)
    notes = _fields([("Notes", sheet.notes.removeprefix("Notes:"))])
    # Brackets in a heading would be read as a remark or a count, and not as part of the name.
    name = _fields([("Name", sheet.name)]) if "(" in sheet.name else []
    return "\n".join((f"### {_one_line(sheet.name)}", "", *name, *lines, *notes, ""))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _fields(pairs: Pairs) -> list[str]:
    return [f"{label}: {_one_line(text)}" for label, text in filled(pairs)]


def _listed(label: str, lines: Iterable[str]) -> list[str]:
    """Returns a label over its bulleted lines, or nothing if there are none."""
    bullets = [f"- {_one_line(line)}" for line in lines]
    return [f"{label}:", *bullets, ""] if bullets else []


def _count(number: int) -> str:
    return str(number) if number else ""


def _signed(bonus: int | None) -> str:
    return "" if bonus is None else f"{bonus:+}"


def _character(character: Character) -> list[str]:
    scale = "" if character.scale == "character" else character.scale.capitalize()
    counts = [
        ("Force Sensitive", "Yes" if character.force_sensitive else ""),
        ("Force Points", _count(character.force_points)),
        ("Dark Side Points", _count(character.dark_side_points)),
        ("Skill Points", _count(character.skill_points)),
        ("Move", character.move),
        ("Credits", _count(character.credits)),
    ]
    return [
        *_fields([("Type", character.type), ("Species", character.species), ("Scale", scale)]),
        *_statistics(character),
        *_fields(counts),
        *_listed("Special Abilities", map(_ability, character.abilities)),
        *_listed("Force Powers", map(_power, character.powers)),
        *_listed("Weapons", (_item(one, _weapon_figures(one)) for one in character.weapons)),
        *_listed("Armour", (_item(one, _armour_figures(one)) for one in character.armour)),
        *_listed("Gear", (_item(one, _gear_figures(one)) for one in character.gear)),
        *character.story.splitlines(),
    ]


def _statistics(character: Character) -> list[str]:
    """Returns each statistic over its skills, and then the skills that have none."""
    lines = []
    for name in (name for name in STATISTICS if name in character.statistics):
        lines += [f"{name.upper()} {character.statistics[name]}", _skills(skills_under(character, name))]
    others = skills_under(character, None)
    unplaced = [
        ("Skills", _skills([skill for skill in others if skill.kind != "force"])),
        ("Suggested Skills", ", ".join(character.suggested_skills)),
        ("Force Skills", _skills([skill for skill in others if skill.kind == "force"])),
    ]
    return [*filter(None, lines), *_fields(unplaced)]


def _skills(skills: Sequence[Skill]) -> str:
    listed = ", ".join(f"{skill_name(skill)} {skill.level}" for skill in skills)
    return listed[:1].upper() + listed[1:]


def _ability(ability: Ability) -> str:
    return joined(ability.name, ability.text, between=": ")


def _power(power: Power) -> str:
    return f"{power.name} ({power_text(power)})" if power.rolls else power.name


def _item(item: Item, figures: str) -> str:
    return f"{counted_name(item)} ({figures})" if figures else counted_name(item)


def _damage(weapon: Weapon) -> str:
    """Returns its damage and its stun setting, in the words that the reader knows."""
    bands = "/".join(map(str, weapon.blast))
    stun = "" if weapon.stun is None else str(weapon.stun)
    if weapon.stun_adds_strength and weapon.stun is not None:
        stun = f"STR{weapon.stun:+}"
    if weapon.stun_only:
        return joined(f"{bands or stun} stun", _limit(weapon))
    if weapon.damage is None:
        return ""
    damage = f"STR{weapon.damage:+}" if weapon.adds_strength else bands or str(weapon.damage)
    return joined(f"{damage} damage", _limit(weapon), stun and f"{stun} stun")


def _limit(weapon: Weapon) -> str:
    return "" if weapon.maximum is None else f"maximum {weapon.maximum}"


def _fire_control(weapon: Weapon) -> str:
    if weapon.fire_control_level is not None:
        return f"{weapon.fire_control_level} (in lieu of skill)"
    return _signed(weapon.fire_control)


def _weapon_figures(weapon: Weapon) -> str:
    """Returns what follows a carried weapon's name. What the name itself implies is left out."""
    skill, is_energy = weapon_skill_and_type(weapon.name, weapon.adds_strength)
    is_implied = skill == weapon.skill and is_energy == (weapon.damage_type == "energy")
    return joined(
        _damage(weapon),
        not is_implied and weapon.damage_type,
        not is_implied and weapon.skill and f"skill: {weapon.skill}",
        _fire_control(weapon) and f"fire control {_fire_control(weapon)}",
        weapon.scale and f"{weapon.scale} scale",
        weapon.ranges and f"range {weapon.ranges}",
        weapon.notes,
        weapon.bonus and f"{weapon.bonus:+} to hit",
    )


def _armour_figures(armour: Armour) -> str:
    return joined(
        f"{armour.physical:+} physical",
        f"{armour.energy:+} energy",
        armour.dexterity and f"{armour.dexterity:+} Dexterity",
        armour.beyond_figures(armour.notes),
        armour.stowed and "stowed",
    )


def _gear_figures(gear: Gear) -> str:
    """Returns what follows its name. Notes from a book state its bonus already."""
    return gear_text(replace(gear, bonus=0) if f"{gear.bonus:+} " in gear.notes else gear)


def _vehicle(vehicle: Vehicle) -> list[str]:
    opening = [("Craft", vehicle.details.get("Craft", vehicle.name)), ("Type", vehicle.type)]
    own = [
        ("Scale", vehicle.scale.capitalize()),
        ("Skill", vehicle.skill.capitalize()),
        ("Crew Skill", _skills(vehicle.crew_skills)),
        ("Maneuverability", _signed(vehicle.maneuverability)),
        ("Hull", "" if vehicle.hull is None else str(vehicle.hull)),
        ("Shields", _signed(vehicle.shields)),
    ]
    # A detail with a figure's label is that figure in the book's own words, such as "13 (9 when open)".
    fields = dict(filled([*opening, *own])) | {
        label: text for label, text in vehicle.details.items() if _agrees(text, dict(own).get(label, ""))
    }
    sensors = (f"{one.mode.capitalize()}: {one.range}/{one.bonus:+}" for one in vehicle.sensors)
    weapons = [line for weapon in vehicle.weapons for line in _mounted_weapon(weapon)]
    return [
        *_fields(list(fields.items())),
        *_listed("Sensors", sensors),
        *(["Weapons:", *weapons, ""] * bool(weapons)),
    ]


def _agrees(detail: str, figure: str) -> bool:
    return figure.casefold() in detail.casefold()


def _mounted_weapon(weapon: Weapon) -> list[str]:
    parts = [
        ("Scale", weapon.scale.capitalize()),
        ("Skill", weapon.skill.capitalize()),
        ("Fire Control", _fire_control(weapon)),
        ("Range", weapon.ranges),
        ("Damage", joined(_damage(weapon).replace(" damage", "", 1), _unusual_type(weapon)) or "none"),
    ]
    labelled = (note for note in weapon.notes.split("; ") if note)
    return [f"- {_one_line(weapon.name)}", *(f"  - {line}" for line in (*_fields(parts), *labelled))]


def _unusual_type(weapon: Weapon) -> str:
    is_energy = weapon_skill_and_type(weapon.name, weapon.adds_strength)[1]
    return "" if is_energy == (weapon.damage_type == "energy") else weapon.damage_type


def _species(species: Species) -> list[str]:
    total = "" if species.statistic_total is None else str(species.statistic_total)
    return [
        *_fields([("Statistic Total", total)]),
        *(f"{name.upper()} {low}/{high}" for name, (low, high) in species.ranges.items()),
        *_fields([("Move", species.move)]),
        *_listed("Special Abilities", map(_ability, species.abilities)),
    ]
