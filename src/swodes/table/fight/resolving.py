"""Carrying an action forward as its dice fall, up to a result that is proposed to the GM."""

from dataclasses import replace

from swodes.rules.combat import wounds
from swodes.rules.combat.attack import Defence, Plan
from swodes.rules.combat.condition import Condition
from swodes.rules.combat.damage import result_name, result_of
from swodes.rules.errors import TooLate
from swodes.rules.purposes import Term
from swodes.rules.terms import total
from swodes.table.core import dice
from swodes.table.core.log import Entry, LoggedRoll
from swodes.table.core.state import Action, State
from swodes.table.fight import log_text, medpacs, rolling, roster
from swodes.table.fight.records import CANCELLED, FightAction, Slot
from swodes.table.fight.roster import FighterState


def standing_defences(state: State, target: FighterState, close: bool) -> tuple[Defence, ...]:
    """This round's dodges or parries that protect the target. A vehicle's evasion protects its riders."""
    return tuple(
        Defence(action.label, action.rolls["roll"].total, action.full, action.secret)
        for action in state.derived(defence_actions)
        if action.target in (target.id, target.record.aboard) and action.proposed
        if ("blows" if close else "shots") in action.stops
    )


def defences_against(
    state: State, attacker: FighterState, target: FighterState, close: bool
) -> tuple[Defence, ...]:
    """Returns the defences that would meet the attacker's next attack. None meets one made by surprise."""
    return () if attacker.turn.ambush else standing_defences(state, target, close)


def defence_actions(state: State) -> list[FightAction]:
    return [action for action in state.all(FightAction).values() if action.stops]


def require_unsettled(state: State, action_id: str) -> None:
    """Refuses an answer to a hit that has been settled meanwhile. With no id, nothing is being answered."""
    action = state.get(FightAction, action_id)
    if action_id and not (action and action.open):
        raise TooLate("That was not done, as the hit that it answered is settled already.")


def with_roll(action: FightAction, slot: Slot, roll: LoggedRoll) -> FightAction:
    return replace(action, rolls={**action.rolls, slot: roll})


def change_roll(act: Action, action_id: str, action: FightAction, slot: Slot, roll: LoggedRoll) -> None:
    """Give a roll new dice or spent points, in this action and in each unsettled one that shares it."""
    others = _sharing(act, action, slot)
    advance(act, action_id, with_roll(action, slot, roll))
    for other_id, other in others.items():
        if other_id != action_id and not other.result:
            advance(act, other_id, with_roll(other, slot, dice.with_dice_of(roll, other.rolls[slot].terms)))


def _sharing(state: State, action: FightAction, slot: Slot) -> dict[str, FightAction]:
    shared = action.shared_dice(slot)
    return {
        other_id: other
        for other_id, other in (state.all(FightAction) if shared else {}).items()
        if other.shared_dice(slot) == shared and slot in other.rolls
    }


def advance(act: Action, action_id: str, action: FightAction) -> None:
    """Work out all that the dice so far allow, then store the action and its line in the log."""
    actor, target = roster.get(act, action.actor), roster.get(act, action.target)
    if action.kind == "aid" and not action.result:
        name = wounds.first_aid_difficulty(target.combatant.condition.wounds, action.earlier_medpacs)
        action = replace(action, difficulty=(Term(name, act.rules.difficulties[name]),) if name else ())
    if action.difficulty and "roll" in action.rolls:
        roll = dice.against(action.rolls["roll"], total(action.difficulty), act.rules)
        action = with_roll(action, "roll", replace(roll, secret_difficulty=action.secret_difficulty))
    if not action.result:
        action = _propose_result(act, action, actor, target)
    act.label = act.label or log_text.headline(action, actor, target, gm=True)
    before = act.get(FightAction, action_id)
    act.put(action_id, _logged(act, action, actor, target))
    if before and (before.missed_in_volley or action.missed_in_volley):
        log_misses(act, action.volley)
    if action.medpac:
        medpacs.note_botch(act, action, target)
    if action.kind == "defence" and action.proposed:
        _apply_to_open_attacks(act, action)


def log_misses(act: Action, volley: str) -> None:
    """Writes the one line of the log that has all the misses of a squad's attack."""
    if misses := misses_of(act, volley):
        act.put(volley, log_text.entry_for_misses(misses))
    else:
        act.delete(Entry, volley)


def misses_of(state: State, volley: str) -> list[log_text.Miss]:
    return [
        log_text.Miss(action, roster.get(state, action.actor), roster.get(state, action.target))
        for action in state.all(FightAction).values()
        if action.volley == volley and action.missed_in_volley
    ]


def _logged(act: Action, action: FightAction, actor: FighterState, target: FighterState) -> FightAction:
    """Writes the action's own line in the log, and returns the action with that line's id."""
    if action.missed_in_volley:
        if action.entry:
            act.delete(Entry, action.entry)
        return replace(action, entry="")
    entry = log_text.entry_for(action, actor, target)
    if action.entry:
        act.put(action.entry, entry)
    elif entry.throws or action.result not in ("", *CANCELLED):
        return replace(action, entry=act.add(entry))
    return action


