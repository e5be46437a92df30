"""Carrying a deed forward as its dice fall, up to a result that is proposed to the GM."""

from dataclasses import replace

from swodes.rules.checks import Term
from swodes.rules.combat import wounds
from swodes.rules.combat.attack import Defence, Plan
from swodes.rules.combat.condition import Condition
from swodes.rules.combat.damage import result_of
from swodes.rules.combat.terms import total
from swodes.table.fight import dice, log_text, roster
from swodes.table.fight.records import FightAction, Slot
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import LoggedRoll
from swodes.table.state import Action, State


def defences(state: State, target_id: str, close: bool) -> list[Defence]:
    return [
        Defence(deed.label, deed.rolls["roll"].total, deed.full)
        for deed in state.all(FightAction).values()
        if deed.target == target_id and deed.proposed and ("blows" if close else "shots") in deed.stops
    ]


def with_roll(deed: FightAction, slot: Slot, throw: LoggedRoll) -> FightAction:
    return replace(deed, rolls={**deed.rolls, slot: throw})


def advance(act: Action, deed_id: str, deed: FightAction) -> None:
    """Work out all that the dice so far allow, then store the deed and its line in the log."""
    actor, target = roster.listed(act, deed.actor), roster.listed(act, deed.target)
    if deed.kind == "aid" and not deed.result:
        name = wounds.first_aid_difficulty(target.who.condition.wounds)
        deed = replace(deed, difficulty=(Term(name, act.rules.difficulties[name]),) if name else ())
    if deed.difficulty and "roll" in deed.rolls:
        deed = with_roll(deed, "roll", dice.against(deed.rolls["roll"], total(deed.difficulty), act.rules))
    if not deed.result:
        deed = _proposing(act, deed, actor, target)
    entry = log_text.entry_for(deed, actor, target)
    if deed.entry:
        act.put(deed.entry, entry)
    elif entry.throws:
        deed = replace(deed, entry=act.add(entry))
    act.label = act.label or log_text.headline(deed, actor, target, gm=True)
    act.put(deed_id, deed)
    if deed.kind == "defence" and deed.proposed:
        _meet_open_attacks(act, deed)


def change_condition(act: Action, figure: FighterState, condition: Condition) -> None:
    """First aid that does not stand yet is judged again, on the patient as they now are."""
    roster.put_condition(act, figure.key, condition)
    for deed_id, deed in act.all(FightAction).items():
        if deed.kind == "aid" and deed.open and deed.target == figure.id:
            advance(act, deed_id, deed)


def _proposing(act: Action, deed: FightAction, actor: FighterState, target: FighterState) -> FightAction:
    throw = deed.rolls.get("roll")
    if throw and dice.waiting(throw):
        return replace(deed, proposed="")
    if deed.plan:
        if throw and throw.outcome != "success" and not deed.ruled_a_hit:
            return replace(deed, proposed="miss")
        return _hitting(act, deed, deed.plan, actor, target)
    assert throw
    hurt = target.who.condition.wounds
    if deed.kind == "aid":
        return replace(deed, proposed=wounds.first_aid_result(hurt, throw.total, act.rules.difficulties))
    if deed.kind == "death":
        return replace(deed, proposed="killed" if wounds.dies(throw.total, hurt.rounds_dying) else "holds_on")
    if deed.kind == "initiative":
        for figure in sharing_initiative(act, actor):
            roster.change(act, figure, initiative=throw.total)
    return replace(deed, proposed="done")


def _hitting(
    act: Action, deed: FightAction, plan: Plan, actor: FighterState, target: FighterState
) -> FightAction:
    if "damage" not in deed.rolls:
        stress = act.rules.stressed_damage
        dealt = dice.begin(act, actor, "Damage", plan.damage, stress=stress)
        resisted = dice.begin(act, target, "Resistance", plan.resistance(target.who), stress=stress)
        deed = replace(deed, rolls={**deed.rolls, "damage": dealt, "resistance": resisted})
    damage, resistance = deed.rolls["damage"], deed.rolls["resistance"]
    if dice.waiting(damage) or dice.waiting(resistance):
        return replace(deed, proposed="")
    result = result_of(damage.total - resistance.total, plan.results(target.who), act.rules.damage_margins)
    # A wound that has got worse is a new question for its player.
    return replace(deed, proposed=result, braced=deed.braced and result == deed.proposed)


def sharing_initiative(state: State, figure: FighterState) -> list[FighterState]:
    """Copies move as a group, on one roll. The hidden and the seen are separate groups."""
    if not figure.fighter.copy:
        return [figure]
    return [other for other in roster.on_stage(state) if group_of(other) == group_of(figure)]


def group_of(figure: FighterState) -> tuple[object, ...]:
    fighter = figure.fighter
    return (fighter.member, figure.hidden, fighter.side) if fighter.copy else (figure.id,)


def _meet_open_attacks(act: Action, defence: FightAction) -> None:
    """A defence may answer a hit that does not stand yet, unless it came out of hiding."""
    for deed_id, deed in act.all(FightAction).items():
        if deed.plan and deed.open and deed.target == defence.target and "roll" in deed.rolls:
            difficulty = deed.plan.difficulty(defences(act, deed.target, deed.plan.close))
            if difficulty != deed.difficulty and not roster.listed(act, deed.actor).hidden:
                advance(act, deed_id, replace(deed, difficulty=difficulty, batch=defence.batch))
