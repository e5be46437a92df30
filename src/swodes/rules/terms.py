"""The terms of every roll. A sheet, a call, a fight and the odds all ask `terms`, and add none themselves."""

from collections.abc import Iterable
from dataclasses import replace

from swodes.rules import skills, weapons
from swodes.rules.character import Character, Vehicle, Weapon
from swodes.rules.checks import check, find_skill, prerequisites, titled
from swodes.rules.combat import vehicles
from swodes.rules.combat.condition import ORDINARY_LEVEL, Combatant, Condition, Effect
from swodes.rules.combat.damage import result_name
from swodes.rules.dice import LEVEL_OFFSET, DiceCode
from swodes.rules.effort import RUSHING, Effort, rushed_level
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.purposes import (
    AttackRoll,
    DamageRoll,
    InitiativeRoll,
    Purpose,
    ResistanceRoll,
    Situation,
    SkillRoll,
    Term,
    Terms,
)

AT_REST = Situation()

_FORCE_POINT, _ADVANCED = "Force Point", " (advanced)"
_ON_ONESELF = Effect("On oneself", dice=-1, rounds=1)


def terms(who: Combatant, purpose: Purpose, situation: Situation = AT_REST) -> Terms:
    """Returns the level of a roll, followed by each named bonus and penalty that joins it."""
    if isinstance(who.sheet, Vehicle):  # its own crew flies it
        situation = replace(situation, vehicle=who, piloting=True)
    match purpose:
        case SkillRoll():
            found = _skill_roll(who, purpose, situation)
        case AttackRoll():
            found = _attack(who, purpose, situation)
        case DamageRoll():
            found = _damage(who, purpose, situation)
        case ResistanceRoll():
            found = _resistance(who, purpose)
        case InitiativeRoll():
            found = _initiative(who)
    return with_modifiers(found, situation.modifiers)


def effort_terms(effort: Effort) -> Terms:
    """Returns the modifiers of an effort. What rushing costs is left for `with_modifiers` to fill in."""
    rushing = (Term(RUSHING, 0),) if effort.rushed else ()
    return rushing + unless_zero(effort.label, effort.dice.bonus)


def with_modifiers(found: Terms, modifiers: Terms) -> Terms:
    """Returns a roll's terms with its modifiers. Rushing halves the level's dice, and no bonus."""
    if RUSHING not in dict(modifiers):
        return found + modifiers
    raising = (term for term in found[1:] if term.label == _FORCE_POINT or term.label.endswith(_ADVANCED))
    level = found[0].value + total(raising)
    rushing = Term(RUSHING, rushed_level(level) - level)
    return found + tuple(rushing if term.label == RUSHING else term for term in modifiers)


def total(listed: Iterable[tuple[str, int]]) -> int:
    return sum(value for _, value in listed)


def unless_zero(label: str, value: int) -> Terms:
    return (Term(label, value),) if value else ()


def penalty(condition: Condition, actions: int = 1, vehicle: Condition | None = None) -> Terms:
    """Returns one term for wounds, effects, extra actions and kept-up powers, whose dice convert once."""
    actions += condition.upkeep
    effects = condition.effects + (vehicle.effects if vehicle else ())
    causes = [(result_name(condition.wounds.state), -condition.wounds.penalty_dice)]
    causes += [(effect.label.lower(), effect.dice) for effect in effects]
    causes.append((f"{actions} actions", 1 - actions))
    label = ", ".join(cause for cause, size in causes if size)
    if not label:
        return ()
    dice = total(causes)
    return (Term(titled(label), DiceCode(abs(dice), negative=dice < 0).bonus),)


def scale_term(smaller: str, larger: str) -> Terms:
    return unless_zero("Scale", vehicles.scale_bonus(smaller, larger))


def adds_force_skill(who: Combatant, name: str) -> bool:
    """Says whether lightsaber combat is up, and its user has this Force skill to add."""
    return who.lightsaber_combat and isinstance(who.sheet, Character) and bool(find_skill(who.sheet, name))


