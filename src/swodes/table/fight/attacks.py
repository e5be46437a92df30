"""Commands that deal damage: one attack, a group's attack, a blast, and damage with no attacker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle

from swodes.rules.combat.attack import Aim
from swodes.rules.effort import USUAL_EFFORT
from swodes.rules.errors import SwodesError, TooLate
from swodes.table.core import dice
from swodes.table.core.moments import of_the_moment
from swodes.table.core.state import Action, Forbidden, players_too
from swodes.table.fight import attack_options, roster
from swodes.table.fight.actions import after_actions, begin_action_roll, group_to_act, require_able
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.records import FightAction
from swodes.table.fight.resolving import advance, defences_against, log_misses, with_roll
from swodes.table.fight.roster import FighterState
from swodes.table.gear.supplies import use_in_fight


@players_too
@of_the_moment
def attack(
    act: Action,
    fighter_id: str,
    target_id: str,
    weapon: str = "",
    aim: Aim | None = None,
    *,
    free: bool = False,
    sure: bool = False,
    made: int | None = None,
    faces: Sequence[int] = (),
) -> str:
    """Rolls to hit and, on a hit, for damage and resistance, and returns the action's id.

    A `free` attack is no action, and a `sure` one just hits. `faces` are real dice for the roll to hit.
    """
    attacker, option, aim = _choose(act, fighter_id, weapon, aim, made, overruled=free or sure)
    (target,) = _targets(act, attacker, [target_id])
    _count_attack(act, attacker, option, aim, free)
    planned = _plan(act, attacker, option, target, aim, free, sure)
    action_id = _begin(act, attacker, replace(planned, batch=act.new_id()))
    if faces and not sure:
        _give_attack_dice(act, action_id, faces)
    return action_id


def _give_attack_dice(act: Action, action_id: str, faces: Sequence[int]) -> None:
    action = act.all(FightAction)[action_id]
    if not dice.waiting(action.rolls["roll"]):
        raise TooLate("That was not done, as real dice have been switched off. Tap the target instead.")
    advance(act, action_id, with_roll(action, "roll", dice.with_faces(action.rolls["roll"], faces)))


@of_the_moment
def group_attack(
    act: Action,
    fighter_id: str,
    target_ids: Sequence[str],
    weapon: str = "",
    aim: Aim | None = None,
    *,
    free: bool = False,
    sure: bool = False,
    made: int | None = None,
    count: int | None = None,
) -> list[str]:
    """Attacks with the fighter's squad that has yet to act, or `count` of it, sharing out the targets."""
    leader, option, aim = _choose(act, fighter_id, weapon, aim, made)
    targets = [_targets(act, leader, [target_id])[0] for target_id in target_ids]
    if not targets:
        raise SwodesError("There is nobody left to attack.")
    targets = [target for target in targets if not roster.is_empty(act, target)] or targets
    group, batch = _attackers(act, leader, count), act.new_id()
    act.label = f"{len(group)} of {leader.combatant.sheet.name} attack"
    begun, plans = [], dict[object, FightAction]()  # those who are alike share a plan, which is slow to make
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
            combatant.crew_level,
            attacker.record.aboard,
        )
        planned = plans.get(alike) if usual and target.id != attacker.id else None
        planned = planned or _plan(act, attacker, own, target, aim, free, sure)
        if usual:
            plans[alike] = planned
        begun.append(_begin(act, attacker, replace(planned, actor=attacker.id, batch=batch, volley=batch)))
    log_misses(act, batch)
    return begun


def _attackers(act: Action, leader: FighterState, count: int | None) -> list[FighterState]:
    """Returns those of the leader's squad who are to attack. However few they are, the leader is one."""
    group = group_to_act(act, leader)
    if count is None:
        return group
    if not 1 <= count <= len(group):
        raise SwodesError(f"From 1 to {len(group)} of {leader.combatant.sheet.name} can attack now.")
    return sorted(group, key=lambda one: one.id != leader.id)[:count]


