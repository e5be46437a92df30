"""The start and end of a fight, its initiative, its turns and its rounds."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace

from swodes.rules.combat.condition import after_round, with_upkeep_due, with_wounds
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.powers import is_lightsaber_combat
from swodes.rules.purposes import InitiativeRoll
from swodes.rules.terms import terms
from swodes.table.chases import contest, groups
from swodes.table.core.feature import end_round
from swodes.table.core.moments import of_the_moment
from swodes.table.core.record import Record
from swodes.table.core.settings import Scene
from swodes.table.core.state import ONLY, Action, players_too
from swodes.table.countdowns.commands import tick_round
from swodes.table.fight import encounters, rolling, roster
from swodes.table.fight.actions import group_to_act
from swodes.table.fight.records import Fight, FightAction, ForcePoint, Side, Turn
from swodes.table.fight.resolving import advance
from swodes.table.fight.roster import FighterState


def start_fight(act: Action, encounter_id: str) -> None:
    encounter = encounters.encounter(act, encounter_id)
    if act.get(Fight):
        raise SwodesError("A fight is already on. End it first.")
    everyone = [fighter.id for fighter in roster.in_encounter(act, encounter_id)]
    if not everyone:
        raise SwodesError("Nobody is in this encounter yet. Add someone first.")
    _close_round(act, keep=[ForcePoint])  # one spent as the fight breaks out lasts its first round
    encounters.replace_casualties(act, everyone)
    encounters.number_copies(act, encounter_id, everyone)
    encounters.keep_stations(act, everyone)
    act.put(ONLY, Fight(encounter_id, stressed_before=act.stress))
    act.put(ONLY, Scene(stress=True))
    act.label = f"Started {encounter.name}"
    foes = [one for one in roster.current_fighters(act) if one.record.side == "foes" and not one.hidden]
    act.log(f"A fight begins{f' against {_count_names(foes)}' if foes else ''}.", milestone=True)
    _roll_initiative(act, roster.current_fighters(act))
    if encounter.ambushers:
        _spring_ambush(act, encounter.ambushers)
    groups.begin_chase(act)


def _spring_ambush(act: Action, side: Side) -> None:
    ambushers = [one for one in roster.turn_order(roster.current_fighters(act)) if one.record.side == side]
    for fighter in ambushers:
        act.put(fighter.id, Turn(ambush=True))
    told = "The party has the surprise." if side == "party" else "The party is taken by surprise."
    act.log(told, secret=all(one.hidden for one in ambushers))


def add_fighters(
    act: Action, encounter_id: str, member_id: str, count: int = 1, hidden: bool = False, mount: str = ""
) -> list[str]:
    """Adds fighters to an encounter, each person on a `mount` of its own if that names a vehicle.

    In a running one they join any chase, and roll initiative unless their group has it.
    """
    added = encounters.add_to_encounter(act, encounter_id, member_id, count, hidden)
    mounts = encounters.add_mounts(act, added, mount) if mount and act.member(member_id).character else []
    if encounters.is_running(act, encounter_id):
        groups.join_chase(act, [*added, *mounts])
        newcomers = [roster.get(act, fighter_id) for fighter_id in added]
        if not hidden:
            act.log(
                f"{', '.join(one.name for one in newcomers)} {'join' if count > 1 else 'joins'} the fight."
            )
        related = (one for one in roster.current_fighters(act) if one.group == newcomers[0].group)
        known = next((one.record.initiative for one in related if one.record.initiative is not None), None)
        for fighter in newcomers:
            roster.change(act, fighter, initiative=known)
        if known is None:
            _roll_initiative(act, newcomers)
    return added


def start_or_join(act: Action, member_id: str, count: int = 1, hidden: bool = False) -> list[str]:
    """Add `count` of a member to the running fight, or start a fight between them and the party."""
    if fight := act.get(Fight):
        return add_fighters(act, fight.encounter, member_id, count, hidden)
    encounter_id = encounters.new_encounter(act, act.member(member_id).name)
    added = add_fighters(act, encounter_id, member_id, count, hidden)
    start_fight(act, encounter_id)
    return added


@players_too
@of_the_moment
def end_turn(act: Action, fighter_id: str, *, squad: bool = False) -> None:
    """Ends the turn of a fighter, or of its whole `squad`."""
    fighter = roster.get_own(act, fighter_id)
    roster.running_fight(act)
    for one in group_to_act(act, fighter) if squad else [fighter]:
        act.put(one.id, replace(one.turn, done=True))
    act.label = f"Ended {fighter.name}'s turn"


def next_round(act: Action, ending: int, *, new_initiative: bool = False) -> None:
    """Starts the next round, and rolls any chase.

    `ending` is the round that the GM saw, so that two taps cannot end two.
    """
    fight = roster.running_fight(act)
    if ending != fight.round:
        raise OutOfDate(f"Round {ending} is over already.")
    contest.require_all_dice(act)
    _close_round(act)
    act.put(ONLY, replace(fight, round=fight.round + 1))
    act.log(f"Round {fight.round + 1}.")
    tick_round(act)
    for fighter in roster.current_fighters(act):
        _pass_round(act, fighter)
    if new_initiative:
        _roll_initiative(act, roster.current_fighters(act))
    contest.roll_round(act)


@of_the_moment
def pass_a_round(act: Action) -> None:
    """Let a round pass between fights: effects wear off, and the dying roll."""
    if act.get(Fight):
        raise SwodesError("A fight is on. Start its next round instead.")
    _close_round(act)
    act.log("A round passes.")
    tick_round(act)
    for fighter in roster.current_fighters(act):
        _pass_round(act, fighter)


@of_the_moment
def end_fight(act: Action, *, stuns_wear_off: bool = True) -> None:
    """End the fight, and lightsaber combat with it. The party and lone NPCs keep their wounds."""
    fight = roster.running_fight(act)
    _close_round(act)
    fallen = _count_names(one for one in roster.current_fighters(act) if one.combatant.out and not one.hidden)
    for fighter in roster.current_fighters(act):
        condition = with_upkeep_due(fighter.combatant.condition)
        kept = tuple(power for power in condition.powers if not is_lightsaber_combat(power.name))
        condition = replace(condition, effects=(), powers=kept)
        if stuns_wear_off:
            condition = with_wounds(condition, replace(condition.wounds, stuns=0, knocked_out=False))
        roster.put_condition(act, fighter, condition)
    act.delete(Fight)
    act.put(ONLY, Scene(fight.stressed_before))
    encounters.remove_encounter(act, fight.encounter)
    act.label = "Ended the fight"
    act.log(f"The fight is over.{f' Out of it: {fallen}.' if fallen else ''}", milestone=True)


def _count_names(fighters: Iterable[FighterState]) -> str:
    """Their names, such as "3 × Thug, Nim"."""
    counts = Counter(fighter.combatant.sheet.name for fighter in fighters)
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in counts.items())


def _close_round(act: Action, keep: Container[type[Record]] = ()) -> None:
    if waiting := sum(action.open for action in act.all(FightAction).values()):
        some = "One roll still waits" if waiting == 1 else f"{waiting} rolls still wait"
        raise SwodesError(f"{some} for dice or for the GM. Settle that first.")
    end_round(act, keep)


def _pass_round(act: Action, fighter: FighterState) -> None:
    condition = after_round(fighter.combatant.condition)
    roster.put_condition(act, fighter, condition)
    if condition.wounds.dying:
        label = f"Death roll against {condition.wounds.rounds_dying}"
        action_id, secret = act.new_id(), rolling.rolls_in_secret(act, fighter, chosen=False)
        roll = rolling.begin(act, fighter, "Death roll", (), stress=False, sides=6, secret=secret)
        advance(
            act, action_id, FightAction("death", fighter.id, fighter.id, action_id, label, {"roll": roll})
        )


def _roll_initiative(act: Action, fighters: Iterable[FighterState]) -> None:
    """Roll once for each group. One who is out of the fight rolls too, in case of first aid."""
    rolled, batch = set(), act.new_id()
    for fighter in roster.turn_order(fighters):
        if fighter.combatant.gone or fighter.group in rolled or roster.is_empty(act, fighter):
            continue
        rolled.add(fighter.group)
        named = replace(fighter, name=fighter.combatant.sheet.name)
        roll = rolling.begin(
            act, named, "Initiative", terms(fighter.combatant, InitiativeRoll()), stress=act.stress
        )
        advance(
            act,
            act.new_id(),
            FightAction("initiative", fighter.id, fighter.id, batch, "Initiative", {"roll": roll}),
        )
