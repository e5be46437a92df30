"""From a roll to a result that stands: real dice, points spent, and the GM's word."""

from collections.abc import Sequence
from dataclasses import replace

from swodes.rules.character import Vehicle
from swodes.rules.combat import wounds
from swodes.rules.combat.badges import shields_text
from swodes.rules.combat.condition import after_result
from swodes.rules.combat.damage import VEHICLE_RESULTS, WOUNDS, result_name
from swodes.rules.errors import SwodesError, quoted
from swodes.table.commands.logged_rolls import SPENT, pay_skill_points, use_force_point, with_spend
from swodes.table.fight import dice, log_text, roster
from swodes.table.fight.records import HARMLESS, Fight, FightAction, Slot, Turn
from swodes.table.fight.resolving import advance, change_condition, with_roll
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import ForcePoint, LoggedRoll
from swodes.table.records.seats import Seat
from swodes.table.state import Action, Forbidden, State, players_too

_OVER = "That roll is over."


@players_too
def give_faces(act: Action, deed_id: str, slot: Slot, faces: Sequence[int] | None) -> None:
    """Real dice for a roll that waits. With none, the server rolls what is left."""
    deed, throw, _ = _own_roll(act, deed_id, slot)
    if not dice.waiting(throw):
        raise SwodesError(_OVER)
    throw = dice.rolled(act, throw) if faces is None else dice.with_faces(throw, faces)
    act.label = f"Dice for {throw.who}'s {throw.label.lower()}"
    advance(act, deed_id, with_roll(deed, slot, throw))


@players_too
def spend(act: Action, deed_id: str, slot: Slot) -> None:
    deed, throw, figure = _own_roll(act, deed_id, slot)
    if refusal := why_not_spend(act, deed, slot, figure):
        raise SwodesError(refusal)
    rules = act.rules
    if figure.fighter.copy:
        roster.change(act, figure, skill_points_spent=figure.fighter.skill_points_spent + rules.spend_cost)
    else:
        pay_skill_points(act, figure.key, rules.spend_cost, f"Spent on a roll: {throw.label.lower()}")
    act.label = f"{figure.name} spends skill points on {throw.label.lower()}"
    advance(act, deed_id, with_roll(deed, slot, with_spend(throw, rules)))


def why_not_spend(state: State, deed: FightAction, slot: Slot, figure: FighterState) -> str:
    """Empty if skill points can be spent on this roll now."""
    rules, throw = state.rules, deed.rolls[slot]
    limit = rules.spend_limit_defence if slot == "resistance" or deed.stops else rules.spend_limit
    if deed.result:
        return _OVER
    if dice.waiting(throw):
        return "Points are spent after the roll."
    if figure.vehicle or deed.kind == "death" or deed.gm_rolls(slot) or (slot == "damage" and deed.mounted):
        return "Skill points cannot help that roll."
    if figure.who.force_point and not rules.spend_with_force_point:
        return "Skill points cannot be spent in the same round as a Force Point."
    if throw.spends >= limit:
        return f"That roll has had all the points it can take: {limit} spends."
    if figure.points[0] < rules.spend_cost:
        return f"That costs {rules.spend_cost} skill points, and {figure.name} has {figure.points[0]}."
    return ""


@players_too
def force_point(act: Action, fighter_id: str) -> None:
    """It lasts the round, and joins the resistance to any hit that does not stand yet."""
    figure = roster.own(act, fighter_id)
    if not any(deed.open and deed.hit and deed.target == figure.id for deed in act.all(FightAction).values()):
        roster.the_fight(act)
    if refusal := why_no_force_point(act, figure):
        raise SwodesError(refusal)
    if figure.fighter.copy:
        roster.change(act, figure, force_points_spent=figure.fighter.force_points_spent + 1)
        act.put(figure.key, ForcePoint())
    else:
        use_force_point(act, figure.key)
    act.log(f"{figure.name} spends a Force Point.", secret=figure.hidden)
    strengthened = replace(figure.who, force_point=True)
    for deed_id, deed in act.all(FightAction).items():
        if deed.plan and deed.target == figure.id and not deed.result and "resistance" in deed.rolls:
            throw = deed.rolls["resistance"]
            spent = (term for term in throw.terms if term[0] == SPENT)
            throw = dice.with_terms(throw, (*deed.plan.resistance(strengthened), *spent))
            advance(act, deed_id, with_roll(deed, "resistance", throw))


def why_no_force_point(state: State, figure: FighterState) -> str:
    if figure.who.force_point:
        return f"{figure.name}'s Force Point already lasts this round."
    if figure.points[1] < 1 or figure.who.gone:
        return f"{figure.name} has no Force Point to spend."
    if not state.rules.spend_with_force_point and figure.id in state.derived(_spenders):
        return "A Force Point cannot be spent in the same round as skill points."
    return ""


def _spenders(state: State) -> set[str]:
    deeds = state.all(FightAction).values()
    return {roller_id(deed, slot) for deed in deeds for slot, throw in deed.rolls.items() if throw.spends}


@players_too
def brace(act: Action, deed_id: str) -> None:
    """The target's player will spend no more on this hit."""
    deed, _, figure = _own_roll(act, deed_id, "resistance")
    act.put(deed_id, replace(deed, braced=True))
    act.label = f"{figure.name} takes the hit"


