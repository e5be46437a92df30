"""What a fighter does: declare, attack, dodge, parry and give first aid."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import Literal

from swodes.rules.combat import terms, wounds
from swodes.rules.combat.attack import Aim
from swodes.rules.errors import SwodesError
from swodes.table.fight import attack_options, dice, roster
from swodes.table.fight.records import Fight, FightAction, RealDice, Slot
from swodes.table.fight.resolving import advance, defences, group_of
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import LoggedRoll
from swodes.table.state import Action, Forbidden, State, players_too

MOST_ACTIONS = 10


@players_too
def declare(act: Action, fighter_id: str, actions: int) -> None:
    figure = _able(roster.own(act, fighter_id))
    roster.the_fight(act)
    # Lowering it later would leave rolls that paid for actions never taken, so only the GM may.
    least = figure.turn.declared if figure.turn.used and not act.seat.gm else 1
    least = min(max(least, figure.turn.used), MOST_ACTIONS)
    if not least <= actions <= MOST_ACTIONS:
        raise SwodesError(f"{figure.name} can declare from {least} to {MOST_ACTIONS} actions now.")
    done = figure.turn.done and actions <= figure.turn.declared
    act.put(figure.id, replace(figure.turn, declared=actions, done=done))
    act.label = f"{figure.name} declares {actions} action{'s' if actions > 1 else ''}"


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
    attacker = roster.own(act, fighter_id)
    roster.the_fight(act)
    aim = aim or attack_options.usual_aim(attacker)
    if not act.seat.gm and (free or sure or aim != Aim(aim.range, aim.stun, aim.zone, aim.added)):
        raise Forbidden("Only the GM can change an attack's numbers.")
    return _attack(act, attacker, roster.seen(act, target_id), weapon, aim, act.new_id(), free, sure)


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
    """The fighter and its copies that have yet to act, sharing out the targets in turn."""
    leader = _able(roster.own(act, fighter_id))
    roster.the_fight(act)
    targets = [roster.seen(act, target_id) for target_id in target_ids]
    if not targets:
        raise SwodesError("There is nobody left to attack.")
    group, batch = attacking_with(act, leader), act.new_id()
    weapon, aim = attack_options.arm_of(act, leader, weapon).key, aim or attack_options.usual_aim(leader)
    act.label = f"{len(group)} of {leader.who.sheet.name} attack"
    made = []
    for attacker, target in zip(group, cycle(targets)):
        usable = any(arm.key == weapon for arm in attack_options.arms_of(act, attacker))
        made.append(_attack(act, attacker, target, weapon if usable else "", aim, batch, free, sure))
    return made


def attacking_with(state: State, leader: FighterState) -> list[FighterState]:
    return [
        figure
        for figure in roster.takes_turns(roster.on_stage(state))
        if figure.id == leader.id
        or (
            group_of(figure) == group_of(leader)
            and not (figure.turn.done or figure.hindrance)
            and (not figure.vehicle or attack_options.arms_of(state, figure))
        )
    ]


@players_too
def defend(act: Action, fighter_id: str, *, parry: bool = False, full: bool = False) -> str:
    """It stands for the round, and answers any hit that is not yet settled."""
    figure = _able(roster.own(act, fighter_id))
    roster.the_fight(act)
    if full and figure.turn.used:
        raise SwodesError(f"A full defence must be the only action, and {figure.name} has acted this round.")
    if full:
        figure = replace(figure, turn=replace(figure.turn, declared=1, full_defence=True))
    guarded, skill, rolled = attack_options.guard(act, figure, parry)
    name = "parry" if parry else "evasion" if guarded.vehicle else "dodge"
    if any(
        deed.target == guarded.id and deed.stops and ("blows" in deed.stops) == parry
        for deed in act.all(FightAction).values()
    ):
        raise SwodesError(f"{guarded.name}'s {name} already stands for this round.")
    stops: tuple[Literal["shots", "blows"], ...] = ("blows",) if parry else ("shots",)
    if skill == "lightsaber" and terms.lightsaber_skills(figure.who, "sense"):
        stops += ("shots",)
    label = f"Full {name}" if full else name.capitalize()
    _count_action(act, figure, ends_turn=full)
    deed_id, throw = act.new_id(), dice.begin(act, figure, label, rolled, stress=act.stress)
    deed = FightAction(
        "defence", figure.id, guarded.id, deed_id, label, {"roll": throw}, stops=stops, full=full
    )
    advance(act, deed_id, deed)
    return deed_id


@players_too
def first_aid(act: Action, fighter_id: str, patient_id: str) -> str:
    medic, patient = _able(roster.own(act, fighter_id)), roster.seen(act, patient_id)
    if medic.vehicle or not wounds.first_aid_difficulty(patient.who.condition.wounds):
        raise SwodesError(f"First aid from {medic.name} can do nothing for {patient.name}.")
    if medic.hidden != patient.hidden:
        raise SwodesError(f"That would give {(medic if medic.hidden else patient).name} away. Reveal first.")
    if any(
        deed.kind == "aid" and deed.open and deed.target == patient.id
        for deed in act.all(FightAction).values()
    ):
        raise SwodesError(f"First aid for {patient.name} already waits for the GM.")
    rolled = terms.skill_terms(medic.who, "first aid") + terms.penalty(
        medic.who.condition, medic.turn.actions
    )
    if act.get(Fight):
        _count_action(act, medic, ends_turn=True)
    else:
        tidy_deeds(act)
    deed_id, throw = act.new_id(), dice.begin(act, medic, "First aid", rolled, stress=act.stress)
    advance(act, deed_id, FightAction("aid", medic.id, patient.id, deed_id, rolls={"roll": throw}))
    return deed_id


def tidy_deeds(act: Action) -> None:
    """Forget those that are over. The log keeps them."""
    for deed_id, deed in act.all(FightAction).items():
        if not deed.open:
            act.delete(FightAction, deed_id)


@players_too
def set_lightsaber_combat(act: Action, fighter_id: str, on: bool) -> None:
    figure = roster.own(act, fighter_id)
    if on and not terms.lightsaber_skills(replace(figure.who, lightsaber_combat=True), "sense"):
        raise SwodesError(f"Lightsaber combat needs the Force skill sense, which {figure.name} lacks.")
    roster.change(act, figure, lightsaber_combat=on)
    act.log(f"{figure.name} {'takes up' if on else 'drops'} lightsaber combat.", secret=figure.hidden)


@players_too
def set_real_dice(act: Action, fighter_id: str, on: bool) -> None:
    figure = roster.own(act, fighter_id) if not act.seat.gm else roster.listed(act, fighter_id)
    owner = dice.dice_owner(act, figure)
    act.must_run(owner)
    if on:
        act.put(owner, RealDice())
    else:
        act.delete(RealDice, owner)
    act.label = f"Real dice {'on' if on else 'off'} for {figure.name if figure.party else 'the NPCs'}"


def _attack(
    act: Action,
    attacker: FighterState,
    target: FighterState,
    weapon: str,
    aim: Aim,
    batch: str,
    free: bool,
    sure: bool,
) -> str:
    _able(attacker)
    if target.hidden and not attacker.hidden:
        raise SwodesError(f"That would give {target.name} away. Reveal first.")
    arm = attack_options.arm_of(act, attacker, weapon)
    plan = attack_options.plan_attack(act, attacker, arm, target, aim, free)
    plan.resistance(target.who)  # a sheet that cannot resist is refused before any die falls
    rolls: dict[Slot, LoggedRoll] = {}
    if not sure:
        rolls["roll"] = dice.begin(act, attacker, "Attack", plan.attack, stress=act.stress)
    difficulty = () if sure else plan.difficulty(defences(act, target.id, plan.close))
    deed = FightAction(
        "attack", attacker.id, target.id, batch, arm.weapon.name, rolls, plan, difficulty, arm.mounted
    )
    if not free:
        _count_action(act, attacker, ends_turn=True)
    roster.change(
        act,
        attacker,
        weapon=arm.key,
        stun=aim.stun,
        range=attacker.fighter.range if plan.close else aim.range,
    )
    deed_id = act.new_id()
    advance(act, deed_id, deed)
    return deed_id


def _able(figure: FighterState) -> FighterState:
    if figure.hindrance:
        raise SwodesError(figure.hindrance)
    return figure


def _count_action(act: Action, figure: FighterState, *, ends_turn: bool) -> None:
    """The turn passes by itself once the last declared action is spent on it."""
    turn = figure.turn
    used = turn.used + 1
    done = turn.done or (ends_turn and used >= turn.declared)
    act.put(figure.id, replace(turn, used=used, declared=turn.actions, done=done))
