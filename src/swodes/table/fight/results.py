"""Settling an action: whose rolls it holds, whether it waits for a player, and accepting its result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from swodes.rules.character import Vehicle
from swodes.rules.combat import wounds
from swodes.rules.combat.condition import after_result
from swodes.rules.combat.damage import UNSHIELDED_RESULTS, WOUNDS, result_name
from swodes.rules.combat.vehicles import shields_text
from swodes.rules.errors import OutOfDate, SwodesError, quoted
from swodes.table.core import dice
from swodes.table.core.log import LoggedRoll
from swodes.table.core.pending import PendingRoll, RollAddress, give_faces
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, State, players_too
from swodes.table.fight import log_text, roster
from swodes.table.fight.force_points import why_no_force_point
from swodes.table.fight.records import HARMLESS, Fight, FightAction, Slot, Turn
from swodes.table.fight.resolving import advance, change_condition, change_roll
from swodes.table.fight.roster import FighterState
from swodes.table.ships.damage import lose_parts


def find_roll(state: State, seat: Seat, action_id: str, slot: str) -> PendingRoll | None:
    """Returns one of an unsettled action's rolls, if it is this seat's."""
    action = state.get(FightAction, action_id)
    named = next((one for one in log_text.rolls_of(action) if one == slot), None) if action else None
    roller = roster.present(state, action.roller(named)) if action and named else None
    if action and named and roller and owns_roll(state, seat, action, named, roller):
        return pending_roll(state, action_id, action, named, roller)
    return None


def owns_roll(state: State, seat: Seat, action: FightAction, slot: Slot, roller: FighterState) -> bool:
    is_gms = action.gm_rolls(slot) or action.rolls[slot].secret
    return not action.result and (seat.gm or (not is_gms and may_roll(state, seat, roller)))


def pending_roll(
    state: State, action_id: str, action: FightAction, slot: Slot, roller: FighterState
) -> PendingRoll:
    """Returns one of the action's rolls, with who may pay for it and how often."""

    def put(act: Action, roll: LoggedRoll) -> None:
        change_roll(act, action_id, action, slot, roll)

    rules = state.rules
    if action.kind == "death" or action.gm_rolls(slot) or (slot == "damage" and action.mounted):
        return PendingRoll(action.rolls[slot], put)
    limit = rules.spend_limit_defence if slot == "resistance" or action.stops else rules.spend_limit
    return PendingRoll(action.rolls[slot], put, roller, limit)


@players_too
def brace(act: Action, *action_ids: str) -> None:
    """Say that the target's player will spend no more on these hits."""
    for action_id in action_ids or ("",):
        action = act.get(FightAction, action_id)
        if not (action and find_roll(act, act.seat, action_id, "resistance")):
            raise OutOfDate("That hit is settled, or is not on your character.")
        act.put(action_id, replace(action, braced=True))
        act.label = f"{roster.get(act, action.target).name} takes the hit"


def awaits_player(state: State, action: FightAction, target: FighterState) -> bool:
    """Whether a player has a hit to answer, on her character or the vehicle it flies, and can answer it."""
    if not (action.open and action.proposed and action.hit) or action.braced:
        return False
    asked = roster.pilot_of(state, target) if target.is_vehicle else target
    if not any(asked.run_by(seat) for seat in state.all(Seat).values()):
        return False
    if target.is_vehicle:
        return _could_evade(state, action, target, asked)
    resistance = pending_roll(state, "", action, "resistance", target)
    return not (resistance.why_not_spend(state.rules) and why_no_force_point(state, target))


def _could_evade(state: State, hit: FightAction, vehicle: FighterState, pilot: FighterState) -> bool:
    """Says whether the pilot can still evade this hit, or spend points on the evasion that she has made."""
    is_shot = hit.plan is not None and not hit.plan.close and "roll" in hit.rolls
    if not is_shot or hit.ruled_a_hit or hit.surprise or roster.get(state, hit.actor).hidden:
        return False
    for action_id, action in state.all(FightAction).items():
        if action.target == vehicle.id and action.stops:
            if action.secret or action.actor != pilot.id:
                return False
            evasion = pending_roll(state, action_id, action, "roll", pilot)
            return dice.waiting(evasion.roll) or not evasion.why_not_spend(state.rules)
    return not pilot.cannot_act