def awaits_player(state: State, deed: FightAction, target: FighterState) -> bool:
    """Whether a player has a wound to answer, and the points to answer it with."""
    if not (deed.open and deed.proposed and deed.hit and target.party) or deed.braced:
        return False
    if not any(target.run_by(seat) for seat in state.all(Seat).values()):
        return False
    return not (why_not_spend(state, deed, "resistance", target) and why_no_force_point(state, target))


def results_for(deed: FightAction, target: FighterState) -> tuple[str, ...]:
    """What the GM may choose from."""
    if deed.plan:
        steps, other = (VEHICLE_RESULTS, "ionised") if target.vehicle else (WOUNDS, "knocked_out")
        return (*steps[:2], other, *steps[2:])
    return {"aid": wounds.FIRST_AID_RESULTS, "death": ("holds_on", "killed")}.get(deed.kind, ())


def leaves(target: FighterState, result: str) -> str:
    """The state that a result would leave, where that is more than the result itself says."""
    if result in HARMLESS:
        return ""
    before, after = target.who.condition, after_result(target.who, result)
    if isinstance(sheet := target.who.sheet, Vehicle):
        if result == "shields_hit":
            return shields_text(sheet, after.damage) if after.damage != before.damage else "controls ionised"
        return "" if result in ("ionised", after.damage.state) else result_name(after.damage.state)
    if result in ("stunned", "knocked_out", "stabilised"):
        return "knocked out" if result == "stunned" and after.wounds.knocked_out else ""
    return "" if result == after.wounds.state else result_name(after.wounds.state)


def accept(
    act: Action, deed_id: str, result: str = "", *, shown: str = "", overrule: bool = False, note: str = ""
) -> None:
    """Let the proposed result stand, or another. To `overrule` is not to wait for the target's player."""
    deed = _unsettled(act, deed_id)
    target = roster.listed(act, deed.target)
    if shown and shown != deed.proposed:
        raise SwodesError("That has just changed: someone spent points or dodged. Look again.")
    result = result or deed.proposed
    if not result:
        raise SwodesError("That still waits for dice.")
    if result not in results_for(deed, target):
        raise SwodesError(f"{quoted(result_name(result))} is not a result that this can have.")
    if result not in HARMLESS and not overrule and awaits_player(act, deed, target):
        raise SwodesError(f"{target.name}'s player may still spend points. Wait, or accept without waiting.")
    if result == "wounded" and act.get(Fight):
        act.put(target.id, replace(act.get(Turn, target.id) or Turn(), fallen=True))
    act.label = act.label or f"{target.name}: {result_name(result)}"
    advance(act, deed_id, replace(deed, result=result, leaves=leaves(target, result)))
    if result not in HARMLESS:
        condition = after_result(target.who, result)
        notes = "; ".join(filter(None, (condition.note, note[:200])))
        change_condition(act, target, replace(condition, note=notes))


def accept_all(act: Action, deed_ids: Sequence[str]) -> None:
    """Those that the GM was shown, in order, but for any that now wait for dice or for a player."""
    ready = [
        deed_id
        for deed_id, deed in act.all(FightAction).items()
        if deed_id in deed_ids and deed.open and deed.proposed
        if not awaits_player(act, deed, roster.listed(act, deed.target))
    ]
    if not ready:
        raise SwodesError("No result is ready to accept.")
    act.label = f"Accepted {len(ready)} results" if len(ready) > 1 else ""
    for deed_id in ready:
        accept(act, deed_id, overrule=True)


def rule_a_hit(act: Action, deed_id: str) -> None:
    deed = _unsettled(act, deed_id)
    if deed.proposed != "miss":
        raise SwodesError("Only a miss can be ruled a hit.")
    act.label = "Ruled a miss to be a hit"
    advance(act, deed_id, replace(deed, ruled_a_hit=True))


def roller_id(deed: FightAction, slot: Slot) -> str:
    return deed.target if slot == "resistance" else deed.actor


def may_roll(state: State, seat: Seat, figure: FighterState) -> bool:
    """A vehicle's dice are also its pilot's."""
    return figure.run_by(seat) or (figure.vehicle and roster.pilot_of(state, figure).run_by(seat))


def owns_roll(state: State, seat: Seat, deed: FightAction, slot: Slot, roller: FighterState) -> bool:
    return not deed.result and (seat.gm if deed.gm_rolls(slot) else may_roll(state, seat, roller))


def _unsettled(act: Action, deed_id: str) -> FightAction:
    deed = act.get(FightAction, deed_id)
    if deed is None or deed.result:
        raise SwodesError("That is already settled.")
    return deed


def _own_roll(act: Action, deed_id: str, slot: Slot) -> tuple[FightAction, LoggedRoll, FighterState]:
    deed = act.get(FightAction, deed_id)
    throw = log_text.rolls_of(deed).get(slot) if deed else None
    figure = roster.present(act, roller_id(deed, slot)) if deed else None
    if deed and throw and figure and owns_roll(act, act.seat, deed, slot, figure):
        return deed, throw, figure
    raise SwodesError(_OVER) if act.seat.gm else Forbidden("That roll is over, or is not yours.")
