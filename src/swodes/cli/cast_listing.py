"""A member of the cast as `swodes cast` lists it."""

import textwrap
from collections.abc import Iterable, Iterator

from swodes.entries.results import Lifted
from swodes.rules.character import STATISTICS, Armour, Character, Gear, Skill, Species, Vehicle, Weapon
from swodes.rules.quantities import counted_name

_WIDTH = 100


def listing(lifted: Lifted) -> str:
    member = lifted.member
    if isinstance(member, Character):
        about, lines = member.type or member.species, _character(member)
    elif isinstance(member, Vehicle):
        about, lines = member.type, _vehicle(member)
    else:
        about, lines = "species", _species(member)
    about = "template" if isinstance(member, Character) and member.template else about
    aside = ", ".join(filter(None, (f"{lifted.count} of them" * (lifted.count > 1), about, lifted.place)))
    checks = (str(doubt) for doubt in lifted.doubts)
    wrapped = (_wrapped(line) for line in (*lines, *checks) if line)
    return "\n".join((f"{member.name} ({aside})" if aside else member.name, *wrapped))


def _wrapped(line: str) -> str:
    if len(line) <= _WIDTH - 2:
        return f"  {line}"
    return textwrap.fill(
        line, _WIDTH, initial_indent="  ", subsequent_indent="      ", break_on_hyphens=False
    )


def _listed(label: str, items: Iterable[str]) -> str:
    text = ", ".join(items)
    return text and f"{label}: {text}"


def _counts(*pairs: tuple[str, object]) -> str:
    return ", ".join(f"{label} {value}" for label, value in pairs if value)


def _character(character: Character) -> Iterator[str]:
    for statistic in STATISTICS:
        skills = _skills(skill for skill in character.skills if skill.statistic == statistic)
        if statistic in character.statistics or skills:
            level = character.statistics.get(statistic, "?")
            yield f"{statistic.capitalize():<10} {level:>2}  {skills}".rstrip()
    others = _skills(skill for skill in character.skills if not skill.statistic)
    yield others and f"Other skills: {others}"
    yield _listed("Suggested skills", character.suggested_skills)
    yield from (f"Weapon: {_weapon(weapon)}" for weapon in character.weapons)
    yield from (f"Armour: {_armour(armour)}" for armour in character.armour)
    yield _listed("Gear", map(_gear, character.gear))
    yield _listed("Abilities", (ability.name for ability in character.abilities))
    yield _listed("Force powers", (power.name for power in character.powers))
    yield _counts(
        ("Move", character.move),
        ("Scale", character.scale != "character" and character.scale),
        ("Starting skill levels", character.starting_skill_levels),
        ("Skill points", character.skill_points),
        ("Force Points", character.force_points),
        ("Dark Side Points", character.dark_side_points),
        ("Credits", character.credits and f"{character.credits:,}"),
    )


def _vehicle(vehicle: Vehicle) -> Iterator[str]:
    yield _counts(
        ("Scale", vehicle.scale),
        ("Hull", vehicle.hull is not None and str(vehicle.hull)),
        ("Maneuverability", _signed(vehicle.maneuverability)),
        ("Shields", _signed(vehicle.shields)),
    )
    yield _skills(vehicle.crew_skills) and f"Crew: {_skills(vehicle.crew_skills)}"
    yield _listed("Sensors", (f"{sensor.mode} {sensor.range}/{sensor.bonus:+}" for sensor in vehicle.sensors))
    yield from (f"Weapon: {_weapon(weapon)}" for weapon in vehicle.weapons)


def _species(species: Species) -> Iterator[str]:
    yield from (f"{name.capitalize():<10} {low:>2} to {high}" for name, (low, high) in species.ranges.items())
    total = species.statistic_total is not None and str(species.statistic_total)
    yield _counts(("Statistic total", total), ("Move", species.move))
    yield _listed("Abilities", (ability.name for ability in species.abilities))


def _signed(bonus: int | None) -> str:
    return "" if bonus is None else f"{bonus:+}"


def _skills(skills: Iterable[Skill]) -> str:
    return ", ".join(f"{'(A) ' * (skill.kind == 'advanced')}{skill.name} {skill.level}" for skill in skills)


def _weapon(weapon: Weapon) -> str:
    damage = "/".join(map(str, weapon.blast)) or ("" if weapon.damage is None else str(weapon.damage))
    if weapon.adds_strength and weapon.damage is not None:
        damage = f"Strength{weapon.damage:+}" if weapon.damage else "Strength"
    stun = (
        ""
        if weapon.stun is None
        else f"Strength{weapon.stun:+}"
        if weapon.stun_adds_strength
        else str(weapon.stun)
    )
    damage, stun = ("", damage or stun) if weapon.stun_only else (damage, stun)
    level = weapon.fire_control_level
    figures = _counts(
        ("damage", damage),
        ("at most", weapon.maximum is not None and str(weapon.maximum)),
        ("stun", stun),
        ("fire control", _signed(weapon.fire_control) if level is None else f"{level} in lieu of skill"),
        ("range", weapon.ranges),
        ("scale", weapon.scale),
    )
    return f"{counted_name(weapon)} ({figures})" if figures else counted_name(weapon)


def _armour(armour: Armour) -> str:
    penalty = f", {armour.dexterity:+} Dexterity" if armour.dexterity else ""
    return f"{counted_name(armour)} ({armour.physical:+} physical, {armour.energy:+} energy{penalty})"


def _gear(gear: Gear) -> str:
    name = counted_name(gear)
    return f"{name} ({gear.bonus:+} to {' and '.join(gear.skills)})" if gear.bonus else name