def change_condition(act: Action, fighter: FighterState, condition: Condition) -> None:
    """Store a new condition, and bring the fighter's powers and the open actions on it into line."""
    before = fighter.combatant.condition
    roster.put_condition(act, fighter, condition)
    if condition.wounds.state != before.wounds.state:
        medpacs.settle_failed_aid(act, fighter)
    if condition.wounds.worse_than(before.wounds):
        for feature in act.features:
            feature.after_harm(act, fighter.key)
    for power in before.powers if not condition.powers else ():
        unseen = not fighter.party and (power.secret or fighter.hidden or not roster.present(act, fighter.id))
        act.log(f"{fighter.name}'s {power.name} drops.", secret=unseen)
    after = replace(fighter.combatant, condition=condition)
    if fighter.party and after.out and after.out not in (fighter.combatant.out, "knocked_out"):
        act.log(f"{fighter.name} is {result_name(after.out)}.", milestone=True)
    for action_id, action in act.all(FightAction).items():
        if action.open and action.target == fighter.id:
            if after.gone and not action.stops and action.kind != "initiative":
                result = "already_destroyed" if fighter.is_vehicle else "already_dead"
                advance(act, action_id, replace(action, result=result))
            elif action.kind == "aid" or fighter.is_vehicle:  # its wounds or its shields may have changed
                advance(act, action_id, action)


def delete_finished_actions(act: Action) -> None:
    """Delete the actions that need nothing more. The log keeps them."""
    for action_id, action in act.all(FightAction).items():
        if not action.open:
            act.delete(FightAction, action_id)


def _propose_result(
    act: Action, action: FightAction, actor: FighterState, target: FighterState
) -> FightAction:
    roll = action.rolls.get("roll")
    if roll and dice.waiting(roll):
        return replace(action, proposed="")
    if action.plan:
        if roll and roll.outcome != "success" and not action.ruled_a_hit:
            return replace(action, proposed="miss")
        return _propose_damage(act, action, action.plan, actor, target)
    assert roll
    hurt = target.combatant.condition.wounds
    if action.kind == "aid":
        result = wounds.first_aid_result(hurt, roll.total, act.rules.difficulties, action.earlier_medpacs)
        return replace(action, proposed=result)
    if action.kind == "death":
        return replace(
            action, proposed="killed" if wounds.dies(roll.total, hurt.rounds_dying) else "holds_on"
        )
    if action.kind == "initiative":
        for fighter in roster.current_fighters(act):
            if fighter.group == actor.group:
                roster.change(act, fighter, initiative=roll.total)
    return replace(action, proposed="done")


def _propose_damage(
    act: Action, action: FightAction, plan: Plan, actor: FighterState, target: FighterState
) -> FightAction:
    if "damage" not in action.rolls:
        action = with_roll(action, "damage", _begin_damage(act, action, plan, actor))
    if "resistance" not in action.rolls:
        terms, secret = plan.resistance(target.combatant), rolling.rolls_in_secret(act, target, chosen=False)
        resisted = rolling.begin(
            act, target, "Resistance", terms, stress=act.rules.stressed_damage, secret=secret
        )
        action = with_roll(action, "resistance", resisted)
    damage, resistance = action.rolls["damage"], action.rolls["resistance"]
    if dice.waiting(damage) or dice.waiting(resistance):
        return replace(action, proposed="")
    result = result_of(
        damage.total - resistance.total, plan.results(target.combatant), act.rules.damage_margins
    )
    # A wound that has got worse is a new question for its player.
    return replace(action, proposed=result, braced=action.braced and result == action.proposed)


def _begin_damage(act: Action, action: FightAction, plan: Plan, actor: FighterState) -> LoggedRoll:
    """Starts the damage roll, which is as secret as the attack. The victims of one blast share its dice."""
    if others := list(_sharing(act, action, "damage").values()):
        latest = next((other for other in others if not other.result), others[0])
        return dice.with_dice_of(latest.rolls["damage"], plan.damage)
    secret = action.secret if "roll" in action.rolls else rolling.rolls_in_secret(act, actor)
    return rolling.begin(act, actor, "Damage", plan.damage, stress=act.rules.stressed_damage, secret=secret)


def _apply_to_open_attacks(act: Action, defence: FightAction) -> None:
    """Judges the unsettled attacks again, against this defence. Those by surprise or from hiding stand."""
    for action_id, action in act.all(FightAction).items():
        if action.plan and action.open and "roll" in action.rolls and not action.surprise:
            target = roster.get(act, action.target)
            if (
                defence.target in (target.id, target.record.aboard)
                and not roster.get(act, action.actor).hidden
            ):
                difficulty = action.plan.difficulty(standing_defences(act, target, action.plan.close))
                if difficulty != action.difficulty:
                    secret = action.secret_difficulty or defence.secret
                    action = replace(action, difficulty=difficulty, secret_difficulty=secret)
                    advance(act, action_id, replace(action, batch=defence.batch))
