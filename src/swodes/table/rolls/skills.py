"""Which skill a member rolls when one is asked for, and with what terms."""

from collections.abc import Sequence
from contextlib import suppress

from swodes.rules import skills
from swodes.rules.character import Character
from swodes.rules.checks import fitting_skills
from swodes.rules.combat.vehicles import is_starship, piloting_skill
from swodes.rules.errors import SwodesError
from swodes.rules.purposes import Situation, SkillRoll, Terms
from swodes.rules.terms import terms, total
from swodes.rules.weapons import skill_of
from swodes.table.core.state import State
from swodes.table.fight import roster
from swodes.table.fight.attack_options import situation_of
from swodes.table.fight.roster import FighterState


def roller_of(state: State, key: str) -> FighterState:
    """Returns a character, a vehicle or a copy in the fight, with its wounds, its turn and its seat."""
    if roller := roster.of_key(state, key):
        return roller
    member = state.member(key)
    raise SwodesError(f"{member.name} is a {member.kind}, and has nothing to roll.")


def best_skill(state: State, member_id: str, names: Sequence[str]) -> tuple[str, Terms]:
    """Returns the character's best skill among those that fit any of the names, with its terms."""
    character, roller = state.character(member_id), roller_of(state, member_id)
    situation, found = situation_of(state, roller), {}
    fitting = [skill for name in names for skill in _fitting(character, name, situation)]
    for skill in fitting:
        with suppress(SwodesError):  # a skill that must be learned first
            found[skill] = terms(roller.combatant, SkillRoll(skill), situation)
    if not found:  # asking again gives the reason
        return fitting[0], terms(roller.combatant, SkillRoll(fitting[0]), situation)
    return max(found.items(), key=lambda one: total(one[1]))


def require_conscious(state: State, member_id: str) -> None:
    """Refuses one who is out of action, and so has no chance to show and is not asked with the rest."""
    if (roller := roller_of(state, member_id)).combatant.out:
        raise SwodesError(roller.cannot_act)


def _fitting(character: Character, name: str, situation: Situation) -> Sequence[str]:
    """Returns the skills that fit a name. Aboard a vehicle, "piloting" and "gunnery" mean that vehicle's."""
    vehicle, meant = situation.vehicle, skills.fitting(name)
    if vehicle is None or not meant:
        return fitting_skills(character, name)
    flown = skills.canonical(piloting_skill(vehicle.vehicle)).partition(":")[0]
    means_another = skills.is_about_driving(name) and is_starship(vehicle.vehicle)
    if situation.piloting and skills.is_about_steering(name) and not means_another:
        return [flown]
    fired = (skills.canonical(skill_of(gun, vehicle.scale)).partition(":")[0] for gun in situation.guns)
    return [skill for skill in fired if skill in meant] or fitting_skills(character, name)


def usual_name(skill: str) -> str:
    return skills.usual_statistic(skill) or skills.canonical(skill)


def answers(rolled: str, called: str) -> bool:
    """Says whether a roll of one skill answers a call for another: the same, or a specialisation."""
    rolled, called = usual_name(rolled), usual_name(called)
    return called in skills.covered(rolled.partition(":")[0]) or rolled in (called, called.partition(":")[0])
