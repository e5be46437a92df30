"""A character's parts in words, as sheets, cards and the terminal show them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from swodes.rules import skills
from swodes.rules.character import (
    STATISTICS,
    Armour,
    Character,
    Gear,
    Item,
    Power,
    PowerRoll,
    Skill,
    Species,
    Vehicle,
    Weapon,
)
from swodes.rules.checks import titled
from swodes.rules.combat.condition import Combatant
from swodes.rules.errors import SwodesError
from swodes.rules.gear import belongings
from swodes.rules.purposes import AttackRoll, DamageRoll
from swodes.rules.quantities import counted_name
from swodes.rules.terms import terms, total
from swodes.rules.weapons import skill_of, specialised

Pairs = list[tuple[str, str]]


def joined(*parts: object, between: str = ", ") -> str:
    return between.join(str(part) for part in parts if part)


def _with_notes(figures: str, notes: str, after: str = "") -> str:
    """Returns an item's figures and notes. Notes that are whole sentences stand apart, at the end."""
    if notes.endswith("."):
        return joined(joined(figures, after), notes, between=". ")
    return joined(figures, notes, after)


def filled(pairs: Pairs) -> Pairs:
    """Returns the pairs that have any text."""
    return [(label, text) for label, text in pairs if text]


def skills_under(character: Character, statistic: str | None) -> list[Skill]:
    """A statistic's skills, by name. Under None come those with no statistic, such as Force skills."""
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
            return f"{total(terms(Combatant(character), AttackRoll(weapon)))} ({skill})"
    return joined(weapon.skill, weapon.bonus and f"{weapon.bonus:+}", between=" ")


def damage(weapon: Weapon, wielder: Character | None = None) -> str:
    """Returns its damage and its stun setting. With a wielder, what is added to Strength is worked out."""
    bands = "/".join(map(str, weapon.blast))
    stun = "" if weapon.stun is None else str(weapon.stun)
    if weapon.stun_adds_strength and weapon.stun is not None:
        stun = _added_to_strength(DamageRoll(weapon, stun=True), weapon.stun, wielder)
    if weapon.stun_only:
        return f"{bands or stun}, stun only"
    text = "" if weapon.damage is None else str(weapon.damage)
    if weapon.adds_strength:
        text = _added_to_strength(DamageRoll(weapon), weapon.damage or 0, wielder)
    return joined(bands or text, stun and f"stun {stun}")


def _added_to_strength(dealt: DamageRoll, bonus: int, wielder: Character | None) -> str:
    cap = dealt.weapon.maximum
    text = joined(f"Strength {bonus:+}" if bonus else "Strength", cap is not None and f"at most {cap}")
    if wielder and "strength" in wielder.statistics:
        return f"{total(terms(Combatant(wielder), dealt))} ({text})"
    return text


def weapon_details(weapon: Weapon, *, mounted: bool = False) -> str:
    figures = joined(
        weapon.fire_control is not None and f"fire control {weapon.fire_control:+}",
        weapon.fire_control_level is not None and f"fires at {weapon.fire_control_level}",
        weapon.scale and (mounted or weapon.scale != "character") and f"{weapon.scale} scale",
        weapon.ranges and f"range {weapon.ranges}",
    )
    return _with_notes(figures, weapon.notes)


def weapon_text(weapon: Weapon, character: Character | None = None, *, mounted: bool = False) -> str:
    harm = damage(weapon, character)
    roll, label = attack(character, weapon), "attack" if character else "skill"
    details = weapon_details(replace(weapon, notes=""), mounted=mounted)
    return _with_notes(joined(harm and f"damage {harm}", roll and f"{label} {roll}", details), weapon.notes)


def armour_text(armour: Armour) -> str:
    penalty = armour.dexterity and f"{armour.dexterity:+} Dexterity"
    figures = joined(f"{armour.physical:+} physical", f"{armour.energy:+} energy", penalty)
    return _with_notes(figures, _armour_notes(armour), "stowed" * armour.stowed)


def _armour_notes(armour: Armour) -> str:
    """Returns what its notes say beyond its bonuses, with the full stop that they had."""
    notes = armour.beyond_figures(armour.notes)
    return f"{notes}." if notes[:1].isupper() and armour.notes.endswith(".") else notes