@players_too
@of_the_moment
def blast(
    act: Action,
    fighter_id: str,
    zones: Mapping[str, int],
    weapon: str = "",
    aim: Aim | None = None,
    *,
    free: bool = False,
    sure: bool = False,
    made: int | None = None,
) -> list[str]:
    """Attack several victims in one action. `zones` gives each one's zone, from 0 for the innermost.

    They share the dice of the attack and the damage, and each has its own difficulty and resistance.
    """
    attacker, option, aim = _choose(act, fighter_id, weapon, aim, made, overruled=free or sure)
    if not option.zones:
        raise SwodesError(f"{option.weapon.name} has no blast.")
    if not zones:
        raise SwodesError("Choose a zone for at least one victim.")
    victims, batch = _targets(act, attacker, list(zones)), act.new_id()
    act.label = f"{attacker.name} attacks with {option.weapon.name}"
    _count_attack(act, attacker, option, aim, free)
    begun: list[str] = []
    for victim in victims:
        planned = _plan(act, attacker, option, victim, replace(aim, zone=zones[victim.id]), free, sure)
        first = act.get(FightAction, begun[0]) if begun else None
        begun.append(_begin(act, attacker, replace(planned, batch=batch, blast=batch), first))
    return begun


def _choose(
    act: Action, fighter_id: str, weapon: str, aim: Aim | None, made: int | None, *, overruled: bool = False
) -> tuple[FighterState, AttackOption, Aim]:
    """Returns the attacker, its weapon and its aim, if the seat may make this attack.

    `made` is how many attacks the sender's page knew it to have made this round.
    """
    attacker = require_able(roster.get_own(act, fighter_id))
    roster.running_fight(act)
    if attacker.turn.done and made not in (None, attacker.turn.attacks):
        raise TooLate(f"That was not done, as {attacker.name} had attacked already. Tap again for another.")
    option = attack_options.option_of(act, attacker, weapon)
    aim = aim or attack_options.usual_aim(attacker, option)
    plain = replace(aim, modifier=0, difficulty=None, damage=None, effort=USUAL_EFFORT)
    if not act.seat.gm and (overruled or aim != plain):
        raise Forbidden("Only the GM can change an attack's numbers.")
    return attacker, option, aim


def _targets(act: Action, attacker: FighterState, target_ids: Sequence[str]) -> list[FighterState]:
    """The targets of one roll. A roll in plain sight needs a target in plain sight."""
    targets = [roster.get_visible(act, target_id) for target_id in target_ids]
    if not attacker.hidden and all(target.hidden for target in targets):
        raise SwodesError(f"That would give {targets[0].name} away. Reveal first.")
    return targets


def _plan(
    act: Action,
    attacker: FighterState,
    option: AttackOption,
    target: FighterState,
    aim: Aim,
    free: bool,
    sure: bool,
) -> FightAction:
    """One attack with no dice yet. A `sure` one has no difficulty."""
    plan = attack_options.plan_attack(act, attacker, option, target, aim, free)
    plan.resistance(target.combatant)  # a sheet that cannot resist is refused before any die falls
    defences = defences_against(act, attacker, target, plan.close)
    return FightAction(
        kind="attack",
        actor=attacker.id,
        target=target.id,
        batch="",
        label=option.weapon.name,
        plan=plan,
        difficulty=() if sure else plan.difficulty(defences),
        mounted=option.mounted,
        surprise=attacker.turn.ambush,
        secret_difficulty=(act.seat.gm and act.secrecy.difficulties) or any(one.secret for one in defences),
    )


def _begin(
    act: Action, attacker: FighterState, action: FightAction, shared: FightAction | None = None
) -> str:
    """Roll a planned attack, or give it the attack dice of `shared`, and store it."""
    terms = action.plan.attack if action.plan else ()
    if action.difficulty and shared:
        action = with_roll(action, "roll", dice.with_dice_of(shared.rolls["roll"], terms))
    elif action.difficulty:
        action = with_roll(action, "roll", begin_action_roll(act, attacker, "Attack", terms))
    return _store(act, action)


def _store(act: Action, action: FightAction) -> str:
    action_id = act.new_id()
    advance(act, action_id, action)
    return action_id


def _count_attack(act: Action, attacker: FighterState, option: AttackOption, aim: Aim, free: bool) -> None:
    """Counts the attack in the attacker's turn, spends a grenade, and remembers the weapon and its aim."""
    if option.supply:
        use_in_fight(act, attacker.record.member, option.supply, attacker.id)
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
