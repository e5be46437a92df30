"""The start and end of a fight, its initiative, its turns and its rounds."""

from collections.abc import Iterable
from dataclasses import replace

from swodes.rules.combat import terms
from swodes.rules.combat.condition import after_round, with_wounds
from swodes.rules.errors import SwodesError
from swodes.table.commands.logged_rolls import end_force_points
from swodes.table.fight import dice, encounters, roster
from swodes.table.fight.actions import tidy_deeds
from swodes.table.fight.records import Fight, FightAction, Turn
from swodes.table.fight.resolving import advance, group_of
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import Scene
from swodes.table.state import ONLY, Action, players_too


def start_fight(act: Action, encounter_id: str) -> None:
    name = encounters.encounter(act, encounter_id).name
    if act.get(Fight):
        raise SwodesError("A fight is already on. End it first.")
    everyone = [figure.id for figure in roster.figures(act, encounter_id)]
    if not everyone:
        raise SwodesError("Nobody is in this encounter yet. Add someone first.")
    _close_round(act)
    encounters.replace_the_fallen(act, everyone)
    encounters.name_copies(act, encounter_id, everyone)
    act.put(ONLY, Fight(encounter_id, stressed_before=act.stress))
    act.put(ONLY, Scene(stress=True))
    act.label = f"Started {name}"
    act.log("A fight begins.")
    _roll_initiative(act, roster.on_stage(act))


def add_fighters(
    act: Action, encounter_id: str, member_id: str, count: int = 1, hidden: bool = False
) -> list[str]:
    """Those who join a fight that is on roll initiative, unless their group has it already."""
    added = encounters.enlist(act, encounter_id, member_id, count, hidden)
    if encounters.is_running(act, encounter_id):
        newcomers = [roster.listed(act, fighter_id) for fighter_id in added]
        if not hidden:
            act.log(
                f"{', '.join(one.name for one in newcomers)} {'join' if count > 1 else 'joins'} the fight."
            )
        kin = (one for one in roster.on_stage(act) if group_of(one) == group_of(newcomers[0]))
        known = next((one.fighter.initiative for one in kin if one.fighter.initiative is not None), None)
        for figure in newcomers:
            roster.change(act, figure, initiative=known)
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
def end_turn(act: Action, fighter_id: str) -> None:
    figure = roster.own(act, fighter_id)
    roster.the_fight(act)
    act.put(figure.id, replace(figure.turn, done=True))
    act.label = f"Ended {figure.name}'s turn"


def next_round(act: Action, ending: int, *, new_initiative: bool = False) -> None:
    """`ending` is the round that the GM was looking at, so that two taps cannot end two."""
    fight = roster.the_fight(act)
    if ending != fight.round:
        raise SwodesError(f"Round {ending} is over already.")
    _close_round(act)
    end_force_points(act)
    act.put(ONLY, replace(fight, round=fight.round + 1))
    act.log(f"Round {fight.round + 1}.")
    for figure in roster.on_stage(act):
        _age(act, figure)
    if new_initiative:
        _roll_initiative(act, roster.on_stage(act))


def pass_a_round(act: Action) -> None:
    """Between fights, time passes for the dying only when the GM says so."""
    if act.get(Fight):
        raise SwodesError("A fight is on. Start its next round instead.")
    _close_round(act)
    end_force_points(act)
    act.log("A round passes.")
    for figure in roster.on_stage(act):
        _age(act, figure)


def end_fight(act: Action, *, stuns_wear_off: bool = True) -> None:
    """Wounds and points stay with the party and with lone NPCs. The copies go."""
    fight = roster.the_fight(act)
    _close_round(act)
    end_force_points(act)
    for figure in roster.on_stage(act):
        condition = replace(figure.who.condition, effects=())
        if stuns_wear_off:
            condition = with_wounds(condition, replace(condition.wounds, stuns=0, knocked_out=False))
        roster.put_condition(act, figure.key, condition)
    act.delete(Fight)
    act.put(ONLY, Scene(fight.stressed_before))
    encounters.disband(act, fight.encounter)
    act.label = "Ended the fight"
    act.log("The fight is over.")


def _close_round(act: Action) -> None:
    tidy_deeds(act)
    if waiting := len(act.all(FightAction)):
        some = "One roll still waits" if waiting == 1 else f"{waiting} rolls still wait"
        raise SwodesError(f"{some} for dice or for your word. Settle that first, on the fight page.")
    for fighter_id in act.all(Turn):
        act.delete(Turn, fighter_id)


def _age(act: Action, figure: FighterState) -> None:
    condition = after_round(figure.who.condition)
    roster.put_condition(act, figure.key, condition)
    if condition.wounds.dying:
        label = f"Death roll against {condition.wounds.rounds_dying}"
        deed_id, throw = act.new_id(), dice.begin(act, figure, "Death roll", (), stress=False, sides=6)
        advance(act, deed_id, FightAction("death", figure.id, figure.id, deed_id, label, {"roll": throw}))


def _roll_initiative(act: Action, who: Iterable[FighterState]) -> None:
    """One roll for each group. One who is out of the fight gets one too, in case of first aid."""
    rolled, batch = set(), act.new_id()
    for figure in roster.takes_turns(who):
        if figure.who.gone or group_of(figure) in rolled:
            continue
        rolled.add(group_of(figure))
        named = replace(figure, name=figure.who.sheet.name)
        throw = dice.begin(act, named, "Initiative", terms.initiative_terms(figure.who), stress=act.stress)
        advance(
            act,
            act.new_id(),
            FightAction("initiative", figure.id, figure.id, batch, "Initiative", {"roll": throw}),
        )
