"""Commands for what a fighter does besides attacking: declare actions, dodge, parry and give first aid."""

from dataclasses import replace
from typing import Literal

from swodes.rules.combat import wounds
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.purposes import SkillRoll, Terms
from swodes.rules.terms import terms, unless_zero
from swodes.table.core.log import LoggedRoll
from swodes.table.core.moments import of_the_moment
from swodes.table.core.seat import GM
from swodes.table.core.settings import RealDice
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.fight import attack_options, medpacs, rolling, roster
from swodes.table.fight.records import Fight, FightAction, Health, Turn
from swodes.table.fight.resolving import advance, defence_actions, delete_finished_actions, require_unsettled
from swodes.table.fight.roster import FighterState

MOST_ACTIONS = 10


@players_too
@of_the_moment
def declare(act: Action, fighter_id: str, actions: int, *, alone: bool = False) -> None:
    """Declare this round's actions for a fighter and, unless `alone`, for its group that has yet to act."""
    fighter = require_able(roster.get_own(act, fighter_id))
    roster.running_fight(act)
    # Lowering it later would leave rolls that paid for actions never taken, so only the GM may.
    least = fighter.turn.declared if fighter.turn.used and not act.seat.gm else 1
    least = min(max(least, fighter.turn.used), MOST_ACTIONS)
    if not least <= actions <= MOST_ACTIONS:
        raise SwodesError(f"{fighter.name} can declare from {least} to {MOST_ACTIONS} actions now.")
    group = [fighter] if alone else group_to_act(act, fighter)
    for one in group:
        done = one.turn.done and actions <= one.turn.declared
        act.put(one.id, replace(one.turn, declared=max(actions, one.turn.used), done=done))
    who = (
        f"{len(group)} of {fighter.combatant.sheet.name} declare" if group[1:] else f"{fighter.name} declares"
    )
    act.label = f"{who} {actions} action{'s' if actions > 1 else ''}"


def group_to_act(state: State, leader: FighterState) -> list[FighterState]:
    """The leader, and the others of its squad that can still attack this round."""
    if leader.party:
        return [leader]
    return [
        fighter
        for fighter in roster.turn_order(state.derived(roster.current_fighters))
        if fighter.id == leader.id
        or (
            fighter.squad == leader.squad
            and not (fighter.turn.done or fighter.cannot_act)
            and (not fighter.is_vehicle or attack_options.options_of(state, fighter))
        )
    ]


@players_too
@of_the_moment
def defend(
    act: Action,
    fighter_id: str,
    *,
    parry: bool = False,
    full: bool = False,
    answering: str = "",
    modifier: int = 0,
) -> str:
    """Roll a dodge, evasion or parry. It stands for the round, and counts against unsettled hits."""
    fighter = require_able(roster.get_own(act, fighter_id))
    roster.running_fight(act)
    require_unsettled(act, answering)
    if modifier and not act.seat.gm:
        raise Forbidden("Only the GM can change a defence's numbers.")
    if full and fighter.turn.used:
        raise SwodesError(f"A full defence must be the only action, and {fighter.name} has acted this round.")
    if full:
        fighter = replace(fighter, turn=replace(fighter.turn, declared=1, full_defence=True))
    defended, rolled = attack_options.defence_of(act, fighter, parry)
    name = "parry" if parry else "evasion" if defended.is_vehicle else "dodge"
    if has_defence(act, defended, parry):
        raise SwodesError(f"{defended.name}'s {name} already stands for this round.")
    stops: tuple[Literal["shots", "blows"], ...] = ("blows",) if parry else ("shots",)
    if parry and attack_options.can_deflect(fighter):
        stops += ("shots",)
    label = f"Full {name}" if full else name.capitalize()
    act.put(fighter.id, after_actions(fighter.turn, ends_turn=full))
    rolled += unless_zero("Modifier", modifier)
    action_id, roll = act.new_id(), begin_action_roll(act, fighter, label, rolled)
    action = FightAction("defence", fighter.id, defended.id, action_id, label, {"roll": roll})
    advance(act, action_id, replace(action, stops=stops, full=full))
    return action_id


