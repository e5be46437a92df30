"""Commands that deal damage: one attack, a group's attack, a blast, and damage with no attacker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle

from swodes.rules.checks import Term
from swodes.rules.combat.attack import Aim, Plan
from swodes.rules.errors import SwodesError
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.seat import GM
from swodes.table.core.settings import RealDice
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.fight import attack_options, dice, roster
from swodes.table.fight.actions import after_actions, group_to_act, require_able
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.records import Fight, FightAction, Slot
from swodes.table.fight.resolving import advance, delete_finished_actions, standing_defences, with_roll
from swodes.table.fight.roster import FighterState


@players_too
def attack(
    act: Action,
    fighter_id: str,
    target_id: str,
    weapon: str = "",
    aim: Aim | None = None,
    *,
    free: bool = False,
    sure: bool = False,
) -> str:
    """Roll to hit and, on a hit, damage and resistance. A `free` one is no action; a `sure` one just hits."""
    attacker, option, aim = _choose(act, fighter_id, weapon, aim, overruled=free or sure)
    (target,) = _targets(act, attacker, [target_id])
    _count_attack(act, attacker, option, aim, free)
    planned = _plan(act, attacker, option, target, aim, free, sure)
    return _begin(act, attacker, replace(planned, batch=act.new_id()))


def group_attack(
    act: Action,
    fighter_id: str,
    target_ids: Sequence[str],
    weapon: str = "",
    aim: Aim | None = None,
    *,
    free: bool = False,
    sure: bool = False,
) -> list[str]:
    """Attack with the fighter and its group that has yet to act, sharing out the targets in turn."""
    leader, option, aim = _choose(act, fighter_id, weapon, aim)
    targets = [_targets(act, leader, [target_id])[0] for target_id in target_ids]
    if not targets:
        raise SwodesError("There is nobody left to attack.")
    group, batch = group_to_act(act, leader), act.new_id()
    act.label = f"{len(group)} of {leader.combatant.sheet.name} attack"
    made, plans = [], dict[object, FightAction]()  # those who are alike share a plan, which is slow to make
    for attacker, target in zip(group, cycle(targets)):
        own, combatant = option, attacker.combatant
        usual = combatant.sheet is leader.combatant.sheet and not attacker.is_vehicle
        if not usual or attacker.record.aboard != leader.record.aboard:  # its weapons may differ
            options = attack_options.options_of(act, attacker)
            own = attack_options.find_option(options, option.key) or attack_options.option_of(act, attacker)
        _count_attack(act, attacker, own, aim, free)
        alike = (
            target.id,
            own.key,
            attacker.turn,
            combatant.condition,
            combatant.force_point,
            attacker.record.aboard,
        )
        planned = plans.get(alike) if usual and target.id != attacker.id else None
        planned = planned or _plan(act, attacker, own, target, aim, free, sure)
        if usual:
            plans[alike] = planned
        made.append(_begin(act, attacker, replace(planned, actor=attacker.id, batch=batch)))
    return made


@players_too
def blast(
    act: Action,
    fighter_id: str,
    zones: Mapping[str, int],
    weapon: str = "",
    aim: Aim | None = None,
    *,
    free: bool = False,
    sure: bool = False,
) -> list[str]:
    """Attack several victims in one action. `zones` gives each one's zone, from 0 for the innermost.

    They share the dice of the attack and the damage, and each has its own difficulty and resistance.
    """
    attacker, option, aim = _choose(act, fighter_id, weapon, aim, overruled=free or sure)
    if not option.zones:
        raise SwodesError(f"{option.weapon.name} has no blast.")
    if not zones:
        raise SwodesError("Choose a zone for at least one victim.")
    victims, batch = _targets(act, attacker, list(zones)), act.new_id()
    act.label = f"{attacker.name} attacks with {option.weapon.name}"
    _count_attack(act, attacker, option, aim, free)
    made: list[str] = []
    for victim in victims:
        planned = _plan(act, attacker, option, victim, replace(aim, zone=zones[victim.id]), free, sure)
        first = act.get(FightAction, made[0]) if made else None
        made.append(_begin(act, attacker, replace(planned, batch=batch, blast=batch), first))
    return made


def harm(
    act: Action, target_ids: Sequence[str], damage_type: str, level: int | None = None, entry_id: str = ""
) -> list[str]:
    """Deal damage with no attacker: one roll, of a level or from the log, against each one's resistance."""
    targets = [roster.get_visible(act, target_id) for target_id in dict.fromkeys(target_ids)]
    if not targets:
        raise SwodesError("Choose who takes the damage.")
    if damage_type not in ("physical", "energy"):
        raise SwodesError("Damage is either physical or energy.")
    damage = logged_damage(act, entry_id) if level is None else _roll_damage(act, level)
    if damage is None:
        raise SwodesError("That roll cannot be dealt as damage. Give a damage level instead.")
    if not act.get(Fight):
        delete_finished_actions(act)
    plan = Plan((), (), tuple(Term(*term) for term in damage.terms), damage_type=damage_type)
    batch, made = act.new_id(), []
    act.label = f"{damage_type.capitalize()} damage to {len(targets)} targets" if targets[1:] else ""
    for target in targets:
        attack_options.require_target(target)
        terms = plan.resistance(target.combatant)
        resisted = dice.begin(act, target, "Resistance", terms, stress=act.rules.stressed_damage)
        rolls: dict[Slot, LoggedRoll] = {"damage": damage, "resistance": resisted}
        made.append(_store(act, FightAction("harm", target.id, target.id, batch, "", rolls, plan)))
    return made


