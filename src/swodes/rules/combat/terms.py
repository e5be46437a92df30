"""The terms of each roll in a fight. The first is the level, and nothing is counted twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from swodes.rules.character import Character, Vehicle
from swodes.rules.checks import Term, check, find_skill, titled
from swodes.rules.combat.condition import ORDINARY_LEVEL, Combatant, Condition
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.vehicles import maneuverability_left, shields_left
from swodes.rules.dice import LEVEL_OFFSET, DiceCode
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.skills import canonical
from swodes.rules.weapons import specialised

Terms = tuple[Term, ...]

_PILOTING = {
    "starfighter": "starfighter piloting",
    "capital": "capital ship piloting",
    "walker": "walker operation",
}


def total(terms: Iterable[tuple[str, int]]) -> int:
    return sum(value for _, value in terms)


def unless_zero(label: str, value: int) -> Terms:
    return (Term(label, value),) if value else ()


def penalty(condition: Condition, actions: int = 1, vehicle: Condition | None = None) -> Terms:
    """The one term for wounds, effects, extra actions and kept-up powers: added in dice, converted once."""
    actions += condition.upkeep
    effects = condition.effects + (vehicle.effects if vehicle else ())
    causes = [(result_name(condition.wounds.state), -condition.wounds.penalty_dice)]
    causes += [(effect.label.lower(), effect.dice) for effect in effects]
    causes.append((f"{actions} actions", 1 - actions))
    dice = total(causes)
    label = ", ".join(cause for cause, size in causes if size)
    return (Term(titled(label), DiceCode(abs(dice), negative=dice < 0).bonus),) if label else ()


def skill_terms(
    combatant: Combatant, skill: str, fallback: str | None = None, added: Sequence[str] = ()
) -> Terms:
    """The level with its gear, armour and Force Point, and any skills added to it."""
    if isinstance(combatant.sheet, Vehicle):
        return (_crew_level(combatant, combatant.sheet, skill),)
    found = check(combatant.sheet, skill, force_point=combatant.force_point, fallback=fallback)
    terms = (Term(found.label, found.level), *found.terms)
    counted = {canonical(found.name), *(canonical(term.label) for term in found.terms)}
    for name in added:
        if canonical(name) not in counted:
            counted.add(canonical(name))
            terms += added_skill(combatant, name)
    return terms


def added_skill(combatant: Combatant, name: str) -> Terms:
    """The term of a skill that joins another roll: L + 5, since the 5 comes off only once."""
    skill = find_skill(combatant.sheet, name) if isinstance(combatant.sheet, Character) else None
    if skill is None:
        raise SwodesError(f"{combatant.sheet.name} has no skill {quoted(name)} to add.")
    value, label = skill.level + LEVEL_OFFSET, titled(skill.name)
    return (Term(f"{label} (Force Point)", 2 * value) if combatant.force_point else Term(label, value),)


def lightsaber_skills(combatant: Combatant, name: str) -> tuple[str, ...]:
    """The named Force skill, if the combatant has it and lightsaber combat is up; or else nothing."""
    sheet = combatant.sheet
    return (
        (name,)
        if combatant.lightsaber_combat and isinstance(sheet, Character) and find_skill(sheet, name)
        else ()
    )


def control_bonus(combatant: Combatant, actions: int) -> int:
    """The most that lightsaber combat adds to damage: control, less the round's action penalty."""
    if not lightsaber_skills(combatant, "control"):
        return 0
    for_actions = penalty(Condition(powers=combatant.condition.powers), actions)
    return max(0, total(added_skill(combatant, "control") + for_actions))


def initiative_terms(combatant: Combatant) -> Terms:
    """Perception with its wounds. It is no action, so kept-up powers cost it nothing."""
    harm = penalty(replace(combatant.condition, powers=()))
    if isinstance(combatant.sheet, Character) and "perception" not in combatant.sheet.statistics:
        return (Term("No Perception: ordinary", ORDINARY_LEVEL), *harm)
    return skill_terms(combatant, "perception") + harm


def defence_terms(combatant: Combatant, skill: str, actions: int) -> Terms:
    added = lightsaber_skills(combatant, "sense") if skill == "lightsaber" else ()
    return skill_terms(combatant, skill, added=added) + penalty(combatant.condition, actions)


def evasion_terms(pilot: Combatant, vehicle: Combatant, actions: int) -> Terms:
    """The terms of a vehicle's dodge. One flown by its own crew is its own pilot."""
    assert isinstance(vehicle.sheet, Vehicle)
    skill = vehicle.sheet.skill or _PILOTING.get(vehicle.scale, "repulsorlift operation")
    skill = specialised(
        pilot.sheet, skill, f"{vehicle.sheet.name} {vehicle.sheet.type} {skill.partition(':')[2]}"
    )
    return (
        *skill_terms(pilot, skill, "mechanical"),
        *unless_zero("Maneuverability", maneuverability_left(vehicle.sheet, vehicle.condition.damage)),
        *penalty(pilot.condition, actions, None if pilot is vehicle else vehicle.condition),
    )


def resistance_terms(target: Combatant, damage_type: str) -> Terms:
    """Strength and armour, or hull and shields. Neither wounds nor extra actions count."""
    sheet = target.sheet
    if isinstance(sheet, Vehicle):
        if sheet.hull is None:
            raise SwodesError(f"{sheet.name} has no hull to resist with. Add it to the sheet.")
        return (
            Term("Hull", sheet.hull),
            *unless_zero("Shields", shields_left(sheet, target.condition.damage)),
        )
    worn = (
        Term(piece.name, piece.energy if damage_type == "energy" else piece.physical)
        for piece in sheet.worn_armour
    )
    return (*skill_terms(target, "strength"), *(term for term in worn if term.value))


def _crew_level(combatant: Combatant, vehicle: Vehicle, skill: str) -> Term:
    if combatant.crew_level is not None:
        return Term("Crew", combatant.crew_level)
    crew = Character(vehicle.name, {}, vehicle.crew_skills)
    parent = canonical(skill).partition(":")[0]
    # A stat block often gives only the specialisation, or only the skill above it.
    related = [
        replace(one, name=parent) for one in crew.skills if canonical(one.name).partition(":")[0] == parent
    ]
    found = find_skill(crew, skill) or next(iter(related), None)
    return Term(f"Crew's {found.name}", found.level) if found else Term("Ordinary crew", ORDINARY_LEVEL)