def results_for(action: FightAction, target: FighterState) -> tuple[str, ...]:
    """The results that the GM may choose from."""
    if action.plan and target.is_vehicle:
        return (
            ("none", "shields_hit", *UNSHIELDED_RESULTS[1:])
            if target.combatant.shields
            else UNSHIELDED_RESULTS
        )
    if action.plan:
        return (*WOUNDS[:2], "knocked_out", *WOUNDS[2:])
    return {"aid": wounds.FIRST_AID_RESULTS, "death": ("holds_on", "killed")}.get(action.kind, ())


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
    act: Action,
    action_id: str,
    result: str = "",
    *,
    shown: str = "",
    overrule: bool = False,
    losses: Sequence[str] = (),
) -> None:
    """Apply the proposed result, or another. With `overrule` it does not wait for the target's player.

    `losses` are the keys of the parts that a vehicle loses with it.
    """
    action = _unsettled(act, action_id)
    target = roster.get(act, action.target)
    if shown and shown != action.proposed:
        raise OutOfDate("That has just changed: someone spent points or dodged.")
    result = result or action.proposed
    if not result:
        raise SwodesError("That still waits for dice.")
    if result == "shields_hit" and target.is_vehicle and not target.combatant.shields:
        result = "ionised"
    if result not in results_for(action, target):
        raise SwodesError(f"{quoted(result_name(result))} is not a result that this can have.")
    if result not in HARMLESS and not overrule and awaits_player(act, action, target):
        raise SwodesError(f"{what_is_awaited(target)} Wait, or accept without waiting.")
    if result == "wounded" and act.get(Fight):
        act.put(target.id, replace(act.get(Turn, target.id) or Turn(), fallen=True))
    act.label = act.label or f"{target.name}: {result_name(result)}"
    advance(act, action_id, replace(action, result=result, leaves=leaves(target, result)))
    if result not in HARMLESS:
        target = roster.get(act, action.target)  # settling first aid may have changed its medpacs
        change_condition(act, target, after_result(target.combatant, result))
    if losses:
        lose_parts(act, action.target, losses)


def give_last_die(act: Action, address: RollAddress, faces: Sequence[int] | None) -> None:
    """Gives a hit real dice, and accepts its result if that leaves nothing and nobody to wait for."""
    give_faces(act, address, faces)
    action = act.get(FightAction, address.id)
    if action and action.open and action.proposed:
        target = roster.get(act, action.target)
        if not awaits_player(act, action, target):
            act.label = ""
            accept(act, address.id)


def what_is_awaited(target: FighterState) -> str:
    if target.is_vehicle:
        return f"The pilot of {target.name} may still evade or spend points."
    return f"{target.name}'s player may still spend points."


def accept_all(act: Action, action_ids: Sequence[str], losses: Mapping[str, str] | None = None) -> None:
    """Accepts these actions in order, each with its loss, except any that wait for dice or for a player."""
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
        action = act.all(FightAction)[action_id]
        if action.open:  # an earlier hit may have killed
            accept(act, action_id, overrule=True)
        if loss := (losses or {}).get(action_id):
            lose_parts(act, action.target, [loss])


def rule_a_hit(act: Action, action_id: str) -> None:
    action = _unsettled(act, action_id)
    if action.proposed != "miss":
        raise SwodesError("Only a miss can be ruled a hit.")
    act.label = "Ruled a miss to be a hit"
    advance(act, action_id, replace(action, ruled_a_hit=True))


def may_roll(state: State, seat: Seat, fighter: FighterState) -> bool:
    """Whether the seat rolls the fighter's dice. A vehicle's dice are also its pilot's."""
    return fighter.run_by(seat) or (fighter.is_vehicle and roster.pilot_of(state, fighter).run_by(seat))


def _unsettled(act: Action, action_id: str) -> FightAction:
    action = act.get(FightAction, action_id)
    if action is None or action.result:
        raise OutOfDate("That is already settled.")
    return action