def most_control(who: Combatant, situation: Situation) -> int:
    """Returns the most that lightsaber combat can add to damage."""
    return total(_control(who, None, situation))


def weapon_scale(who: Combatant, attack: AttackRoll | DamageRoll, situation: Situation) -> str:
    """Returns the scale that the weapon names, or else that of whoever or whatever carries it."""
    carrier = (situation.vehicle if attack.mounted else None) or who
    return vehicles.scale_named(attack.weapon.scale) or carrier.scale


def _skill_roll(who: Combatant, roll: SkillRoll, situation: Situation) -> Terms:
    vehicle, name = situation.vehicle, _full_name(who, roll.name)
    if skills.usual_statistic(name):  # a bare statistic, such as Perception to notice, is no action
        actions = situation.next_action if roll.as_action else situation.actions
        return _skill(who, name) + penalty(who.condition, actions)
    if (
        vehicle
        and situation.piloting
        and skills.is_same_skill(name, vehicles.piloting_skill(vehicle.vehicle))
    ):
        return _piloting(who, name, vehicle, situation)
    if gun := _gun_for(who, name, situation):
        return _attack(
            who, AttackRoll(replace(gun, skill=name) if ":" in name else gun, mounted=True), situation
        )
    if situation.sensor and skills.is_same_skill(name, "sensors"):
        mode = unless_zero(f"{titled(situation.sensor.mode)} sensors", situation.sensor.bonus)
        return _skill(who, name) + mode + _penalty(who, situation, at_controls=False)
    sense = ["sense"] if skills.is_same_skill(name, "lightsaber") and adds_force_skill(who, "sense") else []
    return _skill(who, name, added=sense) + _penalty(who, situation, at_controls=who is vehicle)


def _full_name(who: Combatant, name: str) -> str:
    """Returns the name as the sheet has it, since a speciality alone may stand for `skill: speciality`."""
    own = find_skill(who.sheet, name) if isinstance(who.sheet, Character) else None
    return own.name if own and ":" in own.name else name


def _gun_for(who: Combatant, skill: str, situation: Situation) -> Weapon | None:
    """Returns the vehicle's weapon that this skill fires, unless it could mean a weapon in the hand."""
    vehicle = situation.vehicle
    if vehicle is None:
        return None
    held = who.sheet.weapons if isinstance(who.sheet, Character) else ()
    if any(skills.is_same_skill(skill, weapons.skill_of(weapon)) for weapon in held):
        return None
    fitting = (
        gun for gun in situation.guns if skills.is_same_skill(skill, weapons.skill_of(gun, vehicle.scale))
    )
    return next(fitting, None)


def _penalty(who: Combatant, situation: Situation, *, at_controls: bool) -> Terms:
    """Returns the penalty on the next action. One who flies or fires a vehicle feels its effects too."""
    vehicle = situation.vehicle if at_controls and situation.vehicle is not who else None
    condition = who.condition
    if situation.on_oneself:
        condition = replace(condition, effects=(*condition.effects, _ON_ONESELF))
    return penalty(condition, situation.next_action, vehicle.condition if vehicle else None)


def _piloting(who: Combatant, name: str, vehicle: Combatant, situation: Situation) -> Terms:
    sheet = vehicle.vehicle
    if ":" not in name:
        name = _best_piloting_skill(who, sheet)
    return (
        *_skill(who, name, "mechanical"),
        *unless_zero("Maneuverability", vehicles.maneuverability_left(sheet, vehicle.condition.damage)),
        *_penalty(who, situation, at_controls=True),
    )