def logged_damage(state: State, entry_id: str) -> LoggedRoll | None:
    """A logged roll as a damage roll, as secret as it was; None if it cannot be dealt."""
    entry = state.get(Entry, entry_id) if entry_id else None
    if not (entry and entry.of_a_level):
        return None
    old = entry.throws[0]
    who, label = (old.who, old.label) if old.damage else (GM.name, "Damage")
    roll = LoggedRoll(who, label, old.faces, old.die, old.terms, old.total, old.stress, old.real)
    return replace(roll, secret=entry.secret or old.secret)


def _roll_damage(act: Action, level: int) -> LoggedRoll:
    roll = LoggedRoll(GM.name, "Damage", (), 0, (("Level", level),), 0, act.rules.stressed_damage)
    return roll if act.get(RealDice, GM.id) else dice.rolled(act, roll)


def _choose(
    act: Action, fighter_id: str, weapon: str, aim: Aim | None, *, overruled: bool = False
) -> tuple[FighterState, AttackOption, Aim]:
    """The attacker, its weapon and its aim, if the seat may make this attack."""
    attacker = require_able(roster.get_own(act, fighter_id))
    roster.running_fight(act)
    option = attack_options.option_of(act, attacker, weapon)
    aim = aim or attack_options.usual_aim(attacker, option)
    if not act.seat.gm and (overruled or aim != replace(aim, modifier=0, difficulty=None, damage=None)):
        raise Forbidden("Only the GM can change an attack's numbers.")
    return attacker, option, aim


def _targets(act: Action, attacker: FighterState, target_ids: Sequence[str]) -> list[FighterState]:
    """The targets of one roll. A roll in plain sight needs a target in plain sight."""
    targets = [roster.get_visible(act, target_id) for target_id in target_ids]
    if not attacker.hidden and all(target.hidden for target in targets):
        raise SwodesError(f"That would give {targets[0].name} away. Reveal first.")
    return targets


def _plan(
    state: State,
    attacker: FighterState,
    option: AttackOption,
    target: FighterState,
    aim: Aim,
    free: bool,
    sure: bool,
) -> FightAction:
    """One attack with no dice yet. A `sure` one has no difficulty."""
    plan = attack_options.plan_attack(state, attacker, option, target, aim, free)
    plan.resistance(target.combatant)  # a sheet that cannot resist is refused before any die falls
    difficulty = () if sure else plan.difficulty(standing_defences(state, target, plan.close))
    return FightAction(
        "attack", attacker.id, target.id, "", option.weapon.name, {}, plan, difficulty, option.mounted
    )


def _begin(
    act: Action, attacker: FighterState, action: FightAction, shared: FightAction | None = None
) -> str:
    """Roll a planned attack, or give it the attack dice of `shared`, and store it."""
    terms = action.plan.attack if action.plan else ()
    if action.difficulty and shared:
        action = with_roll(action, "roll", dice.with_dice_of(shared.rolls["roll"], terms))
    elif action.difficulty:
        action = with_roll(action, "roll", dice.begin(act, attacker, "Attack", terms, stress=act.stress))
    return _store(act, action)


def _store(act: Action, action: FightAction) -> str:
    action_id = act.new_id()
    advance(act, action_id, action)
    return action_id


def _count_attack(act: Action, attacker: FighterState, option: AttackOption, aim: Aim, free: bool) -> None:
    """Count the attack in the attacker's turn, and remember its weapon, range and stun setting."""
    turn = attacker.turn if free else after_actions(attacker.turn, ends_turn=True)
    act.put(attacker.id, replace(turn, attacks=turn.attacks + 1))
    stun = aim.stun and option.has_stun_setting
    roster.change(
        act,
        attacker,
        weapon=option.key,
        stun=stun,
        range=attacker.record.range if option.close else aim.range,
    )
