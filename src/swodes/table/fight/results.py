"""Commands that settle an action: giving real dice, spending points and accepting its result."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.character import Vehicle
from swodes.rules.combat import vehicles, wounds
from swodes.rules.combat.badges import shields_text
from swodes.rules.combat.condition import after_result
from swodes.rules.combat.damage import UNSHIELDED_RESULTS, WOUNDS, result_name
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.table.core.log import LoggedRoll
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, State, players_too
from swodes.table.fight import dice, log_text, roster
from swodes.table.fight.records import HARMLESS, Fight, FightAction, ForcePoint, Slot, Turn
from swodes.table.fight.resolving import advance, change_condition, change_roll, with_roll
from swodes.table.fight.roster import FighterState
from swodes.table.powers.records import PowerUse
from swodes.table.rolls.logged_rolls import pay_skill_points, use_force_point, with_spend

_OVER = "That roll is over."


@players_too
def give_faces(act: Action, action_id: str, slot: Slot, faces: Sequence[int] | None) -> None:
    """Give real dice to a roll that waits for them. With None, the server rolls what is left."""
    action, roll, _ = _own_roll(act, action_id, slot)
    if not dice.waiting(roll):
        raise SwodesError(_OVER)
    roll = dice.rolled(act, roll) if faces is None else dice.with_faces(roll, faces)
    act.label = f"Dice for {roll.who}'s {roll.label.lower()}"
    change_roll(act, action_id, action, slot, roll)


@players_too
def spend(act: Action, action_id: str, slot: Slot) -> None:
    action, roll, fighter = _own_roll(act, action_id, slot)
    if refusal := why_not_spend(act, action, slot, fighter):
        raise SwodesError(refusal)
    change_roll(act, action_id, action, slot, pay_for_roll(act, fighter, roll))


def pay_for_roll(act: Action, fighter: FighterState, roll: LoggedRoll) -> LoggedRoll:
    """Take the skill points for one spend from the fighter, and return the raised roll."""
    rules = act.rules
    if fighter.record.copy:
        roster.change(act, fighter, skill_points_spent=fighter.record.skill_points_spent + rules.spend_cost)
    else:
        pay_skill_points(act, fighter.key, rules.spend_cost, f"Spent on a roll: {roll.label.lower()}")
    act.label = f"{fighter.name} spends skill points on {roll.label.lower()}"
    return with_spend(roll, rules)


def why_not_spend(state: State, action: FightAction, slot: Slot, fighter: FighterState) -> str:
    """Why skill points cannot be spent on this roll of the action; empty if they can."""
    if action.result:
        return _OVER
    if (
        fighter.is_vehicle
        or action.kind == "death"
        or action.gm_rolls(slot)
        or (slot == "damage" and action.mounted)
    ):
        return "Skill points cannot help that roll."
    return why_not_pay(state, fighter, action.rolls[slot], defence=slot == "resistance" or bool(action.stops))


def why_not_pay(state: State, fighter: FighterState, roll: LoggedRoll, *, defence: bool = False) -> str:
    """Why the fighter cannot `pay_for_roll`; empty if it can."""
    rules = state.rules
    limit = rules.spend_limit_defence if defence else rules.spend_limit
    if dice.waiting(roll):
        return "Points are spent after the roll."
    if fighter.combatant.gone:
        return fighter.cannot_act
    if fighter.combatant.force_point and not rules.spend_with_force_point:
        return "Skill points cannot be spent in the same round as a Force Point."
    if roll.spends >= limit:
        return f"That roll has had all the points it can take: {limit} spends."
    if fighter.points[0] < rules.spend_cost:
        return f"That costs {rules.spend_cost} skill points, and {fighter.name} has {fighter.points[0]}."
    return ""


@players_too
def force_point(act: Action, fighter_id: str) -> None:
    """Spend a Force Point. It lasts the round, and joins the resistance to any unsettled hit."""
    fighter = roster.get_own(act, fighter_id)
    if not any(
        action.open and action.hit and action.target == fighter.id for action in act.all(FightAction).values()
    ):
        roster.running_fight(act)
    if refusal := why_no_force_point(act, fighter):
        raise SwodesError(refusal)
    if fighter.record.copy:
        roster.change(act, fighter, force_points_spent=fighter.record.force_points_spent + 1)
        act.put(fighter.key, ForcePoint())
    else:
        use_force_point(act, fighter.key)
    act.log(f"{fighter.name} spends a Force Point.", secret=fighter.hidden)
    strengthened = replace(fighter.combatant, force_point=True)
    for action_id, action in act.all(FightAction).items():
        if action.plan and action.target == fighter.id and not action.result and "resistance" in action.rolls:
            roll = dice.with_dice_of(action.rolls["resistance"], action.plan.resistance(strengthened))
            advance(act, action_id, with_roll(action, "resistance", roll))


def why_no_force_point(state: State, fighter: FighterState) -> str:
    if fighter.combatant.force_point:
        return f"{fighter.name}'s Force Point already lasts this round."
    if fighter.points[1] < 1 or fighter.combatant.gone:
        return f"{fighter.name} has no Force Point to spend."
    if not state.rules.spend_with_force_point and {fighter.id, fighter.key} & state.derived(_spenders):
        return "A Force Point cannot be spent in the same round as skill points."
    return ""


def _spenders(state: State) -> set[str]:
    """The ids of those who have spent skill points this round."""
    actions, fight = state.all(FightAction).values(), state.get(Fight)
    uses = (use for use in state.all(PowerUse).values() if fight and use.round == fight.round)
    return {
        action.roller(slot) for action in actions for slot, roll in action.rolls.items() if roll.spends
    } | {use.user for use in uses if any(roll.spends for roll in use.rolls)}


@players_too
def brace(act: Action, *action_ids: str) -> None:
    """Say that the target's player will spend no more on these hits."""
    for action_id in action_ids or ("",):
        action, _, fighter = _own_roll(act, action_id, "resistance")
        act.put(action_id, replace(action, braced=True))
        act.label = f"{fighter.name} takes the hit"


