"""Spending a Force Point, from a sheet, a power or the fight page."""

from dataclasses import replace

from swodes.rules.errors import SwodesError
from swodes.table.aftermath.records import SpentForcePoint
from swodes.table.core import dice
from swodes.table.core.moments import of_the_moment
from swodes.table.core.state import Action, State, players_too
from swodes.table.fight import roster
from swodes.table.fight.records import Encounter, Fight, FightAction, ForcePoint
from swodes.table.fight.resolving import advance, require_unsettled, with_roll
from swodes.table.fight.roster import FighterState


@players_too
@of_the_moment
def force_point(act: Action, fighter_id: str, answering: str = "") -> None:
    """Spends a Force Point in a fight, or on a hit between fights. An NPC's is a term, and so secret."""
    fighter = roster.get_own(act, fighter_id)
    require_unsettled(act, answering)
    if not any(action.open for action in _unsettled_hits(act, fighter).values()):
        roster.running_fight(act)
    if fighter.combatant.force_point:
        raise SwodesError(why_no_force_point(act, fighter))
    act.log(f"{fighter.name} spends a Force Point.", secret=not fighter.party)
    with_force_point(act, fighter)


@players_too
@of_the_moment
def end_force_point(act: Action, member_id: str) -> None:
    act.must_run(member_id)
    act.label = f"{act.member(member_id).name}'s Force Point ends"
    act.delete(ForcePoint, member_id)


def with_force_point(act: Action, fighter: FighterState) -> FighterState:
    """Spends one unless one already lasts, adds it to any unsettled resistance, and returns the fighter."""
    if fighter.combatant.force_point:
        return fighter
    if refusal := why_no_force_point(act, fighter):
        raise SwodesError(refusal)
    if fighter.record.copy:
        roster.change(act, fighter, force_points_spent=fighter.record.force_points_spent + 1)
    else:
        character = act.character(fighter.key)
        act.put_sheet(fighter.key, replace(character, force_points=character.force_points - 1))
    if fighter.party:
        act.add(SpentForcePoint(fighter.key, fighter.name, _occasion(act, fighter)))
    act.put(fighter.key, ForcePoint())
    fighter = roster.of_key(act, fighter.key) or fighter
    for action_id, action in _unsettled_hits(act, fighter).items():
        assert action.plan
        roll = dice.with_dice_of(action.rolls["resistance"], action.plan.resistance(fighter.combatant))
        advance(act, action_id, with_roll(action, "resistance", roll))
    return fighter


def why_no_force_point(state: State, fighter: FighterState) -> str:
    """Returns why the fighter cannot spend a Force Point now, or nothing if it can."""
    if fighter.combatant.force_point:
        return f"{fighter.name}'s Force Point already lasts this round."
    if fighter.points[1] < 1 or fighter.combatant.gone:
        return f"{fighter.name} has no Force Point to spend."
    # Between fights there are no turns, and only points spent on a hit count.
    resisted = any(action.rolls["resistance"].spends for action in _unsettled_hits(state, fighter).values())
    if (fighter.turn.spent or resisted) and not state.rules.spend_with_force_point:
        return "A Force Point cannot be spent in the same round as skill points."
    return ""


def _occasion(state: State, fighter: FighterState) -> str:
    """Returns what is going on as a point is spent, such as "round 2 of Ambush, with a hit to resist"."""
    fight, words = state.get(Fight), []
    if fight:
        words.append(f"round {fight.round} of {state.all(Encounter)[fight.encounter].name}")
    if _unsettled_hits(state, fighter):
        words.append("with a hit to resist")
    return ", ".join(words)


def _unsettled_hits(state: State, fighter: FighterState) -> dict[str, FightAction]:
    return {
        action_id: action
        for action_id, action in state.all(FightAction).items()
        if action.target == fighter.id and not action.result and "resistance" in action.rolls
    }
