"""A character's parts in words, as sheets, cards and the terminal show them."""

from collections.abc import Iterable
from contextlib import suppress

from swodes.rules import skills
from swodes.rules.character import STATISTICS, Armour, Character, Gear, Skill, Species, Vehicle, Weapon
from swodes.rules.checks import check, titled
from swodes.rules.errors import SwodesError
from swodes.rules.weapons import skill_of, specialised

Pairs = list[tuple[str, str]]


def joined(*parts: object, between: str = ", ") -> str:
    return between.join(str(part) for part in parts if part)


def skills_under(character: Character, statistic: str | None) -> list[Skill]:
    """In order of name. Under None come the advanced and Force skills, and any others with no statistic."""
    have = {name for name in STATISTICS if name in character.statistics}
    return _sorted(
        skill
        for skill in character.skills
        if (skill.statistic if skill.statistic in have else None) == statistic
    )


def _sorted(listed: Iterable[Skill]) -> list[Skill]:
    return sorted(listed, key=lambda skill: skills.canonical(skill.name).split(": "))


def skill_name(skill: Skill) -> str:
    return f"(A) {skills.split_advanced(skill.name)[0]}" if skill.kind == "advanced" else skill.name


def attack(character: Character | None, weapon: Weapon) -> str:
    """What the character rolls with the weapon, all bonuses included; failing that, its skill."""
    with suppress(SwodesError):
        if character:
            skill = specialised(character, skill_of(weapon), weapon.name)
            return f"{check(character, skill, fallback='dexterity').score + weapon.bonus} ({skill})"
    return joined(weapon.skill, weapon.bonus and f"{weapon.bonus:+}", between=" ")


def damage(weapon: Weapon, strength: int | None = None) -> str:
    if weapon.blast:
        text = "/".join(map(str, weapon.blast))
    elif weapon.adds_strength:
        bonus, cap = weapon.damage or 0, weapon.maximum
        text = joined(f"Strength {bonus:+}" if bonus else "Strength", cap is not None and f"at most {cap}")
        if strength is not None:
            text = f"{strength + bonus if cap is None else min(strength + bonus, cap)} ({text})"
    else:
        text = "" if weapon.damage is None else str(weapon.damage)
    return joined(text, weapon.stun is not None and f"stun {weapon.stun}")


def weapon_details(weapon: Weapon) -> str:
    return joined(
        weapon.fire_control is not None and f"fire control {weapon.fire_control:+}",
        weapon.fire_control_level is not None and f"fires at {weapon.fire_control_level}",
        weapon.scale and f"{weapon.scale} scale",
        weapon.ranges and f"range {weapon.ranges}",
        weapon.notes,
    )


def weapon_text(weapon: Weapon, character: Character | None = None) -> str:
    harm = damage(weapon, character.statistics.get("strength") if character else None)
    roll, label = attack(character, weapon), "attack" if character else "skill"
    return joined(harm and f"damage {harm}", roll and f"{label} {roll}", weapon_details(weapon))


def armour_text(armour: Armour) -> str:
    penalty = armour.dexterity and f"{armour.dexterity:+} Dexterity"
    return joined(f"{armour.physical:+} physical", f"{armour.energy:+} energy", penalty, armour.notes)


def gear_text(gear: Gear) -> str:
    bonus = gear.bonus and joined(f"{gear.bonus:+}", " and ".join(gear.skills), between=" to ")
    return gear.notes if bonus and bonus in gear.notes else joined(bonus, gear.notes)


def weapons(owner: Character | Vehicle) -> Pairs:
    wielder = owner if isinstance(owner, Character) else None
    return [(titled(weapon.name), weapon_text(weapon, wielder)) for weapon in owner.weapons]


def armour(character: Character) -> Pairs:
    return [(titled(piece.name), armour_text(piece)) for piece in character.armour]


def gear(character: Character) -> Pairs:
    return [(titled(item.name), gear_text(item)) for item in character.gear]


def abilities(owner: Character | Species) -> Pairs:
    return [(titled(ability.name), ability.text) for ability in owner.abilities]


def description(character: Character) -> str:
    scale = character.scale not in ("", "character") and f"{character.scale} scale"
    return joined(character.species, character.type, scale, character.force_sensitive and "Force-sensitive")