def awaits_player(state: State, action: FightAction, target: FighterState) -> bool:
    """Whether a player has a wound to answer, and the points to answer it with."""
    if not (action.open and action.proposed and action.hit and target.party) or action.braced:
        return False
    if not any(target.run_by(seat) for seat in state.all(Seat).values()):
        return False
    return not (why_not_spend(state, action, "resistance", target) and why_no_force_point(state, target))


def results_for(action: FightAction, target: FighterState) -> tuple[str, ...]:
    """The results that the GM may choose from."""
    if action.plan and target.is_vehicle:
        return (
            ("none", "shields_hit", *UNSHIELDED_RESULTS[1:]) if _has_shields(target) else UNSHIELDED_RESULTS
        )
    if action.plan:
        return (*WOUNDS[:2], "knocked_out", *WOUNDS[2:])
    return {"aid": wounds.FIRST_AID_RESULTS, "death": ("holds_on", "killed")}.get(action.kind, ())


def _has_shields(target: FighterState) -> bool:
    sheet = target.combatant.sheet
    return isinstance(sheet, Vehicle) and vehicles.shields_left(sheet, target.combatant.condition.damage) > 0


def leaves(target: FighterState, result: str) -> str:
    """The state that a result would leave, where that is more than the result itself says."""
    if result in HARMLESS:
        return ""
    after = after_result(target.combatant, result)
    if isinstance(sheet := target.combatant.sheet, Vehicle):
        if result == "shields_hit":
            return shields_text(sheet, after.damage)
        return "" if result in ("ionised", after.damage.state) else result_name(after.damage.state)
    if result in ("stunned", "knocked_out", "stabilised"):
        return "knocked out" if result == "stunned" and after.wounds.knocked_out else ""
    return "" if result == after.wounds.state else result_name(after.wounds.state)


def accept(
    act: Action, action_id: str, result: str = "", *, shown: str = "", overrule: bool = False, note: str = ""
) -> None:
    """Apply the proposed result, or another. With `overrule` it does not wait for the target's player."""
    action = _unsettled(act, action_id)
    target = roster.get(act, action.target)
    if shown and shown != action.proposed:
        raise OutOfDate("That has just changed: someone spent points or dodged.")
    result = result or action.proposed
    if not result:
        raise SwodesError("That still waits for dice.")
    if result == "shields_hit" and target.is_vehicle and not _has_shields(target):
        result = "ionised"
    if result not in results_for(action, target):
        raise SwodesError(f"{quoted(result_name(result))} is not a result that this can have.")
    if result not in HARMLESS and not overrule and awaits_player(act, action, target):
        raise SwodesError(f"{target.name}'s player may still spend points. Wait, or accept without waiting.")
    if result == "wounded" and act.get(Fight):
        act.put(target.id, replace(act.get(Turn, target.id) or Turn(), fallen=True))
    act.label = act.label or f"{target.name}: {result_name(result)}"
    advance(act, action_id, replace(action, result=result, leaves=leaves(target, result)))
    if result not in HARMLESS:
        condition = after_result(target.combatant, result)
        notes = "; ".join(filter(None, (condition.note, note[:200])))
        change_condition(act, target, replace(condition, note=notes))


def accept_all(act: Action, action_ids: Sequence[str]) -> None:
    """Accept these actions in order, except any that now wait for dice or for a player."""
    ready = [
        action_id
        for action_id, action in act.all(FightAction).items()
        if action_id in action_ids and action.open and action.proposed
        if not awaits_player(act, action, roster.get(act, action.target))
    ]
    if not ready:
        raise SwodesError("No result is ready to accept.")
    act.label = f"Accepted {len(ready)} results" if len(ready) > 1 else ""
    for action_id in ready:
        if (action := act.get(FightAction, action_id)) and action.open:  # an earlier hit may have killed
            accept(act, action_id, overrule=True)


def rule_a_hit(act: Action, action_id: str) -> None:
    action = _unsettled(act, action_id)
    if action.proposed != "miss":
        raise SwodesError("Only a miss can be ruled a hit.")
    act.label = "Ruled a miss to be a hit"
    advance(act, action_id, replace(action, ruled_a_hit=True))


def may_roll(state: State, seat: Seat, fighter: FighterState) -> bool:
    """Whether the seat rolls the fighter's dice. A vehicle's dice are also its pilot's."""
    return fighter.run_by(seat) or (fighter.is_vehicle and roster.pilot_of(state, fighter).run_by(seat))


def owns_roll(state: State, seat: Seat, action: FightAction, slot: Slot, roller: FighterState) -> bool:
    return not action.result and (seat.gm if action.gm_rolls(slot) else may_roll(state, seat, roller))


def _unsettled(act: Action, action_id: str) -> FightAction:
    action = act.get(FightAction, action_id)
    if action is None or action.result:
        raise OutOfDate("That is already settled.")
    return action


def _own_roll(act: Action, action_id: str, slot: Slot) -> tuple[FightAction, LoggedRoll, FighterState]:
    action = act.get(FightAction, action_id)
    roll = log_text.rolls_of(action).get(slot) if action else None
    fighter = roster.present(act, action.roller(slot)) if action else None
    if action and roll and fighter and owns_roll(act, act.seat, action, slot, fighter):
        return action, roll, fighter
    raise SwodesError(_OVER) if act.seat.gm else Forbidden("That roll is over, or is not yours.")