def _best_piloting_skill(who: Combatant, vehicle: Vehicle) -> str:
    """Returns the vehicle's skill, or a better one of the pilot's that names this kind of vehicle."""
    skill = vehicles.piloting_skill(vehicle)
    craft = f"{vehicle.name} {vehicle.type} {skill.partition(':')[2]}"
    names = [weapons.specialised(who.sheet, skill, craft)]
    if isinstance(who.sheet, Character):
        names += weapons.loosely_named(who.sheet, skill, craft)
    if len(names) == 1:
        return names[0]
    return max(names, key=lambda name: total(_skill(who, name, "mechanical")))


def _attack(who: Combatant, attack: AttackRoll, situation: Situation) -> Terms:
    weapon, scale = attack.weapon, weapon_scale(who, attack, situation)
    return (
        *_attack_level(who, attack, situation.vehicle if attack.mounted else None),
        *unless_zero("Fire control", weapon.fire_control or 0),
        *unless_zero(weapon.name, weapon.bonus),
        *scale_term(scale, situation.target_scale or scale),
        *_penalty(who, situation, at_controls=attack.mounted),
    )


def _attack_level(who: Combatant, attack: AttackRoll, mount: Combatant | None) -> Terms:
    weapon = attack.weapon
    added = ["sense"] if weapons.is_lightsaber(weapon) and adds_force_skill(who, "sense") else []
    added += [attack.added] if attack.added else []
    skill = weapons.skill_of(weapon, mount.scale if mount else None)
    skill = weapons.specialised(who.sheet, skill, weapon.name)
    own = _skill(who, skill, "mechanical" if mount else "dexterity", added)
    automatic = weapon.fire_control_level
    if automatic is not None and (who is mount or automatic > total(own)):
        return (Term("Fire control, in place of skill", automatic),)
    return own


def _damage(who: Combatant, damage: DamageRoll, situation: Situation) -> Terms:
    scale = weapon_scale(who, damage, situation)
    if damage.level is not None:
        dealt: Terms = (Term("Set by the GM", damage.level),)
    elif damage.zone:
        dealt = (_outer_zone(damage.weapon, damage.zone),)
    else:
        dealt = _weapon_damage(who, damage)
        if weapons.is_lightsaber(damage.weapon):
            dealt += _control(who, damage.control, situation)
    return dealt + scale_term(situation.target_scale or scale, scale)


def _outer_zone(weapon: Weapon, zone: int) -> Term:
    if not 0 < zone < len(weapon.blast):
        raise SwodesError(f"{weapon.name} has no blast zone {zone + 1}.")
    return Term(f"{weapon.name}, zone {zone + 1}", weapon.blast[zone])


def _weapon_damage(who: Combatant, damage: DamageRoll) -> Terms:
    weapon = damage.weapon
    label, adds_strength = weapon.name, weapon.adds_strength
    level = next(iter(weapon.blast), None) if weapon.damage is None else weapon.damage
    if damage.stuns and weapon.stun is not None:
        label, adds_strength, level = f"{weapon.name}, on stun", weapon.stun_adds_strength, weapon.stun
    if adds_strength and isinstance(who.sheet, Character):
        dealt = _skill(who, "strength") + unless_zero(label, level or 0)
        if weapon.maximum is not None and total(dealt) > weapon.maximum:
            return (*dealt, Term(f"Capped at {weapon.maximum}", weapon.maximum - total(dealt)))
        return dealt
    if level is None:
        raise SwodesError(
            f"{weapon.name} has no damage. The GM can set one for this attack, or on the sheet."
        )
    return (Term(label, level),)


def _control(who: Combatant, wanted: int | None, situation: Situation) -> Terms:
    """Returns what lightsaber combat adds to damage: control less the action penalty, or a part of that."""
    if not adds_force_skill(who, "control"):
        return ()
    for_actions = penalty(Condition(powers=who.condition.powers), situation.next_action)
    whole = (_added_skill(who, "control"), *for_actions)
    if total(whole) <= 0:
        return ()
    return (
        whole if wanted is None or wanted >= total(whole) else unless_zero("Part of control", max(0, wanted))
    )


