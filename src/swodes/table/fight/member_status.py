"""Where fights meet the rest of the table: what a fight leaves on one of the party or the cast."""

from swodes.rules.combat.badges import condition_labels
from swodes.rules.combat.condition import Combatant
from swodes.rules.combat.terms import penalty
from swodes.table.commands.logged_rolls import use_force_point
from swodes.table.fight import encounters, results, roster
from swodes.table.fight.records import FightAction, Fighter, Health, RealDice
from swodes.table.fight.roster import FighterState
from swodes.table.state import Action, State


def standing_terms(state: State, member_id: str) -> list[tuple[str, int]]:
    """The penalties that join every ordinary roll of this character."""
    return list(penalty(roster.condition_of(state, member_id), _actions(state, member_id)))


def badges(state: State, member_id: str) -> list[str]:
    """A member's condition in a few words each, such as "Wounded -4"."""
    member, health = state.member(member_id), state.get(Health, member_id)
    sheet = member.character or member.vehicle
    if not (health and sheet):
        return []
    return condition_labels(Combatant(sheet, health.condition), _actions(state, member_id))


def is_hiding(state: State, member_id: str) -> bool:
    """Whether it is hidden in the cast, or in the fight that is on."""
    return state.member(member_id).hidden or any(figure.hidden for figure in _on_stage(state, member_id))


def spend_force_point(act: Action, member_id: str) -> None:
    """In a fight it is the fight's own, which also joins the resistance to a hit that does not stand yet."""
    figure = _itself(act, member_id)
    if figure and not figure.who.force_point:
        results.force_point(act, figure.id)
    else:
        use_force_point(act, member_id)


def join_party(act: Action, member_id: str) -> None:
    """The party is always in sight, so it parts from the hidden vehicle or crew that it would give away."""
    for fighter_id, fighter in act.all(Fighter).items():
        if fighter.member == member_id and fighter.hidden and not fighter.copy:
            figure = roster.listed(act, fighter_id)
            for one in (figure, *roster.crew_of(act, figure)):
                encounters.board(act, one.id, "", pilot=False)
            roster.change(act, figure, hidden=False, tag="")


def forget(act: Action, member_id: str) -> None:
    """The member is leaving the campaign."""
    encounters.strike(act, [one for one, fighter in act.all(Fighter).items() if fighter.member == member_id])
    act.delete(Health, member_id)


def leave_party(act: Action, member_id: str) -> None:
    """Between fights only the party has deeds, and they are kept under its own ids."""
    for deed_id, deed in act.all(FightAction).items():
        if member_id in (deed.actor, deed.target):
            act.delete(FightAction, deed_id)
    act.delete(RealDice, member_id)


def _actions(state: State, member_id: str) -> int:
    figure = _itself(state, member_id)
    return figure.turn.declared if figure else 1


def _itself(state: State, member_id: str) -> FighterState | None:
    return next((figure for figure in _on_stage(state, member_id) if not figure.fighter.copy), None)


def _on_stage(state: State, member_id: str) -> list[FighterState]:
    """It and its copies, in the fight that is on."""
    own = (one for one, fighter in state.all(Fighter).items() if fighter.member == member_id)
    return list(filter(None, (roster.present(state, one) for one in own)))