def has_defence(state: State, defended: FighterState, parry: bool) -> bool:
    """Whether a parry, or else a dodge, has been made for this fighter this round."""
    return any(
        action.target == defended.id and ("blows" in action.stops) == parry
        for action in state.derived(defence_actions)
    )


@players_too
@of_the_moment
def first_aid(act: Action, fighter_id: str, patient_id: str) -> str:
    """Rolls first aid with a medpac, or droid repair for a droid. Only the GM can do without a medpac."""
    medic, patient = require_able(roster.get_own(act, fighter_id)), roster.get_visible(act, patient_id)
    if medic.is_vehicle or not wounds.first_aid_difficulty(patient.combatant.condition.wounds):
        raise SwodesError(f"First aid from {medic.name} can do nothing for {patient.name}.")
    if medic.hidden != patient.hidden:
        raise SwodesError(f"That would give {(medic if medic.hidden else patient).name} away. Reveal first.")
    if medpacs.waits_for_aid(act, patient):
        raise SwodesError(f"First aid for {patient.name} already waits for the GM.")
    skill, medpac = medpacs.treatment_for(patient), 0
    if skill == medpacs.FIRST_AID:
        if not act.seat.gm and (refusal := medpacs.why_no_medpac(act, medic, patient)):
            raise SwodesError(f"{refusal} The GM can still roll it for you.")
        medpac = medpacs.use_medpac(act, medic, patient)
    situation = replace(attack_options.situation_of(act, medic), on_oneself=medic.id == patient.id)
    rolled = terms(medic.combatant, SkillRoll(skill.lower()), situation)
    if act.get(Fight):
        act.put(medic.id, after_actions(medic.turn, ends_turn=True))
    else:
        delete_finished_actions(act)
    action_id, roll = act.new_id(), begin_action_roll(act, medic, skill, rolled)
    aid = FightAction("aid", medic.id, patient.id, action_id, skill, {"roll": roll}, medpac=medpac)
    advance(act, action_id, aid)
    return action_id


def new_day(act: Action) -> None:
    """Clears everyone's count of the day's medpacs, so that first aid is as easy as at first."""
    act.label = act.label or "A new day"
    for key, health in act.all(Health).items():
        patient = roster.find(act, key) or roster.of_member(act, key)
        if patient is None:
            continue
        medpacs.settle_failed_aid(act, patient)
        if health.condition.medpacs:
            roster.put_condition(act, patient, replace(health.condition, medpacs=0, botched_medpac=0))


@players_too
def set_real_dice(act: Action, fighter_id: str, on: bool) -> None:
    """Makes a fighter's or a member's rolls wait for real dice, or not. The GM's id stands for the NPCs."""
    fighter = roster.find(act, fighter_id) or roster.of_member(act, fighter_id)
    if not (act.seat.gm or (fighter and fighter.run_by(act.seat))):
        raise Forbidden("That is not your character.")
    if fighter is None and fighter_id != GM.id:
        raise OutOfDate(roster.GONE)
    owner = rolling.dice_owner(act, fighter) if fighter else GM.id
    act.must_run(owner)
    if on:
        act.put(owner, RealDice())
    else:
        act.delete(RealDice, owner)
    act.label = (
        f"Real dice {'on' if on else 'off'} for {'the NPCs' if owner == GM.id else act.member(owner).name}"
    )


def begin_action_roll(act: Action, fighter: FighterState, label: str, rolled: Terms) -> LoggedRoll:
    """Starts the roll of an action, with the scene's die and as secret as the GM has asked."""
    secret = rolling.rolls_in_secret(act, fighter)
    return rolling.begin(act, fighter, label, rolled, stress=act.stress, secret=secret)


def require_able(fighter: FighterState) -> FighterState:
    if fighter.cannot_act:
        raise SwodesError(fighter.cannot_act)
    return fighter


def after_actions(turn: Turn, count: int = 1, *, ends_turn: bool) -> Turn:
    """The turn after `count` more actions. With `ends_turn` it is over once all those declared are used."""
    used = turn.used + count
    done = turn.done or (ends_turn and used >= turn.declared)
    return replace(turn, used=used, declared=max(turn.declared, used), done=done, ambush=False)