def _resistance(who: Combatant, resistance: ResistanceRoll) -> Terms:
    """Returns Strength and armour, or hull and shields. Neither wounds nor extra actions count."""
    sheet, larger = who.sheet, unless_zero("Scale", resistance.scale)
    if isinstance(sheet, Vehicle):
        if sheet.hull is None:
            raise SwodesError(f"{sheet.name} has no hull to resist with. Add it to the sheet.")
        return (Term("Hull", sheet.hull), *unless_zero("Shields", who.shields), *larger)
    worn = (
        Term(piece.name, piece.energy if resistance.damage_type == "energy" else piece.physical)
        for piece in sheet.worn_armour
    )
    return (*_skill(who, "strength"), *(term for term in worn if term.value), *larger)


def _initiative(who: Combatant) -> Terms:
    """Returns Perception with its wounds. It is no action, so kept-up powers cost it nothing."""
    harm = penalty(replace(who.condition, powers=()))
    if isinstance(who.sheet, Character) and "perception" not in who.sheet.statistics:
        return (Term("No Perception: ordinary", ORDINARY_LEVEL), *harm)
    return _skill(who, "perception") + harm


def _skill(who: Combatant, name: str, fallback: str | None = None, added: Iterable[str] = ()) -> Terms:
    """Returns a skill's level with what the sheet adds to it, and then the `added` skills, each once."""
    if isinstance(who.sheet, Vehicle):
        return (_crew_level(who, who.sheet, name),)
    character, found = who.sheet, check(who.sheet, name, fallback=fallback)
    # A bonus to a skill joins its specialisations too, and one to a statistic joins its skills.
    names = {*skills.covered(found.name), *skills.covered(found.name.partition(":")[0]), found.statistic}
    advanced = [skill for skill in character.skills if _joins(prerequisites(skill), names)]
    listed = [Term(found.label, found.level)]
    listed += [Term(titled(skill.name) + _ADVANCED, skill.level + LEVEL_OFFSET) for skill in advanced]
    if who.force_point:  # doubles every level in the roll, and no bonus
        listed.append(Term(_FORCE_POINT, total(listed) + LEVEL_OFFSET))
    listed += _gear_and_armour(character, names)
    counted = {skills.canonical(found.name), *(skills.canonical(skill.name) for skill in advanced)}
    extra = dict.fromkeys(map(skills.canonical, added))
    return (*listed, *(_added_skill(who, other) for other in extra if other not in counted))


def _gear_and_armour(character: Character, names: set[str | None]) -> list[Term]:
    in_use = (gear for gear in character.gear if gear.bonus and not gear.stowed)
    listed = [Term(gear.name, gear.bonus) for gear in in_use if _joins(gear.skills, names)]
    if "dexterity" in names:
        listed += [Term(piece.name, piece.dexterity) for piece in character.worn_armour if piece.dexterity]
    return listed


def _joins(targets: tuple[str, ...], names: set[str | None]) -> bool:
    return any(
        skills.usual_statistic(name) in names - {None} or names & {*skills.covered(name)} for name in targets
    )


def _added_skill(who: Combatant, name: str) -> Term:
    """Returns the term of a skill that joins another roll. It is L + 5, since the 5 comes off only once."""
    skill = find_skill(who.sheet, name) if isinstance(who.sheet, Character) else None
    if skill is None:
        raise SwodesError(f"{who.sheet.name} has no skill {quoted(name)} to add.")
    value, label = skill.level + LEVEL_OFFSET, titled(skill.name)
    return Term(f"{label} (Force Point)", 2 * value) if who.force_point else Term(label, value)


def _crew_level(who: Combatant, vehicle: Vehicle, skill: str) -> Term:
    if who.crew_level is not None:
        return Term("Crew", who.crew_level)
    found = vehicles.crew_skill(vehicle, skill)
    return Term(f"Crew's {found.name}", found.level) if found else Term("Ordinary crew", ORDINARY_LEVEL)