def gear_text(gear: Gear) -> str:
    bonus = gear.bonus and joined(f"{gear.bonus:+}", " and ".join(gear.skills), between=" to ")
    return _with_notes(bonus if bonus and bonus not in gear.notes else "", gear.notes, "stowed" * gear.stowed)


def power_text(power: Power) -> str:
    """Its rolls and conditions, without its description."""
    rolls = (joined(roll.skill, _difficulty(roll), between=" ") for roll in power.rolls)
    requires = power.requires and f"requires {', '.join(power.requires)}"
    return joined(
        joined(*rolls),
        power.kept_up and "may be kept up",
        power.dark_side and "dark side",
        requires,
        between="; ",
    )


def _difficulty(roll: PowerRoll) -> str:
    return "(varies)" if roll.difficulty is None else str(roll.difficulty).title()


def thing_text(thing: Item | Power) -> str:
    """What any item or power does, whoever has it."""
    if isinstance(thing, Power):
        return power_text(thing)
    if isinstance(thing, Weapon):
        return weapon_text(thing)
    return armour_text(thing) if isinstance(thing, Armour) else gear_text(thing)


def vehicle_parts(vehicle: Vehicle) -> tuple[str, str]:
    """Its type and ratings and, apart from them, its weapons and details."""
    ratings = joined(
        vehicle.type != vehicle.name and vehicle.type,
        vehicle.hull is not None and f"hull {vehicle.hull}",
        vehicle.shields and f"shields {vehicle.shields:+}",
        vehicle.maneuverability is not None and f"maneuverability {vehicle.maneuverability:+}",
    )
    lines = (*weapons(vehicle), *((titled(label), text) for label, text in vehicle.details.items()))
    return ratings, "\n".join(joined(label, text, between=": ") for label, text in lines)


def thing_parts(thing: Item | Power | Vehicle) -> tuple[str, str]:
    """`thing_text` as its figures and, apart from them, its notes or description."""
    if isinstance(thing, Vehicle):
        return vehicle_parts(thing)
    if isinstance(thing, Power):
        return power_text(thing), joined(
            thing.description, thing.dark_side not in thing.description and thing.dark_side, between=" "
        )
    notes = _armour_notes(thing) if isinstance(thing, Armour) else thing.notes
    return thing_text(replace(thing, notes="")), notes


def item_name(item: Item) -> str:
    return titled(counted_name(item))


def hold(vehicle: Vehicle) -> Pairs:
    """Each item in its hold, with its figures."""
    return [(item_name(item), thing_text(item)) for item in belongings(vehicle.hold).values()]


def weapons(owner: Character | Vehicle) -> Pairs:
    wielder = owner if isinstance(owner, Character) else None
    return [
        (item_name(weapon), weapon_text(weapon, wielder, mounted=not wielder)) for weapon in owner.weapons
    ]


def armour(character: Character) -> Pairs:
    return [(item_name(piece), armour_text(piece)) for piece in character.armour]


def gear(character: Character) -> Pairs:
    return [(item_name(item), gear_text(item)) for item in character.gear]


def abilities(owner: Character | Species) -> Pairs:
    """Each ability with its text, less whatever the line of armour of the same name already says."""
    suits = {one.name.casefold(): one for one in owner.armour} if isinstance(owner, Character) else {}
    pairs = []
    for ability in owner.abilities:
        suit = suits.get(ability.name.casefold())
        if (text := suit.beyond_figures(ability.text) if suit else ability.text) or not suit:
            pairs.append((titled(ability.name), text))
    return pairs


def powers(character: Character) -> Pairs:
    """Each power with its rolls. Those that have only a name share one line."""
    pairs = [(titled(power.name), power_text(power)) for power in character.powers]
    named = joined(*(name for name, text in pairs if not text))
    return [(name, text) for name, text in pairs if text] + ([("Force powers", named)] if named else [])


def description(character: Character) -> str:
    scale = character.scale not in ("", "character") and f"{character.scale} scale"
    return joined(
        character.species,
        character.type != character.name and character.type,
        character.template and "Template",
        scale,
        character.force_sensitive and "Force-sensitive",
    )
