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
    """Wounds, stuns and extra actions are added up in dice and converted once."""
    effects = condition.effects + (vehicle.effects if vehicle else ())
    causes = [(result_name(condition.wounds.state), -condition.wounds.penalty_dice)]
    causes += [(effect.label.lower(), effect.dice) for effect in effects]
    causes.append((f"{actions} actions", 1 - actions))
    dice = total(causes)
    label = ", ".join(cause for cause, size in causes if size)
    return (Term(titled(label), DiceCode(abs(dice), negative=dice < 0).bonus),) if label else ()


def skill_terms(who: Combatant, skill: str, fallback: str | None = None, added: Sequence[str] = ()) -> Terms:
    """The level with its gear, armour and Force Point, and any skills added to it."""
    if isinstance(who.sheet, Vehicle):
        return (_crew_level(who, who.sheet, skill),)
    found = check(who.sheet, skill, force_point=who.force_point, fallback=fallback)
    terms = (Term(found.label, found.level), *found.terms)
    counted = {canonical(found.name), *(canonical(term.label) for term in found.terms)}
    for name in added:
        if canonical(name) not in counted:
            counted.add(canonical(name))
            terms += added_skill(who, name)
    return terms


def added_skill(who: Combatant, name: str) -> Terms:
    """A level that joins another roll counts as L + 5, since the 5 comes off only once."""
    skill = find_skill(who.sheet, name) if isinstance(who.sheet, Character) else None
    if skill is None:
        raise SwodesError(f"{who.sheet.name} has no skill {quoted(name)} to add.")
    value, label = skill.level + LEVEL_OFFSET, titled(skill.name)
    return (Term(f"{label} (Force Point)", 2 * value) if who.force_point else Term(label, value),)


def lightsaber_skills(who: Combatant, name: str) -> tuple[str, ...]:
    """Lightsaber combat adds sense to attack and parry, and control to damage."""
    known = isinstance(who.sheet, Character) and who.lightsaber_combat and find_skill(who.sheet, name)
    return (name,) if known else ()


def initiative_terms(who: Combatant) -> Terms:
    if isinstance(who.sheet, Character) and "perception" not in who.sheet.statistics:
        return (Term("No Perception: ordinary", ORDINARY_LEVEL), *penalty(who.condition))
    return skill_terms(who, "perception") + penalty(who.condition)


def defence_terms(who: Combatant, skill: str, actions: int) -> Terms:
    added = lightsaber_skills(who, "sense") if skill == "lightsaber" else ()
    return skill_terms(who, skill, added=added) + penalty(who.condition, actions)


def evasion_terms(pilot: Combatant, craft: Combatant, actions: int) -> Terms:
    """A vehicle's dodge. One flown by its own crew is its own pilot."""
    assert isinstance(craft.sheet, Vehicle)
    skill = craft.sheet.skill or _PILOTING.get(craft.scale, "repulsorlift operation")
    skill = specialised(
        pilot.sheet, skill, f"{craft.sheet.name} {craft.sheet.type} {skill.partition(':')[2]}"
    )
    return (
        *skill_terms(pilot, skill, "mechanical"),
        *unless_zero("Maneuverability", maneuverability_left(craft.sheet, craft.condition.damage)),
        *penalty(pilot.condition, actions, None if pilot is craft else craft.condition),
    )


def resistance_terms(target: Combatant, damage_type: str) -> Terms:
    """Neither wounds nor extra actions touch this roll."""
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
        for piece in sheet.armour
    )
    return (*skill_terms(target, "strength"), *(term for term in worn if term.value))


def _crew_level(who: Combatant, vehicle: Vehicle, skill: str) -> Term:
    if who.crew_level is not None:
        return Term("Crew", who.crew_level)
    crew = Character(vehicle.name, {}, vehicle.crew_skills)
    parent = canonical(skill).partition(":")[0]
    # A stat block often gives only the specialisation, or only the skill above it.
    kin = [
        replace(one, name=parent) for one in crew.skills if canonical(one.name).partition(":")[0] == parent
    ]
    found = find_skill(crew, skill) or next(iter(kin), None)
    return Term(f"Crew's {found.name}", found.level) if found else Term("Ordinary crew", ORDINARY_LEVEL)
